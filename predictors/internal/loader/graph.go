package loader

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/graph"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

// LoadGraph returns a graph of the models that it names. The error is that of ctx, or else a *contract.Failure.
func LoadGraph(ctx context.Context, text string, o Options) (*Model, error) {
	spec, err := graphspec.Parse(text)
	if err != nil {
		return nil, &contract.Failure{Reason: contract.InvalidConfiguration, Message: "the graph cannot be read: " + err.Error()}
	}
	models, digests, err := o.loadNodes(ctx, spec)
	if err != nil {
		for _, model := range models {
			_ = model.Close()
		}
		return nil, err
	}
	g, err := graph.New(ctx, spec, models, graph.Options{Memory: o.Memory, Log: o.Log})
	if err == nil {
		o.BestIteration = false
		if err = checkFlags(o, g.Metadata()); err != nil {
			_ = g.Close()
		}
	}
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, ctx.Err()
	case errors.As(err, new(*graph.Unreachable)):
		return nil, &contract.Failure{Reason: contract.ServiceUnreachable, Message: err.Error()}
	case err != nil:
		return nil, &contract.Failure{Reason: contract.InvalidConfiguration, Message: err.Error()}
	}
	digest := modelfile.DigestOf([]byte(text + strings.Join(digests, "")))
	return &Model{Engine: g, File: modelfile.File{Name: spec.Nodes[0].Name, Format: graphspec.Format}, Digest: digest}, nil
}

// loadNodes loads one model at a time, so that each knows the memory that is left for it.
func (o Options) loadNodes(ctx context.Context, spec graphspec.Spec) (models map[string]engine.Engine, digests []string, err error) {
	isXGBoost := func(n graphspec.Node) bool { return n.Model != nil && n.Model.Format == modelfile.XGBoost }
	if o.BestIteration && !slices.ContainsFunc(spec.Nodes, isXGBoost) {
		return nil, nil, &contract.Failure{Reason: contract.InvalidConfiguration, Message: "--best-iteration is for XGBoost's own formats, and no node has one; remove it"}
	}
	o.graph = &graphMember{}
	for _, n := range spec.Nodes {
		if n.Model != nil && formatNamed(n.Model.Format).inPython {
			o.graph.inPython++
		}
	}
	models = map[string]engine.Engine{}
	for i, n := range spec.Nodes {
		if n.Model == nil {
			continue
		}
		own := o
		own.Format, own.Output, own.BestIteration = n.Model.Format, n.Model.Output, o.BestIteration && isXGBoost(n)
		own.Dir, own.Log = filepath.Join(o.Dir, "node-"+strconv.Itoa(i)), o.Log.With("node", n.Name)
		m, err := own.loadNode(ctx, n.Model.URI)
		if failure, ok := errors.AsType[*contract.Failure](err); ok {
			err = &contract.Failure{Reason: failure.Reason, Message: fmt.Sprintf("node %q: %s", n.Name, failure.Message)}
		}
		if err != nil {
			return models, nil, err
		}
		own.Log.Info("loaded", "uri", contract.RedactURI(n.Model.URI), "format", m.File.Format, "engine", m.Metadata().Engine, "digest", m.Digest)
		models[n.Name], digests = m.Engine, append(digests, m.Digest)
	}
	return models, digests, nil
}

func (o Options) loadNode(ctx context.Context, uri string) (*Model, error) {
	if f := formatNamed(o.Format); f.name == "" || f.relay {
		return nil, &contract.Failure{Reason: contract.InvalidConfiguration, Message: fmt.Sprintf("a graph cannot load the format %q; call such a model from a service node", o.Format)}
	}
	return Load(ctx, uri, o)
}

// graphMember is what a model knows of the others in its graph.
type graphMember struct {
	// inPython counts the graph's models that may need Python workers. They share the cores.
	inPython int
}
