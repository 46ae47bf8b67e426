// Package evidence holds what a baseline's pods count about a candidate, and judges those counts. Counts from
// different pods add up, and hold no part of any request.
package evidence

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const (
	// maxClasses bounds the classes of one target that are counted apart. Later ones count as Other.
	maxClasses = 32
	// MaxTargets bounds the targets.
	MaxTargets = maxClasses
	// Other stands for the classes that are not counted apart, or not named.
	Other = "(other)"
	// noticeable is the least difference in compute time that can count as a slowdown.
	noticeable = time.Millisecond
)

// Counts is the evidence from some copied requests. Its zero value is ready for use.
type Counts struct {
	// Requests were sent to both sides. Each of the errors is a request that only that side failed.
	Requests        int64 `json:"requests"`
	BaselineErrors  int64 `json:"baselineErrors"`
	CandidateErrors int64 `json:"candidateErrors"`
	// ErrorStatus is the HTTP status of one of the candidate's errors.
	ErrorStatus int `json:"errorStatus,omitempty"`

	// Overall covers the requests that both sides answered. Targets has them again for each thing that the model predicts.
	// The name of a model's only target is "".
	Overall Agreement         `json:"overall"`
	Targets map[string]Target `json:"targets,omitempty"`
	// Mismatch describes one pair of answers that differed in their shapes or their outputs' names.
	Mismatch string `json:"mismatch,omitempty"`

	// Timed requests have a compute time from both sides. Slow ones passed the limit, and VerySlow ones twice the limit.
	Timed            int64   `json:"timed"`
	Slow             int64   `json:"slow"`
	VerySlow         int64   `json:"verySlow"`
	BaselineSeconds  float64 `json:"baselineSeconds"`
	CandidateSeconds float64 `json:"candidateSeconds"`

	Answers Distribution `json:"answers"`

	// These copies gave no evidence: the candidate gave no answer, a server answered that cannot take copies, or the
	// request was too large to keep.
	Unanswered int64 `json:"unanswered"`
	Foreign    int64 `json:"foreign"`
	TooLarge   int64 `json:"tooLarge"`
}

// Target is one of a model's outputs, or one column of an output that has several labels for each row.
type Target struct {
	// Classes goes by the baseline's label, or its most likely class.
	Classes map[string]Agreement `json:"classes,omitempty"`
	// Unbounded rows had a number that is no probability.
	Unbounded int64 `json:"unbounded,omitempty"`
}

func (t Target) plus(o Target) Target {
	addByName(&t.Classes, o.Classes, Agreement.plus)
	return Target{t.Classes, t.Unbounded + o.Unbounded}
}

// Agreement counts the rows of some requests.
type Agreement struct {
	Requests int64 `json:"requests"`
	// Shares is the sum, over the requests, of the share of each one's rows that differ.
	Shares    float64 `json:"shares"`
	Rows      int64   `json:"rows"`
	Differing int64   `json:"differing"`
	// Largest is the most rows that one request had.
	Largest int64 `json:"largest"`
}

// OneRequest returns the agreement of a request that has at least one row.
func OneRequest(rows, differing int) Agreement {
	return Agreement{Requests: 1, Shares: float64(differing) / float64(rows), Rows: int64(rows), Differing: int64(differing), Largest: int64(rows)}
}

// Percent returns how many of each hundred rows differ.
func (a Agreement) Percent() float64 { return percent(a.Differing, a.Rows) }

func percent(part, whole int64) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (a Agreement) plus(b Agreement) Agreement {
	return Agreement{a.Requests + b.Requests, a.Shares + b.Shares, a.Rows + b.Rows, a.Differing + b.Differing, max(a.Largest, b.Largest)}
}

// Add adds other counts to these.
func (c *Counts) Add(o *Counts) {
	c.Requests += o.Requests
	c.BaselineErrors += o.BaselineErrors
	c.CandidateErrors += o.CandidateErrors
	c.ErrorStatus, c.Mismatch = cmp.Or(c.ErrorStatus, o.ErrorStatus), cmp.Or(c.Mismatch, o.Mismatch)
	c.Overall = c.Overall.plus(o.Overall)
	addByName(&c.Targets, o.Targets, Target.plus)
	c.Timed += o.Timed
	c.Slow += o.Slow
	c.VerySlow += o.VerySlow
	c.BaselineSeconds += o.BaselineSeconds
	c.CandidateSeconds += o.CandidateSeconds
	c.Answers.add(o.Answers)
	c.Unanswered += o.Unanswered
	c.Foreign += o.Foreign
	c.TooLarge += o.TooLarge
}

// addByName goes in order, so that the same counts always keep the same classes apart.
func addByName[T any](to *map[string]T, from map[string]T, plus func(T, T) T) {
	if *to == nil && len(from) > 0 {
		*to = map[string]T{}
	}
	for _, name := range slices.Sorted(maps.Keys(from)) {
		key := name
		if _, known := (*to)[name]; !known && len(*to) >= maxClasses {
			key = Other
		}
		(*to)[key] = plus((*to)[key], from[name])
	}
}

// Time counts one request's compute times. A time of 0 is one that its server did not report.
func (c *Counts) Time(baseline, candidate time.Duration, maxSlowdownPercent float64) {
	if baseline <= 0 || candidate <= 0 {
		return
	}
	c.Timed++
	c.BaselineSeconds += baseline.Seconds()
	c.CandidateSeconds += candidate.Seconds()
	if extra := candidate - baseline; extra > noticeable {
		slowdown := percent(int64(extra), int64(baseline))
		if slowdown > maxSlowdownPercent {
			c.Slow++
		}
		if slowdown > 2*maxSlowdownPercent {
			c.VerySlow++
		}
	}
}

// Class is the agreement on the rows for which the baseline predicts one class.
type Class struct {
	Name string
	Agreement
	// Private is set where there are so many classes that they may be the callers' own data, such as ids.
	Private bool
}

// ByClass returns the classes to which the disagreement limit applies separately, the largest first.
func (c *Counts) ByClass() (classes []Class) {
	for of, target := range c.Targets {
		// A regression's answers are no probabilities, even where they lie between 0 and 1.
		if target.Unbounded*10 > c.Overall.Rows {
			continue
		}
		for name, agreement := range target.Classes {
			class := Class{name, agreement, name == Other || len(target.Classes) > maxClasses}
			if of != "" {
				class.Name += " in " + of
			}
			classes = append(classes, class)
		}
	}
	slices.SortFunc(classes, func(a, b Class) int { return cmp.Or(cmp.Compare(b.Rows, a.Rows), cmp.Compare(a.Name, b.Name)) })
	return classes
}
