package cli

import (
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
)

func newRenderCommand() *cobra.Command {
	var (
		format string
		from   imageFlags
	)
	cmd := &cobra.Command{
		Use:   "render -f FILE",
		Short: "Print the objects that a new InferenceService would get",
		Long: "Print the objects that a new InferenceService would get. Runtimes, Secrets and ServiceAccounts come from the files.\n\n" +
			"In Knative mode the Route with the service's own name follows later, once it has a ready revision to name.",
	}
	c := addCheckFlags(cmd)
	from.add(cmd)
	addOutput(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c.Registry, c.Tag = from.registry, from.settings().Tag
		results, _, err := c.check(cmd, args)
		if err != nil {
			return err
		}
		if printProblems(cmd, results...) > 0 {
			return exitWith(cmd, exitFailed)
		}
		var objects []map[string]any
		for _, r := range results {
			for _, object := range r.Objects {
				content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
				if err != nil {
					return err
				}
				delete(content, "status")
				objects = append(objects, content)
			}
		}
		if len(objects) == 0 {
			return errNoService
		}
		return printObjects(cmd.OutOrStdout(), format, objects)
	}
	return cmd
}
