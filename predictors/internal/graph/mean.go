package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// mean averages its members' numbers. Labels cannot be averaged, so if any member gives labels, it averages the
// probabilities and answers with the most probable class. That is scikit-learn's soft voting.
type mean struct {
	*ensemble
	gives form
	// labels holds the class labels if the answer is a label. Otherwise its Data is nil.
	labels tensor.Tensor
}

func (e *ensemble) planMean(s *step) (err error) {
	m := &mean{ensemble: e}
	chances, noChances := joinOutput(e.members, engine.Probabilities)
	chances.datatype, chances.extra = tensor.FP64, true
	var answer output
	if slices.ContainsFunc(e.members, func(member *step) bool { return member.gives.find(engine.Predict).meaning == labels }) {
		if noChances == nil && !chances.classes.known() {
			noChances = fmt.Errorf("%q does not name its classes: %s", e.members[0].name, nameClasses)
		}
		if err := e.checkChances(); err != nil || noChances != nil {
			return cmp.Or(err, noChances)
		}
		answer, err = m.planLabels(chances.classes)
	} else if answer, err = joinOutput(e.members, engine.Predict); answer.datatype == tensor.Bytes {
		err = fmt.Errorf("%q gives text, which has no mean", e.members[0].name)
	} else if answer.datatype != "" {
		answer.datatype = tensor.FP64
	}
	if m.gives = (form{answer}); noChances == nil {
		m.gives = append(m.gives, chances)
	}
	s.run, s.gives = m.run, m.gives
	return err
}

// checkChances says why a member cannot be part of a mean of classifiers.
func (e *ensemble) checkChances() error {
	for _, member := range e.members {
		switch o := member.gives.find(engine.Predict); {
		case member.gives.find(engine.Probabilities) != nil:
		case o.meaning == labels:
			return fmt.Errorf("%q has no predict_proba, and labels have no mean: use combine: vote", member.name)
		default:
			return fmt.Errorf("another node is a classifier, and %q has no predict_proba: a mean takes only classifiers, or only regressors", member.name)
		}
	}
	return nil
}

func (m *mean) planLabels(all classes) (o output, err error) {
	if o.datatype, err = m.labelType(); err != nil {
		return o, err
	}
	m.labels, err = all.labels(o.datatype)
	return output{name: engine.Predict, meaning: labels, datatype: m.labels.Datatype(), classes: all}, err
}

var onlyProbabilities = []string{engine.Probabilities}

func (m *mean) run(ctx context.Context, f *frame, wanted []string) (answer, error) {
	asked := wanted
	if m.labels.Data != nil {
		asked = onlyProbabilities
	}
	outputs, way, err := m.ask(ctx, f, func(int) []string { return asked })
	got := answer{make([]tensor.Tensor, len(wanted)), way}
	for i := 0; i < len(wanted) && err == nil; i++ {
		at := min(i, len(asked)-1)
		if got.outputs[i], err = m.average(outputs, at, asked[at]); err == nil && asked[at] != wanted[i] {
			got.outputs[i] = likeliest(got.outputs[i], m.labels)
		}
		got.outputs[i].Name = wanted[i]
	}
	return got, err
}

// average computes as numpy.average does, in 64 bits.
func (m *mean) average(outputs [][]tensor.Tensor, at int, name string) (tensor.Tensor, error) {
	var sums []float64
	var shape []int
	joined, total := m.gives.find(name), 0.0
	for i, member := range m.members {
		t := joined.lineUp(outputs[i][at], member.gives.find(name))
		values, numeric := t.Floats()
		if i == 0 {
			sums, shape = make([]float64, t.Len()), t.Shape
		}
		if !numeric {
			return t, fmt.Errorf("%q gave text, which has no mean: use combine: vote", member.name)
		} else if !slices.Equal(t.Shape, shape) {
			return t, fmt.Errorf("the answers cannot be joined: %q gave the shape %v, and %q gave %v", m.members[0].name, shape, member.name, t.Shape)
		}
		for k, x := range values {
			sums[k] += float64(m.weights[i] * x) // the conversion prevents a fused multiply-add on arm64
		}
		total += m.weights[i]
	}
	for k := range sums {
		sums[k] /= total
	}
	return tensor.Tensor{Shape: shape, Data: sums}, nil
}
