// Package shadow copies a sample of a baseline's requests to its candidate, and counts how the answers compare. Nothing
// here ever makes a caller wait.
package shadow

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/internal/compare"
	"github.com/salver-dev/salver/internal/copies"
	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	senders, queueLength = 2, 64
	// A request counts as one more copy against the rate limit for each bytesPerCopy of its body and each
	// answerBytesPerCopy of its answer. Copying therefore takes a bounded share of the CPU, whatever the requests' size.
	bytesPerCopy, answerBytesPerCopy = 128 << 10, 4 << 10
	// The candidate's timeout for a copy is timeoutFactor times what the baseline took, and at least leastTimeout.
	leastTimeout, timeoutFactor = 5 * time.Second, 10
	// wakeTime is extra time for a copy to reach the candidate, which may have to scale up from zero.
	wakeTime = 30 * time.Second
	// The candidate's answer may be twice the size of the baseline's, plus answerSlack bytes.
	answerSlack = 256 << 10
)

// The ways in which a sampled request ends.
const (
	Compared   = "compared"
	Dropped    = "dropped"
	Unanswered = "unanswered"
)

// Options says whose requests are copied.
type Options struct {
	// Service is the pod's Knative Service, and Namespace is its namespace. Without both, no lease is accepted.
	Service, Namespace string
	// Via, unless it is empty, is dialled in place of the candidate's host.
	Via string
	// MaxBytes bounds the requests and answers that are kept.
	MaxBytes int64
	// Count is told how each sampled request ends.
	Count func(outcome string)
}

// Copier is idle until it has a lease.
type Copier struct {
	Options
	transport *http.Transport
	queue     chan sample
	bytes     atomic.Int64
	current   atomic.Pointer[counter]
	// renewing lets one lease in at a time.
	renewing sync.Mutex
}

type sample struct {
	*counter
	request  copies.Request
	baseline copies.Answer
	timeout  time.Duration
	// size is what the sample holds in memory, and answerSize the part of that in the baseline's answer.
	size, answerSize int64
}

// New returns a Copier that sends nothing until Run.
func New(o Options) *Copier {
	dialer := &net.Dialer{Timeout: leastTimeout}
	transport := &http.Transport{MaxIdleConnsPerHost: senders, IdleConnTimeout: 30 * time.Second, DisableCompression: true, DialContext: dialer.DialContext}
	if o.Via != "" {
		transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return dialer.DialContext(ctx, network, o.Via)
		}
	}
	return &Copier{Options: o, transport: transport, queue: make(chan sample, queueLength)}
}

// Sample reports whether the request that has just been answered should be offered.
func (c *Copier) Sample() bool {
	current := c.current.Load()
	return current != nil && current.leased() && current.allowance.Allow()
}

// Offer queues a request with the baseline's answer, or drops it if there is no room. Neither may change afterwards.
func (c *Copier) Offer(request copies.Request, baseline copies.Answer, took time.Duration) {
	s := sample{counter: c.current.Load(), request: request, baseline: baseline, timeout: max(leastTimeout, timeoutFactor*took), answerSize: sizeOf(baseline.Outputs)}
	s.size = int64(cap(request.Body)) + 4*s.answerSize
	if s.size > c.MaxBytes {
		s.add(&evidence.Counts{TooLarge: 1})
	} else if c.bytes.Add(s.size) > c.MaxBytes || !c.enqueue(s) {
		c.bytes.Add(-s.size)
	} else {
		extra := len(request.Body)/bytesPerCopy + int(s.answerSize/answerBytesPerCopy)
		s.allowance.ReserveN(time.Now(), min(extra, s.allowance.Burst()))
		return
	}
	c.Count(Dropped)
}

func (c *Copier) enqueue(s sample) bool {
	select {
	case c.queue <- s:
		return true
	default:
		return false
	}
}

func sizeOf(outputs []tensor.Tensor) (size int64) {
	for _, t := range outputs {
		size += 8 * int64(t.Len())
		texts, _ := t.Data.([]string)
		for _, text := range texts {
			size += int64(len(text))
		}
	}
	return size
}

// Run sends copies until ctx ends.
func (c *Copier) Run(ctx context.Context) {
	var all sync.WaitGroup
	for range senders {
		all.Go(func() {
			for {
				select {
				case s := <-c.queue:
					c.Count(c.send(ctx, s))
					c.bytes.Add(-s.size)
				case <-ctx.Done():
					return
				}
			}
		})
	}
	all.Wait()
	c.transport.CloseIdleConnections()
}

func (c *Copier) send(ctx context.Context, s sample) (outcome string) {
	if s.counter != c.current.Load() || !s.leased() {
		return Dropped
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout+wakeTime)
	defer cancel()
	// A copy that an earlier candidate never answers must not hold up those for the next.
	defer context.AfterFunc(s.lifetime, cancel)()
	s.request.Header = maps.Clone(s.request.Header)
	s.request.Header.Set(contract.TimeoutHeader, strconv.FormatInt(s.timeout.Milliseconds(), 10))
	target := copies.Target{URL: "http://" + s.terms.Label + "." + c.Namespace + ".svc", Revision: s.terms.Revision, Transport: c.transport}
	switch candidate, err := target.Send(ctx, s.request, 2*s.answerSize+answerSlack); {
	case errors.Is(err, copies.ErrSkipped):
		return Dropped
	case errors.Is(err, copies.ErrForeign):
		s.add(&evidence.Counts{Foreign: 1})
	case err != nil:
		s.add(&evidence.Counts{Unanswered: 1})
	default:
		s.add(weigh(s.baseline, candidate, s.terms.Limits))
		return Compared
	}
	return Unanswered
}

// weigh compares the two answers to one request, and returns the counts to add. A request that fails on both sides is not
// counted.
func weigh(baseline, candidate copies.Answer, limits evidence.Limits) *evidence.Counts {
	counts := &evidence.Counts{}
	switch {
	case baseline.Failed() && candidate.Failed():
		return counts
	case baseline.Failed():
		counts.BaselineErrors = 1
	case candidate.Failed():
		counts.CandidateErrors, counts.ErrorStatus = 1, candidate.Status
	default:
		counts = compare.Answers(baseline.Outputs, candidate.Outputs, limits.Tolerance).Counts()
		if candidate.Outputs == nil {
			counts.Mismatch = "The candidate's answer is far larger than the baseline's"
		}
		counts.Time(baseline.Compute, candidate.Compute, limits.SlowdownPercent)
	}
	counts.Requests = 1
	return counts
}

// counter holds the counts and the rate limit for one evidence.Terms. A lease with other terms starts a new counter.
type counter struct {
	terms     evidence.Terms
	id        string
	allowance *rate.Limiter
	// until is nil while there is no lease.
	until    atomic.Pointer[time.Time]
	lifetime context.Context
	end      context.CancelFunc

	mu     sync.Mutex
	counts evidence.Counts
}

func (c *counter) leased() bool {
	until := c.until.Load()
	return until != nil && time.Until(*until) > 0
}

func (c *counter) add(counts *evidence.Counts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.Add(counts)
}
