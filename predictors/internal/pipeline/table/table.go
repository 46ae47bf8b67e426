// Package table holds what passes between the steps of a Pipeline, with the rules by which NumPy, pandas and SciPy
// convert and join it.
package table

import (
	"errors"
	"fmt"
)

// Table is a block of rows, in one of three forms: Dense, Sparse or Columns. Steps must not change the one they are given.
type Table struct {
	Rows, Width int
	// Dtype is that of an array. A DataFrame has none.
	Dtype Dtype

	// Dense has an array's numbers, row by row. With the dtype Object they are Python's numbers.
	Dense []float64
	// Sparse has a sparse matrix.
	Sparse *Sparse
	// Columns has a DataFrame, or an array of the dtype Object.
	Columns []Column

	// Flat marks a Series, a list or an array of one dimension. Its Width is 1.
	Flat bool
}

// NewDense returns an array of zeros.
func NewDense(rows, width int, dtype Dtype) *Table {
	return &Table{Rows: rows, Width: width, Dtype: dtype, Dense: make([]float64, rows*width)}
}

// NewFlat returns an array of one dimension.
func NewFlat(values []float64, dtype Dtype) *Table {
	return &Table{Rows: len(values), Width: 1, Dtype: dtype, Dense: values, Flat: true}
}

// IsFrame reports whether each column has a dtype of its own.
func (t *Table) IsFrame() bool { return t.Dtype == 0 }

// Row returns a row of a Dense table.
func (t *Table) Row(row int) []float64 { return t.Dense[row*t.Width:][:t.Width] }

// Column returns a column of a table that is not Sparse.
func (t *Table) Column(i int) Column {
	if t.Columns != nil {
		return t.Columns[i]
	}
	if t.Width == 1 {
		return Column{Dtype: t.Dtype, Numbers: t.Dense}
	}
	c := Column{Dtype: t.Dtype, Numbers: make([]float64, t.Rows)}
	for row := range c.Numbers {
		c.Numbers[row] = t.Dense[row*t.Width+i]
	}
	return c
}

// Each visits the numbers of one row: all of a Dense table, and the stored ones of a Sparse table.
func (t *Table) Each(row int, visit func(column int, x float64)) {
	if t.Sparse == nil {
		for column, x := range t.Row(row) {
			visit(column, x)
		}
		return
	}
	columns, values := t.Sparse.Row(row)
	for i, x := range values {
		visit(int(columns[i]), x)
	}
}

// Map returns a Dense or Sparse table of the same form, with f of each number that Each would visit, rounded to the dtype.
func (t *Table) Map(f func(column int, x float64) float64) *Table {
	out := *t
	if s := t.Sparse; s != nil {
		out.Sparse = &Sparse{Starts: s.Starts, Columns: s.Columns, Values: make([]float64, len(s.Values))}
		for i, x := range s.Values {
			out.Sparse.Values[i] = t.Dtype.Round(f(int(s.Columns[i]), x))
		}
		return &out
	}
	out.Dense = make([]float64, len(t.Dense))
	for row := range t.Rows {
		into := out.Row(row)
		for column, x := range t.Row(row) {
			into[column] = t.Dtype.Round(f(column, x))
		}
	}
	return &out
}

// Selection picks columns, in any order and any number of times.
type Selection struct {
	columns []int
	// places has where each column goes, for a Sparse table.
	places map[int32][]int32
}

// NewSelection takes the indexes of the columns.
func NewSelection(columns []int) *Selection {
	s := &Selection{columns, map[int32][]int32{}}
	for place, column := range columns {
		s.places[int32(column)] = append(s.places[int32(column)], int32(place))
	}
	return s
}

// From returns the columns in the table's own form.
func (s *Selection) From(t *Table) *Table {
	width := len(s.columns)
	switch {
	case t.Columns != nil:
		out := &Table{Rows: t.Rows, Width: width, Dtype: t.Dtype, Columns: make([]Column, width)}
		for i, column := range s.columns {
			out.Columns[i] = t.Columns[column]
		}
		return out
	case t.Sparse != nil:
		out := NewSparse(t.Rows, width, t.Dtype)
		for row := range t.Rows {
			columns, values := t.Sparse.Row(row)
			for i, column := range columns {
				for _, place := range s.places[column] {
					out.Sparse.Add(int(place), values[i])
				}
			}
			out.Sparse.EndRow()
		}
		return out
	}
	out := NewDense(t.Rows, width, t.Dtype)
	for row := range t.Rows {
		from, into := t.Row(row), out.Row(row)
		for i, column := range s.columns {
			into[i] = from[column]
		}
	}
	return out
}

// ValueError is a value that the library would raise an error for.
type ValueError struct {
	// Column is among those that the refusing step was given, or -1.
	Row, Column int
	Why         string
	// Step is set once Column has been traced to one of the request's.
	Step string
}

func (r *ValueError) Error() string { return r.Why }

// Refuse returns a *ValueError, which says what is wrong in words for the client.
func Refuse(row, column int, format string, args ...any) error {
	return &ValueError{Row: row, Column: column, Why: fmt.Sprintf(format, args...)}
}

// ErrUnsupported is wrapped by the error for a table that the library may take, and a step here does not. Meeting
// it in the check keeps the model in Python.
var ErrUnsupported = errors.New("that is not supported")

// Unsupported returns an error that wraps ErrUnsupported. what is such as "a sparse matrix".
func Unsupported(what string) error {
	return fmt.Errorf("it is given %s, and %w", what, ErrUnsupported)
}
