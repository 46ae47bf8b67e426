package rollout

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/workload"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 5e8, time.UTC)

func policyOf(spec v1beta1.Rollout) *Policy {
	isvc := &v1beta1.InferenceService{}
	isvc.Spec.Predictor.Rollout = &spec
	return PolicyOf(isvc, v1beta1.Predictor)
}

// judged has a candidate that is ready for its first step.
func judged(policy *Policy) State {
	return State{
		Rollout: workload.Rollout{Candidate: workload.Template{Hash: "new"}, Baseline: &workload.Template{Hash: "old"}}, Policy: policy,
		Observed: Observed{Now: noon, CandidateReady: true, Routed: true},
	}
}

// counted has requests of one row each, and of one class.
func counted(requests, differing int64) *evidence.Counts {
	rows := evidence.Agreement{Requests: requests, Shares: float64(differing), Rows: requests, Differing: differing, Largest: 1}
	return &evidence.Counts{Requests: requests, Timed: requests, Overall: rows, Targets: map[string]evidence.Target{"": {Classes: map[string]evidence.Agreement{"0": rows}}}}
}

func outcome(d Decision) string {
	switch {
	case d.Promote:
		return "promoted"
	case d.Canary():
		return strings.TrimSpace(fmt.Sprintf("%s %d%%", d.Phase, *d.CanaryPercent))
	}
	return strings.TrimSpace(d.Phase + " waits")
}

func TestDecide(t *testing.T) {
	type change = func(*State)
	var (
		on = func(percent int32) change {
			return func(s *State) {
				s.Progress = Progress{Candidate: "new", Limits: evidence.DefaultLimits, Percent: percent, Started: noon.Add(-time.Hour), Began: noon.Add(-5 * time.Minute)}
			}
		}
		rejected = func(s *State) { on(10)(s); s.Progress.Verdict = v1beta1.RolloutRejected }
		seen     = func(requests, differing int64) change {
			return func(s *State) { s.Counts = counted(requests, differing) }
		}
		good     = seen(1000, 10)
		unjudged = func(s *State) { s.Policy = nil }
		loading  = func(s *State) { s.CandidateReady, s.Routed = false, false }
		held     = func(s *State) { s.CanaryPercent = new(int32(30)) }
		early    = func(s *State) { s.Now = s.Now.Add(-time.Second) }
		exit     = func(ago time.Duration) change {
			return func(s *State) { s.LastExit.Time = noon.Add(-ago).Truncate(time.Second) }
		}
		promote = func(value string) change { return func(s *State) { s.Policy.Promote = value } }
		retry   = func(value string) change { return func(s *State) { s.Policy.Retry = value } }
		retried = func(s *State) { s.Progress.Retries = []string{"new/1", "new/by hand"} }
	)
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"no block":                         {[]change{unjudged}, "promoted"},
		"no block, loading":                {[]change{unjudged, loading}, "waits"},
		"no block, a canary":               {[]change{unjudged, held}, "30%"},
		"no block any more":                {[]change{rejected, unjudged}, "promoted"},
		"the first model":                  {[]change{func(s *State) { s.Baseline = nil }}, "promoted"},
		"the baseline itself":              {[]change{func(s *State) { s.Baseline = &s.Candidate }}, "waits"},
		"a way back":                       {[]change{func(s *State) { s.IsRollback = true }}, "promoted"},
		"a way back, loading":              {[]change{loading, func(s *State) { s.IsRollback = true }}, "waits"},
		"loading":                          {[]change{loading}, "Starting 0%"},
		"ready":                            {nil, "Judging 0%"},
		"no traffic":                       {[]change{on(0), func(s *State) { s.Now = noon.AddDate(1, 0, 0) }}, "Judging 0%"},
		"too few requests":                 {[]change{on(10), seen(199, 0)}, "Judging 10%"},
		"too few rows for a rare class":    {[]change{on(0), seen(699, 0)}, "Judging 0%"},
		"the pods cannot be read":          {[]change{on(10), good, func(s *State) { s.Stale = true }}, "Judging 10%"},
		"copies go unanswered":             {[]change{on(10), good, func(s *State) { s.Counts.Unanswered = 30 }}, "Judging 10%"},
		"too early":                        {[]change{on(0), good, early}, "Judging 0%"},
		"between a limit and twice it":     {[]change{on(10), seen(8, 4)}, "Judging 10%"},
		"the first step passes":            {[]change{on(0), good}, "Judging 10%"},
		"the second":                       {[]change{on(10), good}, "Judging 50%"},
		"the last":                         {[]change{on(50), good}, "promoted"},
		"not while the route lags":         {[]change{on(50), good, func(s *State) { s.Routed = false }}, "Judging 50%"},
		"passed, but no longer ready":      {[]change{on(50), loading, func(s *State) { s.Progress.Verdict = v1beta1.RolloutPassed }}, "Passed waits"},
		"grossly bad, at once":             {[]change{on(50), seen(10, 10), early}, "Rejected 0%"},
		"a restart":                        {[]change{on(10), good, exit(time.Minute)}, "Rejected 0%"},
		"a restart in the first second":    {[]change{on(10), exit(time.Hour)}, "Rejected 0%"},
		"a failure to load, since mended":  {[]change{on(10), exit(2 * time.Hour)}, "Judging 10%"},
		"held":                             {[]change{on(50), good, held}, "Held 30%"},
		"held and bad":                     {[]change{on(0), seen(10, 10), held}, "Rejected 0%"},
		"a rejection stays":                {[]change{rejected, good}, "Rejected 0%"},
		"a changed template":               {[]change{rejected, func(s *State) { s.Candidate.Hash = "newer" }}, "Judging 0%"},
		"a changed limit":                  {[]change{rejected, seen(10, 10), func(s *State) { s.Policy.Limits.Tolerance = 1 }}, "Judging 0%"},
		"a changed interval":               {[]change{rejected, func(s *State) { s.Policy.Interval = 0 }}, "Rejected 0%"},
		"changed steps give no more share": {[]change{on(10), func(s *State) { s.Policy.Steps = []int32{5, 40} }}, "Judging 5%"},
		"promoted by hand":                 {[]change{rejected, held, promote(" NEW")}, "promoted"},
		"by hand, but loading":             {[]change{rejected, loading, promote("new")}, "waits"},
		"another's promotion":              {[]change{rejected, promote("other")}, "Rejected 0%"},
		"a retry":                          {[]change{rejected, retry("new/1")}, "Judging 0%"},
		"another's retry":                  {[]change{rejected, retry("other/1")}, "Rejected 0%"},
		"a retry counts once":              {[]change{rejected, retried, retry("new/1")}, "Rejected 0%"},
		"Git takes the retry away":         {[]change{rejected, retried}, "Rejected 0%"},
		"a second retry":                   {[]change{rejected, retried, retry("new/2")}, "Judging 0%"},
	} {
		state := judged(policyOf(v1beta1.Rollout{}))
		for _, change := range c.changes {
			change(&state)
		}
		d := Decide(state)
		if got := outcome(d); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if walks := d.Phase == v1beta1.RolloutJudging || d.Phase == v1beta1.RolloutStarting; d.KeepAwake != walks {
			t.Errorf("%s: KeepAwake is %v in the phase %q", name, d.KeepAwake, d.Phase)
		}
	}
}
