package cli

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/pkg/offline"
	"github.com/salver-dev/salver/pkg/runtimes"
	"github.com/salver-dev/salver/predictors/storage"
)

// libraryRuntimes have the libraries that salver-python lacks. No format selects them, so that no stored service changes.
var libraryRuntimes = map[string]string{"pytorch": "salver-torch", "huggingface": "salver-torch", "tensorflow": "salver-tensorflow"}

// nameRuntime gives a model of a new format the runtime that has its library, unless the user has chosen how it runs.
func (d *deployFlags) nameRuntime(model *v1beta1.ModelSource, format string) {
	name := libraryRuntimes[format]
	if name == "" || d.flags.Changed("runtime") || model.Runtime+model.Image+model.RuntimeVersion != "" || model.Command != nil {
		return
	}
	catalog := d.catalog()
	selected, err := catalog.Select(&v1beta1.ModelSpec{ModelFormat: v1beta1.ModelFormat{Name: format}})
	exists := slices.ContainsFunc(catalog.Cluster, func(r runtimes.Runtime) bool { return r.Name == name })
	if err == nil && selected.Name == "salver-python" && exists && (format != "huggingface" || !d.runsOnONNX()) {
		model.Runtime = name
	}
}

// hubHasONNX reports whether a Hugging Face repository has ONNX weights. If in doubt it returns false, which is safe because
// salver-torch runs both kinds of weights.
func hubHasONNX(ctx context.Context, uri string) bool {
	if contract.Store(uri) != contract.HuggingFace {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	names, err := storage.ListHub(ctx, uri)
	return err == nil && storage.ONNXFileOf(names) != ""
}

func builtInCatalog() runtimes.Catalog { return runtimes.Catalog{Cluster: offline.BuiltIn()} }

// catalog returns the service's runtimes. A user who may not list them is taken to have Salver's own.
func (s *service) catalog(ctx context.Context) (catalog runtimes.Catalog) {
	var (
		own    v1beta1.ServingRuntimeList
		shared v1beta1.ClusterServingRuntimeList
	)
	if s.client.List(ctx, &shared) != nil {
		catalog = builtInCatalog()
	}
	_ = s.client.List(ctx, &own, client.InNamespace(s.key.Namespace)) // on an error the list stays empty
	for _, r := range own.Items {
		catalog.Namespaced = append(catalog.Namespaced, runtimes.Runtime{Name: r.Name, Spec: r.Spec})
	}
	for _, r := range shared.Items {
		catalog.Cluster = append(catalog.Cluster, runtimes.Runtime{Name: r.Name, Spec: r.Spec})
	}
	return catalog
}
