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
	// Backlog, if it is set before the first Run, holds tasks back while it is pending.
	Backlog Backlog

	slots        chan struct{}
	maxQueueWait time.Duration
	waiting      atomic.Int64
	// typical is a moving average of the tasks' nanoseconds.
	typical atomic.Int64
}

// Backlog is unread input that has priority over a gate's tasks, such as new requests that the server will only refuse.
type Backlog interface {
	// Pending reports whether some of the input has not been read. It must be cheap, and must not block.
	Pending() bool
}

// NewGate returns a gate that refuses a task once it has waited for maxQueueWait, or on arrival if that is likely.
func NewGate(slots int, maxQueueWait time.Duration) *Gate {
	return &Gate{slots: make(chan struct{}, slots), maxQueueWait: maxQueueWait}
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
	g.awaitBacklog(ctx)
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
	if time.Duration(ahead*g.typical.Load()/int64(cap(g.slots))) > g.maxQueueWait {
		return engine.ErrBusy
	}
	select {
	case g.slots <- struct{}{}:
		giveWay()
		return nil
	case <-time.After(g.maxQueueWait):
		return engine.ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitBacklog sleeps while the backlog is pending. giveWay is not enough for that: Go runs at least two threads under
// any CPU limit, so a task finds one free and spends the CPU time that the backlog's reader needs on the other.
//
// The pauses add up to no more than a typical task takes, so a backlog that never ends leaves the slots half of their
// time. They are counted and not timed, because the kernel may throttle the process for most of a period in any of them.
func (g *Gate) awaitBacklog(ctx context.Context) {
	const pause, longest = time.Millisecond, 100 * time.Millisecond
	if g.Backlog == nil {
		return
	}
	for range min(time.Duration(g.typical.Load()), g.maxQueueWait, longest) / pause {
		if ctx.Err() != nil || !g.Backlog.Pending() {
			return
		}
		time.Sleep(pause)
	}
}

// giveWay yields to other goroutines until a yield returns at once, or for eight rounds. Queued tasks would otherwise
// hand the CPU from one to the next, and under a CPU limit the requests that the server will only refuse would wait for
// seconds.
func giveWay() {
	const rounds, idle = 8, 20 * time.Microsecond
	for range rounds {
		start := time.Now()
		if runtime.Gosched(); time.Since(start) < idle {
			return
		}
	}
}
