package grpc

import (
	"errors"
	"fmt"

	"github.com/salver-dev/salver/predictors/protocol/grpc/inference"
	"github.com/salver-dev/salver/predictors/protocol/internal/oip"
	"github.com/salver-dev/salver/predictors/tensor"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32
}

func convert[To, From integer](in []From) []To {
	out := make([]To, len(in))
	for i, x := range in {
		out[i] = To(x)
	}
	return out
}

func narrow[To, From integer](in []From) (any, error) {
	out := convert[To](in)
	for i, x := range in {
		if From(out[i]) != x {
			return nil, fmt.Errorf("value %d: %d does not fit the datatype", i, x)
		}
	}
	return out, nil
}

func count(c *inference.InferTensorContents) int {
	return len(c.GetBoolContents()) + len(c.GetIntContents()) + len(c.GetInt64Contents()) + len(c.GetUintContents()) +
		len(c.GetUint64Contents()) + len(c.GetFp32Contents()) + len(c.GetFp64Contents()) + len(c.GetBytesContents())
}

func fromContents(spec tensor.Spec, c *inference.InferTensorContents) (t tensor.Tensor, err error) {
	t = tensor.Tensor{Name: spec.Name, Shape: spec.Shape}
	switch spec.Datatype {
	case tensor.Bool:
		t.Data = c.GetBoolContents()
	case tensor.Int8:
		t.Data, err = narrow[int8](c.GetIntContents())
	case tensor.Int16:
		t.Data, err = narrow[int16](c.GetIntContents())
	case tensor.Int32:
		t.Data = c.GetIntContents()
	case tensor.Int64:
		t.Data = c.GetInt64Contents()
	case tensor.Uint8:
		t.Data, err = narrow[uint8](c.GetUintContents())
	case tensor.Uint16:
		t.Data, err = narrow[uint16](c.GetUintContents())
	case tensor.Uint32:
		t.Data = c.GetUintContents()
	case tensor.Uint64:
		t.Data = c.GetUint64Contents()
	case tensor.FP32:
		t.Data = c.GetFp32Contents()
	case tensor.FP64:
		t.Data = c.GetFp64Contents()
	case tensor.Bytes:
		texts := make([]string, len(c.GetBytesContents()))
		for i, text := range c.GetBytesContents() {
			texts[i] = string(text)
		}
		t.Data = texts
	default:
		err = errors.New("FP16 can be sent only in raw_input_contents")
	}
	if err != nil {
		return t, err
	}
	if count(c) != t.Len() {
		return t, fmt.Errorf("its contents has values in a field that is not for %s", spec.Datatype)
	}
	return t, oip.CheckCount(spec, t.Len())
}

func toContents(t tensor.Tensor) *inference.InferTensorContents {
	c := &inference.InferTensorContents{}
	switch data := t.Data.(type) {
	case []bool:
		c.BoolContents = data
	case []int8:
		c.IntContents = convert[int32](data)
	case []int16:
		c.IntContents = convert[int32](data)
	case []int32:
		c.IntContents = data
	case []int64:
		c.Int64Contents = data
	case []uint8:
		c.UintContents = convert[uint32](data)
	case []uint16:
		c.UintContents = convert[uint32](data)
	case []uint32:
		c.UintContents = data
	case []uint64:
		c.Uint64Contents = data
	case []float32:
		c.Fp32Contents = data
	case []float64:
		c.Fp64Contents = data
	case []string:
		for _, text := range data {
			c.BytesContents = append(c.BytesContents, []byte(text))
		}
	}
	return c
}
