package rollout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
)

const rollouts, baselineErrors = 1000, 0.005

// successor is a candidate, in multiples of each limit. rare is its disagreement in the smaller of two classes,
// which has a tenth of the rows.
type successor struct{ errors, slowdown, disagreement, rare float64 }

// request adds one of a single row, which is the least evidence that a request can give.
func (s successor) request(random *rand.Rand, l evidence.Limits, c *evidence.Counts) {
	baselineFails, candidateFails := random.Float64() < baselineErrors, random.Float64() < baselineErrors+s.errors*l.ErrorPercent/100
	switch {
	case baselineFails && candidateFails:
		return
	case baselineFails:
		c.BaselineErrors++
	case candidateFails:
		c.CandidateErrors++
	default:
		class, times := "0", s.disagreement
		if random.IntN(10) == 0 {
			class, times = "1", s.rare
		}
		differs := random.Float64() < times*l.DisagreementPercent/100
		classes := c.Targets[""].Classes
		c.Overall, classes[class] = withRow(c.Overall, differs), withRow(classes[class], differs)
		noisy := func(ms float64) time.Duration { return time.Duration(1e6 * ms * math.Exp(0.1*random.NormFloat64())) }
		c.Time(noisy(10), noisy(10*(1+s.slowdown*l.SlowdownPercent/100)), l.SlowdownPercent)
	}
	c.Requests++
}

func withRow(a evidence.Agreement, differs bool) evidence.Agreement {
	if a.Requests, a.Rows, a.Largest = a.Requests+1, a.Rows+1, 1; differs {
		a.Shares, a.Differing = a.Shares+1, a.Differing+1
	}
	return a
}

// walk has 25 requests a second, and a decision after each second.
func (s successor) walk(random *rand.Rand, policy *Policy) (promoted bool, requests int) {
	state := judged(policy)
	for state.Progress.Verdict == "" {
		d := Decide(state)
		if !d.Progress.Began.Equal(state.Progress.Began) {
			state.Counts = &evidence.Counts{Targets: map[string]evidence.Target{"": {Classes: map[string]evidence.Agreement{}}}}
		}
		for range 25 {
			s.request(random, policy.Limits, state.Counts)
		}
		state.Progress, state.Now, requests, promoted = d.Progress, state.Now.Add(time.Second), requests+25, d.Promote
	}
	return promoted, requests - 25
}

// docs/reference/judged-rollouts.md gives the figures that this test logs.
func TestHalfOfEachLimitIsPromotedAndTwiceALimitIsNot(t *testing.T) {
	half := successor{0.5, 0.5, 0.5, 0.5}
	for name, c := range map[string]struct {
		successor
		disagreement float64
		seconds      int32
		// within is the most requests that 99% of the promotions take, or 0 if there should be none.
		within int
	}{
		"the same as the baseline":       {successor{}, 25, 0, 4000},
		"half of each limit":             {half, 25, 0, 7000},
		"half, with a limit of 5%":       {half, 5, 0, 9000},
		"half, on steps of 2 minutes":    {half, 25, 120, 10_000},
		"twice the errors":               {successor{errors: 2}, 25, 0, 0},
		"twice the slowdown":             {successor{slowdown: 2}, 25, 0, 0},
		"twice the disagreement":         {successor{disagreement: 2, rare: 2}, 25, 0, 0},
		"twice that in one class":        {successor{rare: 2}, 25, 0, 0},
		"twice that, with a limit of 5%": {successor{rare: 2}, 5, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			random, policy := rand.New(rand.NewPCG(1, 2)), policyOf(v1beta1.Rollout{IntervalSeconds: &c.seconds, MaxDisagreementPercent: &c.disagreement})
			var took []int
			promotions, inTime := 0, 0
			for range rollouts {
				promoted, requests := c.walk(random, policy)
				if took = append(took, requests); promoted {
					if promotions++; requests <= c.within {
						inTime++
					}
				}
			}
			slices.Sort(took)
			t.Logf("%d promoted; the verdict took %d requests at the median, and %d in 99%%", promotions, took[rollouts/2], took[rollouts*99/100])
			if c.within > 0 && inTime < rollouts*99/100 || c.within == 0 && promotions >= rollouts/100 {
				t.Errorf("%d of %d were promoted, %d within %d requests", promotions, rollouts, inTime, c.within)
			}
		})
	}
}
