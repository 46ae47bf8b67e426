package rollout

import (
	"time"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
)

// Progress is how far one candidate has come against one baseline. The history stores it as JSON.
type Progress struct {
	// Candidate is the hash of its template.
	Candidate string `json:"candidate"`
	// Limits are those that it is judged under. With others it starts again.
	Limits evidence.Limits `json:"limits"`
	// Retries are the values of the annotation that have been acted on.
	Retries []string `json:"retries,omitempty"`

	// Percent is the current step's share. Started is when the first step began, and Began is when the current one did.
	Percent int32     `json:"percent"`
	Started time.Time `json:"started,omitzero"`
	Began   time.Time `json:"began,omitzero"`

	// Verdict is v1beta1.RolloutPassed or RolloutRejected, or "". Cause and Evidence are what it rests on.
	Verdict  string            `json:"verdict,omitempty"`
	Cause    string            `json:"cause,omitempty"`
	Evidence *v1beta1.Evidence `json:"evidence,omitempty"`
}

// StepID identifies the current step, so that its evidence is not mixed with another step's.
func (p Progress) StepID() string { return p.Began.UTC().Format(time.RFC3339Nano) }

func (p *Progress) end(verdict, cause string, counts *evidence.Counts) {
	p.Verdict, p.Cause, p.Evidence = verdict, cause, Summarize(counts)
}

// Summarize returns the counts as the status shows them, or nil if there are none.
func Summarize(c *evidence.Counts) *v1beta1.Evidence {
	if c == nil || c.Requests == 0 {
		return nil
	}
	side := func(side evidence.Side) v1beta1.SideEvidence {
		return v1beta1.SideEvidence{ErrorPercent: evidence.Round(c.ErrorPercent(side)), Milliseconds: evidence.Round(c.Milliseconds(side))}
	}
	summary := &v1beta1.Evidence{
		Requests: c.Requests, Rows: c.Overall.Rows, DisagreementPercent: evidence.Round(c.Overall.Percent()),
		Baseline: side(evidence.Baseline), Candidate: side(evidence.Candidate),
	}
	for _, class := range c.ByClass() {
		if class.Named() {
			summary.Classes = append(summary.Classes, v1beta1.ClassEvidence{Name: class.Name, Rows: class.Rows, DisagreementPercent: evidence.Round(class.Percent())})
		}
	}
	for _, bar := range c.Answers.Bars() {
		summary.Answers = append(summary.Answers, v1beta1.AnswerCount{Name: bar.Name, Baseline: bar.Rows[evidence.Baseline], Candidate: bar.Rows[evidence.Candidate]})
	}
	return summary
}
