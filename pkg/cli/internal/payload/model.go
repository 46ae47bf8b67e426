package payload

import (
	"fmt"
	"slices"
)

// Model is what a server's metadata says of its input. It is empty if the server does not tell.
type Model struct {
	Inputs, Outputs []Input
	// Classes label the columns of predict_proba.
	Classes []string
	Schema  struct {
		Columns         []Declared
		Width           int
		IndependentRows bool
	}
}

// Input is a tensor in a model's metadata.
type Input struct {
	Name, Datatype string
	Shape          []int
}

// Declared is a column of a model's schema.
type Declared struct {
	Name            any
	Dtype           string
	Optional, Index bool
	// Unread is set if the model drops the column.
	Unread bool
	// Categories are values that training saw.
	Categories []any
	Items      *Declared
}

// column is a column that is sent to the model.
type column struct {
	Declared
	// name is the model's name for the column, if it has one.
	name string
	// datatype is "" if the model does not tell, and untyped is set if its schema does not know.
	datatype string
	untyped  bool
	// index is its place in the file.
	index int
}

const maxColumns = 1 << 20

// columns returns none for a model that does not tell.
func (m Model) columns() (columns []column, err error) {
	inputs := m.Inputs
	isMatrix := len(inputs) == 1 && len(inputs[0].Shape) == 2 && inputs[0].Shape[1] > 0 && inputs[0].Shape[1] <= maxColumns
	switch {
	case isMatrix:
		columns = slices.Repeat([]column{{datatype: inputs[0].Datatype}}, inputs[0].Shape[1])
	case !slices.ContainsFunc(inputs, func(input Input) bool { return len(input.Shape) > 2 || len(input.Shape) == 2 && input.Shape[1] != 1 }):
		for _, input := range inputs {
			columns = append(columns, column{name: input.Name, datatype: input.Datatype})
		}
	case len(inputs) > 1 || len(inputs[0].Shape) > 2:
		return nil, fmt.Errorf("the model takes tensors, such as %s of shape %v, and not a table: send JSON", inputs[0].Name, inputs[0].Shape)
	}
	declared := m.Schema.Columns
	if m.Schema.Width == len(columns) {
		declared = slices.Repeat(declared, len(columns))
	}
	for i := 0; len(declared) == len(columns) && i < len(columns); i++ {
		c := &columns[i]
		if c.Declared, c.untyped = declared[i], declared[i].Dtype == ""; c.Name == nil {
			c.name = ""
		}
	}
	return columns, nil
}

// takesBareValues reports whether a row is one value, with no name or list around it.
func (m Model) takesBareValues(columns []column) bool {
	return len(m.Inputs) == 1 && len(m.Inputs[0].Shape) == 1 && len(columns) == 1 &&
		(columns[0].name == "" || columns[0].Name == nil && columns[0].datatype == "BYTES")
}

// dtype returns that of a category's levels, or else the column's own.
func (d Declared) dtype() string {
	if d.Dtype == "category" && d.Items != nil {
		return d.Items.Dtype
	}
	return d.Dtype
}
