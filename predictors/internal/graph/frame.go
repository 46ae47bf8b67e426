package graph

import (
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// frame is some of a request's rows. Steps share it, and never change it.
type frame struct {
	rows int
	// origin has each row's number in the request, or is nil if the frame has them all.
	origin []int
	// request has one tensor for each column or, if whole is set, a single tensor of the shape [rows, columns]. In both
	// cases, places maps a column's key to its index.
	request []tensor.Tensor
	whole   bool
	places  map[string]int
	// answers are the columns that a sequence has added.
	answers []tensor.Tensor
	// batch says that the rows are those of several requests.
	batch bool
}

func (g *Graph) newFrame(inputs []tensor.Tensor) (f *frame, err error) {
	f = &frame{request: inputs, places: g.places}
	if m := &g.metadata; m.Columns.Count == 0 {
		f.places, err = g.placesOf(inputs)
	} else if m.Encoded {
		f.request, err = m.Columns.Arrange(inputs)
	} else {
		f.request, err = m.Columns.Arrange(m.Schema.Pack(inputs))
	}
	if err != nil {
		return nil, err
	}
	var shared bool
	if f.rows, shared = tensor.SharedRows(f.request); !shared || f.rows == 0 {
		return nil, engine.BadInput("a graph takes one row or more, and as many in each input")
	}
	f.whole = len(f.request) == 1 && len(f.request[0].Shape) == 2 && f.request[0].Shape[1] == len(f.places) && (len(g.places) > 0 || len(f.places) > 1)
	return f, nil
}

// placesOf maps the keys of a request's columns to their indexes, for a graph whose metadata lists no columns.
func (g *Graph) placesOf(inputs []tensor.Tensor) (map[string]int, error) {
	const widest = 1 << 16
	places := make(map[string]int, len(inputs))
	isTable := len(inputs) == 1 && len(inputs[0].Shape) == 2
	if count := len(g.places); count > 0 && (isTable && inputs[0].Shape[1] == count || len(inputs) == count && engine.Numbered(inputs)) {
		if _, named := g.places[inputs[0].Name]; !named {
			return g.places, nil
		}
	}
	if isTable && inputs[0].Shape[1] > 1 && inputs[0].Shape[1] <= widest {
		for i := range inputs[0].Shape[1] {
			places[strconv.Itoa(i)] = i
		}
		return places, nil
	}
	for i, t := range inputs {
		if places[g.spelling.key(t.Name)] = i; len(places) <= i {
			return nil, engine.BadInput("the column %s occurs twice", excerpt.Quote(t.Name))
		}
	}
	return places, nil
}

// source is where a step finds one of its columns.
type source struct {
	// name is the key of a request's column or, if isAnswer is set, the name of a column that an earlier node gave.
	name     string
	isAnswer bool
	optional bool
}

func (f *frame) column(from source) (t tensor.Tensor, err error) {
	at, found := f.places[from.name]
	switch {
	case from.isAnswer:
		for _, t := range slices.Backward(f.answers) {
			if t.Name == from.name {
				return t, nil
			}
		}
		return t, errors.New("no node before it gave the column " + excerpt.Quote(from.name))
	case !found && from.name == "0" && len(f.request) == 1 && len(f.places) == 1:
		t = f.request[0] // a model with one unnamed column accepts that column under any name
	case !found && from.optional:
		return engine.Absent(from.name, f.rows), nil
	case !found && (f.whole || engine.Numbered(f.request)):
		return t, engine.BadInput("the request has no column named %s; send each row as an object, with the columns' names", excerpt.Quote(from.name))
	case !found:
		return t, engine.BadInput("the request lacks the column %s", excerpt.Quote(from.name))
	case f.whole:
		t = f.request[0].Column(at)
	default:
		t = f.request[at]
	}
	if row := slices.Index(t.Absent, true); row >= 0 && !from.optional {
		return t, engine.BadInput("row %d lacks the column %s; send null for a missing value", row, excerpt.Quote(from.name))
	}
	return t, nil
}

// everything returns all that the request and the earlier nodes have given.
func (f *frame) everything() []tensor.Tensor {
	return slices.DeleteFunc(slices.Concat(f.request, f.answers), func(t tensor.Tensor) bool { return t.Absent != nil && !slices.Contains(t.Absent, false) })
}

// take returns the frame of some rows.
func (f *frame) take(rows []int) *frame {
	part := *f
	part.rows, part.origin = len(rows), rows
	if f.origin != nil {
		part.origin = make([]int, len(rows))
		for i, row := range rows {
			part.origin[i] = f.origin[row]
		}
	}
	part.request, part.answers = slices.Clone(f.request), slices.Clone(f.answers)
	for _, tensors := range [][]tensor.Tensor{part.request, part.answers} {
		for i, t := range tensors {
			tensors[i] = t.Take(rows)
		}
	}
	return &part
}

var rowInMessage = regexp.MustCompile(`^(?:[^"]*: )?row (\d+)`)

// renumber changes the row number in an input error from the row's index in the frame to its index in the request.
func (f *frame) renumber(err error) error {
	refused, ok := errors.AsType[*engine.InputError](err)
	if !ok || f.origin == nil {
		return err
	}
	at := rowInMessage.FindStringSubmatchIndex(refused.Message)
	if at == nil {
		return err
	}
	row, _ := strconv.Atoi(refused.Message[at[2]:at[3]])
	return &engine.InputError{Message: refused.Message[:at[2]] + strconv.Itoa(f.origin[min(row, f.rows-1)]) + refused.Message[at[3]:]}
}
