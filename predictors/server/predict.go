package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
)

const (
	maxBodyBytes = 64 << 20
	stillLoading = "the model is still loading"
	// statusClientLeft is nginx's code for a request that its client gave up.
	statusClientLeft = 499
)

// protocol turns the body of a request into the body of its answer.
type protocol func(ctx context.Context, m *model, r *http.Request, body []byte) ([]byte, error)

func (s *Server) predictV1(ctx context.Context, m *model, r *http.Request, body []byte) ([]byte, error) {
	inputs, err := m.v1.Decode(body)
	if err != nil {
		return nil, engine.BadInput("%v", err)
	}
	var wanted []string
	if r.URL.RawQuery != "" {
		wanted = slices.Compact(slices.Sorted(slices.Values(r.URL.Query()["output"])))
	}
	outputs, err := m.engine.Predict(ctx, inputs, orDefault(wanted, cmp.Or(s.options.Output, m.metadata.Prediction))...)
	if err != nil {
		return nil, err
	}
	return v1.Encode(outputs)
}

func (s *Server) inferV2(ctx context.Context, m *model, _ *http.Request, body []byte) ([]byte, error) {
	request, err := v2.Decode(body)
	if err == nil && m.metadata.Encoded {
		request.Inputs, err = m.metadata.Columns.Encode(request.Inputs)
	}
	if err != nil {
		return nil, engine.BadInput("%v", err)
	}
	outputs, err := m.engine.Predict(ctx, request.Inputs, orDefault(request.Outputs, s.options.Output)...)
	if err != nil {
		return nil, err
	}
	return v2.Encode(s.options.Name, request.ID, outputs), nil
}

func orDefault(wanted []string, output string) []string {
	if len(wanted) == 0 && output != "" {
		return []string{output}
	}
	return wanted
}

func (s *Server) predict(w http.ResponseWriter, r *http.Request, answer protocol) reply {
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
	if err == nil {
		body, err = answer(ctx, m, r, body)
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
