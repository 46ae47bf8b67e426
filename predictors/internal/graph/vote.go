package graph

import (
	"context"
	"fmt"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// vote returns the label with the largest total weight. A tie goes to the smallest label, as in scikit-learn.
type vote struct {
	*ensemble
	// asks names the output to request from each member. If that output is probabilities, labels has the member's class labels.
	asks   [][]string
	labels []tensor.Tensor
	gives  output
}

func (e *ensemble) planVote(s *step) (err error) {
	v := &vote{ensemble: e, gives: output{name: engine.Predict, meaning: labels}, labels: make([]tensor.Tensor, len(e.members))}
	if v.gives.datatype, err = e.labelType(); err != nil {
		return err
	}
	ballots, everyKnown := make([]output, len(e.members)), true
	for i, member := range e.members {
		if ballots[i], err = ballotOf(member); err == nil {
			err = v.addClasses(member, ballots[i].classes)
		}
		if err != nil {
			return err
		}
		v.asks, everyKnown = append(v.asks, []string{ballots[i].name}), everyKnown && ballots[i].classes.known()
	}
	if v.gives.datatype == "" && everyKnown {
		all, _ := v.gives.classes.labels("")
		v.gives.datatype = all.Datatype()
	}
	for i, ballot := range ballots {
		if ballot.meaning != probabilities {
			continue
		}
		if v.labels[i], err = ballot.classes.labels(v.gives.datatype); err != nil {
			return fmt.Errorf("%q cannot vote: %w", e.members[i].name, err)
		}
	}
	if !everyKnown {
		v.gives.classes = classes{}
	}
	s.run, s.gives = v.run, form{v.gives}
	return nil
}

// ballotOf returns the output that says which class a member votes for.
func ballotOf(member *step) (output, error) {
	o, chances := member.gives.find(engine.Predict), member.gives.find(engine.Probabilities)
	switch {
	case o.meaning == labels, o.meaning == unknown, o.meaning == probabilities && o.classes.known():
		return *o, nil
	case o.meaning == numbers && !isFloat(o.datatype) && len(o.shape) == 0:
		return *o, nil
	case chances != nil && chances.classes.known():
		return *chances, nil
	case o.meaning == probabilities:
		return *o, fmt.Errorf("%q does not name its classes: %s", member.name, nameClasses)
	}
	return *o, fmt.Errorf("a vote is among classifiers, and %q gives %s: use combine: mean", member.name, o)
}

func (v *vote) addClasses(member *step, own classes) error {
	all, related := v.gives.classes.union(own)
	switch {
	case !v.gives.classes.known():
		all = own
	case own.known() && !related:
		return fmt.Errorf("%q has the classes %s, and the nodes before it have %s: %s", member.name, own, v.gives.classes, nameClasses)
	}
	v.gives.classes = all
	return nil
}

func (v *vote) run(ctx context.Context, f *frame, _ []string) (answer, error) {
	outputs, way, err := v.ask(ctx, f, func(i int) []string { return v.asks[i] })
	ballots := make([]tensor.Tensor, len(outputs))
	for i := 0; i < len(ballots) && err == nil; i++ {
		if ballots[i] = outputs[i][0]; v.labels[i].Data != nil {
			ballots[i] = likeliest(ballots[i], v.labels[i])
		}
		if ballots[i], err = cast.To(ballots[i], v.gives.datatype); err != nil || len(ballots[i].Shape) > 1 {
			err = fmt.Errorf("%q did not give one label for each row, of the type that the others have", v.members[i].name)
		}
	}
	if err == nil {
		err = alike(ballots, v.members)
	}
	if err != nil {
		return answer{}, err
	}
	all := tensor.Join(ballots)
	won := all.Take(v.count(all, f.rows))
	won.Name = engine.Predict
	return answer{[]tensor.Tensor{won}, way}, nil
}

// count takes the members' labels, concatenated member by member, and returns the index of each row's winning label in
// that tensor.
func (v *vote) count(all tensor.Tensor, rows int) []int {
	text, numeric := texts(all), all.Datatype() != tensor.Bytes
	winners, ballots := make([]int, rows), make([]string, len(v.members))
	for row := range winners {
		for i := range ballots {
			ballots[i], _ = text(i*rows + row)
		}
		best, most := 0, -1.0
		for i, label := range ballots {
			weight := 0.0
			for k, other := range ballots {
				if other == label {
					weight += v.weights[k]
				}
			}
			if weight > most || weight == most && label != ballots[best] && compareLabels(label, ballots[best], numeric) < 0 {
				best, most = i, weight
			}
		}
		winners[row] = best*rows + row
	}
	return winners
}
