package table

import (
	"math"
	"slices"
)

// ToArray is np.asarray. A DataFrame becomes an array of objects unless all of its columns are NumPy's numbers, or all booleans.
func (t *Table) ToArray() *Table {
	if !t.IsFrame() {
		return t
	}
	dtype, numbers := t.CommonDtype(), true
	for i := range t.Columns {
		c := &t.Columns[i]
		if c.Extension != NumPy || c.Dtype == Bool && dtype != Bool {
			dtype = max(dtype, Object)
		}
		numbers = numbers && c.Values == nil && c.Dtype != Opaque && (c.Extension != Nullable || !slices.ContainsFunc(c.Numbers, math.IsNaN))
	}
	if numbers {
		out, _ := t.cast(dtype) // only Values can fail
		return out
	}
	out := &Table{Rows: t.Rows, Width: t.Width, Dtype: dtype, Flat: t.Flat, Columns: make([]Column, t.Width)}
	for i := range t.Columns {
		out.Columns[i] = t.Columns[i].boxed()
	}
	return out
}

// boxed returns the column as Python's objects.
func (c *Column) boxed() Column {
	out := Column{Dtype: max(c.Dtype, Object), Values: c.Values, Numbers: c.Numbers}
	if c.Extension == Nullable && c.Values == nil {
		out.Values, out.Numbers = make([]Value, len(c.Numbers)), nil
		for row := range out.Values {
			out.Values[row] = c.At(row)
		}
	}
	return out
}

// Stack is np.hstack, after toarray. There must be at least one part.
func Stack(parts []*Table) *Table {
	arrays, out, dense := make([]*Table, len(parts)), &Table{Rows: parts[0].Rows}, true
	for i, part := range parts {
		arrays[i] = part.ToArray()
		out.Width, out.Dtype, dense = out.Width+part.Width, Promote(out.Dtype, arrays[i].Dtype), dense && arrays[i].Columns == nil
	}
	if !dense {
		out.Columns = Concat(arrays).Columns
		for i := range out.Columns {
			out.Columns[i].Dtype = max(out.Columns[i].Dtype, Object)
		}
		return out
	}
	out.Dense = make([]float64, out.Rows*out.Width)
	first := 0
	for _, part := range arrays {
		for row := range out.Rows {
			if into := out.Row(row)[first:]; part.Sparse == nil {
				copy(into, part.Row(row))
			} else {
				part.Each(row, func(column int, x float64) { into[column] = x })
			}
		}
		first += part.Width
	}
	return out
}

// Concat is pd.concat along the columns, each of which keeps its dtype.
func Concat(parts []*Table) *Table {
	out := &Table{Rows: parts[0].Rows, Columns: []Column{}}
	for _, part := range parts {
		part = part.ToDense()
		for i := range part.Width {
			out.Columns = append(out.Columns, part.Column(i))
		}
	}
	out.Width = len(out.Columns)
	return out
}

// StackSparse is scipy.sparse.hstack. A dense part loses its zeros, and a sparse one keeps those that it stores.
func StackSparse(parts []*Table) (*Table, error) {
	numeric, first := make([]*Table, len(parts)), 0
	for i, part := range parts {
		var err error
		if numeric[i], err = part.Floats(Takes{Whole: true, NaN: true, Inf: true, Sparse: true}); err != nil {
			if invalid, ok := err.(*ValueError); ok { //nolint:errorlint // Floats does not wrap it
				invalid.Column += first
			}
			return nil, err
		}
		first += part.Width
	}
	return stackSparse(numeric), nil
}

func stackSparse(parts []*Table) *Table {
	out, entries := &Table{Rows: parts[0].Rows}, 0
	for _, part := range parts {
		out.Width, out.Dtype, entries = out.Width+part.Width, Promote(out.Dtype, part.Dtype), entries+len(part.Dense)
		if part.Sparse != nil {
			entries += len(part.Sparse.Values)
		}
	}
	s := &Sparse{Starts: make([]int, 1, out.Rows+1), Columns: make([]int32, 0, entries), Values: make([]float64, 0, entries)}
	for row := range out.Rows {
		first := 0
		for _, part := range parts {
			part.Each(row, func(column int, x float64) {
				if x != 0 || part.Sparse != nil {
					s.Add(first+column, x)
				}
			})
			first += part.Width
		}
		s.EndRow()
	}
	out.Sparse = s
	return out
}
