package graph

import (
	"context"
	"maps"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// router sends each row to one branch, and puts the answers back in the order of the rows.
type router struct {
	branches []*step
	gives    form
	// choose returns the branch of each row.
	choose func(f *frame) ([]int, error)
}

func (p planner) router(names []string, earlier scope) (*router, *step, error) {
	branches, err := p.steps(names, earlier)
	if err != nil {
		return nil, nil, err
	}
	r, s := &router{branches: branches}, over(branches...)
	s.rowBytes, s.copies = 0, 0
	for _, branch := range branches {
		s.rowBytes, s.copies = max(s.rowBytes, branch.rowBytes), max(s.copies, branch.copies)
	}
	r.gives, err = joinForms(branches)
	s.run, s.gives, s.rowBytes, s.copies = r.run, r.gives, s.rowBytes+bytesPerCell*(3+r.gives.cells()), s.copies+1
	return r, s, err
}

// needOnlyShared lets a row leave out the columns of the branches that it does not take.
func (r *router) needOnlyShared(s *step) {
	for _, branch := range r.branches {
		maps.DeleteFunc(s.needs, func(key string, _ bool) bool { return !branch.needs[key] })
	}
}

// readKey adds the column that a switch or split routes by to the plan. The given dtype applies only if no model reads
// the column too.
func (p planner) readKey(s *step, node string, column schema.Column, earlier scope) source {
	p.inputs.varied = true // a table of floats would round a long id
	if _, known := p.inputs.places[p.spelling.key(column.Label())]; known {
		column.Dtype = ""
	}
	return p.read(s, node, compiled(column), earlier)
}

// datatypeOf returns the datatype of a request's column, or "" if no node planned so far declares it.
func (p planner) datatypeOf(name string) tensor.Datatype {
	if at, known := p.inputs.places[p.spelling.key(name)]; known && !p.inputs.columns[at].Unread {
		return p.inputs.columns[at].Datatype()
	}
	return ""
}

func keyColumn(f *frame, from source) (tensor.Tensor, error) {
	t, err := f.column(from)
	if err == nil && t.Len() != f.rows {
		err = engine.BadInput("the column %s has the shape %v; it needs one value for each row", excerpt.Quote(from.name), t.Shape)
	}
	return t, err
}

func (r *router) run(ctx context.Context, f *frame, wanted []string) (answer, error) {
	choices, err := r.choose(f)
	if err != nil {
		return answer{}, f.renumber(err)
	}
	taken, rowsOf := r.group(choices)
	answers := make([]answer, len(taken))
	err = together(ctx, taken, f.rows, func(ctx context.Context, i int) (err error) {
		part := f
		if len(taken) > 1 {
			part = f.take(rowsOf[i])
		}
		got, err := taken[i].call(ctx, part, wanted)
		if err == nil {
			got.route = chosen(taken[i].name, part.rows).then(got.route)
			answers[i], err = r.gives.fitAll(got, taken[i])
		}
		return err
	})
	if err != nil || len(taken) == 1 {
		return answers[0], err
	}
	return interleave(answers, taken, rowsOf, f.rows)
}

// group returns the branches that get any rows, and those rows.
func (r *router) group(choices []int) (taken []*step, rowsOf [][]int) {
	all := make([][]int, len(r.branches))
	for row, branch := range choices {
		all[branch] = append(all[branch], row)
	}
	for branch, rows := range all {
		if rows != nil {
			taken, rowsOf = append(taken, r.branches[branch]), append(rowsOf, rows)
		}
	}
	return taken, rowsOf
}

func interleave(answers []answer, taken []*step, rowsOf [][]int, rows int) (answer, error) {
	joined, order, next := answer{route: make(route, rows)}, make([]int, rows), 0
	for i, own := range rowsOf {
		for k, row := range own {
			order[row], joined.route[row] = next+k, answers[i].route[k]
		}
		next += len(own)
	}
	parts := make([]tensor.Tensor, len(answers))
	for output := range answers[0].outputs {
		for i, got := range answers {
			parts[i] = got.outputs[output]
		}
		if err := alike(parts, taken); err != nil {
			return joined, err
		}
		joined.outputs = append(joined.outputs, tensor.Join(parts).Take(order))
	}
	return joined, nil
}
