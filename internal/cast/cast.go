// Package cast changes the datatype of a tensor without changing its values.
package cast

import (
	"fmt"
	"math"
	"reflect"

	"github.com/x448/float16"

	"github.com/salver-dev/salver/predictors/tensor"
)

// Error names the first value that the datatype cannot hold.
type Error struct {
	Row      int
	Value    any
	Datatype tensor.Datatype
}

func (e *Error) Error() string {
	return fmt.Sprintf("row %d has a value that is not %s", e.Row, e.Datatype)
}

// To returns a tensor in another datatype, or as it is for none. A value is rounded only on its way to a float.
// Floats and text can have gaps, and integers and booleans cannot. The error is an *Error.
func To(t tensor.Tensor, to tensor.Datatype) (tensor.Tensor, error) {
	if to == "" || t.Datatype() == to && (t.Missing == nil || to == tensor.Bytes) {
		return t, nil
	}
	out := tensor.Tensor{Name: t.Name, Shape: t.Shape, Data: to.Make(t.Len())}
	floats, numeric := t.Floats()
	from, into := reflect.ValueOf(t.Data), reflect.ValueOf(out.Data)
	for i := range t.Len() {
		value, x := from.Index(i), math.NaN()
		gap := t.Missing != nil && t.Missing[i] || numeric && math.IsNaN(floats[i])
		if gap {
			value = reflect.ValueOf(x)
		} else if numeric {
			x = floats[i]
		}
		switch {
		case gap && to == tensor.Bytes:
			out.MarkMissing(i)
		case !gap && !numeric, to == tensor.Bytes, !set(into.Index(i), value, x):
			return t, &Error{Row: i / (t.Len() / t.Shape[0]), Value: value.Interface(), Datatype: to}
		}
	}
	return out, nil
}

var half = reflect.TypeFor[float16.Float16]()

// set stores a number, which is x as a float, and reports whether the cell can hold it.
func set(cell, number reflect.Value, x float64) bool {
	switch {
	case cell.Type() == half:
		cell.Set(reflect.ValueOf(float16.Fromfloat32(float32(x))))
		return true
	case cell.CanFloat():
		cell.SetFloat(x)
		return true
	case cell.Kind() == reflect.Bool:
		cell.SetBool(x == 1)
		return x == 0 || x == 1
	case number.CanFloat() || number.Type() == half || number.Kind() == reflect.Bool:
		// So large a float may be an integer that was rounded on its way here.
		if x != math.Trunc(x) || math.Abs(x) >= 1<<53 {
			return false
		}
		number = reflect.ValueOf(int64(x))
	}
	cell.Set(number.Convert(cell.Type()))
	negative := cell.CanInt() && cell.Int() < 0
	return negative == (x < 0) && cell.Convert(number.Type()).Equal(number)
}
