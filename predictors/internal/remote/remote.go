// Package remote is the one client of other model servers.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/memory"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	maxAnswerBytes = 1 << 30
	// answerFactor is the memory that each byte of an answer needs once the answer is decoded and encoded again.
	answerFactor = 16
	// retryTime is long enough to outlast a change of route, such as when a service switches its serving mode.
	retryTime = 10 * time.Second
)

// Parallel is how many calls a Server keeps connections for.
const Parallel = 256

// Options says what to call.
type Options struct {
	// Role names the server in errors, as "predictor" does.
	Role        string
	Host, Model string
	// Protocol is v1 or v2. If it is empty, the server is asked which it speaks.
	Protocol string
	// Memory bounds the answers that are read. It is nil if there is no limit.
	Memory *memory.Budget
	// RetryTime is how long a call is tried again. If it is 0, that is 10 seconds.
	RetryTime time.Duration
}

// Server is an engine that calls a model on another server.
type Server struct {
	Options
	base   string
	client *http.Client
	known  atomic.Pointer[dialect]
	// asking lets one request at a time ask for the dialect again.
	asking sync.Mutex
}

var _ engine.Engine = (*Server)(nil)

// New connects to nothing until the first call.
func New(o Options) *Server {
	base := o.Host
	if !strings.Contains(base, "://") {
		base = "http://" + base
	}
	transport := &http.Transport{MaxIdleConnsPerHost: Parallel, IdleConnTimeout: 30 * time.Second}
	return &Server{Options: o, base: strings.TrimRight(base, "/"), client: &http.Client{Transport: transport}}
}

// Metadata names no inputs, as the other server checks them.
func (s *Server) Metadata() engine.Metadata { return engine.Metadata{Parallel: Parallel} }

// Close ends the idle connections.
func (s *Server) Close() error {
	s.client.CloseIdleConnections()
	return nil
}

// V1URL returns the model's address in V1, with a verb such as ":predict".
func (s *Server) V1URL(verb string) string { return s.base + "/v1/models/" + s.Model + verb }

// Forwarded returns the headers that a call passes on from its request.
func Forwarded(ctx context.Context) http.Header {
	if caller, ok := ctx.Value(engine.CallerKey{}).(engine.Caller); ok {
		return caller.Forwarded()
	}
	return http.Header{}
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

func (s *Server) once(ctx context.Context, address string, body []byte, jsonLength int) (answer, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return answer{}, backoff.Permanent(err)
	}
	request.Header = Forwarded(ctx)
	request.Header.Set("Content-Type", "application/json")
	if jsonLength > 0 {
		request.Header.Set("Content-Type", "application/octet-stream")
		request.Header.Set(v2.HeaderLength, strconv.Itoa(jsonLength))
	}
	response, err := s.client.Do(request)
	if err != nil {
		return answer{}, errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	most := min(maxAnswerBytes, s.Memory.Room()/answerFactor)
	text, err := io.ReadAll(io.LimitReader(response.Body, most+1))
	if int64(len(text)) > most && s.Memory != nil {
		return answer{}, backoff.Permanent(&memory.TooLarge{Share: float64(most) / float64(max(response.ContentLength, 2*most))})
	}
	if own, ok := ctx.Value(memory.HoldKey{}).(*memory.Hold); ok && err == nil {
		if err := own.Grow(answerFactor * int64(len(text))); err != nil {
			return answer{}, backoff.Permanent(err)
		}
	}
	return answer{response.StatusCode, response.Header, text}, err
}

// send retries connection errors and the errors of proxies, such as the ingress. It recognizes a proxy's error by its
// body: model servers write their own errors as JSON.
func (s *Server) send(ctx context.Context, address string, body []byte, jsonLength int) (answer, error) {
	got, err := backoff.Retry(ctx, func() (answer, error) {
		got, err := s.once(ctx, address, body, jsonLength)
		routing := slices.Contains([]int{http.StatusNotFound, http.StatusBadGateway, http.StatusServiceUnavailable}, got.status) ||
			body == nil && got.status == http.StatusGatewayTimeout // a prediction that timed out may still be running
		if err == nil && routing && !json.Valid(got.body) {
			s.client.CloseIdleConnections() // they may lead to an ingress that no longer routes this host
			err = fmt.Errorf("the way there answered %d", got.status)
		}
		return got, err
	}, backoff.WithMaxElapsedTime(cmp.Or(s.RetryTime, retryTime)), backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: 20 * time.Millisecond, Multiplier: 2, MaxInterval: time.Second}))
	switch {
	case ctx.Err() != nil:
		return got, ctx.Err()
	case errors.As(err, new(*memory.TooLarge)) || errors.Is(err, memory.ErrBusy):
		return got, err
	case err != nil:
		return got, &engine.StatusError{Status: http.StatusServiceUnavailable, Message: fmt.Sprintf("the %s cannot be reached: %v", s.Role, err)}
	}
	return got, nil
}

