// Package v2 reads and writes the bodies of the Open Inference Protocol's infer call over REST: JSON, which
// binary tensors may follow.
package v2

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/salver-dev/salver/predictors/internal/buffers"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/jsondata"
	"github.com/salver-dev/salver/predictors/internal/jsonscan"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/protocol/internal/oip"
	"github.com/salver-dev/salver/predictors/tensor"
)

// HeaderLength is the HTTP header that says how many bytes of a body are JSON, when binary tensors follow.
const HeaderLength = "Inference-Header-Content-Length"

const form = `send {"inputs": [{"name": …, "datatype": …, "shape": […], "data": […]}]}`

// Request is an infer request.
type Request struct {
	ID      string
	Inputs  []tensor.Tensor
	Outputs []string
	// Timeout is the client's own, or 0.
	Timeout time.Duration
	// BinaryOutputs asks for the outputs in binary form, apart from those that Binary decides by name.
	BinaryOutputs bool
	Binary        map[string]bool
	// Params has the JSON of each parameter that is the model's own.
	Params map[string][]byte
}

// Decoder reads requests.
type Decoder struct {
	// MaxNesting bounds the sizes in a shape, and how deep data is nested. 0 means 16.
	MaxNesting int
	// Schema is the model's, if it has one. It names the model's params, and lets integers and booleans be null.
	Schema *schema.Schema
}

// Decode reads a request that is all JSON. Any error is the client's.
func Decode(body []byte) (Request, error) { return Decoder{}.Decode(body, nil) }

// Decode reads a request's JSON, and the binary tensors that followed it. Any error is the client's.
func (d Decoder) Decode(json, binary []byte) (Request, error) {
	var (
		request    Request
		parameters = oip.Parameters{IsModels: d.Schema.TakesParam}
		// KServe's client repeats these from the path, which is what counts.
		model, version string
	)
	r := &reader{Scanner: jsonscan.New(json), binary: binary, nullable: d.Schema.Count() > 0}
	r.MaxNesting = cmp.Or(d.MaxNesting, r.MaxNesting)
	if r.Peek() != jsonscan.Object {
		return Request{}, errors.New("the body is not a JSON object in UTF-8; " + form)
	}
	err := r.object(fields{
		"id": r.text(&request.ID), "model_name": r.text(&model), "model_version": r.text(&version),
		"parameters": r.parameters(oip.OfRequest, &parameters),
		"inputs": r.list("inputs", func() error {
			input, err := r.input()
			request.Inputs = append(request.Inputs, input)
			return err
		}),
		"outputs": r.list("outputs", func() error { return r.output(&request) }),
	})
	request.Timeout, request.BinaryOutputs, request.Params = parameters.Timeout, parameters.BinaryOutputs, parameters.Models
	switch {
	case err != nil:
		return Request{}, err
	case len(request.Inputs) == 0:
		return Request{}, errors.New("the request has no inputs; " + form)
	case len(r.binary) > 0:
		return Request{}, fmt.Errorf("%d bytes follow the last input's binary data", len(r.binary))
	}
	if err := oip.CheckNames(request.Inputs, request.Outputs); err != nil {
		return Request{}, err
	}
	if err := r.End(); err != nil {
		return Request{}, fmt.Errorf("%w; binary tensors need the header %s", err, HeaderLength)
	}
	return request, nil
}

type reader struct {
	*jsonscan.Scanner
	// binary is the data that no input has taken yet.
	binary []byte
	// lenient passes over what it does not know, as befits another server's answer.
	lenient bool
	// nullable lets null into integers and booleans.
	nullable bool
}

// fields has a function to read the value of each key.
type fields map[string]func() error

// object takes null for an absent field, as clients write it.
func (r *reader) object(known fields) error {
	return r.Object(func(key []byte) error {
		read, ok := known[string(key)]
		if !ok && r.lenient {
			return r.skip()
		} else if !ok {
			return fmt.Errorf("the field %s is unknown, or occurs twice; %s", excerpt.Quote(string(key)), form)
		}
		delete(known, string(key))
		if r.Peek() == jsonscan.Null {
			return r.Null()
		}
		return read()
	})
}

func (r *reader) parameters(place oip.Place, into *oip.Parameters) func() error {
	return func() error {
		return r.Object(func(key []byte) error {
			if r.lenient && string(key) != "binary_data_size" {
				return r.skip()
			}
			if into.IsModels != nil && into.IsModels(string(key)) && r.Peek() != jsonscan.Null {
				value, err := r.Raw()
				return cmp.Or(err, into.Set(place, string(key), json.RawMessage(value)))
			}
			switch r.Peek() {
			case jsonscan.Null:
				return r.Null()
			case jsonscan.Bool:
				x, err := r.Bool()
				return cmp.Or(err, into.Set(place, string(key), x == 1))
			case jsonscan.Number:
				x, err := r.Float()
				return cmp.Or(err, into.Set(place, string(key), x))
			case jsonscan.String:
				text, err := r.Text()
				return cmp.Or(err, into.Set(place, string(key), string(text)))
			}
			return fmt.Errorf("the parameter %s must be a string, a number or a boolean", excerpt.Quote(string(key)))
		})
	}
}

