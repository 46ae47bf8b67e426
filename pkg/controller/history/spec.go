package history

import (
	"encoding/json"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/workload"
)

// Recorded returns the part of a spec that history keeps: all but the scale and the canary percentage.
func Recorded(spec *v1beta1.PredictorSpec) *v1beta1.PredictorSpec {
	out := spec.DeepCopy()
	out.ScalingSpec, out.Replicas, out.CanaryTrafficPercent = v1beta1.ScalingSpec{}, nil, nil
	maps.DeleteFunc(out.Annotations, func(key, _ string) bool { return workload.IsScalingAnnotation(key) })
	return out
}

// Matches reports whether the entry records this spec.
func (e Entry) Matches(spec *v1beta1.PredictorSpec) bool {
	var recorded map[string]any
	current, err := runtime.DefaultUnstructuredConverter.ToUnstructured(Recorded(spec))
	return err == nil && utiljson.Unmarshal(e.Spec, &recorded) == nil && reflect.DeepEqual(recorded, current)
}

// Restore returns the entry's spec at the scale of the current one, with no canary.
func (e Entry) Restore(current *v1beta1.PredictorSpec) (*v1beta1.PredictorSpec, error) {
	out := &v1beta1.PredictorSpec{}
	if err := json.Unmarshal(e.Spec, out); err != nil {
		return nil, err
	}
	out.ScalingSpec, out.Replicas = current.ScalingSpec, current.Replicas
	for key, value := range current.Annotations {
		if workload.IsScalingAnnotation(key) {
			if out.Annotations == nil {
				out.Annotations = map[string]string{}
			}
			out.Annotations[key] = value
		}
	}
	return out, nil
}
