// Package comparison sends the same rows to two models, and reports how their answers differ.
package comparison

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/salver-dev/salver/internal/compare"
	"github.com/salver-dev/salver/internal/evidence"
)

const (
	// listed bounds the changed labels and the worst rows.
	listed = 10
	// leastDiffering is how many rows of one class must differ before that class alone is past the limit.
	leastDiffering = 3
)

// Report is the outcome. The Python SDK's Comparison has the same fields.
type Report struct {
	// Rows were answered by both models, and Disagreeing ones differently.
	Rows                int64   `json:"rows"`
	Disagreeing         int64   `json:"disagreeing"`
	DisagreementPercent float64 `json:"disagreementPercent"`
	Passed              bool    `json:"passed"`
	Message             string  `json:"message"`

	Baseline  Side `json:"baseline"`
	Candidate Side `json:"candidate"`

	Classes       []Class  `json:"classes"`
	ChangedLabels []Change `json:"changedLabels"`
	// Spread is nil unless the answers are numbers.
	Spread    *Spread `json:"spread"`
	WorstRows []Row   `json:"worstRows"`
	// Warning says why the limits may mean little, or is "".
	Warning string `json:"-"`
}

// Side is about one of the two models.
type Side struct {
	// Errors are the rows that it failed, and Error is its message for the first.
	Errors int64  `json:"errors"`
	Error  string `json:"error,omitempty"`
	// Milliseconds is how long it took over the rows that both answered.
	Milliseconds float64 `json:"milliseconds"`
}

// Class is about the rows for which the baseline predicts one class.
type Class struct {
	Name                string  `json:"name"`
	Rows                int64   `json:"rows"`
	DisagreementPercent float64 `json:"disagreementPercent"`
}

// Change counts the rows that went from one label to another.
type Change struct {
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`
	Rows      int64  `json:"rows"`
}

// Spread has quantiles of the rows' differences, in the tolerance's unit.
type Spread struct {
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	P99    float64 `json:"p99"`
	Max    float64 `json:"max"`
}

// Row is one on which the models disagree.
type Row struct {
	// Row counts from 0. Line is where it starts in a CSV file.
	Row       int    `json:"row"`
	Line      int    `json:"line,omitempty"`
	Baseline  string `json:"baseline"`
	Candidate string `json:"candidate"`

	gap float64
}

// tally adds up the requests.
type tally struct {
	counts evidence.Counts
	sides  [2]Side
	// alone counts the rows that only one side failed.
	alone   evidence.Pair
	changes map[[2]string]int64
	gaps    []float64
	worst   []Row
}

// add takes a request whose first row has the given number.
func (t *tally) add(c *compare.Comparison, first int) {
	t.counts.Add(c.Counts())
	baseline, candidate := c.Side(evidence.Baseline), c.Side(evidence.Candidate)
	for row, gap := range c.Gaps {
		if baseline.HasNumbers() && !math.IsInf(gap, 0) {
			t.gaps = append(t.gaps, gap)
		}
		if c.Mismatch == "" {
			if labels := [2]string{baseline.Value(row).Label, candidate.Value(row).Label}; labels[0] != labels[1] && !slices.Contains(labels[:], "") {
				t.changes[labels]++
			}
		}
		if c.Differs(row) && (len(t.worst) < listed || gap > t.worst[listed-1].gap) {
			t.worst = append(t.worst, Row{Row: first + row, Baseline: baseline.Text(row), Candidate: candidate.Text(row), gap: gap})
			slices.SortStableFunc(t.worst, func(a, b Row) int { return cmp.Compare(b.gap, a.gap) })
			t.worst = t.worst[:min(len(t.worst), listed)]
		}
	}
}

func (t *tally) report(limits evidence.Limits) *Report {
	overall := t.counts.Overall
	r := &Report{
		Rows: overall.Rows, Disagreeing: overall.Differing, DisagreementPercent: evidence.Round(overall.Percent()),
		Baseline: t.sides[evidence.Baseline], Candidate: t.sides[evidence.Candidate],
		Classes: []Class{}, ChangedLabels: []Change{}, WorstRows: append([]Row{}, t.worst...),
	}
	r.Baseline.Milliseconds, r.Candidate.Milliseconds = evidence.Round(r.Baseline.Milliseconds), evidence.Round(r.Candidate.Milliseconds)
	r.Warning = t.counts.ToleranceWarning(limits)
	r.Passed, r.Message = t.verdict(limits)
	for _, class := range t.counts.ByClass() {
		r.Classes = append(r.Classes, Class{class.Name, class.Rows, evidence.Round(class.Percent())})
	}
	changes := slices.SortedFunc(maps.Keys(t.changes), func(a, b [2]string) int {
		return cmp.Or(cmp.Compare(t.changes[b], t.changes[a]), slices.Compare(a[:], b[:]))
	})
	for _, labels := range changes[:min(len(changes), listed)] {
		r.ChangedLabels = append(r.ChangedLabels, Change{labels[0], labels[1], t.changes[labels]})
	}
	if slices.Sort(t.gaps); len(t.gaps) > 0 {
		at := func(part float64) float64 { return evidence.Round(t.gaps[int(part*float64(len(t.gaps)-1))]) }
		r.Spread = &Spread{at(0.5), at(0.9), at(0.99), at(1)}
	}
	return r
}

// verdict compares the shares with the limits directly. It needs no statistical test, as the file is not a sample.
func (t *tally) verdict(limits evidence.Limits) (passed bool, message string) {
	overall := t.counts.Overall
	rows := overall.Rows + t.alone[evidence.Baseline] + t.alone[evidence.Candidate]
	if extra := t.alone[evidence.Candidate] - t.alone[evidence.Baseline]; 100*float64(extra) > limits.ErrorPercent*float64(rows) {
		return false, fmt.Sprintf("%s of %s fail on the candidate alone; the limit is %g%% above the baseline.",
			evidence.Percent(100*float64(t.alone[evidence.Candidate])/float64(rows)), evidence.Count(rows, "row"), limits.ErrorPercent)
	}
	if overall.Rows == 0 {
		return false, "No row was answered by both models."
	}
	all := evidence.Class{Agreement: overall}
	for _, class := range append([]evidence.Class{all}, t.counts.ByClass()...) {
		if class.Percent() > limits.DisagreementPercent && (class == all || class.Differing >= leastDiffering) {
			return false, t.counts.Disagreement(class, limits.DisagreementPercent) + "."
		}
	}
	return true, t.counts.Disagreement(all, limits.DisagreementPercent) + "."
}
