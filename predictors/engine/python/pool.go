package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/salver-dev/salver/predictors/engine"
)

// pool keeps a number of workers running, and gives each call to one that is free.
type pool struct {
	launch            *launcher
	timeout, patience time.Duration
	jobs              chan job
	stop              context.CancelFunc
	done              sync.WaitGroup
	// alive counts the workers that have loaded the model.
	alive atomic.Int32
}

type job struct {
	deadline time.Time
	request  message
	result   chan result
}

type result struct {
	reply message
	err   error
}

func newPool(launch *launcher, first *worker, o Options) *pool {
	ctx, stop := context.WithCancel(context.Background())
	p := &pool{launch: launch, timeout: o.Timeout, patience: cmp.Or(o.Patience, math.MaxInt64), jobs: make(chan job), stop: stop}
	p.done.Go(func() { p.supervise(ctx, first) })
	for range o.Workers - 1 {
		p.done.Go(func() { p.supervise(ctx, nil) })
	}
	return p
}

func (p *pool) close() {
	p.stop()
	p.done.Wait()
}

// call returns when ctx ends. The worker goes on until it has had the whole timeout, since neither a
// client that leaves nor time spent in a queue is a reason to load the model again.
func (p *pool) call(ctx context.Context, request message) (message, error) {
	j := job{request: request, result: make(chan result, 1)}
	j.deadline, _ = ctx.Deadline()
	select {
	case p.jobs <- j:
	case <-time.After(p.patience):
		return message{}, engine.ErrBusy
	case <-ctx.Done():
		return message{}, ctx.Err()
	}
	select {
	case r := <-j.result:
		return r.reply, r.err
	case <-ctx.Done():
		return message{}, ctx.Err()
	}
}

// supervise keeps one place in the pool filled.
func (p *pool) supervise(ctx context.Context, w *worker) {
	pauses := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: 30 * time.Second}
	pauses.Reset()
	for ctx.Err() == nil {
		var err error
		if w == nil {
			w, _, err = p.launch.start(ctx)
		}
		if err != nil {
			p.refuseFor(ctx, pauses.NextBackOff(), err)
			continue
		}
		pauses.Reset()
		p.alive.Add(1)
		err = p.serve(ctx, w)
		p.alive.Add(-1)
		w.kill()
		if w = nil; ctx.Err() == nil {
			p.launch.log.Warn("replacing a Python worker", "cause", err)
		}
	}
	if w != nil {
		w.kill()
	}
}

// serve returns why the worker can take no more calls.
func (p *pool) serve(ctx context.Context, w *worker) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.exited:
			return w.fate(nil)
		case j := <-p.jobs:
			callCtx, cancel := ctx, func() {}
			if p.timeout > 0 {
				callCtx, cancel = context.WithTimeout(ctx, p.timeout)
			} else if !j.deadline.IsZero() {
				callCtx, cancel = context.WithDeadline(ctx, j.deadline)
			}
			reply, err := w.call(callCtx, j.request)
			cancel()
			j.result <- result{reply, err}
			if errors.As(err, &brokenError{}) {
				return err
			}
		}
	}
}

// refuseFor waits before the next start. If no worker is left, calls fail with the cause meanwhile.
func (p *pool) refuseFor(ctx context.Context, pause time.Duration, cause error) {
	if ctx.Err() == nil {
		p.launch.log.Error("cannot start a Python worker", "error", cause)
	}
	for over := time.After(pause); ; {
		var jobs chan job
		if p.alive.Load() == 0 {
			jobs = p.jobs
		}
		select {
		case j := <-jobs:
			j.result <- result{err: fmt.Errorf("no Python worker can be started: %w", cause)}
		case <-time.After(20 * time.Millisecond): // another worker may have come or gone
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}
