package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/migrate"
)

func newMigrateCommand() *cobra.Command {
	var (
		from    fileFlags
		options migrate.Options
		format  string
	)
	cmd := &cobra.Command{
		Use:   "migrate -f FILE",
		Short: "Turn KServe's InferenceServices and runtimes into Salver's",
		Long: "Turn KServe's InferenceServices and runtimes into Salver's. The result goes to standard output, and what became of each " +
			"field to standard error.\n\nIt exits with 0 if all of it runs as it is, with 3 if some needs a step first, and with 1 if some cannot be converted.",
		Example: "  kubectl get inferenceservices.serving.kserve.io -o yaml | salver migrate -f - --suffix -salver > salver.yaml",
	}
	from.add(cmd)
	cmd.Flags().StringVar(&options.Suffix, "suffix", "", "add this to each service's name, such as -salver, for a copy beside KServe's")
	cmd.Flags().StringVarP(&options.Namespace, "namespace", "n", "", "put the copy in this namespace")
	cmd.Flags().StringVar(&options.KServeMode, "kserve-mode", "", "KServe's defaultDeploymentMode, for services that name none: Knative or Standard")
	addOutput(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(validation.IsDNS1123Label("a"+options.Suffix)) > 0 || options.Namespace != "" && len(validation.IsDNS1123Label(options.Namespace)) > 0 {
			return usage("--suffix and --namespace take a-z, 0-9 and '-', and do not end with '-'")
		}
		documents, err := from.read(cmd, args)
		if err != nil {
			return err
		}
		results, err := migrate.Convert(documents, options)
		if err != nil {
			return exitError{exitUsage, err}
		}
		if err := printMigrated(cmd.OutOrStdout(), format, results); err != nil {
			return err
		}
		return reportMigration(cmd, results)
	}
	return cmd
}

func printMigrated(w io.Writer, format string, results []migrate.Result) error {
	var texts []string
	for _, r := range results {
		if r.Output != "" {
			texts = append(texts, r.Output)
		}
	}
	text := strings.Join(texts, "---\n")
	if format != "json" {
		// kubectl would read a file that starts with a brace as JSON to its end.
		if strings.HasPrefix(strings.TrimSpace(text), "{") {
			text = "---\n" + text
		}
		_, err := io.WriteString(w, text)
		return err
	}
	var objects []map[string]any
	for _, d := range manifest.Parse("", []byte(text)) {
		if d.Object != nil {
			objects = append(objects, d.Object)
		}
	}
	return printObjects(w, format, objects)
}

func reportMigration(cmd *cobra.Command, results []migrate.Result) error {
	counts := map[migrate.Level]int{}
	for _, r := range results {
		for _, f := range r.Findings {
			say(cmd.ErrOrStderr(), "%s: %s: %s", r.At(f.Field), f.Level, f.Problem)
		}
		if r.KServe || r.Err != nil {
			counts[r.Level()]++
		}
	}
	say(cmd.ErrOrStderr(), "Runs as it is: %d. Needs a step first: %d. Cannot be converted: %d.", counts[migrate.Note], counts[migrate.Step], counts[migrate.Failure])
	switch {
	case counts[migrate.Failure] > 0:
		return exitWith(cmd, exitFailed)
	case counts[migrate.Step] > 0:
		return exitWith(cmd, exitNeedsStep)
	}
	return nil
}
