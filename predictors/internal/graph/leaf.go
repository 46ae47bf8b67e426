package graph

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// predictor is a model or a service.
type predictor interface {
	Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error)
}

// leaf calls a model or a service with the columns that it knows.
type leaf struct {
	predictor
	model engine.Metadata
	gives form
	// asks has the model's own name for each output.
	asks map[string]string
	// tensors are the inputs of a model that takes no table.
	tensors []tensor.Spec
	// sources has one entry for each of the model's columns. It is nil if the model gets all the frame's columns.
	sources []source
	// byName says that the columns must be sent with their names, because a service may change their order.
	byName   bool
	renaming *renaming
}

func (p planner) leaf(name string, to predictor, call graphspec.Call, earlier scope) (*step, error) {
	l := &leaf{predictor: to, model: p.described[name]}
	var err error
	if l.gives, l.asks, err = formOf(l.model, call); err != nil {
		return nil, err
	}
	l.renaming, l.byName = newRenaming(l.model, &l.gives[0]), p.services[name] != nil && !l.model.Columns.Anonymous()
	s := &step{run: l.run, gives: l.gives, needs: map[string]bool{}, waits: l.model.Parallel > 0}
	columns, err := p.nameColumns(name, l.columns(call.Columns), call.Columns, earlier)
	if err != nil {
		return nil, err
	}
	if columns == nil {
		p.inputs.open, p.inputs.partial, p.inputs.tensors, s.copies = name, true, l.tensors, 1
		earlier.readAll()
	}
	p.inputs.varied = p.inputs.varied || !l.model.Encoded || slices.ContainsFunc(l.model.Columns.Categories, func(c *engine.Categories) bool { return c != nil })
	for _, column := range columns {
		l.sources = append(l.sources, p.read(s, name, column, earlier))
	}
	s.rowBytes = l.model.RowBytes + bytesPerCell*(len(columns)+l.gives.cells())
	return s, nil
}

// columns returns the model's input columns, or nil if its input is not a table or is not known.
func (l *leaf) columns(given []string) (columns []schema.Column) {
	if s := l.model.Schema; s.Count() > 0 || l.model.Columns.Count > 0 {
		if s.Count() == 0 {
			s = l.model.Columns.Schema()
		}
		for i := range s.Count() {
			columns = append(columns, *s.Column(i))
		}
		return columns
	}
	l.tensors = l.model.Signature().Inputs
	for _, spec := range l.tensors {
		switch column := columnOf(spec); {
		case len(l.tensors) == 1 && len(spec.Shape) == 2 && spec.Shape[1] > 1:
			column.Name = nil
			return slices.Repeat([]schema.Column{column}, spec.Shape[1])
		case len(spec.Shape) == 1 || len(spec.Shape) == 2 && spec.Shape[1] == 1:
			columns = append(columns, column)
		default:
			return nil
		}
	}
	if len(l.tensors) == 0 {
		for _, name := range given {
			l.tensors, columns = append(l.tensors, tensor.Spec{Name: name}), append(columns, schema.Column{Name: name})
		}
	}
	return columns
}

// nameColumns gives each of a model's columns its name in the graph. A model with no column names reads the request's
// columns by position. The earlier nodes' answers follow those columns if the model takes exactly that many more.
func (p planner) nameColumns(node string, columns []schema.Column, given []string, earlier scope) ([]schema.Column, error) {
	switch {
	case given != nil && columns == nil:
		return nil, fmt.Errorf("columns is for a model that takes a table, and this one takes %s: remove it", engine.Names(p.described[node].Signature().Inputs))
	case given != nil && len(given) != len(columns):
		return nil, fmt.Errorf("columns has %d names, and the model takes %d", len(given), len(columns))
	case given == nil && len(columns) > 0 && columns[0].Name == nil:
		width := len(columns)
		if given = earlier.columns(); p.inputs.byPlace != "" && width == p.inputs.width+len(given) {
			width = p.inputs.width
		}
		numbers := make([]string, width)
		for i := range numbers {
			numbers[i] = strconv.Itoa(i)
		}
		given = append(numbers, given...)[:len(columns)]
		if err := p.inputs.readByPlace(node, width); err != nil {
			return nil, err
		}
	}
	for i, name := range given {
		columns[i].Name = name
	}
	keys := map[string]bool{}
	for i := range columns {
		if keys[p.spelling.key(columns[i].Label())] = true; len(keys) <= i {
			return nil, fmt.Errorf("two of its columns are %q to LightGBM, which stores a space as an underscore: rename one in columns", p.spelling.key(columns[i].Label()))
		}
	}
	return columns, nil
}

