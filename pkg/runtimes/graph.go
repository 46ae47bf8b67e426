package runtimes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// SelectForGraph returns the runtime that the graph names, or else the smallest that runs graphs and has all of its
// formats. The smallest is the one that lists the fewest formats. One that no format selects, such as salver-torch, comes last.
func (c Catalog) SelectForGraph(graph *v1beta1.Graph) (Runtime, error) {
	var needs []need
	for _, node := range graph.Nodes {
		if m := node.Model; m != nil {
			needs = append(needs, need{format: Format(m.ModelFormat), version: strings.TrimSpace(m.ModelFormat.Version)})
		}
	}
	if graph.Runtime != "" {
		return c.namedForGraph(graph.Runtime, needs)
	}
	for _, scope := range [][]Runtime{c.Namespaced, c.Cluster} {
		if suitable := slices.DeleteFunc(slices.Clone(scope), func(r Runtime) bool { return !r.runsGraphs() || len(r.lacks(needs)) > 0 }); len(suitable) > 0 {
			return slices.MinFunc(suitable, func(a, b Runtime) int {
				return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(len(a.Spec.SupportedModelFormats), len(b.Spec.SupportedModelFormats)), cmp.Compare(a.Name, b.Name))
			}), nil
		}
	}
	able := slices.DeleteFunc(c.all(), func(r Runtime) bool { return !r.runsGraphs() })
	if len(able) == 0 {
		return Runtime{}, fmt.Errorf("no runtime lists %s in spec.features: apply the runtimes of this release, as salver install does", v1beta1.FeatureGraph)
	}
	nearest := slices.MinFunc(able, func(a, b Runtime) int {
		return cmp.Or(cmp.Compare(len(a.lacks(needs)), len(b.lacks(needs))), cmp.Compare(a.Name, b.Name))
	})
	return Runtime{}, fmt.Errorf("no runtime for graphs has all of its formats; %s lacks %s: correct the format, or serve that model by itself and call it from a service node",
		nearest.Name, list(nearest.lacks(needs)))
}

func (c Catalog) namedForGraph(name string, needs []need) (Runtime, error) {
	r, err := c.find(name)
	switch {
	case err != nil:
	case !r.runsGraphs():
		err = fmt.Errorf("the runtime %q does not list %s in spec.features: remove runtime, or name one that does", name, v1beta1.FeatureGraph)
	case len(r.lacks(needs)) > 0:
		err = fmt.Errorf("the runtime %q does not load %s (it loads: %s)", name, list(r.lacks(needs)), r.offer())
	}
	return r, err
}

func (r Runtime) rank() int {
	if slices.ContainsFunc(r.Spec.SupportedModelFormats, func(f v1beta1.SupportedModelFormat) bool { return f.AutoSelect }) {
		return 0
	}
	return 1
}

func (r Runtime) runsGraphs() bool { return slices.Contains(r.Spec.Features, v1beta1.FeatureGraph) }

func (r Runtime) lacks(needs []need) (lacking []string) {
	for _, n := range needs {
		if _, ok := r.support(n); !ok {
			lacking = append(lacking, n.String())
		}
	}
	return lacking
}
