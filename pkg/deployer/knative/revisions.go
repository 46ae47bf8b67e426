package knative

import (
	"cmp"
	"maps"
	"time"

	"k8s.io/utils/ptr"
	"knative.dev/pkg/kmap"
	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// gracePeriod is how long a revision is kept after the last Route has let it go. An ingress may still send to
// it for a moment, and Knative's garbage collector can be set to take it at once.
const gracePeriod = 10 * time.Second

// editRevisions keeps the scale of the needed revisions current, and lets the others go. No pod restarts.
func (c *component) editRevisions(plan *deployer.Plan) {
	for i, r := range c.revisions {
		// Knative would make the slot's revision again if it went before it had been ready.
		newest := i == 0
		annotations := map[string]string{}
		maps.Copy(annotations, r.Annotations)
		switch {
		case c.needs(r):
			annotations = c.rescale(r, annotations, plan)
			annotations[serving.RevisionPreservedAnnotationKey] = "true"
		case !r.healthy() && !newest && !c.carriesTraffic(r) && (r.failed() || r.replicas() == 0):
			// Left alone, its pods would keep crashing until the deadline, and retries would pile up.
			plan.Edits = append(plan.Edits, deployer.Edit{From: r.Revision})
			continue
		case c.hasOtherKeys(r) && !newest && !c.inGracePeriod(r):
			// A request from inside the cluster can wake a revision that no Route names.
			plan.Edits = append(plan.Edits, deployer.Edit{From: r.Revision})
			continue
		case !r.preserved() || (newest && !r.IsReady()):
		case c.inGracePeriod(r) || r.waking():
			recheckWithin(plan, gracePeriod/2)
		default:
			delete(annotations, serving.RevisionPreservedAnnotationKey)
		}
		if !maps.Equal(annotations, r.Annotations) {
			edited := r.DeepCopy()
			edited.Annotations = annotations
			plan.Edits = append(plan.Edits, deployer.Edit{From: r.Revision, To: edited})
		}
	}
}

// rescale returns a revision's annotations. Since 1.21 Knative takes new scale bounds from there. An older one
// reads them only from the PodAutoscaler, and copies the revision's to the pods, which would restart. That
// copy is how to tell the two apart.
func (c *component) rescale(r *revision, annotations map[string]string, plan *deployer.Plan) map[string]string {
	switch {
	case r.deployment == nil && !r.IsReady():
	case !r.scalesByAutoscaler():
		return c.withScaling(annotations)
	case r.autoscaler != nil:
		edited := r.autoscaler.DeepCopy()
		if edited.Annotations = c.withScaling(edited.Annotations); !maps.Equal(edited.Annotations, r.autoscaler.Annotations) {
			plan.Edits = append(plan.Edits, deployer.Edit{From: r.autoscaler, To: edited})
		}
	}
	return annotations
}

func (r *revision) scalesByAutoscaler() bool {
	return r.deployment != nil && len(scalingOf(r.deployment.Spec.Template.Annotations)) > 0
}

func (c *component) withScaling(annotations map[string]string) map[string]string {
	others := kmap.Filter(annotations, workload.IsScalingAnnotation)
	return kmap.Union(others, c.scaling(others))
}

// scheduleRetry asks for a pass at the time when a failed revision is to be tried afresh.
func (c *component) scheduleRetry(plan *deployer.Plan) {
	for _, r := range []*revision{c.baseline, c.candidate} {
		if r.failed() && r.pods == 0 {
			recheckWithin(plan, r.retryTime().Sub(c.now))
		}
	}
}

func recheckWithin(plan *deployer.Plan, d time.Duration) {
	if d > 0 {
		plan.RecheckAfter = min(d, cmp.Or(plan.RecheckAfter, d))
	}
}

func (c *component) hasOtherKeys(r *revision) bool {
	return c.Baseline != nil && workload.KeysSecret(&r.Spec.PodSpec) != workload.KeysSecret(&c.Baseline.Spec)
}

func (c *component) inGracePeriod(r *revision) bool {
	since := cmp.Or(r.GetRoutingStateModified(), r.CreationTimestamp.Time)
	return c.carriesTraffic(r) || r.GetRoutingState() == servingv1.RoutingStateActive || c.now.Sub(since) < gracePeriod
}

// waking reports whether a request may be waiting for the revision's first pod. If the revision were deleted, that request would get no answer.
func (r *revision) waking() bool {
	return ptr.Deref(r.Status.DesiredReplicas, 0) > 0 && r.replicas() == 0 && !r.failed()
}

func (c *component) carriesTraffic(r *revision) bool {
	return r.routed || r.serves || (c.front != nil && names(c.front.Status.Traffic, r.Name))
}
