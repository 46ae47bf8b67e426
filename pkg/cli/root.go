// Package cli is the salver command.
package cli

import "github.com/spf13/cobra"

// New returns the salver command. It prints its own errors.
func New() *cobra.Command {
	root := &cobra.Command{
		Use:   "salver",
		Short: "Serve machine-learning models, on Kubernetes or on this machine",
		// From here on a failure is not a matter of usage.
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { cmd.SilenceUsage = true },
	}
	root.AddCommand(newServeCommand(), newPackageCommand(), newRolloutCommand())
	return root
}
