// Package oip holds the rules that the Open Inference Protocol has over REST and gRPC alike.
package oip

import (
	"fmt"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// MaxTensors bounds the inputs of a request, and the outputs that it names.
const MaxTensors = 1 << 16

// CheckSpec checks an input's datatype and the length of its shape.
func CheckSpec(spec tensor.Spec, maxRank int) error {
	switch {
	case !spec.Datatype.Valid():
		return fmt.Errorf("the datatype is %s; use BOOL, UINT8 to UINT64, INT8 to INT64, FP16, FP32, FP64 or BYTES", excerpt.Quote(string(spec.Datatype)))
	case len(spec.Shape) > maxRank:
		return fmt.Errorf("the shape has more than %d sizes", maxRank)
	}
	return nil
}

// CheckCount compares a shape with the number of values that were really sent.
func CheckCount(spec tensor.Spec, sent int) error {
	if n, sane := tensor.Elements(spec.Shape); !sane || n != sent {
		return fmt.Errorf("the shape is %v, but the data has %d values", spec.Shape, sent)
	}
	return nil
}

// FromBinary is tensor.FromBinary with a message for the client.
func FromBinary(spec tensor.Spec, data []byte) (tensor.Tensor, error) {
	t, err := tensor.FromBinary(spec, data)
	if err != nil {
		return t, fmt.Errorf("its %d bytes of data are not %s of the shape %v", len(data), spec.Datatype, spec.Shape)
	}
	return t, nil
}

// CheckNames refuses a tensor that occurs twice.
func CheckNames(inputs []tensor.Tensor, outputs []string) error {
	seen := map[string]bool{}
	for _, input := range inputs {
		if seen[input.Name] {
			return fmt.Errorf("the input %s occurs twice", excerpt.Quote(input.Name))
		}
		seen[input.Name] = true
	}
	clear(seen)
	for _, name := range outputs {
		if seen[name] {
			return fmt.Errorf("the output %s is named twice", excerpt.Quote(name))
		}
		seen[name] = true
	}
	return nil
}
