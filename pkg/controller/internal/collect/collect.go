// Package collect asks a baseline's pods what they have counted about a candidate. Each call also renews the pod's
// lease on copying. It runs beside the reconcile loop, and only during a judged rollout.
package collect

import (
	"context"
	"reflect"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/salver-dev/salver/internal/evidence"
)

const (
	period = time.Second
	// maxPods is how many of a baseline's pods are asked.
	maxPods = 32
	// What the status shows is renewed after a tenth of the time so far, within these bounds.
	minStatusInterval, maxStatusInterval = 3 * time.Second, time.Minute
)

// Pod is a pod of the baseline.
type Pod struct {
	UID types.UID
	// Address is its inner port.
	Address string
}

// Findings are what the pods have said.
type Findings struct {
	Counts *evidence.Counts
	// Problem is why no pod could be read in the last round, or nil.
	Problem error
}

// Collector keeps the evidence of each service that is being judged.
type Collector struct {
	// Dial opens the connections to the pods.
	Dial Dial

	mu   sync.Mutex
	jobs map[types.NamespacedName]*job
}

// job collects the evidence of one step.
type job struct {
	terms evidence.Terms
	stop  context.CancelFunc
	done  chan struct{}

	mu            sync.Mutex
	pods          []Pod
	latest, shown Findings
}

// Follow collects evidence under some terms from some pods, until ctx ends or other terms come. It calls
// changed when there is news.
func (c *Collector) Follow(ctx context.Context, service types.NamespacedName, terms evidence.Terms, pods []Pod, changed func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	pods = pods[:min(len(pods), maxPods)]
	before := c.jobs[service]
	if before != nil && before.terms == terms {
		before.mu.Lock()
		defer before.mu.Unlock()
		before.pods = pods
		return
	}
	nothing := Findings{Counts: &evidence.Counts{}}
	j := &job{terms: terms, pods: pods, latest: nothing, shown: nothing, done: make(chan struct{})}
	own, stop := context.WithCancel(ctx)
	if j.stop = stop; c.jobs == nil {
		c.jobs = map[types.NamespacedName]*job{}
	}
	c.jobs[service] = j
	go func() {
		defer close(j.done)
		// Wait for the previous job, whose last call would otherwise restore its old terms in the pods.
		if before != nil {
			before.stop()
			<-before.done
		}
		caller := newCaller(c.Dial)
		defer caller.close()
		j.run(own, caller, changed)
		// A manager that is stopping leaves the lease to its successor, as ctx has ended.
		_, _ = caller.askAll(ctx, j.currentPods(), evidence.Lease{Terms: terms}) // the lease also ends by itself
	}()
}

// Stop ends the copying for a service, and forgets its evidence.
func (c *Collector) Stop(service types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if j := c.jobs[service]; j != nil {
		j.stop()
		delete(c.jobs, service)
	}
}

// Findings returns the latest findings for one step of a candidate, and a copy for the status that changes less often.
func (c *Collector) Findings(service types.NamespacedName, candidate, step string) (latest, shown Findings) {
	c.mu.Lock()
	j := c.jobs[service]
	c.mu.Unlock()
	if j == nil || j.terms.Candidate != candidate || j.terms.Step != step {
		return Findings{Counts: &evidence.Counts{}}, Findings{Counts: &evidence.Counts{}}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.latest, j.shown
}

func (j *job) currentPods() []Pod {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.pods
}

func (j *job) run(ctx context.Context, caller caller, changed func()) {
	var (
		ledger  ledger
		start   = time.Now()
		shownAt = start
	)
	for tick := time.Tick(period); ctx.Err() == nil; {
		pods := j.currentPods()
		reports, problem := caller.askAll(ctx, pods, evidence.Lease{Terms: j.terms, PerSecond: evidence.MaxPerSecond / float64(max(len(pods), 1))})
		findings := Findings{ledger.add(reports), problem}
		show := time.Since(shownAt) >= min(max(time.Since(start)/10, minStatusInterval), maxStatusInterval)
		if show {
			shownAt = time.Now()
		}
		if j.publish(findings, show) && ctx.Err() == nil {
			changed()
		}
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
}

// publish reports whether a pass would find anything new.
func (j *job) publish(findings Findings, show bool) (news bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	news, j.latest = findings.Counts.Requests != j.latest.Counts.Requests, findings
	if show {
		news, j.shown = news || !reflect.DeepEqual(findings, j.shown), findings
	}
	return news
}
