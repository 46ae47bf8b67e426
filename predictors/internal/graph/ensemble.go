package graph

import (
	"context"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// ensemble holds the members whose weight is not 0, and their weights.
type ensemble struct {
	members []*step
	weights []float64
}

func (p planner) ensemble(spec *graphspec.Ensemble, earlier scope) (*step, error) {
	members, err := p.steps(spec.Of, earlier)
	if err != nil {
		return nil, err
	}
	e := &ensemble{}
	for i, member := range members {
		weight := 1.0
		if spec.Weights != nil {
			weight = spec.Weights[i]
		}
		switch {
		case weight == 0:
		case member.gives == nil:
			return unavailable(member), nil
		case spec.Combine != graphspec.All && member.gives.find(engine.Predict) == nil:
			return nil, fmt.Errorf("%q gives several answers (%s), and a %s takes one from each node", member.name, excerpt.List(member.usual), spec.Combine)
		default:
			e.members, e.weights = append(e.members, member), append(e.weights, weight)
		}
	}
	s := over(e.members...)
	return s, map[string]func(*step) error{graphspec.Mean: e.planMean, graphspec.Vote: e.planVote, graphspec.All: e.planAll}[spec.Combine](s)
}

// ask calls each member for the outputs that wants returns for it. It skips a member for which wants returns none.
func (e *ensemble) ask(ctx context.Context, f *frame, wants func(member int) []string) (outputs [][]tensor.Tensor, way route, err error) {
	answers := make([]answer, len(e.members))
	err = together(ctx, e.members, f.rows, func(ctx context.Context, i int) (err error) {
		if wanted := wants(i); len(wanted) > 0 {
			answers[i], err = e.members[i].call(ctx, f, wanted)
		}
		return err
	})
	outputs = make([][]tensor.Tensor, len(answers))
	for i := 0; i < len(answers) && err == nil; i++ {
		outputs[i], way = answers[i].outputs, way.then(answers[i].route)
	}
	return outputs, way, err
}

// planAll plans "combine: all", which names each output after its node. The outputs of a nested "combine: all" keep their names.
func (e *ensemble) planAll(s *step) error {
	type origin struct {
		member int
		name   string
	}
	origins := map[string]origin{}
	for i, member := range e.members {
		for _, own := range member.usual {
			o := *member.gives.find(own)
			if own == engine.Predict {
				o.name = member.name
			}
			if _, twice := origins[o.name]; twice {
				return fmt.Errorf("it would give the answer of %q twice", o.name)
			} else if slices.Contains([]string{engine.Route, engine.Predict, engine.Probabilities}, o.name) {
				return fmt.Errorf("%q is the name of an output of every graph: rename that node", o.name)
			}
			origins[o.name], s.gives = origin{i, own}, append(s.gives, o)
		}
	}
	s.run = func(ctx context.Context, f *frame, wanted []string) (got answer, err error) {
		wants := make([][]string, len(e.members))
		for _, name := range wanted {
			wants[origins[name].member] = append(wants[origins[name].member], origins[name].name)
		}
		outputs, way, err := e.ask(ctx, f, func(i int) []string { return wants[i] })
		for i := 0; i < len(wanted) && err == nil; i++ {
			own := &outputs[origins[wanted[i]].member]
			got.outputs, *own = append(got.outputs, (*own)[0]), (*own)[1:]
			got.outputs[i].Name = wanted[i]
		}
		got.route = way
		return got, err
	}
	return nil
}

// labelType returns the datatype of the labels that members give, or none if no member says.
func (e *ensemble) labelType() (datatype tensor.Datatype, err error) {
	var first *step
	for _, member := range e.members {
		o := member.gives.find(engine.Predict)
		if o.meaning != labels || o.datatype == "" {
			continue
		}
		if first == nil {
			first, datatype = member, o.datatype
		}
		var fits bool
		if datatype, fits = common(datatype, o.datatype); !fits {
			return "", mismatch(e.members, first, member, engine.Predict, "their labels must be all text or all numbers")
		}
	}
	return datatype, nil
}
