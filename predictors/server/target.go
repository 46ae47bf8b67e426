package server

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/openai"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/protocol/grpc"
)

// target is the model that a request names. An empty version is whichever is served.
type target struct{ name, version string }

// pattern is what comes before and after the target in a path. A path that names no model is all prefix.
type pattern struct{ prefix, suffix string }

// The prefixes that a model's name follows.
const (
	v1Models = "/v1/models/"
	v2Models = "/v2/models/"
)

func splitPath(path string) (pattern, target) {
	if name, ok := strings.CutPrefix(path, v1Models); ok && !strings.Contains(name, "/") {
		for _, verb := range []string{":predict", ":explain"} {
			if name, ok := strings.CutSuffix(name, verb); ok {
				return pattern{v1Models, verb}, target{name: name}
			}
		}
		return pattern{v1Models, ""}, target{name: name}
	}
	if rest, ok := strings.CutPrefix(path, v2Models); ok {
		var t target
		t.name, rest = cutSegment(rest)
		if versioned, ok := strings.CutPrefix(rest, "/versions/"); ok && !strings.HasPrefix(versioned, "/") && versioned != "" {
			t.version, rest = cutSegment(versioned)
		}
		return pattern{v2Models, rest}, t
	}
	if name, ok := strings.CutPrefix(path, openAIModels); ok {
		return pattern{openAIModels, ""}, target{name: name}
	}
	if rest, ok := strings.CutPrefix(path, repositoryModels); ok {
		name, verb := cutSegment(rest)
		return pattern{repositoryModels, verb}, target{name: name}
	}
	return pattern{prefix: path}, target{}
}

// cutSegment leaves the slash with the rest.
func cutSegment(path string) (first, rest string) {
	if i := strings.IndexByte(path, '/'); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

// maxName is the longest name that a file can have.
const maxName = 255

// check refuses a target that cannot be here.
func (s *Server) check(t target) *statusError {
	switch many := s.options.Many != nil; {
	case !many && t.name != s.options.Name:
		return refuse(http.StatusNotFound, "there is no model %s; the model here is %q", excerpt.Quote(t.name), s.options.Name)
	case many && (t.name == "" || len(t.name) > maxName || t.name[0] == '.' || strings.Contains(t.name, "/")):
		return refuseModel(t.name, registry.ErrUnknown)
	case t.version != "" && t.version != s.options.Version:
		return refuse(http.StatusNotFound, "there is no version %s; the version here is %q, which --model-version sets", excerpt.Quote(t.version), s.options.Version)
	}
	return nil
}

// look returns a model for its metadata, and loads it if necessary. The model has no lease, so it must not predict.
func (s *Server) look(ctx context.Context, t target) (m *model, refused *statusError) {
	if refused = s.check(t); refused != nil {
		return nil, refused
	}
	refused = s.call(ctx, t.name, func(ctx context.Context) error {
		lease, err := s.models.Acquire(ctx, t.name)
		if err == nil {
			m = lease.Model
			lease.Release()
		}
		return err
	})
	return m, refused
}

// call runs a function that may have to wait for the model store.
func (s *Server) call(ctx context.Context, name string, do func(context.Context) error) *statusError {
	if !s.ready.Load() {
		return errLoading
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	err := do(ctx)
	switch refused := refuseModel(name, err); {
	case err == nil || refused != nil:
		return refused
	case errors.Is(err, context.DeadlineExceeded):
		return refuse(http.StatusGatewayTimeout, "the store or the load took longer than %s; try again", s.options.Timeout)
	}
	return refuse(http.StatusServiceUnavailable, "%v", err)
}

// only returns the model of a server that has one, once that has loaded.
func (s *Server) only() *model {
	if s.options.Many == nil {
		for m := range s.models.All() {
			return m
		}
	}
	return nil
}

// tryLease takes the model if that is known and loaded. Otherwise the body is read first: gRPC names the model
// there, and a body that waited unread for a load would hold up the other requests of its HTTP/2 connection.
func (x *exchange) tryLease() {
	if x.options.Many == nil {
		x.target.name = x.options.Name
	}
	if lease := x.models.TryAcquire(x.target.name); lease != nil {
		x.use(lease)
	}
}

// awaitLease waits for the model, if tryLease has not found it.
func (x *exchange) awaitLease(body []byte) error {
	if x.lease != nil {
		return nil
	}
	if x.namedInBody {
		var err error
		if x.target.name, err = openai.Model(body); err != nil {
			return asStatusError(err)
		}
	} else if x.target.name == "" {
		x.target.name, x.target.version = grpc.Target(body)
	}
	if refused := x.check(x.target); refused != nil {
		return refused
	}
	lease, err := x.acquire(int64(cap(body)))
	if err == nil {
		x.use(lease)
		return nil
	}
	if failed, ok := errors.AsType[*registry.LoadError](err); ok && failed.Stored {
		x.oneOfMany = x.target.name
	}
	if refused := refuseModel(x.target.name, err); refused != nil {
		return refused
	}
	return err
}

// acquire limits the share of the in-flight bytes that bodies waiting for a long load may hold, so that a slow model
// does not cause requests to other models to be rejected.
func (x *exchange) acquire(bodyBytes int64) (*registry.Lease[*model], error) {
	const brief = time.Second
	if lease := x.models.TryAcquire(x.target.name); lease != nil {
		return lease, nil
	}
	ctx, cancel := context.WithCancelCause(x.ctx)
	defer cancel(nil)
	defer time.AfterFunc(brief, func() {
		if total := x.waitingBytes.Add(bodyBytes); total > x.limits.InFlightBytes/4 && total > bodyBytes {
			cancel(registry.ErrTooManyWaiting)
		}
		context.AfterFunc(ctx, func() { x.waitingBytes.Add(-bodyBytes) })
	}).Stop()
	lease, err := x.models.Acquire(ctx, x.target.name)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	return lease, err
}

func (x *exchange) use(lease *registry.Lease[*model]) {
	if x.lease, x.model = lease, lease.Model; x.options.Many != nil {
		x.oneOfMany = x.target.name
	}
}
