package server

import (
	"cmp"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/salver-dev/salver/predictors/internal/jsonscan"
)

// Limits bound what clients can make the server hold. A field that is 0 has its default.
type Limits struct {
	// BodyBytes is the largest body, before and after decompression.
	BodyBytes int64
	// InFlightBytes is what the bodies and answers of all requests may take together.
	InFlightBytes int64
	// Requests is how many may be in flight.
	Requests int
	// Nesting is the most dimensions in a shape, and the deepest that lists may be nested.
	Nesting int
	// QueueWait is the longest wait that a request is queued for. Half of the timeout caps it.
	QueueWait time.Duration
	// ClientTimeout is a client's time to send its headers, and to send or take each MiB of a body.
	ClientTimeout time.Duration
	// IdleConnections is how many may be open with no request under way, and IdleTimeout for how long.
	IdleConnections int
	IdleTimeout     time.Duration
}

// DefaultLimits are the usual Limits.
var DefaultLimits = Limits{
	BodyBytes: 64 << 20, InFlightBytes: 256 << 20, Requests: 1024, Nesting: jsonscan.DefaultNesting,
	QueueWait: 30 * time.Second, ClientTimeout: 30 * time.Second,
	// A proxy that reuses a connection just as it closes loses a request, so the proxy must close first. Those
	// written in Go do after 90 seconds.
	IdleConnections: 4096, IdleTimeout: 2 * time.Minute,
}

func (l Limits) withDefaults() Limits {
	d := DefaultLimits
	return Limits{
		cmp.Or(l.BodyBytes, d.BodyBytes), cmp.Or(l.InFlightBytes, d.InFlightBytes), cmp.Or(l.Requests, d.Requests),
		cmp.Or(l.Nesting, d.Nesting), cmp.Or(l.QueueWait, d.QueueWait), cmp.Or(l.ClientTimeout, d.ClientTimeout),
		cmp.Or(l.IdleConnections, d.IdleConnections), cmp.Or(l.IdleTimeout, d.IdleTimeout),
	}
}

// Patience is the longest queue wait. It is at most half of the timeout, as an answer after the timeout is wasted work.
func (l Limits) Patience(timeout time.Duration) time.Duration {
	return min(l.withDefaults().QueueWait, timeout/2)
}

func (l Limits) tooLarge() error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %s; send fewer rows at a time, or raise --max-body", humanize.IBytes(uint64(l.BodyBytes)))
}

func overloaded(format string, args ...any) error {
	return refuse(http.StatusTooManyRequests, "the server is overloaded: %s; try again, or add replicas", fmt.Sprintf(format, args...))
}

// admission counts the requests in flight, and their bytes.
type admission struct {
	Limits
	mu       sync.Mutex
	requests int
	bytes    int64
	// oversized is the one request whose bytes do not count against the others.
	oversized *reservation
}

// smallBytes is the largest request that may use the last quarter of InFlightBytes.
const smallBytes = 64 << 10

// reservation is one request's share of the limits: its slot and the bytes that it holds.
type reservation struct {
	*admission
	held int64
}

func (a *admission) admit() (*reservation, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.requests >= a.Requests {
		return nil, overloaded("%d requests are in flight (--max-requests)", a.requests)
	}
	a.requests++
	return &reservation{admission: a}, nil
}

func (a *admission) inFlight() (requests int, bytes int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests, a.bytes
}

// take reserves n more bytes, if all the expected bytes would fit. One large request at a time is counted separately,
// so that any body within BodyBytes can be served, and its upload does not cause other requests to be rejected.
func (t *reservation) take(n, expected int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	whole, most, others := t.held+max(n, expected), t.InFlightBytes, t.bytes-t.held
	if t.oversized == nil && whole > most/2 {
		t.oversized = t
	}
	if whole > smallBytes {
		most -= most / 4
	}
	if t.oversized != t && t.oversized != nil {
		others -= t.oversized.held
	}
	if t.oversized != t && others+whole > most {
		return overloaded("%s of requests are in flight (--max-in-flight)", humanize.IBytes(uint64(t.bytes-t.held)))
	}
	t.bytes, t.held = t.bytes+n, t.held+n
	return nil
}

// charge counts bytes that are already allocated, and so cannot fail.
func (t *reservation) charge(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes, t.held = t.bytes+int64(n), t.held+int64(n)
}

func (t *reservation) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.requests, t.bytes = t.requests-1, t.bytes-t.held; t.oversized == t {
		t.oversized = nil
	}
}
