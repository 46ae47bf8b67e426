package controller

import (
	"cmp"
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/runtimes"
	"github.com/salver-dev/salver/pkg/validation"
	"github.com/salver-dev/salver/pkg/workload"
)

// resolve works out the workloads and the target mode, or sets specError. A spec that its mode cannot honour changes
// nothing. A template that cannot be resolved is a failed candidate like any other: its component's baseline takes every
// request.
func (p *pass) resolve(ctx context.Context) error {
	catalog, err := p.catalog(ctx)
	if err != nil {
		return err
	}
	var templateErr, historyErr error
	p.judges = map[string]*judge{}
	secrets := &secretReader{pass: p, ctx: ctx, read: map[string]*workload.Secret{}}
	for _, component := range p.isvc.Spec.Components() {
		w := workload.Of(p.isvc, component)
		w.Candidate, err = workload.ResolveComponent(p.isvc, component, catalog, secrets)
		templateErr = cmp.Or(templateErr, err)
		w.Baseline, err = p.histories[w.Component].Baseline()
		historyErr = cmp.Or(historyErr, err)
		if w.SingleNodeClaims, err = p.singleNodeClaims(ctx, w); err != nil {
			return err
		}
		p.workloads = append(p.workloads, w)
	}
	keysErr := p.resolveKeys(ctx, func(name, secret string) workload.Template {
		isvc := p.isvc.DeepCopy()
		if isvc.Spec.Auth = nil; secret != "" {
			isvc.Spec.Auth = &v1beta1.Auth{SecretName: secret}
		}
		component, _ := isvc.Spec.Component(name)
		template, _ := workload.ResolveComponent(isvc, component, catalog, secrets)
		return template
	})
	if err := cmp.Or(keysErr, secrets.err); err != nil {
		return err
	}
	for i, w := range p.workloads {
		j, err := newJudge(p.isvc, w, p.histories[w.Component], p.collector)
		j.problem, historyErr = p.keys.ownKeyErr, cmp.Or(historyErr, err)
		p.judges[w.Component], p.workloads[i].Rollout = j, j.decision.Rollout
	}
	if len(secrets.read) > 0 {
		p.recheckWithin(pollSecrets)
	}

	target, specError := p.modes.pick(p.isvc, p.available)
	if specError != nil {
		p.specError = specError
		return nil
	}
	if err := validation.Check(p.isvc, target.Description); err != nil {
		p.rejectSpec(v1beta1.ReasonInvalidSpec, err)
		return nil
	}
	if historyErr != nil {
		p.rejectSpec(v1beta1.ReasonHistoryUnreadable, historyErr)
		return nil
	}
	p.target, p.specError = target, p.keys.specError
	if templateErr != nil {
		reason := v1beta1.ReasonInvalidSpec
		if errors.As(templateErr, &workload.RuntimeError{}) {
			reason = v1beta1.ReasonNoRuntime
		} else if errors.As(templateErr, &workload.ReferenceError{}) {
			reason = v1beta1.ReasonMissingReference
		}
		p.rejectSpec(reason, templateErr)
	}
	return nil
}

func (p *pass) rejectSpec(reason string, err error) {
	p.specError = &deployer.Failure{Reason: reason, Message: err.Error()}
}

func (p *pass) catalog(ctx context.Context) (catalog runtimes.Catalog, err error) {
	var (
		namespaced v1beta1.ServingRuntimeList
		cluster    v1beta1.ClusterServingRuntimeList
	)
	err = errors.Join(p.client.List(ctx, &namespaced, client.InNamespace(p.isvc.Namespace)), p.client.List(ctx, &cluster))
	for _, r := range namespaced.Items {
		catalog.Namespaced = append(catalog.Namespaced, runtimes.Runtime{Name: r.Name, Spec: r.Spec})
	}
	for _, r := range cluster.Items {
		catalog.Cluster = append(catalog.Cluster, runtimes.Runtime{Name: r.Name, Spec: r.Spec})
	}
	return catalog, err
}
