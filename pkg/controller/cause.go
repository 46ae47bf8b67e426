package controller

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/controller/apply"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// cause returns what someone has to mend before the service can be ready, or nil.
func (p *pass) cause(report deployer.Report) *deployer.Failure {
	if report.Refusal != nil {
		return report.Refusal
	}
	for _, err := range flatten(p.applyErr) {
		var (
			taken *apply.NameTakenError
			write *apply.Error
		)
		switch {
		case errors.As(err, &taken) && !taken.Leaving:
			return &deployer.Failure{Reason: v1beta1.ReasonNotOwned, Message: err.Error()}
		case errors.As(err, &write) && write.Refused():
			return diagnosis.Refused(write.Kind, write.Name, write.Err)
		}
	}
	for _, w := range p.workloads {
		c := report.Components[w.Component]
		if c.UpToDate || c.Stopped {
			continue
		}
		if failure := p.podFailure(w); failure != nil {
			return of(w, failure)
		}
		if c.Failure != nil {
			failure, vague := diagnosis.Explain(c.Failure)
			if earlier := p.earlierCause(w); vague && earlier != nil {
				return earlier
			}
			return of(w, failure)
		}
	}
	return nil
}

// of says which component has failed, where that is not the predictor.
func of(w workload.Workload, failure *deployer.Failure) *deployer.Failure {
	if w.Component == v1beta1.Predictor {
		return failure
	}
	return &deployer.Failure{Reason: failure.Reason, Message: "The " + w.Component + " fails: " + failure.Message}
}

// podFailure looks at the pods of the templates that are meant to serve.
func (p *pass) podFailure(w workload.Workload) *deployer.Failure {
	var baseline *deployer.Failure
	for _, pod := range p.observed[p.target.Mode].Pods {
		switch template := pod.Labels[v1beta1.TemplateLabel]; {
		case pod.Failure == nil || pod.Labels[v1beta1.ComponentLabel] != w.Component:
		case template == w.Candidate.Hash:
			return pod.Failure
		case w.Canary() && template == w.Baseline.Hash:
			baseline = &deployer.Failure{Reason: pod.Failure.Reason, Message: "The baseline fails: " + pod.Failure.Message}
		}
	}
	return baseline
}

// earlierCause returns what this template's pods said before they were taken away, or nil.
func (p *pass) earlierCause(w workload.Workload) *deployer.Failure {
	stalled := p.isvc.Status.Condition(v1beta1.ConditionStalled)
	if stalled == nil || p.isvc.Status.Components[w.Component].Template != w.Candidate.Hash || slices.Contains([]string{
		v1beta1.ReasonInvalidSpec, v1beta1.ReasonUnknownMode, v1beta1.ReasonModeUnavailable, v1beta1.ReasonNoRuntime,
		v1beta1.ReasonNotOwned, v1beta1.ReasonRefused, v1beta1.ReasonFeatureDisabled, v1beta1.ReasonHistoryUnreadable,
		v1beta1.ReasonRoutingFailed,
	}, stalled.Reason) {
		return nil
	}
	return &deployer.Failure{Reason: stalled.Reason, Message: stalled.Message}
}

// fault returns a failed write that may go through later. A conflict or a name that is being freed is
// part of normal progress.
func (p *pass) fault() error {
	for _, err := range flatten(p.applyErr) {
		if taken := (*apply.NameTakenError)(nil); !errors.As(err, &taken) && !apierrors.IsConflict(err) {
			return err
		}
	}
	return nil
}

// redact takes the credentials out of a storage URI that the cluster has echoed.
func (p *pass) redact(message string) string {
	for _, component := range p.isvc.Spec.Components() {
		if component.Model != nil {
			uri := strings.TrimSpace(component.Model.StorageURI)
			message = strings.ReplaceAll(message, uri, contract.RedactURI(uri))
		}
	}
	return message
}
