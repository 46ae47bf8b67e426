package e2e

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

const maxLoadTime = 15 * time.Minute

// load is a steady stream of requests, until it is stopped, its spec ends or maxLoadTime has passed.
type load struct {
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu       sync.Mutex
	answered []time.Time
	by       map[model]int
	// failures got no answer, or a refusal. wrong got an answer that no model gives.
	failures, wrong []string
}

// newLoad returns one that sends nothing by itself.
func newLoad() (*load, context.Context) {
	ctx, cancel := context.WithTimeout(context.Background(), maxLoadTime)
	l := &load{cancel: cancel, by: map[model]int{}}
	DeferCleanup(l.stop)
	return l, ctx
}

// startLoad sends about 50 requests a second through each client.
func startLoad(url string, clients ...*http.Client) *load {
	l, ctx := newLoad()
	for _, c := range clients {
		l.workers.Go(func() {
			defer GinkgoRecover()
			for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
				l.record(ask(c, url))
			}
		})
	}
	return l
}

func (l *load) record(m model, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch now := time.Now(); {
	case errors.Is(err, errWrong):
		l.wrong = append(l.wrong, now.Format(time.StampMilli)+" "+err.Error())
	case err != nil:
		l.failures = append(l.failures, now.Format(time.StampMilli)+" "+err.Error())
	default:
		l.answered = append(l.answered, now)
		l.by[m]++
	}
}

func (l *load) sent() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.answered) + len(l.failures) + len(l.wrong)
}

// steadyLoad has one client that keeps its connection open, and one that does not.
func steadyLoad() *load {
	return startLoad(address(), fresh, &http.Client{Timeout: time.Minute, Transport: &http.Transport{}})
}

// impatientLoad opens a connection for each request, and soon gives up on one that leads nowhere.
func impatientLoad() *load {
	return startLoad(address(), &http.Client{Timeout: time.Second, Transport: fresh.Transport})
}

func (l *load) stop() {
	l.cancel()
	l.workers.Wait()
}

// expectNoneWrong stops the load and reports it. If models are given, an answer of any other is wrong too.
func (l *load) expectNoneWrong(allowed ...model) {
	GinkgoHelper()
	l.stop()
	wrong := len(l.wrong)
	for m, n := range l.by {
		if len(allowed) > 0 && !slices.Contains(allowed, m) {
			wrong += n
		}
	}
	AddReportEntry(tallyEntry, tally{l.sent(), len(l.failures), wrong}, ReportEntryVisibilityFailureOrVerbose)
	Expect(l.answered).NotTo(BeEmpty(), "%.2000s", l.failures)
	Expect(wrong).To(BeZero(), "answers came from %v; %.2000s", l.by, l.wrong)
}

func (l *load) expectNoneLost(allowed ...model) {
	GinkgoHelper()
	Eventually(l.sent).Should(BeNumerically(">=", 200))
	l.expectNoneWrong(allowed...)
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