// post sends a request, and returns an error for any status but 200.
func (s *Server) post(ctx context.Context, address string, body []byte, jsonLength int) (answer, error) {
	got, err := s.send(ctx, address, body, jsonLength)
	if err != nil {
		return got, err
	}
	if caller, ok := ctx.Value(engine.CallerKey{}).(engine.Caller); ok && s.Role != "explainer" {
		caller.Answered(got.header)
	}
	if got.status == http.StatusOK {
		return got, nil
	}
	if got.header.Get(contract.RevisionHeader) == "" {
		s.known.Store(nil) // a rollout may have brought another server
	}
	return got, s.errorOf(got)
}

// errorOf converts an unsuccessful answer to an error.
func (s *Server) errorOf(got answer) error {
	var body struct{ Error string }
	if json.Unmarshal(got.body, &body) != nil || body.Error == "" {
		body.Error = excerpt.Quote(string(got.body))
	}
	if got.status < http.StatusBadRequest {
		got.status = http.StatusBadGateway
	}
	return &engine.StatusError{Status: got.status, Message: "the " + s.Role + ": " + body.Error}
}

// PostRows sends rows to a verb of V1, and returns the answer's body.
func (s *Server) PostRows(ctx context.Context, verb string, inputs []tensor.Tensor) ([]byte, error) {
	body, err := v1.EncodeRequest(inputs)
	if err != nil {
		return nil, err
	}
	got, err := s.post(ctx, s.V1URL(verb), body, 0)
	return got.body, err
}

// Predict implements engine.Engine.
func (s *Server) Predict(ctx context.Context, inputs []tensor.Tensor, wanted ...string) ([]tensor.Tensor, error) {
	spoken, err := s.dialect(ctx)
	if err != nil {
		return nil, err
	}
	if spoken.v2 {
		return s.infer(ctx, v2.Request{Inputs: inputs, Outputs: wanted, BinaryOutputs: spoken.binary})
	}
	return s.predictV1(ctx, inputs, wanted)
}

func (s *Server) predictV1(ctx context.Context, inputs []tensor.Tensor, wanted []string) ([]tensor.Tensor, error) {
	verb := ":predict"
	if len(wanted) > 0 {
		verb += "?" + url.Values{"output": wanted}.Encode()
	}
	body, err := s.PostRows(ctx, verb, inputs)
	if err != nil {
		return nil, err
	}
	outputs, err := v1.DecodeAnswer(body)
	return outputs, s.unreadable(err)
}

func (s *Server) infer(ctx context.Context, request v2.Request) ([]tensor.Tensor, error) {
	body, jsonLength, err := request.Encode()
	if err != nil {
		return nil, err
	}
	got, err := s.post(ctx, s.base+"/v2/models/"+s.Model+"/infer", body, jsonLength)
	if err != nil {
		return nil, err
	}
	outputs, err := v2.DecodeBody(got.header.Get(v2.HeaderLength), got.body)
	return outputs, s.unreadable(err)
}

func (s *Server) unreadable(err error) error {
	if err == nil {
		return nil
	}
	return &engine.StatusError{Status: http.StatusBadGateway, Message: fmt.Sprintf("the %s's answer cannot be read: %v", s.Role, err)}
}
