package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/apikey"
	"github.com/salver-dev/salver/pkg/cli/internal/local"
	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/pkg/cli/internal/reach"
)

// predictFlags is predict's flags.
type predictFlags struct {
	kube                           kubeFlags
	data, url, via, result, format string
	model, side, location, key     string
	local                          localModel
	scoreFlags
	// duringCanary is known once the service has been read.
	duringCanary atomic.Bool
	explain      bool
	csv          payload.CSV
	timeout      time.Duration
}

func newPredictCommand() *cobra.Command {
	var p predictFlags
	cmd := &cobra.Command{
		Use:   "predict (NAME | --model LOCATION) -d FILE [--to FILE]",
		Short: "Score a file with a service, or with a model on this machine",
		Long: "Score a file with a service, or with a model on this machine. It takes the service's URL if that can be reached, and else a port-forward.\n\n" +
			"With --to, a CSV, Parquet or JSON Lines file of any size gives a table, with a row for each of its rows.\n" +
			"Without it, CSV or JSON is one request, whose answer is printed. JSON is a V1 or V2 request, or a list of rows.",
		Example: "  salver predict churn -d customers.parquet --keep customer_id --to scores.parquet\n" +
			"  salver predict --model ./model.joblib -d customers.csv --to scores.csv\n  salver predict stores --model-name berlin -d week.csv\n" +
			"  echo '[[42, 1.5]]' | salver predict churn -d - --url http://127.0.0.1:8080",
		Args: cobra.MaximumNArgs(1),
		RunE: p.run,
	}
	flags := cmd.Flags()
	p.kube = addKubeFlags(cmd)
	cmd.ValidArgsFunction = p.kube.completeNames
	flags.StringVarP(&p.data, "data", "d", "", "the file to send, or - for standard input")
	flags.StringVar(&p.url, "url", "", "the server's URL, such as that of salver run; no cluster is asked")
	addChoice(cmd, &p.via, "via", "", "the one way in to try", "url", "port-forward")
	flags.StringVar(&p.model, "model-name", "", "which model to call, on a service that has many")
	flags.StringVar(&p.result, "model-output", "", "which of the model's outputs to ask for, such as predict_proba")
	flags.BoolVar(&p.explain, "explain", false, "ask for explanations")
	addChoice(cmd, &p.side, "side", "", "which side of a canary to ask", v1beta1.TagLatest, v1beta1.TagPrev)
	flags.StringVar(&p.location, "model", "", "a model's file, folder or URI, to run on this machine")
	flags.StringVar(&p.key, "api-key", "", "your key, for a service that asks for one ($"+keyVariable+", which other users of this machine cannot see)")
	p.local.add(cmd)
	p.add(cmd, &p.csv.Keep)
	addCSV(cmd, &p.csv)
	flags.DurationVar(&p.timeout, "timeout", 5*time.Minute, "how long to wait for each request; 0 for no limit")
	addOutput(cmd, &p.format)
	cmd.MarkFlagsMutuallyExclusive("url", "via", "model")
	cmd.MarkFlagsMutuallyExclusive("url", "side", "model")
	cmd.MarkFlagsMutuallyExclusive("model-name", "model")
	cmd.MarkFlagsMutuallyExclusive("api-key", "model")
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	return cmd
}

func (p *predictFlags) run(cmd *cobra.Command, args []string) error {
	if (len(args) == 0) == (p.location == "") {
		return usage("give the NAME of a service, or --model with a model's file or URI")
	} else if p.location == "" && p.local != (localModel{requirements: true}) {
		return usage("--format, --python and --requirements are for --model")
	}
	p.csv.Say = sayTo(cmd.ErrOrStderr())
	var (
		text []byte
		err  error
	)
	if p.scores(cmd) {
		err = p.checkScoring()
	} else {
		text, err = readRows(p.data, cmd.InOrStdin())
	}
	if err != nil {
		return err
	}
	if p.location != "" {
		stop, err := p.serveHere(cmd)
		if err != nil {
			return err
		}
		defer stop()
		args = []string{local.Name}
	} else if key := cmp.Or(p.key, os.Getenv(keyVariable)); key != "" {
		if key = apikey.Clean(key); key == "" {
			return usage("the key in --api-key or %s must be one word of ASCII text", keyVariable)
		}
		cmd.SetContext(reach.WithKey(cmd.Context(), key))
	}
	if p.scores(cmd) {
		return p.score(cmd, args[0])
	}
	ctx, cancel := p.withTimeout(cmd.Context())
	defer cancel()
	server, _, err := p.connect(ctx, args[0], p.explain)
	if err != nil {
		return err
	}
	answer, err := p.ask(ctx, server, text)
	switch {
	case err != nil:
		return err
	case p.format == "" || !json.Valid(answer):
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", bytes.TrimSpace(answer))
		return err
	}
	return printValue(cmd.OutOrStdout(), p.format, json.RawMessage(answer))
}

func (p *predictFlags) ask(ctx context.Context, server *reach.Server, text []byte) ([]byte, error) {
	path, query := "/v1/models/"+server.Model+":predict", ""
	if p.explain {
		path = "/v1/models/" + server.Model + ":explain"
	}
	if p.result != "" {
		query = "?output=" + url.QueryEscape(p.result)
	}
	if !payload.IsJSON(p.data, text) {
		model := server.Metadata(ctx)
		table, err := p.csv.Read(text, model)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.data, err)
		}
		answer, requests, err := server.CallInParts(ctx, path+query, table)
		if err == nil && requests > 1 && !model.Schema.IndependentRows {
			p.csv.Say("The file was too large for one request, and went in %d. A step that looks across rows saw one part at a time.", requests)
		}
		return answer, err
	}
	request, err := readJSON(p.csv, text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", p.data, err)
	case request.V2 && p.explain:
		return nil, usage("--explain takes a V1 request, rows or CSV")
	case request.V2:
		path = "/v2/models/" + server.Model + "/infer"
	}
	return server.Call(ctx, path+query, request.Body)
}

// withTimeout returns a context that ends after --timeout.
func (p *predictFlags) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return watchtools.ContextWithOptionalTimeout(ctx, p.timeout)
}
