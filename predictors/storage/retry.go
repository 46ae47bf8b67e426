package storage

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/salver-dev/salver/pkg/contract"
)

var errStalled = errors.New("the store stopped answering")

// attempt is one try at a step. Content must be read through watch, which is how progress is seen.
type attempt func(ctx context.Context, watch watcher) error

// watcher takes content, and how many bytes come before it.
type watcher func(content io.Reader, received int64) io.Reader

// retry repeats a step until it succeeds, fails for good, or has got no further for d.Patience.
// A container that exits can fail its whole revision, so passing faults are ridden out here.
func (d *download) retry(ctx context.Context, try attempt) error {
	p := progress{advanced: time.Now(), stallAfter: d.Patience / 2}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = d.Patience/100, d.Patience/10
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := p.run(ctx, try)
		if _, final := errors.AsType[*contract.Failure](err); final || startsOver(err) {
			err = backoff.Permanent(err)
		} else if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			err = backoff.Permanent(failure(contract.DownloadFailed, "%v; for a private CA, set SSL_CERT_FILE", certificate))
		} else if err != nil && time.Since(p.advanced) >= d.Patience {
			err = backoff.Permanent(failure(contract.DownloadFailed, "gave up after %s without progress: %s", d.Patience, describe(err)))
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(0), backoff.WithNotify(func(err error, _ time.Duration) {
		d.log.Warn("download failed; retrying", "error", describe(err))
	}))
	return err
}

// progress remembers how far any attempt got, so that one that always breaks at the same byte ends.
type progress struct {
	furthest   int64
	advanced   time.Time
	stallAfter time.Duration
}

func (p *progress) run(ctx context.Context, try attempt) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(p.stallAfter, func() { cancel(errStalled) })
	defer stall.Stop()

	err := try(ctx, func(content io.Reader, received int64) io.Reader {
		return readerFunc(func(buffer []byte) (int, error) {
			n, err := content.Read(buffer)
			stall.Reset(p.stallAfter)
			if received += int64(n); received > p.furthest {
				p.furthest, p.advanced = received, time.Now()
			}
			return n, err
		})
	})
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

// mayPass reports whether a request that got this status is worth repeating.
func mayPass(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}
