package knative

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	autoscalingv1alpha1 "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// component is a workload and what exists of it. Plan and Report both read it, and so cannot disagree.
type component struct {
	workload.Workload
	service deployer.Service
	now     time.Time

	// Each of these is nil if it does not exist.
	ksvc  *servingv1.Service
	front *servingv1.Route
	// revisions are those of ksvc, newest first.
	revisions []*revision
	// candidate and baseline are the revisions that stand for the two templates.
	candidate, baseline *revision
}

// revision is a Revision, with what its pods and its Knative Service say of it.
type revision struct {
	*servingv1.Revision
	template string
	attempt  int
	pods     int
	// Each of these is nil if Knative has not made it yet.
	deployment *appsv1.Deployment
	autoscaler *autoscalingv1alpha1.PodAutoscaler
	// routed: the Knative Service's spec names it.
	routed bool
	// serves: the Knative Service's status names it.
	serves bool
	// crashed: its pods all fail, or did when it last had any.
	crashed bool
	// delayed: none of its pods is ready, and one waits for a node.
	delayed bool
	// retired: it has stopped standing for its template.
	retired bool
}

func observe(service deployer.Service, w workload.Workload, observed deployer.Observed) *component {
	c := &component{Workload: w, service: service, now: observed.Now}
	c.ksvc = deployer.Find[*servingv1.Service](observed, w.Name)
	if w.Front {
		c.front = deployer.Find[*servingv1.Route](observed, w.Service)
	}
	if c.ksvc == nil {
		return c
	}
	for _, r := range deployer.All[*servingv1.Revision](observed) {
		// The revisions of a deleted Knative Service linger, under the names that its successor will use.
		if r.Labels[serving.ServiceUIDLabelKey] == string(c.ksvc.UID) && r.DeletionTimestamp == nil {
			c.revisions = append(c.revisions, c.examine(r, observed))
		}
	}
	slices.SortFunc(c.revisions, func(a, b *revision) int { return cmp.Compare(b.generation(), a.generation()) })
	c.candidate = c.revisionFor(w.Candidate.Hash)
	if w.Baseline != nil {
		c.baseline = c.revisionFor(w.Baseline.Hash)
	}
	return c
}

func (c *component) examine(r *servingv1.Revision, observed deployer.Observed) *revision {
	rev := &revision{
		Revision: r,
		template: r.Labels[v1beta1.TemplateLabel],
		attempt:  number(r.Annotations[attemptAnnotation]),
		routed:   names(c.ksvc.Spec.Traffic, r.Name),
		serves:   names(c.ksvc.Status.Traffic, r.Name),
		crashed:  slices.Contains(strings.Split(c.ksvc.Annotations[failedAnnotation], ","), r.Name),
		retired:  slices.Contains(strings.Split(c.ksvc.Annotations[retiredAnnotation], ","), r.Name),
	}
	rev.deployment, rev.autoscaler = madeFor[*appsv1.Deployment](r, observed), madeFor[*autoscalingv1alpha1.PodAutoscaler](r, observed)
	anyReady := false
	for _, pod := range observed.Pods {
		if pod.Labels[serving.RevisionUID] == string(r.UID) {
			rev.pods++
			anyReady = anyReady || pod.Ready
			rev.crashed = rev.crashed || pod.Failure != nil
			rev.delayed = rev.delayed || pod.Delay != nil
		}
	}
	rev.crashed, rev.delayed = rev.crashed && !anyReady, rev.delayed && !anyReady
	return rev
}

func madeFor[T client.Object](r *servingv1.Revision, observed deployer.Observed) (found T) {
	for _, object := range deployer.All[T](observed) {
		if metav1.IsControlledBy(object, r) {
			return object
		}
	}
	return found
}

