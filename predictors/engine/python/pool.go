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

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
)

// recoveryTime is how long a pool with no worker keeps trying to start one. It is also the least time for one try.
var recoveryTime = time.Minute

// pool keeps a number of workers running, and gives each call to one that is free.
type pool struct {
	launch                *launcher
	timeout, maxQueueWait time.Duration
	jobs                  chan job
	stop                  context.CancelFunc
	done                  sync.WaitGroup
	// alive counts the workers that have loaded the model.
	alive atomic.Int32
	// lost is when a worker was last lost, and cause is why that or the last start failed.
	lost  atomic.Pointer[time.Time]
	cause atomic.Pointer[error]
	// loadTimeout ends a start that hangs.
	loadTimeout time.Duration
	failed      chan error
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

// newPool takes workers that have loaded the model, the first of them in loadTime.
func newPool(launch *launcher, workers []*worker, loadTime time.Duration, o Options) *pool {
	ctx, stop := context.WithCancel(context.Background())
	p := &pool{
		launch: launch, timeout: o.Timeout, maxQueueWait: cmp.Or(o.Patience, math.MaxInt64), jobs: make(chan job), stop: stop,
		loadTimeout: recoveryTime + 3*loadTime, failed: make(chan error, len(workers)),
	}
	p.alive.Store(int32(len(workers)))
	for _, w := range workers {
		p.done.Go(func() { p.supervise(ctx, w) })
	}
	return p
}

func (p *pool) health() error {
	if p.alive.Load() > 0 {
		return nil
	}
	return fmt.Errorf("no Python worker is running: %w", *p.cause.Load())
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
	case <-time.After(p.maxQueueWait):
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

// supervise keeps one worker of the pool running, and replaces it when it ends.
func (p *pool) supervise(ctx context.Context, w *worker) {
	for w != nil {
		err := p.serve(ctx, w)
		p.cause.Store(&err)
		p.lost.Store(new(time.Now()))
		p.alive.Add(-1)
		if w.kill(); ctx.Err() != nil {
			return
		}
		p.launch.log.Warn("replacing a Python worker", "cause", err)
		if w = p.replace(ctx); w != nil {
			p.alive.Add(1)
		}
	}
}

// replace returns nil once ctx has ended, or a single model's pool has had no worker for too long.
func (p *pool) replace(ctx context.Context) *worker {
	pauses := &backoff.ExponentialBackOff{InitialInterval: time.Second, Multiplier: 2, MaxInterval: 30 * time.Second}
	pauses.Reset()
	for ctx.Err() == nil {
		loadCtx, cancel := context.WithTimeout(ctx, p.loadTimeout)
		w, err := p.launch.restart(loadCtx)
		if cancel(); err == nil {
			return w
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("the model did not load within %s", p.loadTimeout.Round(time.Second))
		}
		p.cause.Store(&err)
		if without := time.Since(*p.lost.Load()); p.alive.Load() == 0 && without >= recoveryTime && !p.launch.isShared() {
			p.failed <- fmt.Errorf("no Python worker could be started for %s: %w", without.Round(time.Second), err)
			return nil
		}
		p.refuseFor(ctx, pauses.NextBackOff(), err)
	}
	return nil
}

// serve returns why the worker can take no more calls.
func (p *pool) serve(ctx context.Context, w *worker) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-w.exited:
			return named(w.causeOfEnd(nil))
		case j := <-p.jobs:
			if j.request.allowed != nil {
				if err := j.request.allowed(); err != nil {
					j.result <- result{err: err}
					continue
				}
			}
			callCtx, cancel := ctx, func() {}
			if p.timeout > 0 {
				callCtx, cancel = context.WithTimeout(ctx, p.timeout)
			} else if !j.deadline.IsZero() {
				callCtx, cancel = context.WithDeadline(ctx, j.deadline)
			}
			reply, err := w.call(callCtx, j.request)
			cancel()
			err = named(err)
			broken := errors.As(err, &brokenError{})
			if broken && j.request.broke != nil {
				j.request.broke(err)
			}
			if j.result <- (result{reply, err}); broken {
				return err
			}
		}
	}
}

// named prefixes an out-of-memory error with the reason that the service's status would show.
func named(err error) error {
	if errors.Is(err, ErrOutOfMemory) {
		return fmt.Errorf("%s: %w", contract.OutOfMemory, err)
	}
	return err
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
