package knative

import (
	"cmp"
	"maps"
	"time"

	"knative.dev/serving/pkg/apis/serving"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// linger is how long a revision is kept after the last Route has let it go. An ingress may still send to
// it for a moment, and Knative's garbage collector can be set to take it at once.
const linger = 10 * time.Second

// editRevisions keeps the scale of the needed revisions current, and lets the others go. Knative passes
// neither kind of annotation on to the pods, so none restarts.
func (c *component) editRevisions(plan *deployer.Plan) {
	for i, r := range c.revisions {
		// Knative would make the slot's revision again if it went before it had been ready.
		newest := i == 0
		annotations := map[string]string{}
		maps.Copy(annotations, r.Annotations)
		switch {
		case c.needs(r):
			maps.DeleteFunc(annotations, func(key, _ string) bool { return workload.IsScalingAnnotation(key) })
			maps.Copy(annotations, c.scaling(annotations))
			annotations[serving.RevisionPreservedAnnotationKey] = "true"
		case !r.healthy() && !newest && !c.carriesTraffic(r) && (r.failed() || r.replicas() == 0):
			// Left alone, its pods would keep crashing until the deadline, and retries would pile up.
			plan.Edits = append(plan.Edits, deployer.Edit{From: r.Revision})
			continue
		case !r.held() || (newest && !r.IsReady()):
		case c.lingers(r):
			plan.RecheckAfter = linger / 2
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

func (c *component) lingers(r *revision) bool {
	since := cmp.Or(r.GetRoutingStateModified(), r.CreationTimestamp.Time)
	return c.carriesTraffic(r) || r.GetRoutingState() == servingv1.RoutingStateActive || c.now.Sub(since) < linger
}

func (c *component) carriesTraffic(r *revision) bool {
	return r.routed || r.serves || (c.front != nil && names(c.front.Status.Traffic, r.Name))
}
