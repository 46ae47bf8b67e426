package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
	"github.com/salver-dev/salver/pkg/cli/internal/scoring"
	"github.com/salver-dev/salver/pkg/cli/internal/table"
)

// scoreFlags are those of predict that concern a table of answers.
type scoreFlags struct {
	to, onError                 string
	parallel                    int
	escapeFormulas, checkChunks bool
}

func (f *scoreFlags) add(cmd *cobra.Command, keep *[]string) {
	flags := cmd.Flags()
	flags.StringVar(&f.to, "to", "", "write a row for each row to this .csv, .parquet or .jsonl file, or as CSV to - for standard output")
	flags.StringSliceVar(keep, "keep", nil, "columns to copy to the output, such as an id")
	addChoice(cmd, &f.onError, "on-error", "", "what a bad row does: stop everything (the default), or keep its place with an error column", "stop", "keep")
	flags.IntVar(&f.parallel, "parallel", 4, "how many chunks of the file are under way at once")
	flags.BoolVar(&f.checkChunks, "check-chunks", true, "stop if a row's answer is seen to depend on the other rows of its chunk")
	flags.BoolVar(&f.escapeFormulas, "escape-formulas", true, "in CSV, put a ' before text that a spreadsheet would run as a formula")
}

// scores reports whether predict writes a table. Parquet and JSON Lines always give a table, as they cannot be sent as one
// request.
func (p *predictFlags) scores(cmd *cobra.Command) bool {
	format := table.FormatOf(p.data)
	return format == table.Parquet || format == table.JSONLines ||
		slices.ContainsFunc([]string{"to", "keep", "on-error", "parallel", "escape-formulas", "check-chunks"}, cmd.Flags().Changed)
}

func (p *predictFlags) checkScoring() error {
	p.to = cmp.Or(p.to, "-")
	from, fromErr := os.Stat(p.data)
	to, toErr := os.Stat(p.to)
	switch {
	case p.to != "-" && table.FormatOf(p.to) == "":
		return usage("--to must end in .csv, .tsv, .parquet or .jsonl")
	case fromErr == nil && toErr == nil && os.SameFile(from, to):
		return usage("--to would replace the input: give another name")
	case p.format != "":
		return usage("-o is for the answer to one request; the ending of --to decides a table's format")
	case p.parallel < 1 || p.parallel > 256:
		return usage("--parallel must be from 1 to 256")
	case p.data != "-":
		return fromErr
	}
	return nil
}

func (p *predictFlags) score(cmd *cobra.Command, name string) error {
	ctx, log, start := cmd.Context(), cmd.ErrOrStderr(), time.Now()
	to, err := table.Create(p.to, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	defer to.Discard()
	to.EscapeFormulas = p.escapeFormulas
	o := scoring.Options{To: to, Output: p.result, KeepBadRows: p.onError == "keep", CheckChunks: p.checkChunks, Parallel: p.parallel, Timeout: p.timeout}
	if o.Predictor, o.Explainer, err = p.endpoints(ctx, name); err != nil {
		return err
	}
	if o.Model, o.Binary, err = p.describe(ctx, o.Predictor.Server); err != nil {
		return err
	}
	p.csv.SkipUnread = !p.duringCanary.Load()
	if o.From, err = table.Open(ctx, p.data, cmd.InOrStdin(), p.csv, o.Model); err != nil {
		return fmt.Errorf("%s: %w", p.data, err)
	}
	defer func() { _ = o.From.Close() }()
	// Most of the heap is a Parquet reader's pages, which cost a collection nothing. By default it would grow to twice that.
	if table.FormatOf(p.data) == table.Parquet && os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(15))
	}
	progress, finish := progressBar(log, start, p.to == "-")
	o.Progress = progress
	summary, err := scoring.Run(ctx, o)
	if finish(); err != nil {
		return fmt.Errorf("%s: %w", p.data, err)
	}
	if err := to.Finish(); err != nil {
		return fmt.Errorf("writing %s: %w", p.to, err)
	}
	p.summarize(log, summary, time.Since(start), to.Escaped)
	if summary.Requests > 1 && !o.Model.Schema.IndependentRows {
		say(log, "The rows went in %d requests. If a step of the model looks across rows, it saw one request at a time.", summary.Requests)
	}
	if summary.Failed > 0 {
		return fmt.Errorf("%s failed; see the column error. The first is %w", evidence.Count(int64(summary.Failed), "row"), summary.FirstFailure)
	}
	return nil
}

// endpoints returns no explainer unless one is asked for.
func (p *predictFlags) endpoints(ctx context.Context, name string) (predictor, explainer *scoring.Endpoint, err error) {
	open := func(explains bool) (e *scoring.Endpoint, component string, err error) {
		e = &scoring.Endpoint{Reconnect: func() (*reach.Server, error) {
			server, _, err := p.connect(ctx, name, explains)
			return server, err
		}}
		e.Server, component, err = p.connect(ctx, name, explains)
		return e, component, err
	}
	predictor, front, err := open(false)
	if err != nil || !p.explain {
		return predictor, nil, err
	}
	explainer, component, err := open(true)
	if component == front {
		explainer = predictor
	}
	return predictor, explainer, err
}

// describe waits for a server that is starting or busy, as rows that are read without the metadata may be read wrongly.
func (p *predictFlags) describe(ctx context.Context, server *reach.Server) (model payload.Model, binary bool, err error) {
	ctx, cancel := p.withTimeout(ctx)
	defer cancel()
	if model, err = server.AwaitMetadata(ctx); err != nil {
		return model, false, err
	}
	return model, server.HasExtension(ctx, "binary_tensor_data"), nil
}

func (p *predictFlags) summarize(log io.Writer, summary scoring.Summary, took time.Duration, escaped int) {
	written := ""
	if p.to != "-" {
		written = ", and wrote " + p.to
	}
	say(log, "Scored %s in %.1f s (%s a second)%s.", evidence.Count(int64(summary.Rows-summary.Failed), "row"), took.Seconds(), rate(summary.Rows, took), written)
	if escaped > 0 {
		say(log, "Put a ' before %s that a spreadsheet would run as a formula. --escape-formulas=false turns that off.", evidence.Count(int64(escaped), "cell"))
	}
	if len(summary.Revisions) > 1 {
		var shares []string
		for _, revision := range slices.Sorted(maps.Keys(summary.Revisions)) {
			shares = append(shares, revision+" answered "+evidence.Count(int64(summary.Revisions[revision]), "row"))
		}
		say(log, "More than one revision answered: %s. During a canary, --side latest or --side prev picks one.", strings.Join(shares, ", and "))
	}
}

func rate(rows int, took time.Duration) string {
	return humanize.Comma(int64(float64(rows) / took.Seconds()))
}

// progressBar draws only on a terminal, and not on the one that the rows go to.
func progressBar(log io.Writer, start time.Time, toStdout bool) (progress func(int, float64), finish func()) {
	if file, ok := log.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || toStdout && term.IsTerminal(int(os.Stdout.Fd())) {
		return func(int, float64) {}, func() {}
	}
	const steps = 10_000
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(log), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetWidth(25))
	return func(rows int, part float64) {
		_ = bar.Set(int(part * (steps - 1)))
		bar.Describe(fmt.Sprintf("%s, %s a second", evidence.Count(int64(rows), "row"), rate(rows, time.Since(start))))
	}, func() { _ = bar.Clear() }
}
