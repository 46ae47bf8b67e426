package local

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/pkg/contract"
)

// checkGraph requires a local replacement for each claim and service in the graph. graph may be nil.
func (r Runner) checkGraph(graph *v1beta1.Graph) error {
	unused := maps.Clone(r.Services)
	for i := 0; graph != nil && i < len(graph.Nodes); i++ {
		switch n := graph.Nodes[i]; {
		case n.Model != nil && contract.Store(n.Model.StorageURI) == contract.PVC && r.NodeURIs[n.Name] == "":
			return fmt.Errorf("spec.predictor.graph.nodes[%d].model.storageUri: only the cluster has the claim: give --storage-uri %s=PATH", i, n.Name)
		case n.Service != nil && r.Services[n.Service.Name] == "":
			return fmt.Errorf("spec.predictor.graph.nodes[%d].service: only the cluster has that address: start the service here, and give --service %s=URL", i, n.Service.Name)
		case n.Service != nil:
			delete(unused, n.Service.Name)
		}
	}
	if len(unused) > 0 {
		return fmt.Errorf("--service: no node calls %q", slices.Min(slices.Collect(maps.Keys(unused))))
	}
	return nil
}

// redirectGraph puts the stand-ins into a container's graph, if it has one.
func (r Runner) redirectGraph(env environment) error {
	if env[contract.EnvGraph] == "" {
		return nil
	}
	spec, err := graphspec.Parse(env[contract.EnvGraph])
	for _, n := range spec.Nodes {
		if n.Model != nil {
			n.Model.URI = cmp.Or(r.NodeURIs[n.Name], n.Model.URI)
		} else if n.Service != nil {
			n.Service.Host = r.Services[n.Service.Name]
		}
	}
	env[contract.EnvGraph] = spec.Encode()
	return err
}
