// Package copies is the protocol of a copied request. A copy is the caller's own request with one more header. It takes
// the same path through the server, and its answer is always binary tensors, so that nothing is lost to JSON.
package copies

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// Header marks a copy, and names the revision that it is meant for. A server that knows it sends it back.
	Header = "Salver-Copy"
	// ComputeHeader on the answer gives the model's nanoseconds, once the server has warmed up.
	ComputeHeader = "Salver-Compute-Ns"
	// SkippedHeader marks the answer to a copy that the server has chosen not to compute.
	SkippedHeader = "Salver-Copy-Skipped"
)

var (
	// ErrSkipped says that the revision's callers went first, that it was still loading one of many models, or that it
	// does not have the service's own key yet.
	ErrSkipped = errors.New("the revision skipped the request")
	// ErrUnanswered says that no answer came from the revision, or that it was overloaded.
	ErrUnanswered = errors.New("the revision did not answer")
	// ErrForeign says that the answer came from a server that does not know what a copy is.
	ErrForeign = errors.New("the server cannot take copies")
)

// Request is a request to copy.
type Request struct {
	// Path includes any query.
	Path   string
	Header http.Header
	Body   []byte
}

// Answer is a server's answer to a request, or to its copy.
type Answer struct {
	Status int
	// Outputs is nil if the request failed, or if the answer was too large to read.
	Outputs []tensor.Tensor
	// Compute is 0 if the server did not report it.
	Compute time.Duration
	// Message is why the request failed. It may quote the request.
	Message string
}

// Failed reports whether the request got an error.
func (a Answer) Failed() bool { return a.Status != http.StatusOK }

// Encode returns the body that answers a copy, and how much of it is JSON if tensors follow.
func Encode(outputs []tensor.Tensor) (body []byte, jsonLength int, err error) {
	return v2.Request{BinaryOutputs: true}.Answer("", "", outputs)
}

// Target is a revision, and the way to it.
type Target struct {
	URL, Revision string
	// Transport follows no redirect, so a copy goes nowhere else.
	Transport http.RoundTripper
}

// Send returns the revision's answer, of which it reads at most maxBytes.
func (t Target) Send(ctx context.Context, r Request, maxBytes int64) (Answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.URL+r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return Answer{}, err
	}
	maps.Copy(request.Header, r.Header)
	request.Header.Set(Header, t.Revision)
	response, err := t.Transport.RoundTrip(request)
	if err != nil {
		return Answer{}, fmt.Errorf("%w: %w", ErrUnanswered, err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	answer, revision := Answer{Status: response.StatusCode}, response.Header.Get(contract.RevisionHeader)
	switch {
	case response.Header.Get(SkippedHeader) != "" || answer.Status == http.StatusUnauthorized:
		return answer, ErrSkipped
	case response.Header.Get(Header) == "" && (revision == t.Revision || revision == "" && !answer.Failed()):
		return answer, ErrForeign
	case err != nil || revision != t.Revision || answer.Status == http.StatusTooManyRequests:
		return answer, ErrUnanswered
	case answer.Failed():
		var failure struct{ Error string }
		_ = json.Unmarshal(body, &failure) // the status is enough
		answer.Message = failure.Error
		return answer, nil
	case int64(len(body)) > maxBytes:
		return answer, nil
	}
	nanoseconds, _ := strconv.ParseInt(response.Header.Get(ComputeHeader), 10, 64)
	answer.Compute = time.Duration(nanoseconds)
	answer.Outputs, err = v2.DecodeBody(response.Header.Get(v2.HeaderLength), body)
	return answer, err
}
