package evidence

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Limits are what a candidate is held to.
type Limits struct {
	ErrorPercent        float64 `json:"errorPercent"`
	SlowdownPercent     float64 `json:"slowdownPercent"`
	DisagreementPercent float64 `json:"disagreementPercent"`
	Tolerance           float64 `json:"tolerance"`
}

// DefaultLimits let an ordinary retrained model pass. docs/reference/judged-rollouts.md says how they were chosen.
var DefaultLimits = Limits{ErrorPercent: 1, SlowdownPercent: 50, DisagreementPercent: 25, Tolerance: 0.2}

const (
	// RowsForRareClass is enough for a class that has 1% of the rows to be missed less than once in 1,000 times.
	RowsForRareClass = 700
	// A class with less than one row in rareClass can reject a candidate, but a step does not wait until it has
	// enough rows for a test. Differences in less than one row in negligible hold no step up.
	rareClass, negligible = 500, 10_000
)

func (c *Counts) errors() sample {
	return sample{float64(c.BaselineErrors), float64(c.Requests - c.BaselineErrors - c.CandidateErrors), float64(c.CandidateErrors), -1}
}

func (a Agreement) byRequest() sample { return share(a.Shares, float64(a.Requests)) }

// byRow weighs each request by its size, so that a few large ones cannot hide among many small ones.
func (a Agreement) byRow() sample {
	unit := float64(max(a.Largest, 1))
	return share(float64(a.Differing)/unit, float64(a.Rows)/unit)
}

func (a Agreement) exceeds(limit float64) bool {
	return a.byRequest().above(limit/100) || a.byRow().above(limit/100)
}

func (a Agreement) rulesOut(limit float64) bool {
	return a.byRequest().below(limit/100) && a.Percent() <= limit
}

// Exceeded says which limit the counts show to be exceeded, or returns "".
func (c *Counts) Exceeded(l Limits) string {
	if c.errors().above(l.ErrorPercent / 100) {
		return fmt.Sprintf("%s of %s fail on the candidate alone, such as with the status %d, and %s on the baseline alone; the limit is %s above the baseline. To see the error, run salver compare on some rows",
			Percent(percent(c.CandidateErrors, c.Requests)), Count(c.Requests, "request"), c.ErrorStatus,
			Percent(percent(c.BaselineErrors, c.Requests)), limitText(l.ErrorPercent))
	}
	for _, class := range append([]Class{{Agreement: c.Overall}}, c.ByClass()...) {
		if class.exceeds(l.DisagreementPercent) {
			return c.Disagreement(class, l.DisagreementPercent)
		}
	}
	// The limit is on the median, which a pause or a busy neighbour does not move.
	if share(float64(c.Slow), float64(c.Timed)).above(0.5) {
		return fmt.Sprintf("%s of %s are too slow on the candidate, which takes %.3g ms on average where the baseline takes %.3g ms; the limit is %s slower",
			Percent(percent(c.Slow, c.Timed)), Count(c.Timed, "request"), c.Milliseconds(Candidate), c.Milliseconds(Baseline), limitText(l.SlowdownPercent))
	}
	return ""
}

// Disagreement describes a class's disagreement against a limit. A class with no name stands for all rows.
func (c *Counts) Disagreement(class Class, limit float64) string {
	text := fmt.Sprintf("%s of %s%s disagree with the baseline", Percent(class.Percent()), Count(class.Rows, "row"), class.where())
	if class.Percent() <= limit && class.exceeds(limit) {
		text += fmt.Sprintf(", and so do %s of the rows of an average request", Percent(100*class.Shares/float64(class.Requests)))
	}
	if text += "; the limit is " + limitText(limit); c.Mismatch != "" {
		text += ". " + c.Mismatch
	}
	return text
}

// Named reports whether the class's name may be shown.
func (c Class) Named() bool { return c.Rows >= leastNamed && !c.Private }

func (c Class) where() string {
	switch {
	case c.Name == "":
		return ""
	case c.Named():
		return " that the baseline answers with " + c.Name
	}
	return " of one class"
}

// Undecided says what keeps the counts from ruling out twice each limit, or returns "".
func (c *Counts) Undecided(l Limits) string {
	if !c.errors().below(2 * l.ErrorPercent / 100) {
		return "errors"
	}
	limit := 2 * l.DisagreementPercent
	if !c.Overall.rulesOut(limit) {
		return "disagreement"
	}
	var rare Agreement
	for _, class := range c.ByClass() {
		if class.Rows*rareClass < c.Overall.Rows {
			rare = rare.plus(class.Agreement)
		} else if !class.rulesOut(limit) {
			return "disagreement in the rows" + class.where()
		}
	}
	if rare.Percent() > limit && rare.Differing*negligible > c.Overall.Rows {
		return "disagreement in the rarer classes"
	}
	if !share(float64(c.VerySlow), float64(c.Timed)).below(0.5) {
		return "the slowdown"
	}
	return ""
}

// TooManyUnanswered reports whether so many copies got no answer that they could hide the candidate's errors.
func (c *Counts) TooManyUnanswered(l Limits) bool {
	return percent(c.Unanswered, c.Unanswered+c.Requests) > 2*max(l.ErrorPercent, DefaultLimits.ErrorPercent)
}

// ToleranceWarning warns if the tolerance is larger than nearly all of the baseline's answers, or returns "".
func (c *Counts) ToleranceWarning(l Limits) string {
	var small, all int64
	for bin, pair := range c.Answers.Numbers {
		if all += pair[Baseline]; math.Abs(valueOf(bin)) < min(l.Tolerance, 1) {
			small += pair[Baseline]
		}
	}
	if all == 0 || small*1000 < all*999 {
		return ""
	}
	return fmt.Sprintf("Nearly all of the baseline's answers are smaller than the tolerance of %g, so a large change can go unnoticed: lower tolerance.", l.Tolerance)
}

// Milliseconds returns a side's mean compute time.
func (c *Counts) Milliseconds(side Side) float64 {
	return 1000 * [...]float64{c.BaselineSeconds, c.CandidateSeconds}[side] / float64(max(c.Timed, 1))
}

// ErrorPercent returns how many of each hundred requests failed on one side alone.
func (c *Counts) ErrorPercent(side Side) float64 {
	return percent(Pair{c.BaselineErrors, c.CandidateErrors}[side], c.Requests)
}

// Round keeps three digits.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return rounded
}

// Percent writes a percentage with three digits.
func Percent(x float64) string { return limitText(Round(x)) }

func limitText(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) + "%" }

// Count writes "1 row" or "1,830 rows".
func Count(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}