func (l *leaf) run(ctx context.Context, f *frame, wanted []string) (got answer, err error) {
	inputs, err := l.inputs(f)
	got.outputs = make([]tensor.Tensor, len(wanted))
	for i := 0; i < len(wanted) && err == nil; i++ {
		got.outputs[i], err = l.ask(ctx, inputs, wanted[i], f.rows)
	}
	return got, f.renumber(err)
}

func (l *leaf) ask(ctx context.Context, inputs []tensor.Tensor, name string, rows int) (t tensor.Tensor, err error) {
	var own []string
	if l.asks[name] != "" {
		own = []string{l.asks[name]}
	}
	outputs, err := l.Predict(ctx, inputs, own...)
	if err != nil {
		return t, err
	}
	if len(outputs) != 1 {
		var specs []tensor.Spec
		for _, output := range outputs {
			specs = append(specs, tensor.Spec{Name: output.Name})
		}
		return t, severalOutputs(specs)
	}
	if l.renaming != nil && name == engine.Predict && outputs[0].Len() == rows && outputs[0].Datatype() != tensor.Bytes {
		if outputs[0], err = l.rename(ctx, inputs, outputs[0]); err != nil {
			return t, err
		}
	}
	return l.gives.find(name).check(outputs[0], rows)
}

// inputs returns the model's columns, in the form that it takes.
func (l *leaf) inputs(f *frame) (inputs []tensor.Tensor, err error) {
	switch {
	case l.sources == nil:
		return l.asTensors(f.everything())
	case l.takesWhole(f):
		inputs = f.request
	default:
		if inputs, err = l.pick(f); err != nil {
			return nil, err
		}
	}
	switch {
	case l.model.Encoded:
		return l.model.Columns.Encode(inputs)
	case len(l.tensors) == 1 && len(inputs) > 1:
		table, err := stack(inputs, l.tensors[0])
		return []tensor.Tensor{table}, err
	}
	return l.asTensors(inputs)
}

// takesWhole reports whether the request is one tensor of just the model's columns.
func (l *leaf) takesWhole(f *frame) bool {
	if !f.whole || l.byName || len(l.sources) != len(f.places) || len(l.tensors) > 1 {
		return false
	}
	for i, from := range l.sources {
		if at, found := f.places[from.name]; !found || at != i || from.isAnswer {
			return false
		}
	}
	return true
}

// pick gives each column the name that the model knows it by.
func (l *leaf) pick(f *frame) ([]tensor.Tensor, error) {
	inputs := make([]tensor.Tensor, len(l.sources))
	for i, from := range l.sources {
		t, err := f.column(from)
		if err != nil {
			return nil, err
		}
		if t.Name = l.model.Columns.Name(i); len(l.tensors) == len(inputs) {
			t.Name = l.tensors[i].Name
		}
		inputs[i] = t
	}
	return inputs, nil
}

// asTensors converts the inputs to the names, datatypes and shapes that the model declares, if it declares any.
func (l *leaf) asTensors(inputs []tensor.Tensor) (_ []tensor.Tensor, err error) {
	if len(l.tensors) == 0 {
		return inputs, nil
	}
	var own []tensor.Tensor
	for _, spec := range l.tensors {
		at := slices.IndexFunc(inputs, func(t tensor.Tensor) bool { return t.Name == spec.Name || len(inputs)+len(l.tensors) == 2 })
		if at < 0 {
			return nil, engine.BadInput("the input %q is missing; the model takes %s", spec.Name, engine.Names(l.tensors))
		}
		t := inputs[at]
		if t.Name = spec.Name; len(t.Shape) == 1 && len(spec.Shape) == 2 {
			t.Shape = []int{t.Shape[0], 1}
		}
		if t, err = cast.To(t, spec.Datatype); err != nil {
			return nil, engine.BadInput("%v, which the input %q takes", err, spec.Name)
		}
		own = append(own, t)
	}
	return own, nil
}

// stack puts columns side by side.
func stack(columns []tensor.Tensor, spec tensor.Spec) (table tensor.Tensor, err error) {
	rows := columns[0].Shape[0]
	for i, t := range columns {
		if len(t.Shape) == 0 || t.Len() != rows {
			return table, engine.BadInput("column %d has the shape %v; it needs one value for each row", i, t.Shape)
		}
		if columns[i], err = cast.To(t, spec.Datatype); err != nil {
			return table, engine.BadInput("%v, which column %d takes", err, i)
		}
		columns[i].Shape = t.Shape[:1]
	}
	order := make([]int, rows*len(columns))
	for i := range order {
		order[i] = i%len(columns)*rows + i/len(columns)
	}
	table = tensor.Join(columns).Take(order)
	table.Name, table.Shape, table.Absent = spec.Name, []int{rows, len(columns)}, nil
	return table, nil
}
