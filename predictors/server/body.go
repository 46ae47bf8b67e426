package server

import (
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/internal/buffers"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/memory"
)

const (
	// stride is how many bytes a client must move in each ClientTimeout.
	stride = 1 << 20
	// firstBuffer is the most that is allocated for a declared length before the body's bytes arrive.
	firstBuffer = 256 << 10
	// inflaterBytes is about what a decompressor holds.
	inflaterBytes = 64 << 10
	unknownSize   = -1
)

// upload reads a body against the connection's deadline, since a context does not end a blocked read.
type upload struct {
	*exchange
	// left is how many bytes may come before the deadline is moved on.
	left int
	// An HTTP/1 connection must not get a deadline once its body has ended: that would cancel the request.
	ended bool
}

func (u *upload) Read(p []byte) (int, error) {
	if u.ended {
		return 0, io.EOF
	}
	if u.left <= 0 {
		u.left = stride
		_ = u.connection.SetReadDeadline(u.nextDeadline(0)) // on a closed connection, the read fails too
	}
	n, err := u.r.Body.Read(p)
	u.left, u.ended = u.left-n, errors.Is(err, io.EOF)
	u.bodyRead = err != nil // after a timeout, no more is waited for
	if errors.Is(err, os.ErrDeadlineExceeded) && time.Now().Before(u.deadline) {
		err = refuse(http.StatusRequestTimeout, "the body came at less than 1 MiB in %s (--client-timeout)", u.limits.ClientTimeout)
	}
	return n, err
}

func (x *exchange) nextDeadline(grace time.Duration) time.Time {
	if next := time.Now().Add(x.limits.ClientTimeout); next.Before(x.deadline.Add(grace)) {
		return next
	}
	return x.deadline.Add(grace)
}

// readBody returns the decompressed content of a source of the given size, once the model is there and so is the memory to decode it.
func (x *exchange) readBody(source io.Reader, size int64, encoding string) ([]byte, error) {
	body, err := x.inflate(source, size, encoding)
	if err != nil {
		return nil, err
	}
	x.body = body
	if err := x.awaitLease(body); err != nil {
		return nil, err
	}
	return body, x.admitBody(body)
}

func (x *exchange) inflate(source io.Reader, size int64, encoding string) ([]byte, error) {
	if size > x.limits.BodyBytes {
		return nil, x.limits.tooLarge()
	}
	var inflate func(io.Reader) (io.Reader, error)
	switch strings.ToLower(encoding) {
	case "", "identity":
		return x.readAll(source, size)
	case "gzip", "x-gzip":
		inflate = func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }
	case "deflate":
		inflate = func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) }
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "the encoding %s is not supported; use gzip, deflate or none", excerpt.Quote(encoding))
	}
	if err := x.reservation.take(inflaterBytes, size); err != nil {
		return nil, err
	}
	inflated, err := inflate(http.MaxBytesReader(nil, io.NopCloser(source), x.limits.BodyBytes))
	if err != nil {
		return nil, x.unreadable(err)
	}
	return x.readAll(inflated, unknownSize)
}

// readAll grows its buffer as bytes arrive, and takes each step from the reservation.
func (x *exchange) readAll(source io.Reader, size int64) ([]byte, error) {
	// One extra byte distinguishes a body that ends at the limit from one that exceeds it.
	most, next := x.limits.BodyBytes+1, int64(4<<10)
	if size != unknownSize {
		most, next = size+1, firstBuffer
	}
	var body []byte
	for {
		if have := int64(len(body)); have == most {
			return nil, x.limits.tooLarge()
		} else if len(body) == cap(body) {
			// The last step is taken early, so that the buffer that it leaves behind is at most half of the body.
			if next = max(next, 2*have); next > most/2 && (have > 0 || next > most) {
				next = most
			}
			if err := x.reservation.take(next-have, size-have); err != nil {
				return nil, err
			}
			if have > 0 && size*3/2 > x.hold.Budget.Room() {
				return nil, x.tooLargeFromPrefix(body, size, &memory.TooLarge{})
			} else if err := x.hold.Grow(have + next); err != nil {
				return nil, x.tooLargeFromPrefix(body, size, err)
			}
			x.buffer = buffers.Bytes.Get(int(next))
			body = append(x.buffer[:0:next], body...)
		}
		n, err := source.Read(body[len(body):cap(body)])
		if body = body[:len(body)+n]; err == io.EOF && int64(len(body)) < most {
			return body, nil
		} else if err != nil && err != io.EOF {
			return nil, x.unreadable(err)
		}
	}
}

func (x *exchange) unreadable(err error) error {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return x.limits.tooLarge()
	}
	if _, ok := errors.AsType[*statusError](err); ok || errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}
	return refuse(http.StatusBadRequest, "the body could not be read: %v", err)
}

// writeBody holds a slow reader to the same pace as a slow sender.
func (x *exchange) writeBody(body []byte) {
	for len(body) > 0 {
		n := min(len(body), stride)
		_ = x.connection.SetWriteDeadline(x.nextDeadline(writeGrace))
		if _, err := x.w.Write(body[:n]); err != nil {
			return // a client that has left cannot be told
		}
		body = body[n:]
	}
}
