package knative

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	"knative.dev/pkg/kmap"
	"knative.dev/serving/pkg/apis/autoscaling"

	"github.com/salver-dev/salver/pkg/workload"
)

// checkScaling refuses a setting that is given twice, as one of the two would be ignored.
func checkScaling(w workload.Workload) error {
	s := w.Scaling
	for _, setting := range []struct {
		field      string
		set        bool
		annotation kmap.KeyPriority
	}{
		{"minReplicas", s.MinReplicas != nil, autoscaling.MinScaleAnnotation},
		{"maxReplicas", s.MaxReplicas != nil, autoscaling.MaxScaleAnnotation},
		{"scaleMetric", s.ScaleMetric != "", autoscaling.MetricAnnotation},
		{"scaleTarget", s.ScaleTarget != nil, autoscaling.TargetAnnotation},
	} {
		if key, _, ok := setting.annotation.Get(s.Annotations); ok && setting.set {
			return fmt.Errorf("spec.%s.%s: the annotation %s sets the same thing: remove one", w.Component, setting.field, key)
		}
	}
	// Knative validates the other annotations. Salver rewrites this one, so it must validate it here.
	if key, text, ok := autoscaling.MinScaleAnnotation.Get(s.Annotations); ok {
		if _, err := strconv.ParseUint(text, 10, 31); err != nil {
			return fmt.Errorf("the annotation %s is %q: give a number of pods", key, text)
		}
	}
	return nil
}

// scaling returns the autoscaling annotations for a revision, given its others.
func (c *component) scaling(others map[string]string) map[string]string {
	s := c.Scaling
	out := map[string]string{}
	maps.Copy(out, s.Annotations)
	set := func(key string, value *int32) {
		if value != nil {
			out[key] = strconv.Itoa(int(*value))
		}
	}
	out[autoscaling.MinScaleAnnotationKey] = strconv.Itoa(int(c.minScale()))
	set(autoscaling.MaxScaleAnnotationKey, s.MaxReplicas)
	set(autoscaling.TargetAnnotationKey, s.ScaleTarget)
	// To Knative a maximum of 0 means none, so a count of 0 only lowers the minimum.
	if s.Replicas != nil && *s.Replicas > 0 {
		set(autoscaling.MaxScaleAnnotationKey, s.Replicas)
	}
	// Knative keeps the last metric when the annotation goes, so the default is spelt out.
	metric := cmp.Or(string(s.ScaleMetric), out[autoscaling.MetricAnnotationKey])
	if metric != "" || cmp.Or(others[autoscaling.ClassAnnotationKey], autoscaling.KPA) == autoscaling.KPA {
		out[autoscaling.MetricAnnotationKey] = cmp.Or(metric, autoscaling.Concurrency)
	}
	return out
}

func (c *component) minScale() int32 {
	least := c.Scaling.Min()
	if _, text, ok := autoscaling.MinScaleAnnotation.Get(c.Scaling.Annotations); ok && c.Scaling.Replicas == nil {
		least = int32(number(text))
	}
	if c.KeepAwake {
		return max(least, 1)
	}
	return least
}

// scalingOf returns those of a revision's annotations that scaling sets.
func scalingOf(annotations map[string]string) map[string]string {
	return kmap.Filter(annotations, func(key string) bool { return !workload.IsScalingAnnotation(key) })
}
