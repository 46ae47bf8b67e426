package cli

import (
	"fmt"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/evidence"
)

// evidenceTable shows the two sides of a judged rollout. It is "" until there is evidence.
func evidenceTable(status *v1beta1.RolloutStatus) string {
	if status == nil || status.Evidence == nil {
		return ""
	}
	e := status.Evidence
	rows := [][]string{
		{fmt.Sprintf("STEP %d OF %d", status.Step, status.Steps), "BASELINE", "CANDIDATE", "DISAGREE"},
		{"Errors in " + evidence.Count(e.Requests, "request"), evidence.Percent(e.Baseline.ErrorPercent), evidence.Percent(e.Candidate.ErrorPercent)},
		{"Compute time", milliseconds(e.Baseline.Milliseconds), milliseconds(e.Candidate.Milliseconds)},
		{"All " + evidence.Count(e.Rows, "row"), "", "", evidence.Percent(e.DisagreementPercent)},
	}
	within := map[string]string{}
	for _, class := range e.Classes {
		within[class.Name] = evidence.Percent(class.DisagreementPercent)
	}
	share := func(rows int64) string { return evidence.Percent(100 * float64(rows) / float64(max(e.Rows, 1))) }
	for _, answer := range e.Answers {
		if answer.Baseline+answer.Candidate > 0 {
			rows = append(rows, []string{"Answer " + answer.Name, share(answer.Baseline), share(answer.Candidate), within[answer.Name]})
			delete(within, answer.Name)
		}
	}
	// Add the classes that have no row yet, such as "more than 0.5" when the answers are shown as ranges.
	for _, class := range e.Classes {
		if disagree, left := within[class.Name]; left {
			rows = append(rows, []string{"Baseline says " + class.Name, share(class.Rows), "", disagree})
		}
	}
	return "  " + strings.ReplaceAll(strings.TrimSuffix(columns(rows), "\n"), "\n", "\n  ")
}

func milliseconds(time float64) string {
	if time == 0 {
		return "-"
	}
	return fmt.Sprintf("%g ms", time)
}
