// Package memory shares a container's memory limit out among requests, so that none of them gets it killed.
package memory

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"time"
)

const (
	// leastCapacity keeps small requests going in a container that the model nearly fills.
	leastCapacity = 4 << 20
	// remeasureAfter is how long a measurement of the workers' memory stays valid. A model may grow after it has loaded.
	remeasureAfter = time.Second
	// maxWait is how long a request waits for workers to return the memory that is lent to them.
	maxWait = 2 * time.Second
)

var (
	// ErrBusy refuses a request that would fit if others were not in flight.
	ErrBusy = errors.New("other requests hold its memory")
	// ErrExhausted is the error that an engine returns when a call needed more memory than it was allowed.
	ErrExhausted = errors.New("the call ran out of memory")
)

// TooLarge refuses a request that would not fit even alone.
type TooLarge struct {
	// Share is the part of the request that would fit, from 0 to 1.
	Share float64
}

func (e *TooLarge) Error() string { return "the request needs more memory than the limit leaves" }

// Budget is the memory that a limit leaves for requests. A nil Budget stands for no limit.
type Budget struct {
	limit int64

	mu sync.Mutex
	// own is what this process needs with no request, and heap is Go's part of that.
	own, heap int64
	// aside is the total of the calls to SetAside, and workers is the least memory that the worker processes take.
	aside, workers int64
	// many is set in a multi-model server, where Models keeps workers up to date. models is the memory that Models
	// reserves for models inside this process.
	many   bool
	models int64
	// capacity is shared between what requests hold and what is lent to workers.
	capacity, held, lent int64
	// large is the part of held that large requests have, and wanted is the memory that requests are waiting for.
	large, wanted int64
	measured      time.Time
}

// NewBudget returns nil for a limit of 0.
func NewBudget(limit int64) *Budget {
	if limit == 0 {
		return nil
	}
	b := &Budget{limit: limit}
	b.capacity = b.usable()
	b.tuneCollector()
	return b
}

// String gives the limit as Kubernetes writes it.
func (b *Budget) String() string {
	if b.limit%(1<<30) == 0 {
		return fmt.Sprintf("%dGi", b.limit>>30)
	}
	return fmt.Sprintf("%dMi", (b.limit+1<<19)>>20)
}

// usable is the limit less a margin for the kernel's own memory, the libraries' code and allocations that no estimate covers.
func (b *Budget) usable() int64 { return b.limit - b.limit/10 - 8<<20 }

// Free returns what this process and its workers leave of the limit at the moment.
func (b *Budget) Free() int64 { return b.usable() - Resident(os.Getpid()) - descendants() }

// SetAside permanently takes n bytes out of the memory that requests may use.
func (b *Budget) SetAside(n int64) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.aside += n
	}
}

// Settle measures what the loaded model takes, and gives the rest to requests.
func (b *Budget) Settle() {
	if b == nil {
		return
	}
	debug.FreeOSMemory()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.own, b.heap = Resident(os.Getpid()), goMemory(); !b.many {
		b.workers = descendants()
	}
	b.resize(b.workers)
}

func (b *Budget) resize(workers int64) {
	b.capacity, b.measured = max(leastCapacity, b.usable()-b.own-b.aside-b.models-workers), time.Now()
	b.tuneCollector()
}

// tuneCollector sets Go's soft memory limit, so that uncollected garbage does not fill the memory that may be lent to workers.
func (b *Budget) tuneCollector() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	room := b.capacity
	if b.workers > 0 {
		room = min(room, room-b.lendable()+b.large)
	}
	// A limit close to the size of the model would have the collector run all the time.
	debug.SetMemoryLimit(b.heap + b.models + max(room, 16<<20))
}

func (b *Budget) lendable() int64 { return b.capacity / 3 * 2 }

// isLarge and room reserve an eighth of the capacity for small requests, so that large requests cannot cause them to be refused.
func (b *Budget) isLarge(n int64) bool { return n > b.capacity/64 }
func (b *Budget) room() int64          { return b.capacity - b.capacity/8 }

// loanLimit keeps a sixteenth of the capacity from being lent, so that there is always memory for the bodies of small requests.
func (b *Budget) loanLimit() int64 { return b.capacity - b.capacity/16 }

// Room returns the most that one request can hold.
func (b *Budget) Room() int64 {
	if b == nil {
		return math.MaxInt64
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room()
}

// Hold is the memory reserved for one request. With a nil Budget it has no limit. The nodes of a graph may grow it concurrently.
type Hold struct {
	Budget *Budget
	// These need the Budget's lock.
	bytes int64
	large bool
}

// HoldKey is the key of a request's *Hold in a context.
type HoldKey struct{}

// Grow makes the hold that many bytes in all, unless it is larger already. The error is ErrBusy or a *TooLarge.
func (h *Hold) Grow(total int64) error {
	b := h.Budget
	if b == nil {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if total <= h.bytes {
		return nil
	}
	large := b.isLarge(total)
	most, withLoans := b.capacity, b.capacity
	if large {
		most, withLoans = b.room(), b.loanLimit()
	}
	if total > most {
		return &TooLarge{float64(most) / float64(total)}
	}
	// If only loans to workers are in the way, wait: a loan is far more than most calls use, and soon ends. New loans
	// leave room for b.wanted.
	for start := time.Now(); b.held-h.bytes+total <= most; {
		more := total - h.bytes
		if more <= 0 {
			return nil
		} else if b.held+b.lent+more <= withLoans {
			h.set(total, large)
			return nil
		}
		if time.Since(start) > maxWait || large && b.held+b.wanted+more > most {
			break
		}
		b.wanted += more
		b.mu.Unlock()
		time.Sleep(maxWait / 400)
		b.mu.Lock()
		b.wanted -= more
	}
	return ErrBusy
}

func (h *Hold) set(total int64, large bool) {
	b := h.Budget
	if b.held += total - h.bytes; h.large {
		b.large -= h.bytes
	}
	if large {
		b.large += total
	}
	if (h.large || large) && b.workers > 0 {
		b.tuneCollector()
	}
	h.bytes, h.large = total, large
}

// Release gives the memory back.
func (h *Hold) Release() {
	b := h.Budget
	if b == nil {
		return
	}
	// Go would keep the pages for a while, and the next to need them may be a worker.
	if h.bytes > b.Room()/4 {
		debug.FreeOSMemory()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	h.set(0, false)
}

// Loan is memory that one call to a worker may use.
type Loan struct {
	Bytes int64
	// Cut says that the loan would be larger if no other request were in flight.
	Cut    bool
	budget *Budget
}

// Lend reserves memory for a call to a worker that is about to start. The memory that can be lent is divided by the
// number of workers. own is the Hold of the call's request, or nil. The Budget must not be nil.
func (b *Budget) Lend(own *Hold, workers int) Loan {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lent == 0 && b.workers > 0 && time.Since(b.measured) > remeasureAfter {
		b.resize(max(b.workers, descendants()))
	}
	alone, free := b.loanLimit(), b.loanLimit()-b.held-b.wanted
	if own != nil {
		alone -= own.bytes
	}
	alone = min(alone, b.lendable()) / int64(workers)
	n := max(0, min(alone, free/int64(workers), free-b.lent))
	b.lent += n
	return Loan{n, n < alone, b}
}

// Return ends the loan.
func (l Loan) Return() {
	l.budget.mu.Lock()
	defer l.budget.mu.Unlock()
	l.budget.lent -= l.Bytes
}
