// Command clidocs writes the reference of the commands and their flags, from their own help: clidocs PAGE
package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/pkg/cli"
)

const preface = `<!-- Generated from pkg/cli by make generate. DO NOT EDIT. -->

# Commands and flags

This is the text of each command's --help. A service's args take the server's flags that are listed under [salver serve](#salver-serve).
[The CLI](cli.md) has the exit codes, and the rules that the commands share.
`

func main() {
	// A flag's default may come from a variable.
	os.Clearenv()
	root := cli.New()
	if err := os.WriteFile(os.Args[1], []byte(preface+sections(root)), 0o644); err != nil {
		log.Fatal(err)
	}
}

// clusterFlags are on most commands, and cli.md explains them once.
var clusterFlags = []string{"kubeconfig", "context", "namespace"}

func sections(parent *cobra.Command) (page string) {
	for _, cmd := range parent.Commands() {
		if !cmd.IsAvailableCommand() {
			continue
		}
		flags := cmd.NonInheritedFlags()
		for _, name := range clusterFlags {
			_ = flags.MarkHidden(name) // the command may not have it
		}
		text := strings.TrimSpace(strings.ReplaceAll(cmd.UseLine()+"\n\n"+flags.FlagUsages()+"\n"+cmd.Example, "\n\n\n", "\n\n"))
		about := cmd.Long
		if about == "" {
			about = cmd.Short + "."
		}
		page += fmt.Sprintf("\n## %s\n\n%s\n\n```text\n%s\n```\n", cmd.CommandPath(), about, text) + sections(cmd)
	}
	return page
}
