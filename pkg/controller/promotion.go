package controller

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/internal/rollout"
	"github.com/salver-dev/salver/pkg/workload"
)

// promote takes each candidate as far as package rollout decides. The record comes first and the traffic
// follows it, so a restart in between loses nothing, and no template that the history does not name ever
// holds the baseline's share.
func (p *pass) promote(ctx context.Context) {
	report := p.report(p.target)
	for i := range p.workloads {
		w := &p.workloads[i]
		j := p.judges[w.Component]
		d := j.decide(report.Components[w.Component])
		if err := p.record(ctx, *w, d); err != nil {
			p.fail(err)
			continue
		}
		before := j.decision
		j.accept(d)
		w.Rollout = d.Rollout
		p.emitDecision(*w, before, d)
		p.recheckWithin(j.untilStepEnds())
		p.fail(p.histories[w.Component].Tidy(ctx, p.client, p.isvc))
	}
}

func (p *pass) record(ctx context.Context, w workload.Workload, d rollout.Decision) (err error) {
	h := p.histories[w.Component]
	// A spec that cannot be resolved for a moment, as for want of a Secret, keeps its candidate's place.
	if p.judges[w.Component].state.Policy != nil && w.Candidate.Hash != "" {
		h, err = h.SaveProgress(ctx, p.client, p.isvc, d.Progress)
	}
	if err == nil && d.Promote {
		h, err = h.Record(ctx, p.client, p.isvc, w)
	}
	p.histories[w.Component] = h
	return err
}

func (p *pass) emitDecision(w workload.Workload, before, d rollout.Decision) {
	if verdict := d.Progress.Verdict; verdict != "" && verdict != before.Progress.Verdict {
		rolloutVerdicts.WithLabelValues(w.Namespace, w.Service, strings.ToLower(verdict)).Inc()
	}
	switch {
	case d.Promote:
		p.events.Eventf(p.isvc, corev1.EventTypeNormal, "Promoted", "The %s's template %s is now the baseline, as revision %d.",
			w.Component, w.Baseline.Hash, p.histories[w.Component].Latest().Revision)
	case d.Phase == v1beta1.RolloutJudging && !d.Progress.Began.Equal(before.Progress.Began):
		p.events.Eventf(p.isvc, corev1.EventTypeNormal, "StepStarted", "%s Its template is %s.", p.judges[w.Component].step(), w.Candidate.Hash)
	}
}
