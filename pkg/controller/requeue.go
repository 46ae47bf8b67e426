package controller

import (
	"cmp"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// Some failures and fixes show in nothing that is watched: a pod's events, Knative's feature flags, someone else's object.
// So a service that is not ready is also polled, less often the longer nothing changes.
var (
	pollReconciling = poll{first: 2 * time.Second, last: 30 * time.Second}
	pollStalled     = poll{first: 5 * time.Second, last: 2 * time.Minute}
)

type poll struct{ first, last time.Duration }

// after returns the time to the next poll: a quarter of how long the state has lasted, within the bounds.
func (p poll) after(lasted time.Duration) time.Duration { return min(max(lasted/4, p.first), p.last) }

// requeuer times each service's next pass. It is also the queue's rate limiter, because controller-runtime ignores
// RequeueAfter when a pass returns an error.
type requeuer struct {
	workqueue.TypedRateLimiter[ctrl.Request]
	// states has each service's current state. waits has the delay that a pass with a failed write asked for.
	states, waits *cache.Expiring
}

type state struct {
	description string
	since       time.Time
}

func newRequeuer() *requeuer {
	return &requeuer{
		TypedRateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](10*time.Millisecond, 30*time.Second),
		states:           cache.NewExpiring(), waits: cache.NewExpiring(),
	}
}

// lasted returns how long a service has been in a state.
func (p *requeuer) lasted(request ctrl.Request, description string) time.Duration {
	current := state{description, time.Now()}
	if known, ok := p.states.Get(request); ok && known.(state).description == description {
		current = known.(state)
	}
	p.states.Set(request, current, 2*pollStalled.last)
	return time.Since(current.since)
}

func (p *requeuer) retryAfter(request ctrl.Request, wait time.Duration) {
	p.waits.Set(request, wait, time.Minute)
}

// When implements workqueue.TypedRateLimiter.
func (p *requeuer) When(request ctrl.Request) time.Duration {
	if wait, ok := p.waits.Get(request); ok {
		p.waits.Delete(request)
		return wait.(time.Duration)
	}
	return p.TypedRateLimiter.When(request)
}

// nextPass returns the time until the service's next pass, or 0 if none is needed.
func (p *pass) nextPass(request ctrl.Request, status *v1beta1.InferenceServiceStatus) time.Duration {
	rate := pollReconciling
	switch {
	case status.IsTrue(v1beta1.ConditionStalled):
		rate = pollStalled
	case !status.IsTrue(v1beta1.ConditionReconciling) && p.applyErr == nil:
		p.requeuer.states.Delete(request)
		return p.recheckAfter
	}
	wait := rate.after(p.requeuer.lasted(request, fmt.Sprint(p.isvc.UID, status.ObservedGeneration, status.Condition(v1beta1.ConditionReady).Reason)))
	return min(wait, cmp.Or(p.recheckAfter, wait))
}

func (p *pass) recheckWithin(d time.Duration) {
	if d > 0 {
		p.recheckAfter = min(d, cmp.Or(p.recheckAfter, d))
	}
}
