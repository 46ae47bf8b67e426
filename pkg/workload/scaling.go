package workload

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

const (
	autoscalingPrefix = "autoscaling.knative.dev/"
	// autoscalerClass cannot change under running pods, so it belongs to the template.
	autoscalerClass = autoscalingPrefix + "class"
)

// Scaling is how many pods to run. It is no part of a template, and applies to each side of a canary.
type Scaling struct {
	v1beta1.ScalingSpec
	// Replicas pins the count.
	Replicas *int32
	// Annotations are the autoscaling.knative.dev annotations of the service and of the component.
	Annotations map[string]string
}

// Min returns the fewest pods to run.
func (s Scaling) Min() int32 { return ptr.Deref(s.Replicas, ptr.Deref(s.MinReplicas, 1)) }

// IsAutoscalingAnnotation reports whether an annotation is addressed to Knative's autoscaler.
func IsAutoscalingAnnotation(key string) bool { return strings.HasPrefix(key, autoscalingPrefix) }

// IsScalingAnnotation reports whether an annotation belongs to Scaling, and not to the template.
func IsScalingAnnotation(key string) bool {
	return IsAutoscalingAnnotation(key) && key != autoscalerClass
}

// scalingAnnotations picks from each map in turn, so that the last one wins.
func scalingAnnotations(sources ...map[string]string) map[string]string {
	picked := map[string]string{}
	for _, source := range sources {
		for key, value := range source {
			if IsScalingAnnotation(key) {
				picked[key] = value
			}
		}
	}
	return picked
}
