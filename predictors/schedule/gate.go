// Package schedule decides when a request's work runs: a few at a time, and several joined into one.
package schedule

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
)

// Gate lets a number of tasks run at once, in the order of arrival. The others sleep, so that the
// scheduler still has time for health probes.
type Gate struct {
	slots    chan struct{}
	patience time.Duration
	waiting  atomic.Int64
	// typical is a moving average of the tasks' nanoseconds.
	typical atomic.Int64
}

// NewGate returns a gate that refuses a task once it has waited for patience, or on arrival if that is likely.
func NewGate(slots int, patience time.Duration) *Gate {
	return &Gate{slots: make(chan struct{}, slots), patience: patience}
}

// Waiting returns the number of tasks that have not started.
func (g *Gate) Waiting() int { return int(g.waiting.Load()) }

// Run calls task when its turn comes.
func (g *Gate) Run(ctx context.Context, task func() error) error {
	select {
	case g.slots <- struct{}{}:
	default:
		if err := g.wait(ctx); err != nil {
			return err
		}
	}
	defer func(start time.Time) {
		// An update that a concurrent one overwrites does no harm to an estimate.
		typical := g.typical.Load()
		g.typical.Store(typical + (int64(time.Since(start))-typical)/8)
		<-g.slots
	}(time.Now())
	return task()
}

func (g *Gate) wait(ctx context.Context) error {
	ahead := g.waiting.Add(1) - 1
	defer g.waiting.Add(-1)
	if time.Duration(ahead*g.typical.Load()/int64(cap(g.slots))) > g.patience {
		return engine.ErrBusy
	}
	select {
	case g.slots <- struct{}{}:
		giveWay()
		return nil
	case <-time.After(g.patience):
		return engine.ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

// giveWay lets whatever else is runnable go first, until that takes no time. Queued tasks would otherwise hand
// the CPU from one to the next, and under a CPU limit the requests that are only to be refused would wait for seconds.
func giveWay() {
	const rounds, idle = 8, 20 * time.Microsecond
	for range rounds {
		start := time.Now()
		if runtime.Gosched(); time.Since(start) < idle {
			return
		}
	}
}
