package v1

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/salver-dev/salver/predictors/tensor"
)

// Encode returns the body that answers a :predict request: the model's first output, as nested lists.
func Encode(outputs []tensor.Tensor) ([]byte, error) {
	if len(outputs) == 0 {
		return nil, errors.New("the model gave no output")
	}
	switch data := outputs[0].Data.(type) {
	case []float32:
		return encode(outputs[0].Shape, data), nil
	case []float64:
		return encode(outputs[0].Shape, data), nil
	default:
		return nil, fmt.Errorf("the model gave %T, which cannot be written as JSON", data)
	}
}

func encode[T float32 | float64](shape []int, data []T) []byte {
	const typicalNumber = 20
	body := append(make([]byte, 0, 32+typicalNumber*len(data)), `{"predictions":`...)
	return append(appendNested(body, shape, data), "}\n"...)
}

func appendNested[T float32 | float64](body []byte, shape []int, data []T) []byte {
	if len(shape) == 0 {
		// A float32 is written in full, as Python's tolist does, so that clients can compare exactly.
		return appendNumber(body, float64(data[0]))
	}
	body = append(body, '[')
	for i := range shape[0] {
		if i > 0 {
			body = append(body, ',')
		}
		size := len(data) / shape[0]
		body = appendNested(body, shape[1:], data[i*size:][:size])
	}
	return append(body, ']')
}

// appendNumber writes null for what JSON has no number for.
func appendNumber(body []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(body, "null"...)
	}
	return strconv.AppendFloat(body, x, 'g', -1, 64)
}
