package controller

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/apply"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// rollOut takes the service one step towards its spec. What cannot be written goes to p.applyErr, and
// so to the status; it returns only errors in reading.
func (p *pass) rollOut(ctx context.Context) error {
	if p.specError != nil && len(p.oldModes()) > 0 {
		return nil
	}
	p.forgetRemoved(ctx)
	p.promote(ctx)
	p.admitTransformer()
	if p.specError != nil {
		return p.holdBaselines(ctx, func(w workload.Workload) bool { return w.Candidate.Hash == "" })
	}
	if err := p.releaseAddress(ctx); err != nil {
		return err
	}
	if err := p.applyPlan(ctx); err != nil {
		return err
	}
	// A refused object also carries the traffic, which must still go back to the baseline.
	if slices.ContainsFunc(p.workloads, p.candidateRefused) && len(p.oldModes()) == 0 {
		if err := p.holdBaselines(ctx, p.candidateRefused); err != nil {
			return err
		}
	}
	return p.retireOldModes(ctx)
}

// holdBaselines applies a plan in which each failed component runs its baseline. A failed component with no baseline is left
// out of the plan. If requests must pass through that component, nothing is applied.
func (p *pass) holdBaselines(ctx context.Context, failed func(workload.Workload) bool) error {
	var held []workload.Workload
	for _, w := range p.workloads {
		switch {
		case !failed(w):
			held = append(held, w)
		case w.Baseline != nil:
			w.Candidate = *w.Baseline
			held = append(held, w)
		case w.Component == v1beta1.Predictor || w.Component == p.frontOf(p.target):
			return nil
		}
	}
	requested := p.workloads
	defer func() { p.workloads = requested }()
	p.workloads = held
	return p.applyPlan(ctx)
}

// applyPlan goes on past an object that fails, so that one taken name does not hold up the rest.
func (p *pass) applyPlan(ctx context.Context) error {
	plan, err := p.target.Plan(p.service(p.target), p.observed[p.target.Mode])
	if err != nil {
		p.rejectSpec(v1beta1.ReasonInvalidSpec, err)
		return nil
	}
	p.recheckWithin(plan.RecheckAfter)
	p.planned, p.skippedNotes = true, nil
	applier := p.applier(p.target)
	for _, object := range slices.DeleteFunc(slices.Clone(plan.Objects), p.target.lacks) {
		scaler, err := p.scalerOf(ctx, object, plan)
		if err != nil {
			return err
		}
		err = applier.Apply(ctx, object, scaler)
		if write, ok := errors.AsType[*apply.Error](err); ok && write.Refused() && p.target.isOptional(object) {
			p.skippedNotes = append(p.skippedNotes, fmt.Sprintf("The cluster refuses the %s %s, so there is none: %v.", write.Kind, write.Name, write.Err))
		} else {
			p.fail(err)
		}
	}
	for _, edit := range plan.Edits {
		p.fail(applier.Edit(ctx, edit))
	}
	for _, object := range p.owned(p.target) {
		if !planIncludes(plan, object) && !p.inGracePeriod(object) {
			p.fail(applier.Delete(ctx, object))
		}
	}
	return p.observeObjects(ctx, p.target)
}

func planIncludes(plan deployer.Plan, object client.Object) bool {
	return slices.ContainsFunc(plan.Objects, func(planned client.Object) bool {
		return sameKind(planned, object) && planned.GetName() == object.GetName()
	})
}

func (p *pass) applier(m *mode) apply.Applier {
	return apply.Applier{Client: p.client, Live: p.live, Owner: p.isvc, Mode: m.Mode}
}

// candidateRefused reports whether the cluster refused an object that holds a workload's candidate.
func (p *pass) candidateRefused(w workload.Workload) bool {
	return !w.Settled() && slices.ContainsFunc(flatten(p.applyErr), func(err error) bool {
		var write *apply.Error
		return errors.As(err, &write) && write.Refused() && write.Template == w.Candidate.Hash
	})
}

func sameKind(a, b client.Object) bool { return reflect.TypeOf(a) == reflect.TypeOf(b) }

// flatten undoes errors.Join.
func flatten(err error) (all []error) {
	var joined interface{ Unwrap() []error }
	switch {
	case errors.As(err, &joined):
		for _, err := range joined.Unwrap() {
			all = append(all, flatten(err)...)
		}
	case err != nil:
		all = []error{err}
	}
	return all
}
