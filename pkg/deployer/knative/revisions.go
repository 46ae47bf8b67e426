package knative

import (
	"maps"

	"knative.dev/serving/pkg/apis/serving"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// revisionEdits keeps the scale of the needed revisions current, and lets the others go. Knative passes
// neither kind of annotation on to the pods, so none restarts.
func (c *component) revisionEdits() (edits []deployer.Edit) {
	for i, r := range c.revisions {
		needed := r == c.baseline || r == c.candidate
		// Knative would make the slot's revision again if it went before it had been ready.
		newest := i == 0
		annotations := map[string]string{}
		maps.Copy(annotations, r.Annotations)
		switch {
		case needed:
			maps.DeleteFunc(annotations, func(key, _ string) bool { return workload.IsScalingAnnotation(key) })
			maps.Copy(annotations, c.scaling(annotations))
			annotations[serving.RevisionPreservedAnnotationKey] = "true"
		case !r.healthy() && !newest && !c.carriesTraffic(r):
			// Left alone, its pods would keep crashing until the deadline, and retries would pile up.
			edits = append(edits, deployer.Edit{From: r.Revision})
			continue
		case r.IsReady() || !newest:
			delete(annotations, serving.RevisionPreservedAnnotationKey)
		}
		if !maps.Equal(annotations, r.Annotations) {
			edited := r.DeepCopy()
			edited.Annotations = annotations
			edits = append(edits, deployer.Edit{From: r.Revision, To: edited})
		}
	}
	return edits
}

func (c *component) carriesTraffic(r *revision) bool {
	return r.routed || names(c.ksvc.Status.Traffic, r.Name) || (c.front != nil && names(c.front.Status.Traffic, r.Name))
}
