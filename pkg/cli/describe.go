package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func newDescribeCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{Use: "describe NAME", Short: "Show a service's components, revisions, traffic and pods, and why any fails", Args: cobra.ExactArgs(1)}
	kube := addKubeFlags(cmd)
	cmd.ValidArgsFunction = kube.completeNames
	addOutput(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := kube.service(args[0])
		if err != nil {
			return err
		}
		d, err := s.describe(cmd.Context())
		if err != nil {
			return err
		}
		if format != "" {
			return printValue(cmd.OutOrStdout(), format, d)
		}
		d.print(cmd.OutOrStdout())
		return nil
	}
	return cmd
}

type tree struct {
	text     string
	branches []tree
}

// node returns a leaf whose text joins the words that are not empty.
func node(words ...string) tree {
	return tree{text: strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "  ")}
}

func (t tree) print(w io.Writer, first, rest string) {
	say(w, "%s%s", first, t.text)
	for i, branch := range t.branches {
		if i < len(t.branches)-1 {
			branch.print(w, rest+"├─ ", rest+"│  ")
		} else {
			branch.print(w, rest+"└─ ", rest+"   ")
		}
	}
}

func (d *description) print(w io.Writer) {
	state := "not serving"
	if d.Ready {
		state = "ready"
	} else if d.Serving {
		state = "not ready, but serving"
	}
	root := node(d.Namespace+"/"+d.Name, state, d.Mode, d.URL)
	for _, c := range d.Components {
		branch := node(c.Name, c.Runtime)
		for _, r := range c.Revisions {
			branch.branches = append(branch.branches, d.revisionTree(r))
		}
		root.branches = append(root.branches, branch)
	}
	root.print(w, "", "")
	if d.Graph != nil {
		say(w, "\nGraph:")
		d.Graph.tree().print(w, "  ", "  ")
	}

	title := "State"
	if d.Stalled {
		title = "Cause"
	}
	say(w, "\n%s: %s\n  %s", title, d.Reason, strings.ReplaceAll(strings.Join(append([]string{d.Message}, d.Notes...), "\n"), "\n", "\n  "))
	if table := evidenceTable(d.Rollout); table != "" {
		say(w, "\nEvidence (%s):\n%s", strings.ToLower(d.Rollout.Phase), table)
	}
	if len(d.Next) > 0 {
		say(w, "\nNext:\n  %s", strings.Join(d.Next, "\n  "))
	}
}

func (d *description) revisionTree(r *describedRevision) tree {
	name := "template " + r.Template
	if r.Number > 0 {
		name = fmt.Sprintf("revision %d (%s)", r.Number, r.Template)
	}
	model := r.Model
	if r.MultiModel {
		model += "  multi-model"
	}
	t := node(fmt.Sprintf("%d%%", r.Percent), r.Role, name, model, r.URL)
	for _, p := range r.Pods {
		pod := node("pod "+p.Name, p.State, plural(int(p.Restarts), "restart"), age(p.Created))
		// The service's own cause follows the tree.
		if p.Cause != "" && !strings.Contains(d.Message, p.Cause) {
			pod.branches = []tree{node(strings.Join(strings.Fields(p.Cause), " "))}
		}
		t.branches = append(t.branches, pod)
	}
	if awake := slices.ContainsFunc(r.Pods, func(p describedPod) bool { return p.State != stopping }); !awake && r.Percent > 0 && d.Serving {
		t.branches = append(t.branches, node("asleep until a request comes"))
	} else if len(r.Pods) == 0 {
		t.branches = []tree{node("no pods")}
	}
	return t
}
