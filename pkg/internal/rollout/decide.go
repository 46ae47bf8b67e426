// Package rollout decides how far a candidate has come: which share of the requests it takes, and when it
// becomes the baseline or is rejected. It is pure: values in, values out.
package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/workload"
)

const keptRetries = 10

// State is all that a decision depends on. With nothing Observed, a decision only says where the stored
// progress leaves the candidate.
type State struct {
	// Rollout is as the spec and the history give it.
	workload.Rollout
	// Policy is nil if candidates are not judged.
	Policy *Policy
	// IsRollback: the candidate has been the baseline before.
	IsRollback bool
	// Progress is what is stored for the candidate, if anything.
	Progress Progress
	Observed
}

// Observed is what the cluster shows at one moment.
type Observed struct {
	Now time.Time
	// CandidateReady: the candidate has loaded, and could take every request.
	CandidateReady bool
	// Routed: both sides are ready, and requests go where the stored progress says.
	Routed bool
	// LastExit is the latest end of a container of the candidate's.
	LastExit Exit
	// Counts are those of the stored step, or nil.
	Counts *evidence.Counts
	// Stale: the pods could not be read the last time that they were asked.
	Stale bool
}

// Exit is when a container ended, and why.
type Exit struct {
	Time  time.Time
	Cause string
}

// Decision is what to do about a candidate. Its progress and any promotion are recorded first, and the traffic follows.
type Decision struct {
	workload.Rollout
	// Promote: the candidate is to be recorded as the baseline.
	Promote bool
	// Phase is one of v1beta1's, or "" for a candidate that is not judged. Such a one has no Progress.
	Phase    string
	Progress Progress
}

// Decide promotes a candidate that is ready and has passed its steps, or that has none to pass.
func Decide(s State) Decision {
	d := Decision{Rollout: s.Rollout}
	if s.Candidate.Hash == "" || s.Settled() {
		return d
	}
	switch {
	case s.Policy == nil:
	case names(s.Policy.Promote, s.Candidate.Hash):
		d.CanaryPercent = nil
	case s.Baseline != nil && !s.IsRollback:
		d.Progress = s.advance(s.resume())
		d.follow(s.Policy)
	}
	if !d.Canary() && s.CandidateReady {
		d.Promote, d.Baseline = true, &s.Candidate
	}
	return d
}

// resume returns the stored progress, or a fresh one if that no longer holds.
func (s State) resume() Progress {
	p := s.Progress
	if p.Candidate != s.Candidate.Hash {
		p = Progress{}
	}
	// A sync from Git may take the annotation away, or bring an older value back. Neither is a retry.
	retries := names(s.Policy.Retry, s.Candidate.Hash) && !slices.Contains(p.Retries, s.Policy.Retry)
	if retries {
		p.Retries = slices.Concat(p.Retries[max(len(p.Retries)-keptRetries, 0):], []string{s.Policy.Retry})
	}
	if p.Candidate == "" || p.Limits != s.Policy.Limits || retries {
		return Progress{Candidate: s.Candidate.Hash, Limits: s.Policy.Limits, Retries: p.Retries, Percent: s.Policy.Steps[0]}
	}
	return p
}

// advance takes a candidate at most one step on.
func (s State) advance(p Progress) Progress {
	if p.Verdict != "" {
		return p
	}
	if p.Began.IsZero() {
		if s.Routed {
			p.Percent, p.Started, p.Began = s.Policy.Steps[0], s.Now, s.Now
		}
		return p
	}
	counts := cmp.Or(s.Counts, &evidence.Counts{})
	switch step, exceeded := s.Policy.stepAt(p.Percent), counts.Exceeded(p.Limits); {
	// Only an exit after the first step began rejects the candidate. An earlier exit is a failure to load, which the user may
	// still fix. Exit times are in whole seconds.
	case !s.LastExit.Time.Before(p.Started.Truncate(time.Second)):
		p.end(v1beta1.RolloutRejected, "The candidate's container restarted: "+s.LastExit.Cause, counts)
	case exceeded != "":
		p.end(v1beta1.RolloutRejected, exceeded+".", counts)
	case s.CanaryPercent != nil || !s.Routed || s.Stale || s.Policy.Waiting(p, counts, s.Now) != "":
	case step+1 < len(s.Policy.Steps):
		p.Percent, p.Began = s.Policy.Steps[step+1], s.Now
	default:
		p.end(v1beta1.RolloutPassed, "", counts)
	}
	return p
}

// follow sets the phase and the share from the progress. A share that is set already is the user's.
func (d *Decision) follow(policy *Policy) {
	switch d.Phase = d.Progress.Verdict; {
	case d.Phase == v1beta1.RolloutRejected:
		d.CanaryPercent = new(int32(0))
	case d.Phase == v1beta1.RolloutPassed:
	case d.CanaryPercent != nil:
		d.Phase = v1beta1.RolloutHeld
	default:
		d.Phase, d.CanaryPercent, d.KeepAwake = v1beta1.RolloutJudging, new(policy.Steps[policy.stepAt(d.Progress.Percent)]), true
	}
	if d.Progress.Began.IsZero() {
		d.Phase = v1beta1.RolloutStarting
	}
}

// Collecting reports whether requests are to be copied.
func (d Decision) Collecting() bool {
	return d.Phase == v1beta1.RolloutJudging || d.Phase == v1beta1.RolloutHeld
}

// Waiting says what a step that has begun still lacks, or returns "".
func (p *Policy) Waiting(progress Progress, c *evidence.Counts, now time.Time) string {
	end := progress.Began.Add(p.Interval)
	switch undecided := c.Undecided(p.Limits); {
	case c.TooManyUnanswered(p.Limits):
		return fmt.Sprintf("Waiting for the candidate to answer more of its copies: %d got an answer, and %d none. Check its log and its timeout.", c.Requests, c.Unanswered)
	case c.Requests < p.MinRequests:
		return fmt.Sprintf("Waiting for requests: %d of at least %d have been compared.", c.Requests, p.MinRequests)
	// Only the first step waits for rare classes.
	case p.stepAt(progress.Percent) == 0 && len(c.ByClass()) > 0 && c.Overall.Rows < evidence.RowsForRareClass && p.Limits.DisagreementPercent < 50:
		return fmt.Sprintf("Waiting for a rare class to show: %d of at least %d rows have been compared.", c.Overall.Rows, evidence.RowsForRareClass)
	case undecided != "":
		return fmt.Sprintf("Waiting for more requests: %s are too few to judge %s.", evidence.Count(c.Requests, "request"), undecided)
	case now.Before(end):
		return "The evidence is within the limits, and the step lasts until " + end.UTC().Format(time.RFC3339) + "."
	}
	return ""
}

// Status returns the state of a judged candidate, without what it waits for.
func (p *Policy) Status(phase string, progress Progress) *v1beta1.RolloutStatus {
	status := &v1beta1.RolloutStatus{
		Phase: phase, Step: int32(p.stepAt(progress.Percent) + 1), Steps: int32(len(p.Steps)), Message: progress.Cause, Evidence: progress.Evidence,
	}
	if !progress.Began.IsZero() {
		status.Since = &metav1.Time{Time: progress.Began.Truncate(time.Second)}
	}
	return status
}
