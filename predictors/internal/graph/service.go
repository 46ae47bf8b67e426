package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/remote"
	"github.com/salver-dev/salver/predictors/telemetry"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	defaultTimeout = time.Minute
	// briefRetry is the retry time for a service that has a fallback. It is long enough to replace a closed connection,
	// but does not wait out an outage.
	briefRetry = 100 * time.Millisecond
)

// service is another InferenceService.
type service struct {
	*graphspec.Service
	node, key string
	// graph is the name of the InferenceService that runs this graph.
	graph   string
	timeout time.Duration
	server  *remote.Server

	// described is the service's metadata, or nil until the service has been reached. Graph.replanning guards it.
	described *engine.Metadata
	// unfit says why the service's latest metadata does not suit the graph, or is nil.
	unfit atomic.Pointer[error]
	// looking allows only one request for the metadata at a time, and looks limits the rate of those requests.
	looking atomic.Bool
	looks   *rate.Limiter
}

func newService(spec graphspec.Spec, n graphspec.Node, budget *memory.Budget) *service {
	s := &service{Service: n.Service, node: n.Name, graph: spec.Name, looks: rate.NewLimiter(1, 1)}
	s.key, s.timeout = strings.TrimSpace(os.Getenv(s.KeyVariable)), cmp.Or(time.Duration(s.TimeoutSeconds*float64(time.Second)), defaultTimeout)
	options := remote.Options{Role: "service " + s.Name, Host: s.Host, Model: s.Model, Memory: budget}
	if !spec.LastResort(n.Name) {
		options.RetryTime = briefRetry
	}
	s.server = remote.New(options)
	return s
}

func (p planner) service(name string, call graphspec.Call, earlier scope) (*step, error) {
	s := p.services[name]
	described, reached := p.described[name]
	if reached {
		return p.leaf(name, serviceCall{s, engine.Digest(described.Classes), engine.Digest(described.Inputs), func() { p.lookAgain(s) }}, call, earlier)
	}
	p.inputs.open = name
	earlier.readAll()
	return &step{run: func(context.Context, *frame, []string) (answer, error) {
		p.lookAgain(s)
		if why := s.unfit.Load(); why != nil {
			return answer{}, s.failure(http.StatusBadGateway, "does not suit the graph: %v", *why)
		}
		return answer{}, s.failure(http.StatusServiceUnavailable, "has not been reached yet")
	}}, nil
}

// unavailable returns a step for a node that depends on a step that cannot answer. It fails with that step's error.
func unavailable(needed *step) *step {
	return &step{run: func(ctx context.Context, f *frame, _ []string) (answer, error) { return needed.call(ctx, f, nil) }}
}

func (s *service) failure(status int, format string, args ...any) error {
	return &engine.StatusError{Status: status, Message: "the service " + s.Name + " " + fmt.Sprintf(format, args...)}
}

// serviceCall calls a service, and checks that the service still has the classes and inputs that the plan was built for.
type serviceCall struct {
	*service
	// classes and inputs are the digests of the service's classes and inputs when the plan was built.
	classes, inputs string
	lookAgain       func()
}

func (c serviceCall) Predict(ctx context.Context, inputs []tensor.Tensor, wanted ...string) ([]tensor.Tensor, error) {
	own, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	caller, err := c.newCaller(own)
	if err != nil {
		return nil, err
	}
	outputs, err := c.server.Predict(context.WithValue(own, engine.CallerKey{}, caller), inputs, wanted...)
	passed, _ := errors.AsType[*engine.StatusError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && own.Err() != nil, passed != nil && passed.Status == http.StatusRequestTimeout:
		return nil, c.failure(http.StatusGatewayTimeout, "took longer than %s; raise the node's timeout", c.timeout)
	case err == nil && caller.classes != "" && caller.classes != c.classes:
		c.lookAgain()
		return nil, c.failure(http.StatusBadGateway, "has other classes than it had, so its answer cannot be lined up yet")
	case passed == nil:
		return outputs, err
	case passed.Status == http.StatusBadRequest && caller.inputs != "" && caller.inputs != c.inputs && c.unfit.Load() == nil:
		c.lookAgain()
		return nil, c.failure(http.StatusBadGateway, "takes other columns than it took, which the graph has yet to learn")
	}
	return nil, c.errorOf(passed)
}

// errorOf passes an error about the rows on to the graph's caller, who cannot fix any other error of the service.
func (c serviceCall) errorOf(passed *engine.StatusError) error {
	switch passed.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		c.lookAgain() // it may take other columns now
		if why := c.unfit.Load(); why != nil {
			return c.failure(http.StatusBadGateway, "has changed, and no longer suits the graph: %v", *why)
		}
		return &engine.InputError{Message: passed.Message}
	case http.StatusUnauthorized, http.StatusForbidden:
		return c.failure(http.StatusBadGateway, "%s", c.keyAdvice())
	case http.StatusNotFound:
		return &engine.StatusError{Status: http.StatusBadGateway, Message: passed.Message}
	}
	return passed
}

func (s *service) keyAdvice() string {
	if s.KeyVariable == "" {
		return "asks for a key; give the node a keySecretRef"
	}
	return "refuses the key of the node's keySecretRef; a pod reads that key once, when it starts"
}

// caller implements engine.Caller for one call to a service. It holds the headers to send.
type caller struct {
	header http.Header
	// These are the digests that came with the answer.
	classes, inputs string
}

// newCaller builds the headers for a call. It never forwards the key that the graph was called with. It refuses a call
// that would form a loop, which it detects from the Salver-Via header.
func (s *service) newCaller(ctx context.Context) (*caller, error) {
	header := remote.Forwarded(ctx)
	header.Del(contract.CallerHeader)
	if header.Del("Authorization"); s.key != "" {
		header.Set("Authorization", "Bearer "+s.key)
	}
	maps.Copy(header, telemetry.TraceHeaders(ctx))
	deadline, _ := ctx.Deadline()
	header.Set(contract.TimeoutHeader, strconv.FormatInt(time.Until(deadline).Milliseconds()+10, 10))
	via := append(strings.Fields(header.Get(contract.ViaHeader)), s.graph)
	if at := slices.Index(via, s.Name); at >= 0 {
		return nil, &engine.StatusError{Status: http.StatusLoopDetected, Message: "the services call each other in a loop: " + strings.Join(append(via[at:], s.Name), " -> ")}
	}
	header.Set(contract.ViaHeader, strings.Join(via, " "))
	return &caller{header: header}, nil
}

func (c *caller) Forwarded() http.Header { return c.header.Clone() }
func (c *caller) Answered(header http.Header) {
	c.classes, c.inputs, _ = strings.Cut(header.Get(contract.SignatureHeader), " ")
}
