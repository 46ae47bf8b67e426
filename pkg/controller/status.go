package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/fresh"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/validation"
	"github.com/salver-dev/salver/pkg/workload"
)

// status describes the mode that holds the address, and judges readiness by the mode that is asked for.
func (p *pass) status(ctx context.Context) *v1beta1.InferenceServiceStatus {
	status := &v1beta1.InferenceServiceStatus{
		ObservedGeneration:  p.isvc.Generation,
		ObservedAnnotations: observedAnnotations(p.isvc),
		Conditions:          p.isvc.Status.DeepCopy().Conditions,
		Components:          map[string]v1beta1.ComponentStatus{},
	}
	var report deployer.Report
	if holder := p.addressHolder(); holder != nil {
		report = p.report(holder)
		status.Mode = holder.Mode
		status.Address = &v1beta1.Address{URL: deployer.ClusterURL(p.isvc.Namespace, p.isvc.Name)}
		status.URL = cmp.Or(report.URL, status.Address.URL)
	} else if mode := validation.Mode(p.isvc, p.modes.fallback); p.modes.find(mode) != nil {
		status.Mode = mode
	}

	for _, w := range p.workloads {
		c := report.Components[w.Component]
		component := v1beta1.ComponentStatus{URL: c.URL, Runtime: w.Candidate.Runtime, Template: cmp.Or(p.keys.postponed[w.Component], w.Candidate.Hash), Traffic: c.Traffic}
		if w.Baseline != nil {
			component.BaselineTemplate = w.Baseline.Hash
			component.BaselineRevision = p.histories[w.Component].Latest().Revision
		}
		if j := p.judges[w.Component]; w.Component == v1beta1.Predictor {
			r, isvc := p.reconciler, p.isvc
			j.collect(ctx, c.Traffic, func() { r.enqueue(ctx, isvc) })
			if component.Rollout = j.status(); component.Rollout != nil {
				component.Rollout.Message = p.redact(component.Rollout.Message)
			}
			exportRollout(j.service, component.Rollout)
			w.Mode = status.Mode
			status.Replicas, status.Selector = c.Replicas, labels.Set(w.Selector()).String()
			status.TrafficSummary = summarize(component)
		} else if summary := summarize(component); summary != "" && summary != "100% latest" {
			status.TrafficSummary += "; " + w.Component + " " + summary
		}
		status.Components[w.Component] = component
	}

	p.markReadiness(ctx, status)
	p.markServing(status)
	status.MarkUnprotected(p.unprotected())
	status.MarkPinned(p.pinned())
	status.MarkExternallyScaled(p.externalScaler)
	return status
}

// observedAnnotations returns the service's annotations that bear on its status. Those of deployment tools are
// left out, so that they cause no write.
func observedAnnotations(isvc *v1beta1.InferenceService) map[string]string {
	observed := map[string]string{v1beta1.ModeAnnotation: ""}
	for _, key := range workload.ServiceAnnotations() {
		observed[key] = ""
	}
	for key, value := range isvc.Annotations {
		if validation.ReadsAnnotation(key) {
			observed[key] = value
		}
	}
	if isvc.Spec.Predictor.Rollout != nil {
		for _, key := range []string{v1beta1.PromoteAnnotation, v1beta1.RetryAnnotation} {
			observed[key] = isvc.Annotations[key]
		}
	}
	return observed
}

// awaitMode leaves a service alone while the cache lacks its mode's objects. It keeps the Serving condition, as those
// objects may still be serving.
func (p *pass) awaitMode(ctx context.Context, m *mode) error {
	problem := m.problem.Load()
	if problem == nil {
		return nil
	}
	status := p.isvc.Status.DeepCopy()
	status.ObservedGeneration, status.ObservedAnnotations = p.isvc.Generation, observedAnnotations(p.isvc)
	status.MarkStalled(v1beta1.ReasonModeUnavailable, *problem)
	return p.writeStatus(ctx, status)
}

func summarize(c v1beta1.ComponentStatus) string {
	var latest, prev int32
	for _, target := range c.Traffic {
		if target.Template == c.Template && target.Tag != v1beta1.TagPrev {
			latest += target.Percent
		} else {
			prev += target.Percent
		}
	}
	switch {
	case len(c.Traffic) > 1:
		return fmt.Sprintf("%d%% prev, %d%% latest", prev, latest)
	case prev > 0:
		return "100% prev"
	case latest > 0:
		return "100% latest"
	}
	return ""
}

func (p *pass) pinned() string {
	replicas := p.isvc.Spec.Predictor.Replicas
	if replicas == nil {
		return ""
	}
	return fmt.Sprintf(`spec.predictor.replicas pins the count at %d. To unpin it: kubectl -n %s patch sisvc %s --type=merge -p '{"spec":{"predictor":{"replicas":null}}}'`,
		*replicas, p.isvc.Namespace, p.isvc.Name)
}

func (p *pass) writeStatus(ctx context.Context, status *v1beta1.InferenceServiceStatus) error {
	if equality.Semantic.DeepEqual(status, &p.isvc.Status) {
		return nil
	}
	updated := p.isvc.DeepCopy()
	updated.Status = *status
	// After a conflict the watch brings the newer object, and with it another pass.
	if err := p.client.Status().Update(ctx, updated); apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	} else if err != nil {
		return err
	}
	p.emitStatusEvent(status)
	return fresh.Written(ctx, p.client, updated, updated.ResourceVersion)
}

// warnings are the reasons that get a Warning even while the service is only reconciling.
var warnings = []string{v1beta1.ReasonApplyFailed, v1beta1.ReasonUnschedulable, v1beta1.ReasonEvicted}

// emitStatusEvent emits an Event when the outcome changes, and none for the steps on the way.
func (p *pass) emitStatusEvent(status *v1beta1.InferenceServiceStatus) {
	was, is := p.isvc.Status.Condition(v1beta1.ConditionReady), status.Condition(v1beta1.ConditionReady)
	switch {
	case was != nil && was.Reason == is.Reason && was.Message == is.Message:
	case status.IsTrue(v1beta1.ConditionStalled) || slices.Contains(warnings, is.Reason):
		p.events.Event(p.isvc, corev1.EventTypeWarning, is.Reason, is.Message)
	case !status.IsTrue(v1beta1.ConditionReconciling):
		p.events.Event(p.isvc, corev1.EventTypeNormal, is.Reason, is.Message)
	}
}

func sentences(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}
