package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/controller/internal/collect"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/internal/rollout"
	"github.com/salver-dev/salver/pkg/workload"
)

// judge gathers what package rollout needs to decide about one component's candidate, and describes the outcome.
type judge struct {
	service   types.NamespacedName
	name      string
	collector *collect.Collector
	state     rollout.State
	decision  rollout.Decision
	// passed is the record on which the baseline was promoted, while there is no other candidate.
	passed rollout.Progress
	// baselinePods are the ready ones.
	baselinePods []collect.Pod
	// problem is why no copying can be asked for.
	problem error
}

// newJudge starts from the stored progress. Its error says that the progress cannot be read.
func newJudge(isvc *v1beta1.InferenceService, w workload.Workload, h history.History, collector *collect.Collector) (*judge, error) {
	j := &judge{
		service: client.ObjectKeyFromObject(isvc), name: w.Name, collector: collector,
		state: rollout.State{Rollout: w.Rollout, Policy: rollout.PolicyOf(isvc, w.Component)},
	}
	var err error
	switch {
	case j.state.Policy == nil:
	case w.Settled() && len(h) > 1:
		j.passed, _ = progressOf(h[:len(h)-1], w.Candidate.Hash) // it is only shown
	default:
		// resolveKeys lets other keys through only with the baseline's own model.
		j.state.IsRollback = h.HasServed(&isvc.Spec.Predictor, w.Candidate.Hash) || w.Baseline != nil && keysOf(w.Baseline) != keysOf(&w.Candidate)
		j.state.Progress, err = progressOf(h, w.Candidate.Hash)
	}
	j.decision = rollout.Decide(j.state)
	return j, err
}

func progressOf(h history.History, candidate string) (rollout.Progress, error) {
	all, err := history.Candidates(h.Latest())
	if i := slices.IndexFunc(all, func(p rollout.Progress) bool { return p.Candidate == candidate }); i >= 0 {
		return all[i], nil
	}
	return rollout.Progress{}, err
}

// observePod takes note of one of the component's pods that is not terminating.
func (j *judge) observePod(pod *corev1.Pod) {
	switch template := pod.Labels[v1beta1.TemplateLabel]; {
	case j.decision.Phase == "":
	case template == j.state.Candidate.Hash:
		if ended, cause := diagnosis.LastExit(pod); ended.After(j.state.LastExit.Time) {
			j.state.LastExit = rollout.Exit{Time: ended, Cause: cause}
		}
	case template == j.state.Baseline.Hash && diagnosis.IsReady(pod) && pod.Status.PodIP != "":
		address := net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(contract.InnerPort))
		j.baselinePods = append(j.baselinePods, collect.Pod{UID: pod.UID, Address: address})
	}
}

// decide returns the next decision, which holds only once it has been recorded and given to accept.
func (j *judge) decide(report deployer.ComponentReport) rollout.Decision {
	state := j.state
	state.Now, state.CandidateReady, state.Routed = time.Now().UTC(), report.CandidateReady, report.UpToDate
	latest, _ := j.findings()
	state.Counts, state.Stale = latest.Counts, latest.Problem != nil
	return rollout.Decide(state)
}

func (j *judge) accept(d rollout.Decision) {
	if j.decision = d; d.Promote {
		j.decision.Phase, j.passed = "", d.Progress
	}
}

func (j *judge) rejected() bool { return j.decision.Phase == v1beta1.RolloutRejected }

func (j *judge) findings() (latest, shown collect.Findings) {
	return j.collector.Findings(j.service, j.decision.Progress.Candidate, j.decision.Progress.StepID())
}

// collect has the baseline's pods copy requests for as long as the decision asks for evidence.
func (j *judge) collect(ctx context.Context, traffic []v1beta1.TrafficTarget, changed func()) {
	if !j.decision.Collecting() {
		j.collector.Stop(j.service)
		return
	}
	progress := j.decision.Progress
	i := slices.IndexFunc(traffic, func(t v1beta1.TrafficTarget) bool {
		return t.Tag == v1beta1.TagLatest && t.Template == progress.Candidate
	})
	if i < 0 {
		return // the tag is gone while the candidate is not ready, and the evidence so far stays
	}
	terms := evidence.Terms{Candidate: progress.Candidate, Step: progress.StepID(), Revision: traffic[i].RevisionName, Limits: progress.Limits}
	if address, err := url.Parse(traffic[i].URL); err == nil {
		terms.Label = evidence.CandidateLabel(address.Hostname(), j.name)
	}
	if terms.Label == "" {
		j.problem = fmt.Errorf("the candidate's URL is %.100q, and copies go only to a name such as latest-%s; see Knative's tag-template", traffic[i].URL, j.name)
		return
	}
	j.collector.Follow(ctx, j.service, terms, j.baselinePods, changed)
}

// untilStepEnds returns how long the step's least time still lasts.
func (j *judge) untilStepEnds() time.Duration {
	if j.decision.Phase != v1beta1.RolloutJudging {
		return 0
	}
	return time.Until(j.decision.Progress.Began.Add(j.state.Policy.Interval))
}

// status returns nil for a candidate that is not judged.
func (j *judge) status() *v1beta1.RolloutStatus {
	if j.passed.Verdict == v1beta1.RolloutPassed {
		return j.state.Policy.Status(v1beta1.RolloutPassed, j.passed)
	} else if j.decision.Phase == "" {
		return nil
	}
	status := j.state.Policy.Status(j.decision.Phase, j.decision.Progress)
	if j.decision.Collecting() {
		_, shown := j.findings()
		status.Message, status.Evidence = sentences(j.waiting(shown), shown.Counts.ToleranceWarning(j.decision.Progress.Limits)), rollout.Summarize(shown.Counts)
	}
	return status
}

func (j *judge) waiting(f collect.Findings) string {
	c, problem := f.Counts, cmp.Or(j.problem, f.Problem)
	switch {
	case problem != nil || c.Requests > 0:
	case c.Foreign > 0:
		problem = errors.New("the candidate does not take copies, as it runs another project's server or an older Salver")
	case c.TooLarge > 0:
		problem = errors.New("the requests are too large to copy; a pod keeps copies of up to a quarter of --max-in-flight")
	case c.Unanswered > 0:
		problem = errors.New("the candidate answers no copy; the baseline's pods must be able to call its address in the cluster")
	default:
		return "Waiting for traffic: no request has been compared yet."
	}
	if problem != nil {
		return fmt.Sprintf("The candidate cannot be judged: %v. To promote it without a verdict, run salver rollout promote %s.", problem, j.service.Name)
	}
	// No verdict is recorded while the spec is refused.
	if exceeded := c.Exceeded(j.decision.Progress.Limits); exceeded != "" {
		return exceeded + "."
	}
	if j.decision.Phase == v1beta1.RolloutHeld {
		return "canaryTrafficPercent holds the share. No limit is shown to be exceeded."
	}
	return cmp.Or(j.state.Policy.Waiting(j.decision.Progress, c, time.Now()), "The evidence is within the limits.")
}

// step describes the step that the candidate is on.
func (j *judge) step() string {
	status, share := j.state.Policy.Status(j.decision.Phase, j.decision.Progress), "sees only copies of requests"
	if percent := *j.decision.CanaryPercent; percent > 0 {
		share = fmt.Sprintf("takes %d%% of requests", percent)
	}
	return fmt.Sprintf("Step %d of %d: the candidate %s.", status.Step, status.Steps, share)
}
