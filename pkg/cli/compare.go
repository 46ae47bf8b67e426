package cli

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/internal/copies"
	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/cli/internal/comparison"
	"github.com/salver-dev/salver/pkg/cli/internal/local"
	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
	"github.com/salver-dev/salver/pkg/cli/internal/table"
)

// compareFlags is compare's flags.
type compareFlags struct {
	data, format, output string
	local                localModel
	csv                  payload.CSV
	limits               evidence.Limits
}

func newCompareCommand() *cobra.Command {
	c := compareFlags{limits: evidence.DefaultLimits, csv: payload.CSV{Positional: true}}
	cmd := &cobra.Command{
		Use:   "compare OLD NEW -d FILE",
		Short: "Compare two models' answers on this machine, as a judged rollout would",
		Long: "Compare two models' answers on this machine, as a judged rollout would. It exits with 1 past a limit.\n\n" +
			"OLD and NEW are files, folders or URIs, as for salver serve. Both get the columns that OLD takes, as its callers send those.",
		Example: "  salver compare churn/v1 churn/v2 -d customers.csv --max-disagreement-percent 5",
		Args:    cobra.ExactArgs(2),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.run(cmd, args) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.data, "data", "d", "", "the rows, as CSV or JSON, or - for standard input")
	flags.Float64Var(&c.limits.DisagreementPercent, "max-disagreement-percent", c.limits.DisagreementPercent, "the share of rows that may disagree, also within each class")
	flags.Float64Var(&c.limits.ErrorPercent, "max-error-percent", c.limits.ErrorPercent, "the share of rows that NEW may fail, above OLD's own")
	flags.Float64Var(&c.limits.Tolerance, "tolerance", c.limits.Tolerance, "numbers disagree if they are further apart than this times max(1, |OLD's|)")
	flags.StringVar(&c.output, "model-output", "", "which of the models' outputs to compare, such as predict_proba")
	c.local.add(cmd)
	addCSV(cmd, &c.csv)
	addOutput(cmd, &c.format)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	return cmd
}

func (c *compareFlags) run(cmd *cobra.Command, locations []string) error {
	if l := c.limits; !(min(l.DisagreementPercent, l.ErrorPercent, l.Tolerance) >= 0 && max(l.DisagreementPercent, l.ErrorPercent) <= 100) {
		return usage("the percentages must be from 0 to 100, and --tolerance at least 0")
	}
	if format := table.FormatOf(c.data); format == table.Parquet || format == table.JSONLines {
		return usage("compare reads CSV or JSON, and not %s: save a sample of the rows as CSV", format)
	}
	text, err := readRows(c.data, cmd.InOrStdin())
	if err != nil {
		return err
	}
	c.csv.Say = sayTo(cmd.ErrOrStderr())
	models := comparison.Models{Path: "/v1/models/" + local.Name + ":predict", Output: c.output, Limits: c.limits}
	for side, location := range locations {
		title := evidence.Side(side).String()
		url, stop, err := local.Model(cmd.Context(), title, c.local.args(location), c.csv.Say)
		if err != nil {
			return err
		}
		defer stop()
		models.Sides[side] = copies.Target{URL: url, Revision: local.Revision, Transport: http.DefaultTransport}
		for _, warning := range reach.At(url, local.Name).State(cmd.Context()).Warnings {
			say(cmd.ErrOrStderr(), "Warning about the %s: %s", title, warning)
		}
	}
	report, err := c.compare(cmd.Context(), models, text)
	if err != nil {
		return fmt.Errorf("%s: %w", c.data, err)
	}
	if report.Warning != "" {
		say(cmd.ErrOrStderr(), "%s", report.Warning)
	}
	if c.format == "" {
		printComparison(cmd.OutOrStdout(), report)
	} else if err := printValue(cmd.OutOrStdout(), c.format, report); err != nil {
		return err
	}
	if !report.Passed {
		return exitWith(cmd, exitFailed)
	}
	return nil
}

func (c *compareFlags) compare(ctx context.Context, models comparison.Models, text []byte) (*comparison.Report, error) {
	if !payload.IsJSON(c.data, text) {
		rows, err := c.csv.Read(text, reach.At(models.Sides[evidence.Baseline].URL, local.Name).Metadata(ctx))
		if err != nil {
			return nil, err
		}
		return models.Table(ctx, rows)
	}
	request, err := readJSON(c.csv, text)
	if err != nil {
		return nil, err
	} else if request.V2 {
		models.Path = "/v2/models/" + local.Name + "/infer"
	}
	return models.Request(ctx, request.Body)
}

func printComparison(w io.Writer, r *comparison.Report) {
	section := func(header []string, rows [][]string) {
		if len(rows) > 0 {
			say(w, "%s", columns(append([][]string{header}, rows...)))
		}
	}
	section([]string{"", "BASELINE", "CANDIDATE"}, [][]string{
		cells("Rows that fail", r.Baseline.Errors, r.Candidate.Errors),
		{"Time", milliseconds(r.Baseline.Milliseconds), milliseconds(r.Candidate.Milliseconds)},
	})
	for side, failure := range []string{r.Baseline.Error, r.Candidate.Error} {
		if failure != "" {
			say(w, "The %s's first error: %s\n", evidence.Side(side), strings.TrimSpace(failure))
		}
	}
	var classes, changes, worst [][]string
	for _, class := range r.Classes {
		classes = append(classes, cells(class.Name, class.Rows, evidence.Percent(class.DisagreementPercent)))
	}
	for _, change := range r.ChangedLabels {
		changes = append(changes, cells(change.Baseline, change.Candidate, change.Rows))
	}
	for _, row := range r.WorstRows {
		place := fmt.Sprint("row ", row.Row)
		if row.Line > 0 {
			place = fmt.Sprint("line ", row.Line)
		}
		worst = append(worst, cells(place, row.Baseline, row.Candidate))
	}
	section([]string{"BASELINE'S ANSWER", "ROWS", "DISAGREE"}, classes)
	section([]string{"CHANGED FROM", "TO", "ROWS"}, changes)
	if s := r.Spread; s != nil {
		section([]string{"", "MEDIAN", "90% UP TO", "99% UP TO", "LARGEST"}, [][]string{cells("Difference", s.Median, s.P90, s.P99, s.Max)})
	}
	section([]string{"WORST ROWS", "BASELINE", "CANDIDATE"}, worst)
	say(w, "%s: %s", map[bool]string{true: "Passed", false: "Failed"}[r.Passed], r.Message)
}
