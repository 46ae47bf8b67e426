package cli

import (
	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/pkg/offline"
	"github.com/salver-dev/salver/predictors/container"
)

// verdict is what validate prints of a document, for programs.
type verdict struct {
	File     string    `json:"file"`
	Document int       `json:"document"`
	Item     int       `json:"item,omitempty"`
	Kind     string    `json:"kind,omitempty"`
	Name     string    `json:"name,omitempty"`
	Result   string    `json:"result"`
	Problems []problem `json:"problems,omitempty"`
}

type problem struct {
	offline.Problem
	Line int `json:"line"`
}

func newValidateCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "validate -f FILE",
		Short: "Give the cluster's verdict on manifests",
		Long: "Give the cluster's verdict on manifests: the CRDs' schemas and rules, the admission policy and the controller's checks.\n" +
			"It also finds what would keep a pod from starting, such as an unknown flag or a path on this machine.",
	}
	c := addCheckFlags(cmd)
	addOutput(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		results, _, err := c.check(cmd, args)
		if err != nil {
			return err
		}
		verdicts, counts := []verdict{}, map[string]int{}
		for _, r := range results {
			r.FindMistakes(container.CheckArgs)
			v := verdictOn(r)
			verdicts = append(verdicts, v)
			counts[v.Result]++
		}
		if format != "" {
			err = printValue(cmd.OutOrStdout(), format, verdicts)
		} else {
			printVerdicts(cmd, results, counts)
		}
		if err == nil && counts["invalid"] > 0 {
			return exitWith(cmd, exitFailed)
		}
		return err
	}
	return cmd
}

func verdictOn(r *offline.Result) verdict {
	v := verdict{File: r.File, Document: r.Index, Item: r.Item, Kind: r.GetKind(), Name: r.GetName(), Result: "valid"}
	if r.Skipped {
		v.Result = "skipped"
	} else if !r.Valid() {
		v.Result = "invalid"
	}
	for _, p := range r.Problems {
		v.Problems = append(v.Problems, problem{p, r.LineOf(p.Field)})
	}
	return v
}

func printVerdicts(cmd *cobra.Command, results []*offline.Result, counts map[string]int) {
	for _, r := range results {
		for _, p := range r.Problems {
			level := "error"
			if p.Warning {
				level = "warning"
			}
			say(cmd.OutOrStdout(), "%s: %s: %s", r.At(p.Field), level, p)
		}
	}
	say(cmd.OutOrStdout(), "%d valid, %d invalid, %d of other kinds and not checked.", counts["valid"], counts["invalid"], counts["skipped"])
}
