package controller

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/deployer"
)

// observe reads the history and the objects of the service, in every mode that the cluster can run.
func (p *pass) observe(ctx context.Context) error {
	var revisions appsv1.ControllerRevisionList
	if err := p.list(ctx, &revisions); err != nil {
		return err
	}
	p.histories = map[string]history.History{}
	for _, component := range v1beta1.ComponentNames {
		p.histories[component] = history.Of(p.isvc, component, revisions.Items)
	}

	p.observed = map[string]deployer.Observed{}
	for _, m := range p.available {
		p.observed[m.Mode] = deployer.Observed{Now: time.Now()}
		if err := p.observeObjects(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) list(ctx context.Context, list client.ObjectList) error {
	return p.client.List(ctx, list, client.InNamespace(p.isvc.Namespace), client.MatchingFields{serviceIndex: p.isvc.Name})
}

func (p *pass) observeObjects(ctx context.Context, m *mode) error {
	observed := p.observed[m.Mode]
	observed.Objects = nil
	for _, kind := range m.kinds {
		if kind.optional && !kind.cached.Load() {
			continue
		}
		list := kind.list.DeepCopyObject().(client.ObjectList)
		if err := p.list(ctx, list); err != nil {
			return err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			object := item.(client.Object)
			if object.GetLabels()[v1beta1.ModeLabel] == m.Mode && (!kind.owned || metav1.IsControlledBy(object, p.isvc)) {
				observed.Objects = append(observed.Objects, object)
			}
			return nil
		}); err != nil {
			return err
		}
		if isBudget(kind.object) {
			var err error
			if observed.Budgets, err = p.othersBudgets(ctx); err != nil {
				return err
			}
		}
	}
	p.observed[m.Mode] = observed
	return nil
}

// owned returns a mode's objects, without those that others made from them.
func (p *pass) owned(m *mode) []client.Object {
	return slices.DeleteFunc(slices.Clone(p.observed[m.Mode].Objects), func(object client.Object) bool {
		return !metav1.IsControlledBy(object, p.isvc)
	})
}
