// Package budget plans the PodDisruptionBudgets that make a drain take a workload's pods one at a time.
package budget

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete

// Pods are a group of a workload's pods that can replace each other.
type Pods struct {
	Workload workload.Workload
	Template workload.Template
	// Name tells the budget from the workload's others.
	Name     string
	Selector labels.Set
	// Least is the minimum number of pods. Deployment, unless it is nil, has the current number.
	Least      int32
	Deployment *appsv1.Deployment
}

// Plan adds the pods' budget, unless it would protect nothing or could block a drain for good.
func (p Pods) Plan(observed deployer.Observed, plan *deployer.Plan) {
	count := p.Least
	if p.Deployment != nil {
		count = max(count, ptr.Deref(p.Deployment.Spec.Replicas, 1))
	}
	// The new pod of a claim that one node holds cannot start until every old one has left that node.
	if count < 2 || len(p.Workload.SingleNodeClaims) > 0 {
		return
	}
	pods := slices.DeleteFunc(slices.Clone(observed.Pods), func(pod deployer.Pod) bool { return !p.Selector.AsSelector().Matches(labels.Set(pod.Labels)) })
	if p.haveAnother(pods, observed.Budgets) {
		return
	}
	if since := p.shortSince(pods, observed.Terminating, count); !since.IsZero() {
		deadline := time.Duration(ptr.Deref(p.Template.ProgressDeadlineSeconds, workload.DefaultProgressDeadlineSeconds)) * time.Second
		left := since.Add(deadline).Sub(observed.Now)
		if left <= 0 {
			return
		}
		plan.RecheckAfter = min(left, cmp.Or(plan.RecheckAfter, left))
	}
	plan.Objects = append(plan.Objects, &policyv1.PodDisruptionBudget{
		// Users name their own budgets after the workload.
		ObjectMeta: p.Workload.ObjectMeta("salver-" + p.Name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			Selector:                   &metav1.LabelSelector{MatchLabels: p.Selector},
			MaxUnavailable:             new(intstr.FromInt32(1)),
			UnhealthyPodEvictionPolicy: new(policyv1.AlwaysAllow),
		},
	})
}

// haveAnother reports whether someone else's budget selects the pods. The API server evicts no pod that has two.
func (p Pods) haveAnother(pods []deployer.Pod, budgets []labels.Selector) bool {
	pods = append(pods, deployer.Pod{Labels: p.Workload.Pod(p.Template).Labels})
	return slices.ContainsFunc(budgets, func(budget labels.Selector) bool {
		return slices.ContainsFunc(pods, func(pod deployer.Pod) bool { return budget.Matches(labels.Set(pod.Labels)) })
	})
}

// shortSince returns when the group last lost a pod that is not yet replaced, or the zero time. It takes the latest loss,
// because a failed candidate's old pod would otherwise use up the deadline of the next replacement.
func (p Pods) shortSince(pods []deployer.Pod, leaving []deployer.TerminatingPod, count int32) time.Time {
	var times []time.Time
	for _, pod := range leaving {
		if p.Selector.AsSelector().Matches(labels.Set(pod.Labels)) {
			times = append(times, pod.Since)
		}
	}
	for _, pod := range pods {
		if pod.Ready {
			count--
		} else {
			times = append(times, pod.UnreadySince)
		}
	}
	if p.Deployment != nil {
		for _, c := range p.Deployment.Status.Conditions {
			if c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue {
				times = append(times, c.LastTransitionTime.Time)
			}
		}
	}
	if count <= 0 || len(times) == 0 {
		return time.Time{}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
