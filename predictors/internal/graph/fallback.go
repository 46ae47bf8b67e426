package graph

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
)

// withFallback returns a step that calls another in the place of one that fails.
func (p planner) withFallback(first *step, name string, earlier scope) (*step, error) {
	second, err := p.step(name, earlier)
	if err != nil {
		return nil, err
	}
	s, logged := over(first, second), &rate.Sometimes{Interval: 10 * time.Second}
	s.name = first.name
	s.run = func(ctx context.Context, f *frame, wanted []string) (answer, error) {
		got, err := leavingTime(ctx, first, f, wanted)
		if err == nil {
			return s.gives.fitAll(got, first)
		}
		if ctx.Err() != nil || !fallsBack(err, f.batch) {
			return got, err
		}
		first.series.fallbacks.Inc()
		logged.Do(func() {
			p.log.Warn("a node has failed, so its fallback answers", "node", first.name, "fallback", name, "error", err)
		})
		if got, err = second.call(ctx, f, wanted); err != nil {
			return got, err
		}
		got.route = chosen(name, f.rows).then(got.route)
		return s.gives.fitAll(got, second)
	}
	s.gives, err = joinForms([]*step{first, second})
	return s, err
}

// leavingTime gives a step that may hang half of the time that is left, so that its fallback has the other half.
func leavingTime(ctx context.Context, s *step, f *frame, wanted []string) (answer, error) {
	if deadline, ok := ctx.Deadline(); ok && s.waits {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	return s.call(ctx, f, wanted)
}

// fallsBack reports whether the fallback should answer after an error. It is false for an error that the caller or the
// graph's owner must fix. In a batch it is also false for an error that one request's rows may have caused, because the
// batcher then retries each request alone.
func fallsBack(err error, batch bool) bool {
	if errors.As(err, new(*engine.InputError)) || errors.As(err, new(*memory.TooLarge)) {
		return false
	}
	passed, ok := errors.AsType[*engine.StatusError](err)
	if !ok {
		return !batch || errors.Is(err, engine.ErrBusy)
	}
	switch passed.Status {
	case http.StatusLoopDetected, http.StatusRequestEntityTooLarge:
		return false
	case http.StatusInternalServerError:
		return !batch
	}
	return true
}
