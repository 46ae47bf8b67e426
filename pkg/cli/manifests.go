package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/pkg/deployer/builtin"
	"github.com/salver-dev/salver/pkg/manifest"
	"github.com/salver-dev/salver/pkg/offline"
)

var errNoService = errors.New("there is no InferenceService in the files")

func modeNames() (names []string) {
	for _, d := range builtin.Deployers() {
		names = append(names, d.Describe().Mode)
	}
	return names
}

// fileFlags are the flags that name manifests.
type fileFlags struct {
	paths     []string
	recursive bool
}

func (f *fileFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.paths, "filename", "f", nil, "a file, a folder, or - for standard input; may be repeated")
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "R", false, "look in a folder's folders too")
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
}

// read also reads the positional arguments, because a shell expands -f *.yaml into one flag and several arguments.
func (f *fileFlags) read(cmd *cobra.Command, args []string) ([]*manifest.Document, error) {
	return manifest.Read(slices.Concat(f.paths, args), f.recursive, cmd.InOrStdin())
}

// checkFlags is the flags of the commands that judge manifests.
type checkFlags struct {
	fileFlags
	offline.Cluster
}

func addCheckFlags(cmd *cobra.Command) *checkFlags {
	c := &checkFlags{Cluster: offline.Cluster{Deployers: builtin.Deployers(), DefaultMode: builtin.DefaultMode}}
	c.add(cmd)
	cmd.Flags().StringVarP(&c.Namespace, "namespace", "n", "default", "the namespace of objects that name none")
	addChoice(cmd, &c.DefaultMode, "default-mode", "", "the cluster's mode for services with no annotation", modeNames()...)
	return c
}

func (c *checkFlags) check(cmd *cobra.Command, args []string) ([]*offline.Result, *offline.Store, error) {
	documents, err := c.read(cmd, args)
	if err != nil {
		return nil, nil, err
	}
	results, store := c.Check(documents)
	return results, store, nil
}

// printProblems prints the problems, and returns how many there are.
func printProblems(cmd *cobra.Command, results ...*offline.Result) (count int) {
	for _, r := range results {
		for _, p := range r.Problems {
			say(cmd.ErrOrStderr(), "%s: %s", r.At(p.Field), p)
			count++
		}
	}
	return count
}
