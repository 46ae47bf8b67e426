package tensor

import (
	"reflect"
	"slices"
)

// Join returns the rows of several tensors as one. They must differ only in their first size.
func Join(parts []Tensor) Tensor {
	joined, n := Tensor{Name: parts[0].Name, Shape: slices.Clone(parts[0].Shape)}, 0
	joined.Shape[0] = 0
	for _, part := range parts {
		joined.Shape[0], n = joined.Shape[0]+part.Shape[0], n+part.Len()
	}
	joined.Data, n = parts[0].Datatype().Make(n), 0
	data := reflect.ValueOf(joined.Data)
	for _, part := range parts {
		for i, missing := range part.Missing {
			if missing {
				joined.MarkMissing(n + i)
			}
		}
		n += reflect.Copy(data.Slice(n, data.Len()), reflect.ValueOf(part.Data))
	}
	return joined
}

// Rows returns some of the rows of a tensor that has at least one. They share its data.
func (t Tensor) Rows(first, count int) Tensor {
	width := t.Len() / t.Shape[0]
	from, to := first*width, (first+count)*width
	part := Tensor{Name: t.Name, Shape: append([]int{count}, t.Shape[1:]...), Data: reflect.ValueOf(t.Data).Slice(from, to).Interface()}
	if t.Missing != nil && slices.Contains(t.Missing[from:to], true) {
		part.Missing = t.Missing[from:to]
	}
	return part
}
