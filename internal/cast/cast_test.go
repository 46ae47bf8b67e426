package cast

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/salver-dev/salver/predictors/tensor"
)

func TestAValueIsKeptOrRefused(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		data    any
		missing bool
		to      tensor.Datatype
		want    string
	}{
		{data: []int64{-1}, to: tensor.Uint64, want: refused},
		{data: []int8{-1}, to: tensor.Uint8, want: refused},
		{data: []uint8{200}, to: tensor.Int8, want: refused},
		{data: []int64{256}, to: tensor.Uint8, want: refused},
		{data: []uint64{1 << 63}, to: tensor.Int64, want: refused},
		{data: []uint64{1<<60 + 1}, to: tensor.Int64, want: "[1152921504606846977]"},
		{data: []int64{1<<53 + 1}, to: tensor.Uint64, want: "[9007199254740993]"},
		{data: []int64{-128}, to: tensor.Int8, want: "[-128]"},
		{data: []float64{-3}, to: tensor.Int32, want: "[-3]"},
		{data: []float64{-3}, to: tensor.Uint32, want: refused},
		{data: []float64{0.5}, to: tensor.Int64, want: refused},
		{data: []float64{1 << 53}, to: tensor.Int64, want: refused},
		{data: []float64{math.Inf(1)}, to: tensor.Int64, want: refused},
		{data: []float64{0.1}, to: tensor.FP32, want: "[0.1]"},
		{data: []float64{1.5}, to: tensor.FP16, want: "[1.5]"},
		{data: []float16.Float16{float16.Fromfloat32(2)}, to: tensor.Int64, want: "[2]"},
		{data: []bool{true}, to: tensor.Int8, want: "[1]"},
		{data: []int64{1}, to: tensor.Bool, want: "[true]"},
		{data: []int64{2}, to: tensor.Bool, want: refused},
		{data: []int64{65}, to: tensor.Bytes, want: refused},
		{data: []string{"1"}, to: tensor.FP64, want: refused},
		{data: []int64{0}, missing: true, to: tensor.Int64, want: refused},
		{data: []bool{false}, missing: true, to: tensor.Bool, want: refused},
		{data: []int64{0}, missing: true, to: tensor.FP32, want: "[NaN]"},
		{data: []string{""}, missing: true, to: tensor.FP64, want: "[NaN]"},
	} {
		in := tensor.Tensor{Shape: []int{1}, Data: c.data}
		if c.missing {
			in.MarkMissing(0)
		}
		got := refused
		if out, err := To(in, c.to); err == nil {
			got = fmt.Sprint(out.Data)
		}
		if got != c.want {
			t.Errorf("%#v (missing: %v) as %s gives %s, want %s", c.data, c.missing, c.to, got, c.want)
		}
	}
}

func TestANaNIsAGapInText(t *testing.T) {
	out, err := To(tensor.Tensor{Shape: []int{1}, Data: []float64{math.NaN()}}, tensor.Bytes)
	if err != nil || len(out.Missing) != 1 || !out.Missing[0] {
		t.Errorf("got %+v and %v", out, err)
	}
}

func TestTheErrorNamesTheRowAndTheValue(t *testing.T) {
	_, err := To(tensor.Tensor{Shape: []int{2, 2}, Data: []float64{1, 2, 3, 4.5}}, tensor.Int64)
	if got, ok := errors.AsType[*Error](err); !ok || *got != (Error{Row: 1, Value: 4.5, Datatype: tensor.Int64}) {
		t.Errorf("got %#v", err)
	}
}
