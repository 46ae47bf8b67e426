package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/pkg/contract"
)

// describedNode is a node of a graph, with those that it calls.
type describedNode struct {
	// When says when the node above calls it.
	When string `json:"when,omitempty"`
	Name string `json:"name"`
	// Does is empty for a node that has been drawn already.
	Does  string          `json:"does,omitempty"`
	Calls []describedNode `json:"calls,omitempty"`
}

// describeGraph returns the tree below a node. It expands each node only once, as a stored graph may have a cycle.
func describeGraph(spec graphspec.Spec, name, when string, drawn map[string]bool) describedNode {
	d, at := describedNode{When: when, Name: name}, spec.Index(name)
	if drawn[name] || at < 0 {
		return d
	}
	drawn[name], d.Does = true, nodeSummary(spec.Nodes[at])
	var next []graphspec.Edge
	for _, edge := range spec.Nodes[at].Edges() {
		if i := slices.IndexFunc(next, func(other graphspec.Edge) bool { return other.To == edge.To }); i >= 0 {
			next[i].Label = strings.TrimPrefix(next[i].Label+", "+edge.Label, ", ")
		} else {
			next = append(next, edge)
		}
	}
	for _, edge := range next {
		d.Calls = append(d.Calls, describeGraph(spec, edge.To, edge.Label, drawn))
	}
	return d
}

func nodeSummary(n graphspec.Node) string {
	switch {
	case n.Model != nil:
		return node(n.Model.Format, contract.RedactURI(n.Model.URI), n.Model.Output).text
	case n.Service != nil:
		return node("service "+n.Service.Name, n.Service.Output).text
	case n.Switch != nil:
		return fmt.Sprintf("switch on %q", n.Switch.Column)
	case n.Split != nil && n.Split.By != "":
		return fmt.Sprintf("split by %q", n.Split.By)
	case n.Split != nil:
		return "split at random"
	case n.Ensemble != nil:
		return n.Ensemble.Combine
	}
	return "sequence"
}

func (d describedNode) tree() tree {
	t := node(d.Name, d.Does)
	if d.Does == "" {
		t = node(d.Name, "(as above)")
	}
	if d.When != "" {
		t.text = d.When + " → " + t.text
	}
	for _, called := range d.Calls {
		t.branches = append(t.branches, called.tree())
	}
	return t
}
