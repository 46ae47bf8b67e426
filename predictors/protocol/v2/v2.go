// Package v2 reads and writes the JSON bodies of the Open Inference Protocol's infer call.
package v2

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/jsonscan"
	"github.com/salver-dev/salver/predictors/protocol/internal/jsondata"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	form = `send {"inputs": [{"name": …, "datatype": …, "shape": […], "data": […]}]}`
	// maxTensors bounds the inputs of a request, and the outputs that it names.
	maxTensors = 1 << 16
)

// Request is an infer request.
type Request struct {
	ID      string
	Inputs  []tensor.Tensor
	Outputs []string
}

// Decode reads a request. Any error is the client's.
func Decode(body []byte) (Request, error) {
	var request Request
	r := reader{jsonscan.New(body)}
	err := r.object(fields{
		"id": r.text(&request.ID),
		"inputs": r.list("inputs", func() error {
			input, err := r.input()
			request.Inputs = append(request.Inputs, input)
			return err
		}),
		"outputs": r.list("outputs", func() error {
			var name string
			err := r.object(fields{"name": r.text(&name)})
			request.Outputs = append(request.Outputs, name)
			return err
		}),
	})
	switch {
	case err != nil:
		return Request{}, err
	case len(request.Inputs) == 0:
		return Request{}, errors.New("the request has no inputs; " + form)
	case len(slices.Compact(slices.Sorted(slices.Values(request.Outputs)))) < len(request.Outputs):
		return Request{}, errors.New("an output is named twice")
	}
	return request, r.End()
}

type reader struct{ *jsonscan.Scanner }

// fields has a function to read the value of each key.
type fields map[string]func() error

// object takes null for an absent field, as clients write it. Every object may have parameters.
func (r reader) object(known fields) error {
	known["parameters"] = r.parameters
	return r.Object(func(key []byte) error {
		read, ok := known[string(key)]
		if !ok {
			return fmt.Errorf("the field %s is unknown, or occurs twice; %s", excerpt.Quote(string(key)), form)
		}
		delete(known, string(key))
		if r.Peek() == jsonscan.Null {
			return r.Null()
		}
		return read()
	})
}

// parameters takes those that change no answer: clients send them to every server.
func (r reader) parameters() error {
	return r.Object(func(key []byte) error {
		if !slices.Contains([]string{"content_type", "binary_data", "binary_data_output"}, string(key)) {
			return fmt.Errorf("the parameter %s is not supported", excerpt.Quote(string(key)))
		}
		_, err := new(jsondata.Values).Read(r.Scanner)
		return err
	})
}

func (r reader) text(into *string) func() error {
	return func() error {
		text, err := r.Text()
		*into = string(text)
		return err
	}
}

func (r reader) list(name string, item func() error) func() error {
	return func() error {
		return r.List(func(i int) error {
			if i == maxTensors {
				return fmt.Errorf("%s has more than %d items", name, maxTensors)
			}
			if err := item(); err != nil {
				return fmt.Errorf("%s[%d]: %w", name, i, err)
			}
			return nil
		})
	}
}

func (r reader) input() (tensor.Tensor, error) {
	var (
		spec   tensor.Spec
		values jsondata.Values
		nested []int
	)
	err := r.object(fields{
		"name":     r.text(&spec.Name),
		"datatype": r.text((*string)(&spec.Datatype)),
		"data":     func() (err error) { nested, err = values.Read(r.Scanner); return err },
		"shape": r.list("shape", func() error {
			word, err := r.Number()
			size, sizeErr := strconv.Atoi(string(word))
			if spec.Shape = append(spec.Shape, size); err == nil && sizeErr != nil {
				return errors.New("a size must be an integer")
			}
			return err
		}),
	})
	switch n, sane := tensor.Elements(spec.Shape); {
	case err != nil:
		return tensor.Tensor{}, err
	case !spec.Datatype.Valid():
		return tensor.Tensor{}, fmt.Errorf("the datatype is %s; use BOOL, UINT8 to UINT64, INT8 to INT64, FP16, FP32, FP64 or BYTES", excerpt.Quote(string(spec.Datatype)))
	case len(spec.Shape) > jsondata.MaxRank:
		return tensor.Tensor{}, fmt.Errorf("the shape has more than %d sizes", jsondata.MaxRank)
	case !sane || n != values.Len():
		return tensor.Tensor{}, fmt.Errorf("the shape is %v, but the data has %d values", spec.Shape, values.Len())
	case len(nested) > 1 && !slices.Equal(nested, spec.Shape):
		return tensor.Tensor{}, fmt.Errorf("the shape is %v, but the data is nested as %v", spec.Shape, nested)
	}
	t, unfit := values.Tensor(spec)
	if unfit != nil {
		return t, fmt.Errorf("value %d: %w", unfit.Index, unfit)
	}
	return t, nil
}

// Encode returns the body that answers a request, with each output's data flat.
func Encode(model, id string, outputs []tensor.Tensor) []byte {
	body := jsondata.AppendString([]byte(`{"model_name":`), model)
	if id != "" {
		body = jsondata.AppendString(append(body, `,"id":`...), id)
	}
	var output jsondata.Writer = func(body []byte, i int) []byte {
		t := outputs[i]
		var size jsondata.Writer = func(body []byte, i int) []byte { return strconv.AppendInt(body, int64(t.Shape[i]), 10) }
		body = jsondata.AppendString(append(body, `{"name":`...), t.Name)
		body = jsondata.AppendString(append(body, `,"datatype":`...), string(t.Datatype()))
		body = size.AppendNested(append(body, `,"shape":`...), []int{len(t.Shape)}, 0)
		return append(jsondata.NewWriter(t).AppendNested(append(body, `,"data":`...), []int{t.Len()}, 0), '}')
	}
	return append(output.AppendNested(append(body, `,"outputs":`...), []int{len(outputs)}, 0), "}\n"...)
}
