// Package statefulset is a deployer that runs each component as a StatefulSet, and scales it on CPU.
package statefulset

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/workload"
)

// Deployer is the statefulset mode.
type Deployer struct{}

// Describe implements deployer.Deployer.
func (Deployer) Describe() deployer.Description {
	return deployer.Description{
		Mode:         "statefulset",
		Owns:         []client.Object{&appsv1.StatefulSet{}, &corev1.Service{}, &autoscalingv2.HorizontalPodAutoscaler{}},
		Address:      &corev1.Service{},
		Capabilities: deployer.Capabilities{Metrics: []v1beta1.ScaleMetric{v1beta1.MetricCPU}},
	}
}

// Plan implements deployer.Deployer.
func (Deployer) Plan(service deployer.Service, _ deployer.Observed) (plan deployer.Plan, err error) {
	for _, w := range service.Workloads {
		if w.Candidate.ProgressDeadlineSeconds != nil {
			return plan, fmt.Errorf("spec.%s.progressDeadlineSeconds: a StatefulSet has no deadline: remove the field", w.Component)
		}
		plan.Objects = append(plan.Objects, &appsv1.StatefulSet{
			ObjectMeta: w.ObjectMeta(w.Name),
			Spec: appsv1.StatefulSetSpec{
				Replicas:            ptr.To(w.Scaling.Min()),
				Selector:            &metav1.LabelSelector{MatchLabels: w.Selector()},
				Template:            raw.Pod(w, w.Candidate),
				ServiceName:         w.Name,
				PodManagementPolicy: appsv1.ParallelPodManagement,
			},
		})
		if w.Scaling.Replicas == nil && ptr.Deref(w.Scaling.MaxReplicas, 0) > w.Scaling.Min() {
			plan.Objects = append(plan.Objects, autoscaler(w))
		}
		if !service.Standby {
			plan.Objects = append(plan.Objects, raw.Services(w)...)
		}
	}
	return plan, nil
}

func autoscaler(w workload.Workload) client.Object {
	target := autoscalingv2.MetricTarget{
		Type:               autoscalingv2.UtilizationMetricType,
		AverageUtilization: ptr.To(ptr.Deref(w.Scaling.ScaleTarget, 80)),
	}
	return &autoscalingv2.HorizontalPodAutoscaler{
		ObjectMeta: w.ObjectMeta(w.Name),
		Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
			ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "StatefulSet", Name: w.Name},
			MinReplicas:    ptr.To(w.Scaling.Min()),
			MaxReplicas:    *w.Scaling.MaxReplicas,
			Metrics: []autoscalingv2.MetricSpec{{
				Type:     autoscalingv2.ResourceMetricSourceType,
				Resource: &autoscalingv2.ResourceMetricSource{Name: corev1.ResourceCPU, Target: target},
			}},
		},
	}
}

// Report implements deployer.Deployer.
func (Deployer) Report(service deployer.Service, observed deployer.Observed, _ error) deployer.Report {
	report := deployer.Report{Components: map[string]deployer.ComponentReport{}}
	for _, w := range service.Workloads {
		c := deployer.ComponentReport{URL: deployer.ClusterURL(w.Namespace, w.Name), Waiting: "Waiting for the StatefulSet's pods."}
		if set := deployer.Find[*appsv1.StatefulSet](observed, w.Name); set != nil {
			template, status := set.Spec.Template.Labels[v1beta1.TemplateLabel], set.Status
			rolledOut := status.ObservedGeneration == set.Generation && status.UpdatedReplicas == status.Replicas
			c.Replicas, c.Stopped = status.Replicas, ptr.Deref(set.Spec.Replicas, 1) == 0
			c.CandidateReady = rolledOut && template == w.Candidate.Hash && status.ReadyReplicas >= max(w.Scaling.Min(), 1)
			if status.ReadyReplicas > 0 && deployer.Find[*corev1.Service](observed, w.Service) != nil {
				c.Serving, c.UpToDate = deployer.IsServing, c.CandidateReady
			}
			if c.Serving == deployer.IsServing && rolledOut {
				c.Traffic = deployer.EvenTraffic([]string{template})
			}
		}
		report.Components[w.Component] = c
	}
	return report
}
