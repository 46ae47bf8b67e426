package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/workload"
)

// stillWaiting ends the message of a cause that may pass by itself.
const stillWaiting = " Salver keeps waiting, until progressDeadlineSeconds has passed."

// markReadiness sets Ready, Reconciling and Stalled from the first thing that is in the way.
func (p *pass) markReadiness(ctx context.Context, status *v1beta1.InferenceServiceStatus) {
	if specError := cmp.Or(p.specError, p.keys.blocked); specError != nil {
		message := p.redact(specError.Message)
		if open := p.unprotected(); open != "" {
			message = strings.TrimSuffix(message, ".") + ". " + open
		}
		status.MarkStalled(specError.Reason, message)
		return
	}
	p.rememberSplits()
	judged := status.Components[v1beta1.Predictor].Rollout
	if p.judges[v1beta1.Predictor].rejected() {
		status.MarkStalled(v1beta1.ReasonCandidateRejected, judged.Message)
		return
	}
	report := p.report(p.target)
	if cause := p.stallCause(report); cause != nil {
		status.MarkStalled(cause.Reason, p.redact(cause.Message))
		return
	}
	if writeErr := p.retryableError(); writeErr != nil {
		status.MarkReconciling(v1beta1.ReasonApplyFailed, p.redact(writeErr.Error()))
		return
	}

	var (
		waiting, notes []string
		delay          *deployer.Failure
	)
	for _, w := range p.workloads {
		c := report.Components[w.Component]
		if c.Stopped && !p.standby {
			status.MarkStopped("The count of pods is 0, so the service is stopped. Scale it up, or unpin it, to start it.")
			return
		}
		// A candidate can turn ready late in a pass. Whoever waits for Ready must find it in the history.
		if !c.UpToDate || (!w.Settled() && !w.Canary()) {
			if len(p.workloads) > 1 && c.Waiting != "" {
				waiting = append(waiting, "The "+w.Component+":")
			}
			waiting = append(waiting, cmp.Or(c.Waiting, "Waiting for the "+w.Component+"."))
			if held := p.delay(w); held != nil && delay == nil {
				delay = withComponent(w, held)
			}
		} else {
			notes = append(notes, p.podNotes(w)...)
		}
		notes = append(notes, c.Notes...)
	}
	notes = append(notes, p.skippedNotes...)
	if len(waiting) == 0 && (len(p.keys.postponed) > 0 || p.unprotected() != "") {
		waiting = []string{"Waiting for the pods from before the change of spec.auth to stop."}
	}
	switch {
	case delay != nil:
		status.MarkReconciling(delay.Reason, delay.Message+stillWaiting)
	case len(p.oldModes()) > 0:
		status.MarkReconciling(v1beta1.ReasonSwitchingMode, sentences(fmt.Sprintf("Switching to %s mode.", p.target.Mode), sentences(waiting...)))
	case len(waiting) > 0 || p.applyErr != nil:
		if p.applyErr != nil {
			waiting = []string{p.applyErr.Error()}
		}
		status.MarkReconciling(v1beta1.ReasonProgressing, p.redact(sentences(waiting...)))
	// A candidate can be routed late in a pass, and starts its first step in the next.
	case judged != nil && judged.Phase == v1beta1.RolloutStarting:
		status.MarkReconciling(v1beta1.ReasonProgressing, "Waiting for the first step to begin.")
		p.recheckWithin(time.Millisecond)
	case judged != nil && judged.Phase == v1beta1.RolloutJudging:
		status.MarkReconciling(v1beta1.ReasonJudging, sentences(p.judges[v1beta1.Predictor].step(), judged.Message))
	case !p.addressesReady(ctx, report):
		status.MarkReconciling(v1beta1.ReasonProgressing, "Waiting for the address to answer.")
	case slices.ContainsFunc(p.workloads, workload.Workload.Canary):
		if judged != nil && judged.Phase == v1beta1.RolloutHeld {
			notes = append(notes, judged.Message)
		}
		status.MarkReady(v1beta1.ReasonCanary, sentences(p.shares(), sentences(notes...)))
	default:
		status.MarkReady(v1beta1.ReasonAvailable, sentences(p.shares(), sentences(notes...)))
	}
}

// podNotes says what troubles some pods of a workload that is ready all the same.
func (p *pass) podNotes(w workload.Workload) []string {
	evicted, _ := p.evicted(w)
	if failure := cmp.Or(p.podFailure(w), evicted); failure != nil {
		return []string{"Some pods fail: " + p.redact(failure.Message)}
	}
	if delay := p.delay(w); delay != nil {
		return []string{"Some pods wait: " + delay.Message}
	}
	return nil
}

func (p *pass) shares() (text string) {
	for _, w := range p.workloads {
		switch {
		case w.Canary():
			text += fmt.Sprintf("The %s's candidate takes %d%% of requests, and its baseline the rest. ", w.Component, *w.CanaryPercent)
		case w.CanaryPercent != nil:
			text += fmt.Sprintf("The %s takes 100%% of requests although canaryTrafficPercent is %d: it is the baseline, so there is no other model to split with. ",
				w.Component, *w.CanaryPercent)
		default:
			text += fmt.Sprintf("The %s takes 100%% of requests. ", w.Component)
		}
	}
	return text
}

func (p *pass) markServing(status *v1beta1.InferenceServiceStatus) {
	serving := deployer.NotServing
	if holder := p.addressHolder(); holder != nil {
		serving = p.serving(holder)
	}
	ready := status.Condition(v1beta1.ConditionReady)
	switch {
	case p.keys.lockedOut:
		status.MarkNotServing(v1beta1.ReasonMissingReference,
			"No caller has a key, so the pods refuse every request. Keys that have just been removed still work until the kubelet's next sync, usually a minute or two.")
	case serving == deployer.IsServing, serving == deployer.ServingAsBefore && p.isvc.Status.IsTrue(v1beta1.ConditionServing):
		status.MarkServing("Requests are answered.")
	case ready.Reason == v1beta1.ReasonStopped:
		status.MarkNotServing(ready.Reason, "The service is stopped.")
	default:
		status.MarkNotServing(v1beta1.ReasonUnavailable, "No model answers requests. The Ready condition says why.")
	}
}
