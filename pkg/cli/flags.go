package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
)

// choice is a flag that takes one of a few words, in any letter case.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if *c.value = strings.ToLower(strings.TrimSpace(word)); !slices.Contains(c.words, *c.value) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, short, help string, words ...string) {
	cmd.Flags().VarP(choice{value, words}, name, short, help)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func addOutput(cmd *cobra.Command, format *string) {
	addChoice(cmd, format, "output", "o", "the form to print in", "json", "yaml")
}

// localModel has the flags for a model that runs on this machine.
type localModel struct {
	format, python string
	requirements   bool
}

func (l *localModel) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&l.format, "format", "", "the format of a model on this machine; by default its content decides")
	cmd.Flags().StringVar(&l.python, "python", "", "the interpreter for Python models; python3 by default ($SALVER_PYTHON)")
	cmd.Flags().BoolVar(&l.requirements, "requirements", true, "install a requirements.txt that lies beside the model, into a folder that is then removed")
}

// args returns the serving container's arguments for a model.
func (l localModel) args(location string) []string {
	args := []string{"--storage-uri=" + location, "--format=" + l.format, fmt.Sprint("--requirements=", l.requirements)}
	if l.python != "" {
		args = append(args, "--python="+l.python)
	}
	return args
}

func addCSV(cmd *cobra.Command, csv *payload.CSV) {
	addChoice(cmd, &csv.Header, "header", "", "whether the first row of CSV is a header; by default its content decides", "yes", "no")
	addChoice(cmd, &csv.Decimal, "decimal", "", "the decimal mark in CSV; a point by default", "point", "comma")
	cmd.Flags().StringSliceVar(&csv.Ignore, "ignore-columns", nil, "columns of the file not to send, such as an id or the label")
	cmd.Flags().StringSliceVar(&csv.Text, "text-columns", nil, "columns of the CSV file to send as text, where the model does not say")
}
