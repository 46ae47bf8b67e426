// Package graph is an engine that combines other engines. It sends rows to them, and joins their answers.
//
// New turns the nodes into a plan, which is a tree of steps. A node with several parents becomes one step for each
// parent, because the columns that it can read depend on its path from the entry node. Those steps share one loaded
// model.
package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/remote"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Options is what a graph needs beside its models.
type Options struct {
	// Memory bounds the answers of services. It is nil if there is no limit.
	Memory *memory.Budget
	Log    *slog.Logger
}

// Graph implements engine.Engine, engine.Splitter, engine.Monitored and prometheus.Collector.
type Graph struct {
	*metrics
	spec     graphspec.Spec
	log      *slog.Logger
	models   map[string]engine.Engine
	services map[string]*service
	// metadata comes from the first plan. places maps each of its columns to the column's index in a row.
	metadata engine.Metadata
	places   map[string]int
	spelling spelling
	// plan is replaced, under replanning, when a service has changed.
	plan       atomic.Pointer[plan]
	replanning sync.Mutex

	failed chan error
	// Close cancels life, and then waits for the goroutines in background.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
}

// New takes the engine of each model node, and asks each service what it takes. It closes the engines if it fails.
func New(ctx context.Context, spec graphspec.Spec, models map[string]engine.Engine, o Options) (*Graph, error) {
	g := &Graph{metrics: newMetrics(spec), spec: spec, log: o.Log, models: models, services: map[string]*service{}, failed: make(chan error, len(models))}
	g.life, g.end = context.WithCancel(context.WithoutCancel(ctx))
	warnings, err := g.connect(ctx, o.Memory)
	if err == nil {
		err = g.start(warnings)
	}
	if err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

func (g *Graph) start(warnings []string) error {
	described := g.described()
	for _, m := range described {
		g.spelling.underscored = g.spelling.underscored || m.Columns.Underscored
	}
	first, err := g.newPlan(described)
	if err != nil {
		return err
	}
	if g.metadata, err = first.inputs.metadata(g.spelling); err != nil {
		return err
	}
	g.plan.Store(first)
	g.describe(first, described, warnings)
	g.places = map[string]int{}
	for i := range g.metadata.Columns.Count {
		g.places[g.metadata.Columns.Name(i)] = i
	}
	if in := &first.inputs; in.open != "" && !in.partial && in.byPlace == "" {
		for i, c := range in.ordered() {
			g.places[g.spelling.key(c.Label())] = i
		}
	}
	for name, s := range g.services {
		if _, reached := described[name]; !reached {
			g.background.Go(func() { g.keepLooking(s) })
		}
	}
	for name, model := range g.models {
		if monitored, ok := model.(engine.Monitored); ok {
			g.background.Go(func() { g.watch(name, monitored) })
		}
	}
	return nil
}

// described returns the metadata of each model, and of each service that has been reached.
func (g *Graph) described() map[string]engine.Metadata {
	all := map[string]engine.Metadata{}
	for name, model := range g.models {
		all[name] = model.Metadata()
	}
	for name, s := range g.services {
		if s.described != nil {
			all[name] = *s.described
		}
	}
	return all
}

// describe fills in everything in the graph's metadata except the inputs.
func (g *Graph) describe(p *plan, described map[string]engine.Metadata, warnings []string) {
	m := &g.metadata
	m.Platform, m.Engine, m.Warnings = graphspec.Format, graphspec.Format, append(warnings, m.Warnings...)
	m.Routes = slices.ContainsFunc(g.spec.Nodes, func(n graphspec.Node) bool { return n.Switch != nil || n.Split != nil || n.Fallback != "" })
	m.Outputs, m.Classes = p.entry.gives.specs(), p.entry.gives.classes()
	if m.Routes {
		m.Outputs = append(m.Outputs, tensor.Spec{Name: engine.Route, Datatype: tensor.Bytes, Shape: []int{tensor.Dynamic}})
	}
	if m.RowBytes = p.entry.rowBytes + p.entry.copies*bytesPerCell*max(1, m.Columns.Count); p.entry.waits || len(g.services) > 0 {
		m.Parallel = remote.Parallel // each engine that has to wait has a queue of its own
	}
	for _, n := range g.spec.Nodes {
		own := described[n.Name]
		if n.Service != nil {
			m.Calls = append(append(m.Calls, n.Service.Name), own.Calls...)
		}
		m.Notes, m.Warnings = append(m.Notes, about(n.Name, own.Notes)...), append(m.Warnings, about(n.Name, own.Warnings)...)
	}
	m.Calls = slices.Compact(slices.Sorted(slices.Values(m.Calls)))
}

func about(node string, facts []string) (named []string) {
	for _, fact := range facts {
		named = append(named, fmt.Sprintf("node %q: %s", node, fact))
	}
	return named
}

// Metadata implements engine.Engine.
func (g *Graph) Metadata() engine.Metadata { return g.metadata }

// Predict implements engine.Engine.
func (g *Graph) Predict(ctx context.Context, inputs []tensor.Tensor, wanted ...string) ([]tensor.Tensor, error) {
	return g.predict(ctx, inputs, false, wanted)
}

// PredictParts implements engine.Splitter.
func (g *Graph) PredictParts(ctx context.Context, inputs []tensor.Tensor, rows []int, wanted ...string) ([][]tensor.Tensor, error) {
	outputs, err := g.predict(ctx, inputs, true, wanted)
	return tensor.Cut(outputs, rows), err
}

func (g *Graph) predict(ctx context.Context, inputs []tensor.Tensor, batch bool, wanted []string) ([]tensor.Tensor, error) {
	entry := g.plan.Load().entry
	var names []string
	for _, name := range wanted {
		if _, err := g.metadata.Output(name); err != nil {
			return nil, err
		} else if name != engine.Route && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		names = entry.usual
	}
	f, err := g.newFrame(inputs)
	if err != nil {
		return nil, err
	}
	f.batch = batch
	got, err := entry.call(ctx, f, names)
	if err != nil {
		return nil, err
	}
	if g.metadata.Routes {
		got.outputs = append(got.outputs, got.route.tensor(f.rows, entry.name))
	}
	if len(wanted) == 0 {
		return got.outputs, nil
	}
	outputs := make([]tensor.Tensor, 0, len(wanted)+1)
	for _, name := range wanted {
		outputs = append(outputs, got.outputs[slices.IndexFunc(got.outputs, func(t tensor.Tensor) bool { return t.Name == name })])
	}
	if g.metadata.Routes {
		outputs = append(outputs, got.outputs[len(names)])
	}
	return outputs, nil
}

// Health implements engine.Monitored. An unhealthy model is ignored while a healthy fallback can answer for it.
func (g *Graph) Health() error { return g.health(g.spec.Nodes[0].Name) }

func (g *Graph) health(name string) (err error) {
	n := g.spec.Nodes[g.spec.Index(name)]
	if monitored, ok := g.models[name].(engine.Monitored); ok {
		if err = monitored.Health(); err != nil {
			err = fmt.Errorf("node %q: %w", name, err)
		}
	}
	for _, called := range n.Calls() {
		err = cmp.Or(err, g.health(called))
	}
	if err != nil && n.Fallback != "" {
		return g.health(n.Fallback)
	}
	return err
}

// Failed implements engine.Monitored. It reports the failure of any model, even one with a fallback, because only a
// restart brings the model back.
func (g *Graph) Failed() <-chan error { return g.failed }

func (g *Graph) watch(name string, model engine.Monitored) {
	select {
	case cause := <-model.Failed():
		g.failed <- fmt.Errorf("node %q: %w", name, cause)
	case <-g.life.Done():
	}
}

// Close implements engine.Engine.
func (g *Graph) Close() (err error) {
	g.end()
	g.background.Wait()
	for _, model := range g.models {
		err = errors.Join(err, model.Close())
	}
	for _, s := range g.services {
		err = errors.Join(err, s.server.Close())
	}
	return err
}
