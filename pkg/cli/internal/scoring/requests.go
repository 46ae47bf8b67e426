package scoring

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	v2 "github.com/salver-dev/salver/predictors/protocol/v2"
	"github.com/salver-dev/salver/predictors/tensor"
)

// v1Body writes rows as JSON, which any server and any transformer takes.
func v1Body(layout payload.Layout, inputs []tensor.Tensor) []byte {
	before, after := layout.Frame()
	body := []byte(`{"instances":[`)
	for row := range inputs[0].Len() {
		for i, input := range inputs {
			body = appendValue(append(body, before[i]...), layout.Columns[i], input, row)
		}
		body = append(append(body, after...), ',')
	}
	return append(body[:len(body)-1], "]}"...)
}

func appendValue(body []byte, column payload.Sent, t tensor.Tensor, i int) []byte {
	var x float64
	switch data := t.Data.(type) {
	case []float64:
		x = data[i]
	case []float32:
		x = float64(data[i])
	default:
		value := reflect.ValueOf(data).Index(i).Interface()
		text, isText := value.(string)
		switch {
		case t.Missing != nil && t.Missing[i]:
			value = nil
		case isText && column.Nested() && json.Valid([]byte(text)):
			return append(body, text...)
		case isText && column.Dtype == "bytes":
			value = base64.StdEncoding.EncodeToString([]byte(text))
		}
		written, _ := json.Marshal(value)
		return append(body, written...)
	}
	switch {
	case math.IsNaN(x):
		return append(body, "null"...)
	case math.IsInf(x, 0):
		return append(body, strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")+"inity"...)
	}
	return strconv.AppendFloat(body, x, 'g', -1, 64)
}

// takesColumns reports whether the server has a schema, by which it reads a column of any datatype.
func takesColumns(model payload.Model) bool { return len(model.Schema.Columns) > 0 }

// v2Body writes binary tensors, unless a column has a gap among integers that a float would round.
func v2Body(model payload.Model, layout payload.Layout, inputs []tensor.Tensor, output string) (body []byte, header http.Header, err error) {
	request := v2.Request{BinaryOutputs: true, Inputs: slices.Clone(inputs)}
	if output != "" {
		request.Outputs = []string{output}
	}
	for i, input := range request.Inputs {
		if input.Name = layout.Columns[i].Name; input.Name == "" {
			input.Name = strconv.Itoa(i)
		}
		if floats, numeric := missingAsNaN(input); numeric && input.Missing != nil {
			if slices.ContainsFunc(floats, func(x float64) bool { return math.Abs(x) >= 1<<53 }) {
				request.BinaryOutputs = false
			} else {
				input.Data, input.Missing = floats, nil
			}
		}
		request.Inputs[i] = input
	}
	if !takesColumns(model) {
		if request.Inputs, err = asDeclared(model.Inputs, request.Inputs); err != nil {
			return nil, nil, err
		}
	}
	body, jsonLength, err := request.Encode()
	if header = (http.Header{}); jsonLength > 0 {
		header.Set(v2.HeaderLength, strconv.Itoa(jsonLength))
	}
	return body, header, err
}

// missingAsNaN converts only a tensor that has gaps.
func missingAsNaN(t tensor.Tensor) (floats []float64, numeric bool) {
	if t.Missing == nil {
		return nil, false
	}
	floats, numeric = t.Floats()
	for i := 0; numeric && i < len(floats); i++ {
		if t.Missing[i] {
			floats[i] = math.NaN()
		}
	}
	return floats, numeric
}

// datatypeError is a value that the model's declared datatype cannot hold.
type datatypeError struct{ error }

// asDeclared gives the tensors of a model's signature: one for each column, or one of all rows.
func asDeclared(specs []payload.Input, columns []tensor.Tensor) (inputs []tensor.Tensor, err error) {
	rows, width := columns[0].Len(), len(columns)/len(specs)
	for i, spec := range specs {
		datatype := tensor.Datatype(spec.Datatype)
		input := tensor.Tensor{Name: spec.Name, Shape: []int{rows, width}[:len(spec.Shape)], Data: datatype.Make(rows * width)}
		for j, column := range columns[i*width : (i+1)*width] {
			column, err := cast.To(column, datatype)
			if unfit, ok := errors.AsType[*cast.Error](err); ok {
				return nil, datatypeError{fmt.Errorf("column %q: %v is not %s, which the model takes", column.Name, unfit.Value, datatype)}
			}
			from, to := reflect.ValueOf(column.Data), reflect.ValueOf(input.Data)
			for row := range rows {
				to.Index(row*width + j).Set(from.Index(row))
				if column.Missing != nil && column.Missing[row] {
					input.MarkMissing(row*width + j)
				}
			}
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// fitsV2 reports whether the model's metadata tells enough for binary tensors.
func fitsV2(model payload.Model, layout payload.Layout) bool {
	unknown := func(spec payload.Input) bool {
		datatype := tensor.Datatype(spec.Datatype)
		return !datatype.Valid() || datatype == tensor.FP16 || len(spec.Shape) == 0 || len(spec.Shape) > 2
	}
	specs := model.Inputs
	return takesColumns(model) || !slices.ContainsFunc(specs, unknown) &&
		(len(specs) == len(layout.Columns) || len(specs) == 1 && len(specs[0].Shape) == 2)
}
