package controller

import (
	"context"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/salver-dev/salver/pkg/workload"
)

func isBudget(object client.Object) bool { return sameKind(object, &policyv1.PodDisruptionBudget{}) }

// othersBudgets returns the selectors of the namespace's PodDisruptionBudgets that are not the service's.
func (p *pass) othersBudgets(ctx context.Context) (selectors []labels.Selector, err error) {
	var list policyv1.PodDisruptionBudgetList
	err = p.client.List(ctx, &list, client.InNamespace(p.isvc.Namespace), client.UnsafeDisableDeepCopy)
	for i := range list.Items {
		if budget := &list.Items[i]; !metav1.IsControlledBy(budget, p.isvc) {
			// An invalid selector selects nothing, as in Kubernetes.
			if selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector); err == nil {
				selectors = append(selectors, selector)
			}
		}
	}
	return selectors, err
}

// dropStaleBudgets deletes unwanted PodDisruptionBudgets in the modes that this pass did not plan, for example because the
// spec is invalid. Such a budget would otherwise block node drains.
func (p *pass) dropStaleBudgets(ctx context.Context) {
	for _, m := range p.available {
		budgets := slices.DeleteFunc(p.owned(m), func(object client.Object) bool { return !isBudget(object) })
		if len(budgets) == 0 || m == p.target && p.planned {
			continue
		}
		service := p.service(m)
		service.Workloads = slices.DeleteFunc(service.Workloads, func(w workload.Workload) bool { return w.Baseline == nil })
		for i := range service.Workloads {
			w := &service.Workloads[i]
			// The spec may be what is wrong, so the counts come from what runs.
			if w.Scaling = (workload.Scaling{}); w.Candidate.Hash == "" {
				w.Candidate = *w.Baseline
			}
		}
		plan, err := m.Plan(service, p.observed[m.Mode])
		p.recheckWithin(plan.RecheckAfter)
		for _, budget := range budgets {
			if err == nil && !planIncludes(plan, budget) {
				p.fail(p.applier(m).Delete(ctx, budget))
			}
		}
	}
}

// budgetEvents enqueues the service that owns a changed budget. Anyone else's budget enqueues the whole namespace.
func (r *reconciler) budgetEvents(informer cache.Informer) source.Source {
	return &source.Informer{
		Informer:   informer,
		Predicates: []predicate.Predicate{predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{})},
		Handler: handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, budget client.Object) []ctrl.Request {
			if owner := metav1.GetControllerOf(budget); owner != nil && owner.Kind == "InferenceService" {
				return requests(budget.GetNamespace(), owner.Name)
			}
			return r.servicesIn(ctx, budget.GetNamespace())
		}),
	}
}
