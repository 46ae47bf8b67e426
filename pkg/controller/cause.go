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

// stallCause returns what the user must fix before the service can be ready, or nil.
func (p *pass) stallCause(report deployer.Report) *deployer.Failure {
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
			return withComponent(w, failure)
		}
		if evicted, lasting := p.evicted(w); lasting && !p.hasReadyPod(w) {
			return withComponent(w, evicted)
		}
		if c.Failure != nil {
			failure, vague := diagnosis.Explain(c.Failure)
			if delay := p.delay(w); vague && delay != nil {
				return withComponent(w, delay)
			}
			if earlier := p.earlierCause(w); vague && earlier != nil {
				return earlier
			}
			return withComponent(w, failure)
		}
	}
	return nil
}

// withComponent adds the component's name to a failure, unless the component is the predictor.
func withComponent(w workload.Workload, failure *deployer.Failure) *deployer.Failure {
	if w.Component == v1beta1.Predictor {
		return failure
	}
	return &deployer.Failure{Reason: failure.Reason, Message: "The " + w.Component + " fails: " + failure.Message}
}

// podFailure looks at the pods of the templates that are meant to serve.
func (p *pass) podFailure(w workload.Workload) *deployer.Failure {
	return p.fromPods(w, func(pod deployer.Pod) *deployer.Failure { return pod.Failure })
}

// delay returns what holds a workload's pods up and may pass by itself, or nil.
func (p *pass) delay(w workload.Workload) *deployer.Failure {
	if delay := p.fromPods(w, func(pod deployer.Pod) *deployer.Failure { return pod.Delay }); delay != nil || p.hasReadyPod(w) {
		return delay
	}
	evicted, _ := p.evicted(w)
	return evicted
}

func (p *pass) fromPods(w workload.Workload, problemOf func(deployer.Pod) *deployer.Failure) *deployer.Failure {
	var baseline *deployer.Failure
	for _, pod := range p.observed[p.target.Mode].Pods {
		switch template, problem := pod.Labels[v1beta1.TemplateLabel], problemOf(pod); {
		case problem == nil || pod.Labels[v1beta1.ComponentLabel] != w.Component:
		case template == w.Candidate.Hash:
			return problem
		case w.Canary() && template == w.Baseline.Hash:
			baseline = &deployer.Failure{Reason: problem.Reason, Message: "The baseline fails: " + problem.Message}
		}
	}
	return baseline
}

// evicted returns why the candidate's pods were lately evicted, or nil. One eviction by a node that was
// short of something is not lasting, as the next pod may find a better node.
func (p *pass) evicted(w workload.Workload) (cause *deployer.Failure, lasting bool) {
	for _, e := range p.evictions {
		if p.isCandidatePod(w, e.labels) {
			cause, lasting = &e.Failure, cause != nil || e.OwnLimit
		}
	}
	return cause, lasting
}

func (p *pass) hasReadyPod(w workload.Workload) bool {
	return slices.ContainsFunc(p.observed[p.target.Mode].Pods, func(pod deployer.Pod) bool { return pod.Ready && p.isCandidatePod(w, pod.Labels) })
}

func (p *pass) isCandidatePod(w workload.Workload, labels map[string]string) bool {
	return labels[v1beta1.ModeLabel] == p.target.Mode && labels[v1beta1.ComponentLabel] == w.Component && labels[v1beta1.TemplateLabel] == w.Candidate.Hash
}

// earlierCause returns what this template's pods said before they were taken away, or nil.
func (p *pass) earlierCause(w workload.Workload) *deployer.Failure {
	earlier := p.isvc.Status.Condition(v1beta1.ConditionStalled)
	if delayed := p.isvc.Status.Condition(v1beta1.ConditionReconciling); delayed != nil && delayed.Reason == v1beta1.ReasonUnschedulable {
		earlier = delayed
	}
	if earlier == nil || p.isvc.Status.Components[w.Component].Template != w.Candidate.Hash || slices.Contains([]string{
		v1beta1.ReasonInvalidSpec, v1beta1.ReasonUnknownMode, v1beta1.ReasonModeUnavailable, v1beta1.ReasonNoRuntime,
		v1beta1.ReasonNotOwned, v1beta1.ReasonRefused, v1beta1.ReasonFeatureDisabled, v1beta1.ReasonHistoryUnreadable,
		v1beta1.ReasonRoutingFailed,
	}, earlier.Reason) {
		return nil
	}
	return &deployer.Failure{Reason: earlier.Reason, Message: strings.TrimSuffix(earlier.Message, stillWaiting)}
}

// retryableError returns a failed write that may go through later. A conflict or a name that is being freed is
// part of normal progress.
func (p *pass) retryableError() error {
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
		for _, uri := range component.StorageURIs() {
			uri = strings.TrimSpace(uri)
			message = strings.ReplaceAll(message, uri, contract.RedactURI(uri))
		}
	}
	return message
}
