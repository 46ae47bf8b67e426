// Package steps runs the steps of a converted Pipeline. Each is one file, which adds itself to the table here and
// has a twin of the same name in the worker's native/steps.
package steps

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salver-dev/salver/predictors/internal/pipeline/stored"
	"github.com/salver-dev/salver/predictors/internal/pipeline/table"
)

// Transform is a method of a step. It may be called concurrently.
type Transform func(ctx context.Context, in *table.Table) (*table.Table, error)

// Model is a step that predicts. Each of its methods gives a Dense table, which is Flat where the library's result has one dimension.
type Model struct {
	// Classes is 0 for a regressor. A classifier's Predict gives the index of a class.
	Classes int
	// Outputs is the width of a regressor's prediction, and Scores that of Decision.
	Outputs, Scores int
	// Probabilities is predict_proba, and Decision is decision_function. They are nil where the library has none.
	Predict, Probabilities, Decision Transform
	// Explanation is nil if the model has none.
	Explanation *Explanation
}

// Explanation says what each of the request's columns adds to a model's raw scores.
type Explanation struct {
	Scores int
	// Explain calls add for any part of a row's score. The parts must add up to it, and Constant marks the base value.
	Explain func(ctx context.Context, in *table.Table, add func(row, score int, from Origin, x float64)) error
	// WhyNot, if it is set, says why Explain must not be called.
	WhyNot string
}

// kind loads one kind of step. A few are both a transformer and a model.
type kind struct {
	transformer func(n Node, in Layout) (Transform, Layout)
	model       func(n Node, in Layout) Model
}

// kinds is the table of steps, by the names that files have for them. A name that has been released keeps its meaning.
var kinds = map[string]kind{}

// Kinds lists their names in order.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds)) }

func addTransformer(name string, load func(n Node, in Layout) (Transform, Layout)) {
	kinds[name] = kind{load, kinds[name].model}
}

func addModel(name string, load func(n Node, in Layout) Model) {
	kinds[name] = kind{kinds[name].transformer, load}
}

// These bound what a file can ask for.
const (
	MaxWidth = 1 << 22
	// MaxOutputs is for classes, targets and scores.
	MaxOutputs = 1 << 16
	maxDepth   = 32
	maxSteps   = 1 << 14
	// maxColumns is for the outputs of all steps together.
	maxColumns = 1 << 24
)

// Build is what the steps of one model tell as they load.
type Build struct {
	// Hints has those for each column of the request.
	Hints []Hints
	// Jumps says that some step has thresholds, which the check should look for.
	Jumps   bool
	Inexact []*Inexact
	// Widest is the most numbers that a step holds for one row.
	Widest int

	steps, columns int
	// mixers names the steps that combine columns.
	mixers []string
}

// Node is a step that is being loaded.
type Node struct {
	stored.Node
	*Build
	depth int
}

// Load returns the model at the root, which takes the request's columns.
func Load(root stored.Node, columns int) (Model, *Build) {
	b := &Build{Hints: make([]Hints, columns), Widest: columns}
	in := make(Layout, columns)
	for i := range in {
		in[i] = Origin{Column: int32(i), Raw: true}
	}
	return Node{root, b, 0}.Model(root, in), b
}

func (n Node) enter(child stored.Node, in Layout) (Node, kind) {
	n.steps++
	n.Check(n.depth < maxDepth && n.steps <= maxSteps, "it has too many steps, or they are nested too deeply")
	n.Check(len(in) <= MaxWidth, "a step has too many columns")
	n.count(len(in))
	return Node{child, n.Build, n.depth + 1}, stored.OneOf(child, "step", kinds)
}

func (n Node) count(columns int) {
	n.columns += columns
	n.Check(n.columns <= maxColumns, "its steps have too many columns")
	n.Needs(columns)
}

// Needs notes how many numbers the step holds for one row, if that is more than its input and its output.
func (n Node) Needs(width int) { n.Widest = max(n.Widest, width) }

// Transformer loads a step inside this one.
func (n Node) Transformer(child stored.Node, in Layout) (Transform, Layout) {
	inner, k := n.enter(child, in)
	inner.Check(k.transformer != nil, "a model stands where a transformer should")
	loaded := n.watch(in)
	transform, out := k.transformer(inner, in)
	loaded()
	inner.Check(len(out) <= MaxWidth, "it gives too many columns")
	n.count(len(out))
	return inner.Named(transform, in), out
}

// Model loads a model inside this step.
func (n Node) Model(child stored.Node, in Layout) Model {
	inner, k := n.enter(child, in)
	inner.Check(k.model != nil, "a transformer stands where a model should")
	loaded := n.watch(in)
	m := k.model(inner, in)
	loaded()
	inner.Check(m.Predict != nil && m.Classes+m.Outputs > 0 && max(m.Classes, m.Outputs, m.Scores) <= MaxOutputs, "it has no outputs, or too many")
	n.count(max(m.Classes, m.Outputs, m.Scores))
	m.Predict, m.Probabilities, m.Decision = inner.Named(m.Predict, in), inner.Named(m.Probabilities, in), inner.Named(m.Decision, in)
	if m.Explanation != nil && m.Explanation.WhyNot == "" {
		explain, name, columns := m.Explanation.Explain, inner.Text("name"), in.columns()
		m.Explanation = &Explanation{Scores: m.Explanation.Scores, Explain: func(ctx context.Context, t *table.Table, add func(int, int, Origin, float64)) error {
			return trace(explain(ctx, t, add), name, columns)
		}}
	}
	return m
}

// Named gives the errors of a Transform, which may be nil, this step's name and the request's own column. The columns
// that they name are those of in. Transformer and Model do that for what they load.
func (n Node) Named(transform Transform, in Layout) Transform {
	if transform == nil {
		return nil
	}
	name, columns := n.Text("name"), in.columns()
	n.Holds(256 + 4*int64(len(columns)))
	return func(ctx context.Context, t *table.Table) (*table.Table, error) {
		out, err := transform(ctx, t)
		if err != nil {
			return nil, trace(err, name, columns)
		}
		return out, nil
	}
}

// stepError is any other error of a step's.
type stepError struct{ error }

func (e stepError) Unwrap() error { return e.error }

func trace(err error, step string, columns []int32) error {
	invalid, refused := errors.AsType[*table.ValueError](err)
	switch {
	case err == nil || errors.As(err, new(stepError)):
		return err
	case !refused:
		return stepError{fmt.Errorf("%s: %w", step, err)}
	case invalid.Step != "":
	case invalid.Column >= 0 && invalid.Column < len(columns):
		invalid.Step, invalid.Column = step, int(columns[invalid.Column])
	default:
		invalid.Step, invalid.Column = step, -1
	}
	return err
}
