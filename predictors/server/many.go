package server

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/registry"
)

// nextAfter is how long the first model may take to load before the next one is tried beside it.
const nextAfter = 10 * time.Second

// Many says how to serve a folder of models.
type Many struct {
	Source registry.Source
	// Capacity returns the bytes that all models may take together.
	Capacity func() int64
	// Refresh is the longest that a model answers before its files are looked at again.
	Refresh time.Duration
	// Named is how many models have metrics of their own.
	Named int
}

func (s *Server) newRegistry() *registry.Registry[*model] {
	var o registry.Options
	if many := s.options.Many; many != nil {
		// Requests that wait for slow loads must leave room for those to other models.
		o = registry.Options{
			Source: many.Source, Capacity: many.Capacity, Refresh: many.Refresh, MaxQueueWait: s.maxQueueWait(), MaxWaiting: max(1, s.limits.Requests/2),
			Observer: s.metrics.Loads(registry.Outcomes), Log: s.options.Log,
		}
		s.metrics.Gauge("models_loaded", "Models that are in memory.", func() int { n, _ := s.models.Size(); return n })
		s.metrics.Gauge("model_memory_bytes", "What they, and the loads under way, take.", func() int { _, n := s.models.Size(); return int(n) })
		s.metrics.Gauge("model_memory_limit_bytes", "What they may take.", func() int { return int(many.Capacity()) })
	}
	return registry.New(o, func(loaded registry.Loaded) *model { return s.newModel(loaded.Engine, loaded.Digest) })
}

// LoadOne makes a server of many models ready, once one of the names has loaded, and returns that name. If none
// does, the error is that of the first that is a model.
func (s *Server) LoadOne(ctx context.Context, names []string) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	errs, ended := make([]error, len(names)), make(chan int, len(names))
	for started, left := 0, len(names); left > 0; {
		var slow <-chan time.Time
		if i := started; i < len(names) {
			started, slow = i+1, time.After(nextAfter)
			go func() {
				errs[i] = s.models.Load(ctx, names[i])
				ended <- i
			}()
		}
		select {
		case <-slow:
		case i := <-ended:
			if left--; errs[i] == nil {
				s.becomeReady()
				return names[i], nil
			}
		}
	}
	for i, err := range errs {
		if errors.Is(err, registry.ErrTooLarge) {
			return "", fmt.Errorf("%s: %w", names[i], err)
		} else if !errors.Is(err, registry.ErrUnknown) {
			return "", err
		}
	}
	return "", registry.ErrUnknown
}

// Close ends the loads of a server of many models, and closes those models. Call it after Serve has returned.
func (s *Server) Close() { s.models.Close() }

// refuseModel turns an error of the registry's into what the client is told. It returns nil for any other.
func refuseModel(name string, err error) *statusError {
	failed, isFailure := errors.AsType[*registry.LoadError](err)
	switch {
	case err == registry.ErrUnknown: //nolint:errorlint // one that wraps it has more to say
		return refuse(http.StatusNotFound, "there is no model %s; GET /v2/models lists them", excerpt.Quote(name))
	case errors.Is(err, registry.ErrUnknown):
		return refuse(http.StatusNotFound, "%s: %v", excerpt.Quote(name), err)
	case errors.Is(err, registry.ErrNoRoom), errors.Is(err, registry.ErrTooManyWaiting), errors.Is(err, engine.ErrBusy):
		return refuse(http.StatusTooManyRequests, "the server is overloaded: %v; try again, or add replicas", err)
	case !isFailure:
		return nil
	}
	status := http.StatusInternalServerError
	if cause, ok := errors.AsType[*contract.Failure](err); ok && cause.Reason == contract.DownloadFailed {
		status = http.StatusServiceUnavailable
	}
	return refuse(status, "the model %s cannot be loaded: %v; the same files are tried again in %.0fs",
		excerpt.Quote(name), err, math.Ceil(failed.Retry.Seconds()))
}
