package raw

import (
	"cmp"
	"fmt"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/workload"
)

const defaultUtilization = 80

func autoscaled(s workload.Scaling) bool {
	return s.Replicas == nil && ptr.Deref(s.MaxReplicas, 0) > s.Min()
}

func resourceOf(s workload.Scaling) corev1.ResourceName {
	return corev1.ResourceName(cmp.Or(s.ScaleMetric, v1beta1.MetricCPU))
}

func makeAutoscaler(w workload.Workload) *autoscalingv2.HorizontalPodAutoscaler {
	return &autoscalingv2.HorizontalPodAutoscaler{
		ObjectMeta: w.ObjectMeta(w.Name),
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: w.Name},
			MinReplicas:    ptr.To(w.Scaling.Min()),
			MaxReplicas:    *w.Scaling.MaxReplicas,
			Metrics: []autoscalingv2.MetricSpec{{
				Type: autoscalingv2.ResourceMetricSourceType,
				Resource: &autoscalingv2.ResourceMetricSource{
					Name: resourceOf(w.Scaling),
					Target: autoscalingv2.MetricTarget{
						Type:               autoscalingv2.UtilizationMetricType,
						AverageUtilization: ptr.To(ptr.Deref(w.Scaling.ScaleTarget, defaultUtilization)),
					},
				},
			}},
		},
	}
}

// autoscalerNotes says why the service does not autoscale although its spec suggests that it should.
func autoscalerNotes(w workload.Workload, live *autoscalingv2.HorizontalPodAutoscaler) []string {
	s := w.Scaling
	if s.Replicas == nil && !autoscaled(s) && (s.ScaleMetric != "" || s.ScaleTarget != nil) {
		return []string{"scaleMetric and scaleTarget have no effect until maxReplicas is above minReplicas."}
	}
	if live == nil {
		return nil
	}
	for _, c := range live.Status.Conditions {
		if c.Type == autoscalingv2.ScalingActive && c.Status == corev1.ConditionFalse {
			return []string{fmt.Sprintf("The autoscaler has no %[1]s figures: it needs metrics-server, a minute of samples, and resources.requests.%[1]s.",
				resourceOf(s))}
		}
	}
	return nil
}
