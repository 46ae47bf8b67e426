package controller

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// The service's one address leads to its front component. A transformer that is added takes the address
// only once it is ready, and one that is removed stays until the address has left it.

// removalGracePeriod is how long a removed component outlives its address, while ingresses and nodes catch up.
const removalGracePeriod = 10 * time.Second

func (p *pass) has(component string) bool {
	return slices.ContainsFunc(p.workloads, func(w workload.Workload) bool { return w.Component == component })
}

// frontOf returns the component that a mode's address leads to, or will lead to.
func (p *pass) frontOf(m *mode) string {
	if !p.has(v1beta1.Transformer) {
		return v1beta1.Predictor
	}
	leadsToPredictor := slices.ContainsFunc(p.addresses(m), func(address client.Object) bool {
		return address.GetName() == p.isvc.Name && address.GetLabels()[v1beta1.ComponentLabel] == v1beta1.Predictor
	})
	if leadsToPredictor && (m != p.target || !p.transformerReady) {
		return v1beta1.Predictor
	}
	return v1beta1.Transformer
}

// admitTransformer lets the transformer take the address, if the history knows it and it can answer.
func (p *pass) admitTransformer() {
	for _, w := range p.workloads {
		if w.Component == v1beta1.Transformer && w.Baseline != nil {
			c := p.report(p.target).Components[w.Component]
			p.transformerReady = (c.BaselineReady || w.Settled() && c.CandidateReady) && !p.wouldBreakCalls(w.Component)
		}
	}
}

// inGracePeriod reports whether an object that is not planned must stay for now.
func (p *pass) inGracePeriod(object client.Object) bool {
	component := object.GetLabels()[v1beta1.ComponentLabel]
	if _, inSpec := p.isvc.Spec.Component(component); inSpec {
		return !p.has(component) // the plan leaves it out because it has no template
	}
	if component == "" || object.GetName() == p.isvc.Name {
		return false
	}
	front := p.report(p.target).Components[p.frontOf(p.target)]
	return p.keepFor(object, removalGracePeriod, front.Serving == deployer.ServingAsBefore)
}

// keepFor reports whether an object's grace period is still running. The period starts at the first call, and again when
// restart is set. The start is only in memory, as a restart of the manager can only lengthen the wait.
func (p *pass) keepFor(object client.Object, length time.Duration, restart bool) bool {
	since, known := p.removed.Get(object.GetUID())
	if !known || restart {
		since = time.Now()
		p.removed.Set(object.GetUID(), since, time.Hour)
	}
	left := length - time.Since(since.(time.Time))
	if left > 0 {
		p.recheckWithin(left)
	}
	return left > 0
}

// forgetRemoved deletes the history of components that are gone, so that one that returns starts afresh.
func (p *pass) forgetRemoved(ctx context.Context) {
	for component, h := range p.histories {
		if _, inSpec := p.isvc.Spec.Component(component); !inSpec {
			for _, revision := range h {
				p.fail(client.IgnoreNotFound(p.client.Delete(ctx, revision)))
			}
		}
	}
}
