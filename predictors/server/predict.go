package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
)

const (
	maxBodyBytes = 64 << 20
	stillLoading = "the model is still loading"
	// statusClientLeft is nginx's code for a request that its client gave up.
	statusClientLeft = 499
)

func (s *Server) predict(w http.ResponseWriter, r *http.Request) reply {
	m := s.model.Load()
	if m == nil {
		return errorReply(http.StatusServiceUnavailable, stillLoading)
	}
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && !strings.EqualFold(encoding, "identity") {
		return errorReply(http.StatusUnsupportedMediaType, "Content-Encoding %s is not supported; send plain JSON", excerpt.Quote(encoding))
	}
	deadline := time.Now().Add(s.options.Timeout)
	ctx, cancel := context.WithDeadline(r.Context(), deadline)
	defer cancel()

	body, err := readBody(w, r, deadline)
	if err != nil {
		return s.failure(err)
	}
	inputs, err := m.v1.Decode(body)
	if err != nil {
		return errorReply(http.StatusBadRequest, "%v", err)
	}
	outputs, err := m.engine.Predict(ctx, inputs)
	if err == nil {
		body, err = v1.Encode(outputs)
	}
	if err != nil {
		return s.failure(err)
	}
	return reply{http.StatusOK, body}
}

// readBody also sets the connection's deadlines, since a context does not end a blocked read or write.
func readBody(w http.ResponseWriter, r *http.Request, deadline time.Time) ([]byte, error) {
	connection := http.NewResponseController(w)
	if err := errors.Join(connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline.Add(writeGrace))); err != nil {
		return nil, context.Canceled // the connection is closed
	}
	if r.ContentLength > maxBodyBytes {
		return nil, &http.MaxBytesError{Limit: maxBodyBytes}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		return nil, errors.Join(err, &engine.InputError{Message: "the body could not be read: " + err.Error()})
	}
	return body, nil
}

func (s *Server) failure(err error) reply {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errorReply(http.StatusRequestEntityTooLarge, "the body is larger than %d MiB; send fewer rows at a time", maxBodyBytes>>20)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return errorReply(http.StatusGatewayTimeout, "the request took longer than %s; send fewer rows or raise the timeout", s.options.Timeout)
	}
	if input, ok := errors.AsType[*engine.InputError](err); ok {
		return errorReply(http.StatusBadRequest, "%v", input)
	}
	if errors.Is(err, context.Canceled) {
		return errorReply(statusClientLeft, "the client closed the connection")
	}
	s.options.Log.Error("prediction failed", "error", err)
	return errorReply(http.StatusInternalServerError, "prediction failed: %v", err)
}
