package graph

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// scope lists the answers that a node can read: those of the nodes before it in the sequences that contain it.
type scope []*supply

// supply is an earlier node's answer, which later nodes read as columns.
type supply struct {
	// name is the node's name, and from describes its output.
	name string
	from output
	// wasRead says that some later node takes one of the columns.
	wasRead bool
}

// columns returns NAME for one value in each row, NAME_LABEL for probabilities, and else NAME_0, NAME_1 and so on.
func (s *supply) columns(shape []int) (names []string) {
	count, _ := tensor.Elements(shape)
	for i := 0; i < count && len(shape) > 0; i++ {
		if names = append(names, s.name+"_"+strconv.Itoa(i)); s.from.meaning == probabilities && s.from.classes.known() {
			names[i] = s.name + "_" + s.from.classes.names[i]
		}
	}
	if names == nil {
		return []string{s.name}
	}
	return names
}

// read finds the column with the given key in the earlier answers, latest first, and returns its name. If an answer's
// shape is not known, any key of the form NAME_N matches.
func (earlier scope) read(key string, spelling spelling) (name string, found bool) {
	for _, s := range slices.Backward(earlier) {
		names := s.columns(s.from.shape)
		at := slices.IndexFunc(names, func(name string) bool { return spelling.key(name) == key })
		place, prefixed := strings.CutPrefix(key, s.name+"_")
		_, notNumber := strconv.Atoi(place)
		if at >= 0 {
			s.wasRead = true
			return names[at], true
		} else if prefixed && notNumber == nil && (s.from.datatype == "" || slices.Contains(s.from.shape, tensor.Dynamic)) {
			s.wasRead = true
			return key, true
		}
	}
	return "", false
}

func (earlier scope) readAll() {
	for _, s := range earlier {
		s.wasRead = true
	}
}

func (earlier scope) columns() (names []string) {
	for _, s := range earlier {
		names = append(names, s.columns(s.from.shape)...)
	}
	return names
}

type sequence struct {
	steps []*step
	// supplies has what each step but the last gives.
	supplies []scope
}

func (p planner) sequence(names []string, earlier scope) (*step, error) {
	q := &sequence{}
	for i, name := range names {
		s, err := p.step(name, earlier)
		if err != nil {
			return nil, err
		}
		if q.steps = append(q.steps, s); s.gives == nil {
			p.inputs.partial = p.inputs.partial || i < len(names)-1
			return unavailable(s), nil
		}
		if i == len(names)-1 {
			break
		}
		var own scope
		for _, output := range s.usual {
			given := &supply{name: output, from: *s.gives.find(output)}
			if own = append(own, given); output == engine.Predict {
				given.name = name
			}
		}
		q.supplies, earlier = append(q.supplies, own), slices.Concat(earlier, own)
	}
	for _, given := range slices.Concat(q.supplies...) {
		if !given.wasRead {
			return nil, fmt.Errorf("no later node takes the answer of %q, which comes as %s: list that in the next node's columns, or pick another answer with output, such as predict_proba",
				given.name, excerpt.List(given.columns(given.from.shape)))
		}
	}
	s := over(q.steps...)
	s.run, s.gives = q.run, q.steps[len(names)-1].gives
	return s, nil
}

func (q *sequence) run(ctx context.Context, f *frame, wanted []string) (answer, error) {
	var way route
	for i, supplies := range q.supplies {
		got, err := q.steps[i].call(ctx, f, q.steps[i].usual)
		if err != nil {
			return got, err
		}
		next := *f
		for k, s := range supplies {
			next.answers = s.appendTo(slices.Clip(next.answers), got.outputs[k])
		}
		f, way = &next, way.then(got.route)
	}
	got, err := q.steps[len(q.supplies)].call(ctx, f, wanted)
	got.route = way.then(got.route)
	return got, err
}

// appendTo appends an answer's columns. It converts floats to FP64, as they would be in the DataFrame that the next model
// was trained on.
func (s *supply) appendTo(columns []tensor.Tensor, t tensor.Tensor) []tensor.Tensor {
	if isFloat(t.Datatype()) {
		t.Data, _ = t.Floats()
	}
	names := s.columns(t.Shape[1:])
	t.Shape = []int{t.Shape[0], t.Len() / t.Shape[0]}
	for i := range t.Shape[1] {
		column := t.Column(i)
		column.Name = names[i]
		columns = append(columns, column)
	}
	return columns
}
