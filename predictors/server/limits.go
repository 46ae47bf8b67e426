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
	// Nesting is the most sizes in a shape, and the deepest that lists may be nested.
	Nesting int
	// QueueWait is the longest wait that a request is queued for. Half of the timeout caps it.
	QueueWait time.Duration
	// ClientTimeout is a client's time to send its headers, and to send or take each MiB of a body.
	ClientTimeout time.Duration
}

// DefaultLimits are the usual Limits.
var DefaultLimits = Limits{
	BodyBytes: 64 << 20, InFlightBytes: 256 << 20, Requests: 1024, Nesting: jsonscan.DefaultNesting,
	QueueWait: 30 * time.Second, ClientTimeout: 30 * time.Second,
}

func (l Limits) withDefaults() Limits {
	d := DefaultLimits
	return Limits{
		cmp.Or(l.BodyBytes, d.BodyBytes), cmp.Or(l.InFlightBytes, d.InFlightBytes), cmp.Or(l.Requests, d.Requests),
		cmp.Or(l.Nesting, d.Nesting), cmp.Or(l.QueueWait, d.QueueWait), cmp.Or(l.ClientTimeout, d.ClientTimeout),
	}
}

// Patience is how long a request may be queued. It keeps half of its time, as a late answer is wasted work.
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
}

// ticket is one request's part of an admission.
type ticket struct {
	*admission
	held int64
}

func (a *admission) admit() (*ticket, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.requests >= a.Requests {
		return nil, overloaded("%d requests are in flight (--max-requests)", a.requests)
	}
	a.requests++
	return &ticket{admission: a}, nil
}

func (a *admission) inFlight() (requests int, bytes int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests, a.bytes
}

// take holds n more bytes, if there is room for all that are still expected. One request at a time may
// pass the limit, so that no body within BodyBytes is refused for ever.
func (t *ticket) take(n, expected int64) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if others := t.bytes - t.held; t.bytes+max(n, expected) > t.InFlightBytes && others > t.InFlightBytes/2 {
		return overloaded("%s of requests are in flight (--max-in-flight)", humanize.IBytes(uint64(others)))
	}
	t.bytes, t.held = t.bytes+n, t.held+n
	return nil
}

// charge holds bytes that exist already.
func (t *ticket) charge(n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes, t.held = t.bytes+int64(n), t.held+int64(n)
}

func (t *ticket) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests, t.bytes = t.requests-1, t.bytes-t.held
}
