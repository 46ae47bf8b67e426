package e2e

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

const maxLoadTime = 5 * time.Minute

// load is a steady stream of requests, until it is stopped, its spec ends or maxLoadTime has passed.
type load struct {
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu       sync.Mutex
	answered []time.Time
	by       map[model]int
	failures []string
}

// startLoad sends about 50 requests a second through each client.
func startLoad(url string, clients ...*http.Client) *load {
	ctx, cancel := context.WithTimeout(context.Background(), maxLoadTime)
	l := &load{cancel: cancel, by: map[model]int{}}
	DeferCleanup(l.stop)
	for _, c := range clients {
		l.workers.Go(func() {
			defer GinkgoRecover()
			for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
				m, err := ask(c, url)
				l.mu.Lock()
				if err != nil {
					l.failures = append(l.failures, time.Now().Format(time.StampMilli)+" "+err.Error())
				} else {
					l.answered = append(l.answered, time.Now())
					l.by[m]++
				}
				l.mu.Unlock()
			}
		})
	}
	return l
}

// steadyLoad has one client that keeps its connection open, and one that does not.
func steadyLoad() *load {
	return startLoad(address(), fresh, &http.Client{Timeout: time.Minute, Transport: &http.Transport{}})
}

func (l *load) stop() {
	l.cancel()
	l.workers.Wait()
}

func (l *load) expectNoneLost() {
	GinkgoHelper()
	Eventually(func() int {
		l.mu.Lock()
		defer l.mu.Unlock()
		return len(l.answered) + len(l.failures)
	}).Should(BeNumerically(">", 200))
	l.stop()
	AddReportEntry("requests answered", len(l.answered))
	Expect(l.failures).To(BeEmpty())
}

// longestGap is the longest time between two answers.
func (l *load) longestGap() (gap time.Duration) {
	l.stop()
	for i := 1; i < len(l.answered); i++ {
		gap = max(gap, l.answered[i].Sub(l.answered[i-1]))
	}
	return gap
}

// always samples a check until the returned function is called, and fails if it was ever false.
func always(what string, holds func() bool) (end func()) {
	ctx, cancel := context.WithTimeout(context.Background(), maxLoadTime)
	var (
		samples []bool
		done    sync.WaitGroup
	)
	stop := func() {
		cancel()
		done.Wait()
	}
	DeferCleanup(stop)
	done.Go(func() {
		defer GinkgoRecover()
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			samples = append(samples, holds())
		}
	})
	return func() {
		GinkgoHelper()
		stop()
		Expect(samples).NotTo(BeEmpty())
		Expect(slices.Contains(samples, false)).To(BeFalse(), "this did not always hold: %s", what)
	}
}

func alwaysServing() func() { return always(v1beta1.ConditionServing, ns.IsServing) }
