package evidence

import (
	"fmt"
	"math"
	"testing"

	. "github.com/onsi/gomega"
)

// repeat adds up some equal requests.
func repeat(times int, request Counts) *Counts {
	total := &Counts{}
	for request.Requests = 1; times > 0; times-- {
		total.Add(&request)
	}
	return total
}

func TestTheRequestIsTheUnit(t *testing.T) {
	g, limits := NewWithT(t), Limits{1, 50, 5, 0}
	g.Expect(repeat(1, Counts{Overall: OneRequest(100_000, 100_000)}).Exceeded(limits)).To(BeEmpty(), "one odd request proves nothing")
	g.Expect(repeat(5, Counts{Overall: OneRequest(100_000, 0)}).Undecided(limits)).NotTo(BeEmpty(), "nor do a few good ones")
	g.Expect(repeat(183, Counts{Overall: OneRequest(10, 2)}).Exceeded(limits)).To(Equal("20% of 1,830 rows disagree with the baseline; the limit is 5%"))

	mixed := repeat(2000, Counts{Overall: OneRequest(1, 0)})
	mixed.Add(repeat(10, Counts{Overall: OneRequest(1000, 1000)}))
	g.Expect(mixed.Exceeded(limits)).To(HavePrefix("83.3% of 12,000 rows"), "large requests cannot hide among small ones")
}

func TestARareClassHasItsOwnLimit(t *testing.T) {
	counts := repeat(10, Counts{Overall: OneRequest(100, 1), Targets: map[string]Target{"": {Classes: map[string]Agreement{"0": OneRequest(99, 0), "1": OneRequest(1, 1)}}}})
	NewWithT(t).Expect(counts.Exceeded(DefaultLimits)).To(HavePrefix("100% of 10 rows that the baseline answers with 1 disagree"))
}

func TestALimitOfZeroAllowsNoneAndCanStillBePassed(t *testing.T) {
	g, counts := NewWithT(t), repeat(200, Counts{Overall: OneRequest(5, 0), Timed: 1})
	g.Expect(counts.Exceeded(Limits{}) + counts.Undecided(Limits{})).To(BeEmpty())
	counts.Add(&Counts{Requests: 1, Overall: OneRequest(5, 1)})
	g.Expect(counts.Exceeded(Limits{})).To(ContainSubstring("the limit is 0%"))
}

func TestOnlyANoticeableDifferenceIsASlowdown(t *testing.T) {
	g, counts := NewWithT(t), &Counts{}
	for range 100 {
		counts.Time(10e3, 900e3, 50)
		counts.Time(10e6, 0, 50)
	}
	g.Expect(counts).To(And(HaveField("Timed", int64(100)), HaveField("Slow", int64(0))))
	for range 300 {
		counts.Time(2e6, 10e6, 50)
	}
	g.Expect(counts.Exceeded(DefaultLimits)).To(HavePrefix("75% of 400 requests are too slow"))
}

func TestCountsStaySmallAndNameNoRareText(t *testing.T) {
	g, total := NewWithT(t), &Counts{}
	for i := range 5000 {
		one := Counts{Targets: map[string]Target{"": {Classes: map[string]Agreement{fmt.Sprint("secret ", i%100): OneRequest(1, 1)}}}}
		one.Answers.Label(Baseline, fmt.Sprint("secret ", i%100))
		total.Add(&one)
	}
	g.Expect(total.Targets[""].Classes).To(HaveLen(maxClasses + 1))
	g.Expect(total.Answers.Bars()).To(Equal([]Bar{{Other, Pair{5000, 0}}}))
	g.Expect(total.Exceeded(DefaultLimits)).To(ContainSubstring("rows of one class"))
	g.Expect(total.ByClass()).To(HaveEach(HaveField("Named()", false)))
}

func TestATolerancePastEveryAnswerIsNamed(t *testing.T) {
	g, counts := NewWithT(t), &Counts{}
	counts.Answers.Number(Baseline, 0.03)
	g.Expect(counts.ToleranceWarning(DefaultLimits)).To(ContainSubstring("lower tolerance"))
	g.Expect(counts.ToleranceWarning(Limits{Tolerance: 0.01})).To(BeEmpty())
}

func TestEveryNumberLandsInOneBar(t *testing.T) {
	for want, numbers := range map[string][]float64{
		"0 to 0.1": {0, 0.29, 1}, "-50 to 0": {-3, 250, 17}, "about 7": {7, 7}, "1000 to 1100": {1010, 1190}, "-1e+301 to -8e+300": {-math.MaxFloat64, 1e-300, math.MaxFloat64},
	} {
		var d Distribution
		for _, x := range numbers {
			d.Number(Candidate, x)
		}
		bars, sum := d.Bars(), Pair{}
		for _, bar := range bars {
			sum = sum.plus(bar.Rows)
		}
		if bars[0].Name != want || sum != (Pair{0, int64(len(numbers))}) || len(bars) > 12 {
			t.Errorf("%v gave %v", numbers, bars)
		}
	}
}