func (r *reader) text(into *string) func() error {
	return func() error {
		text, err := r.Text()
		*into = string(text)
		return err
	}
}

func (r *reader) list(name string, item func() error) func() error {
	return func() error {
		if kind := r.Peek(); kind != jsonscan.List && kind != jsonscan.Invalid {
			return fmt.Errorf("%s is %s; it must be a list", name, kind)
		}
		return r.List(func(i int) error {
			if i == oip.MaxTensors {
				return fmt.Errorf("%s has more than %d items", name, oip.MaxTensors)
			}
			if err := item(); err != nil {
				return fmt.Errorf("%s[%d]: %w", name, i, err)
			}
			return nil
		})
	}
}

func (r *reader) output(request *Request) error {
	var (
		name       string
		parameters oip.Parameters
	)
	err := r.object(fields{"name": r.text(&name), "parameters": r.parameters(oip.OfOutput, &parameters)})
	request.Outputs = append(request.Outputs, name)
	if parameters.Binary != nil {
		if request.Binary == nil {
			request.Binary = map[string]bool{}
		}
		request.Binary[name] = *parameters.Binary
	}
	return err
}

func (r *reader) input() (t tensor.Tensor, err error) {
	var (
		spec       tensor.Spec
		parameters oip.Parameters
		values     jsondata.Values
		nested     []int
		// floats is set if the data is a flat list of numbers. The datatype may come later, and ask for them again.
		floats []float64
		data   jsonscan.Scanner
	)
	err = r.object(fields{
		"name":       r.text(&spec.Name),
		"datatype":   r.text((*string)(&spec.Datatype)),
		"parameters": r.parameters(oip.OfInput, &parameters),
		"data": func() (err error) {
			if data = *r.Scanner; spec.Datatype == "" || isFloat(spec.Datatype) {
				floats = r.floats()
			}
			if floats == nil {
				nested, err = values.Read(r.Scanner)
			}
			return err
		},
		"shape": r.list("shape", func() error {
			word, err := r.Number()
			size, sizeErr := strconv.Atoi(string(word))
			if spec.Shape = append(spec.Shape, size); err == nil && sizeErr != nil {
				return errors.New("a size must be an integer")
			}
			return err
		}),
	})
	if err = cmp.Or(err, oip.CheckSpec(spec, r.MaxNesting)); err != nil {
		return t, err
	}
	if floats != nil && !isFloat(spec.Datatype) {
		floats = nil
		_, _ = values.Read(&data) // they have been read once
	}
	switch size := parameters.BinarySize; {
	case size == nil && floats != nil:
		if t, err = (tensor.Tensor{Name: spec.Name, Shape: spec.Shape, Data: floats}), oip.CheckCount(spec, len(floats)); spec.Datatype == tensor.FP32 {
			t.Data = tensor.Singles(floats)
		}
	case size == nil:
		t, err = r.fromValues(spec, &values, nested)
	case values.Len()+len(floats) > 0:
		err = errors.New("it has both data and binary_data_size")
	case *size > len(r.binary):
		err = fmt.Errorf("its binary_data_size is %d, but %d bytes are left after the JSON, whose length the header %s must give", *size, len(r.binary), HeaderLength)
	default:
		t, err = oip.FromBinary(spec, r.binary[:*size])
		r.binary = r.binary[*size:]
	}
	if err != nil {
		return t, err
	}
	return t, parameters.Apply(t)
}

func isFloat(d tensor.Datatype) bool { return d == tensor.FP64 || d == tensor.FP32 }

// floats returns nil, and reads nothing, unless a flat list of numbers comes next.
func (r *reader) floats() []float64 {
	if r.Peek() != jsonscan.List {
		return nil
	}
	if floats, ok := r.AppendFloats(buffers.Floats.Get(r.Room())); ok {
		return floats
	}
	return nil
}

func (r *reader) fromValues(spec tensor.Spec, values *jsondata.Values, nested []int) (tensor.Tensor, error) {
	if err := oip.CheckCount(spec, values.Len()); err != nil {
		return tensor.Tensor{}, err
	}
	if len(nested) > 1 && !slices.Equal(nested, spec.Shape) {
		return tensor.Tensor{}, fmt.Errorf("the shape is %v, but the data is nested as %v", spec.Shape, nested)
	}
	convert := values.Tensor
	if r.nullable {
		convert = values.Nullable
	}
	t, unfit := convert(spec)
	if unfit != nil {
		return t, fmt.Errorf("value %d: %w", unfit.Index, unfit)
	}
	return t, nil
}