// attempts returns the revisions that may run a template, newest first. A retired revision does not count: it was ready
// once, but its model may have gone from the store since.
func (c *component) attempts(template string) (attempts []*revision) {
	for _, r := range c.revisions {
		if r.template == template && (r.routed || (r.preserved() && !r.retired)) {
			attempts = append(attempts, r)
		}
	}
	// Knative would make no other for the template that is in the slot already.
	if current, _ := c.slot(); len(attempts) == 0 && current == template && c.slotHasRevision() {
		return c.revisions[:1]
	}
	return attempts
}

// revisionFor picks a template's revision. It stays with a routed one, so that no pod restarts for nothing.
func (c *component) revisionFor(template string) *revision {
	attempts := c.attempts(template)
	for _, suits := range []func(*revision) bool{
		func(r *revision) bool { return r.routed && r.healthy() },
		(*revision).healthy,
		func(*revision) bool { return true },
	} {
		if i := slices.IndexFunc(attempts, suits); i >= 0 {
			return attempts[i]
		}
	}
	return nil
}

func (c *component) named(name string) *revision {
	if i := slices.IndexFunc(c.revisions, func(r *revision) bool { return r.Name == name }); i >= 0 {
		return c.revisions[i]
	}
	return nil
}

func (c *component) needs(r *revision) bool { return r == c.baseline || r == c.candidate }

// candidateReady also waits for the minimum of pods, which Knative does only for a routed revision.
func (c *component) candidateReady() bool {
	r := c.candidate
	return r.healthy() && (r.routed || c.propagationWait() <= 0 && (c.minScale() <= 1 || r.replicas() >= c.minScale()))
}

// propagationWait returns how much longer a new revision must wait before it takes requests from another. A
// model can be ready before kube-proxy has loaded its revision's Service, through which some ingresses send.
func (c *component) propagationWait() time.Duration {
	const propagationTime = 3 * time.Second // one of them for the rounding of the time
	r := c.candidate
	if !r.healthy() || r.routed || c.baseline == nil || c.baseline == r {
		return 0
	}
	return r.Status.GetCondition(servingv1.RevisionConditionReady).LastTransitionTime.Inner.Add(propagationTime).Sub(c.now)
}

func (r *revision) healthy() bool { return r != nil && r.IsReady() && !r.crashed && !r.delayed }

// failed trusts the pods over Knative while there are any. Knative also marks a revision as failed for an old exit of a
// terminating pod, and for a pod that waits for a node or has just found one.
func (r *revision) failed() bool {
	return r != nil && (r.crashed || (r.IsFailed() && (r.pods == 0 || !r.exited() && !r.unscheduled())))
}

func (r *revision) unscheduled() bool {
	return r.Status.GetCondition(servingv1.RevisionConditionReady).GetReason() == corev1.PodReasonUnschedulable
}

func (r *revision) exited() bool {
	return strings.HasPrefix(r.Status.GetCondition(servingv1.RevisionConditionReady).GetReason(), "ExitCode")
}

// preserved reports whether the revision is kept from Knative's garbage collector.
func (r *revision) preserved() bool {
	return r.Annotations[serving.RevisionPreservedAnnotationKey] == "true"
}

func (r *revision) replicas() int32 { return ptr.Deref(r.Status.ActualReplicas, 0) }
func (r *revision) generation() int { return number(r.Labels[serving.ConfigurationGenerationLabelKey]) }

// retryDue reports whether only a fresh revision can help. While pods exist the kubelet retries.
func (r *revision) retryDue(now time.Time) bool {
	return r.failed() && r.pods == 0 && !now.Before(r.retryTime())
}

func (r *revision) retryTime() time.Time {
	return r.CreationTimestamp.Add(min(firstRetry<<min(r.attempt, 10), lastRetry))
}

func names(traffic []servingv1.TrafficTarget, revision string) bool {
	return slices.ContainsFunc(traffic, func(t servingv1.TrafficTarget) bool { return t.RevisionName == revision })
}

// number reads a count from a label or an annotation. One that is absent is 0.
func number(text string) int {
	n, _ := strconv.Atoi(text)
	return max(n, 0)
}
