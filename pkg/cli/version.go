package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is the same from make and from go install, as Go derives it from the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func imageTag() string { return strings.ReplaceAll(version(), "+", "-") }

func newVersionCommand() *cobra.Command {
	var asTag bool
	cmd := &cobra.Command{
		Use: "version", Short: "Print this program's version", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) {
			if asTag {
				say(cmd.OutOrStdout(), "%s", imageTag())
			} else {
				say(cmd.OutOrStdout(), "%s", version())
			}
		},
	}
	cmd.Flags().BoolVar(&asTag, "image-tag", false, "print the tag that make images and salver install use by default")
	return cmd
}
