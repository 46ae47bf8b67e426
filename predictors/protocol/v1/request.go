// Package v1 reads and writes the bodies of KServe's V1 inference protocol.
package v1

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/buffers"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/jsonscan"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

const form = `send {"instances": [ROW, …]}`

// Decoder reads requests for one model. It is safe for concurrent use.
type Decoder struct {
	// MaxNesting bounds how deep a row's lists are nested. 0 means 16.
	MaxNesting int

	encoded bool
	inputs  []tensor.Spec
	// columns are the model's columns or, if it takes tensors, its inputs.
	columns engine.Columns
	byName  map[string]int
	// schema is set if it describes the columns, and the model does not take them encoded.
	schema *schema.Schema
}

// NewDecoder returns a decoder for a model.
func NewDecoder(model engine.Metadata) *Decoder {
	d := &Decoder{encoded: model.Encoded, columns: model.Columns, byName: map[string]int{}}
	if model.Columns.Count == 0 {
		d.inputs = model.Inputs
		for _, input := range model.Inputs {
			d.columns.Names = append(d.columns.Names, input.Name)
		}
		d.columns.Count = len(model.Inputs)
	}
	if model.Schema.Count() > 0 && !model.Encoded {
		d.schema = model.Schema
	}
	for i, name := range d.columns.Names {
		d.byName[name] = i
	}
	return d
}

// rowReader collects the rows of one request.
type rowReader interface {
	readRow(row int) error
	tensors() ([]tensor.Tensor, error)
}

// Decode turns the body of a :predict request into the model's inputs. Any error is the client's.
func (d *Decoder) Decode(body []byte) ([]tensor.Tensor, error) { return d.decode(body, nil) }

// DecodeWithParams is Decode for a body that may also have "params". It returns the JSON of each.
func (d *Decoder) DecodeWithParams(body []byte) (inputs []tensor.Tensor, params map[string][]byte, err error) {
	inputs, err = d.decode(body, &params)
	return inputs, params, err
}

func readParams(json *jsonscan.Scanner, params map[string][]byte) error {
	if json.Peek() == jsonscan.Null {
		return json.Null()
	}
	return json.Object(func(key []byte) (err error) {
		if params[string(key)] != nil || len(params) == maxFields {
			return fmt.Errorf("the param %s occurs twice, or there are more than %d", excerpt.Quote(string(key)), maxFields)
		}
		params[string(key)], err = json.Raw()
		return err
	})
}

// room returns how many values a body can hold at most. Every one but the last is followed by a comma.
func room(body []byte) int { return min(bytes.Count(body, []byte(","))+1, len(body)/2) }

func (d *Decoder) decode(body []byte, params *map[string][]byte) ([]tensor.Tensor, error) {
	json := jsonscan.New(body)
	json.MaxNesting = cmp.Or(d.MaxNesting, json.MaxNesting)
	if kind := json.Peek(); kind != jsonscan.Object {
		return nil, fmt.Errorf("the body is not a JSON object in UTF-8; %s", form)
	}
	var rows rowReader
	err := json.Object(func(key []byte) error {
		switch kind := json.Peek(); {
		case string(key) == "params" && params != nil && *params == nil:
			*params = map[string][]byte{}
			return readParams(json, *params)
		case string(key) != "instances" && string(key) != "inputs":
			return fmt.Errorf("the field %s is not supported; %s", excerpt.Quote(string(key)), form)
		case rows != nil:
			return errors.New(`the list of rows occurs twice; send either "instances" or "inputs", once`)
		case kind == jsonscan.Object && string(key) == "inputs":
			rows = &frames{instances{Decoder: d, json: json}}
			return rows.readRow(0)
		case kind != jsonscan.List && kind != jsonscan.Invalid:
			return fmt.Errorf(`%q is %s; %s`, key, kind, form)
		case d.holdsFrames(string(key), *json):
			rows = &frames{instances{Decoder: d, json: json}}
		case d.encoded:
			rows = &table{Decoder: d, json: json, values: buffers.Floats.Get(room(body))}
		case d.schema != nil && d.schema.Width == 0:
			rows = &records{instances{Decoder: d, json: json, room: room(body)}}
		default:
			rows = &instances{Decoder: d, json: json, room: room(body)}
		}
		return json.List(rows.readRow)
	})
	switch {
	case err != nil:
		return nil, err
	case rows == nil:
		return nil, fmt.Errorf(`the field "instances" is missing; %s`, form)
	}
	if err := json.End(); err != nil {
		return nil, err
	}
	return rows.tensors()
}

// find looks a column up by the name that the client gave it.
func (d *Decoder) find(index map[string]int, name []byte) (column int, known bool) {
	if column, known = index[string(name)]; !known && d.columns.Underscored {
		column, known = index[string(bytes.ReplaceAll(name, []byte(" "), []byte("_")))]
	}
	return column, known
}

func (d *Decoder) wrongWidth(row, width int) error {
	if width == 1 {
		return fmt.Errorf("row %d has 1 value; the model takes %s", row, d.columns)
	}
	return fmt.Errorf("row %d has %d values; the model takes %s", row, width, d.columns)
}

func (d *Decoder) noNames(row int) error {
	return fmt.Errorf("row %d is an object, but the model has no column names; send a list of %s values", row, d.columns)
}

func (d *Decoder) unknownColumn(row int, name []byte) error {
	return fmt.Errorf("row %d has the unknown column %s; the model takes %s", row, excerpt.Quote(string(name)), d.columns)
}

func repeatedColumn(row int, name []byte) error {
	return fmt.Errorf("row %d has the column %s twice", row, excerpt.Quote(string(name)))
}

func absentColumn(row int, name string) error {
	return fmt.Errorf("row %d lacks the column %s; send null for a missing value", row, excerpt.Quote(name))
}

// Cells returns the most values that a body, or its start, can give the model, without decoding it. With
// encoded, they go straight into the one table that the model takes.
func (d *Decoder) Cells(body []byte) (cells int, encoded bool) {
	json, columnar := jsonscan.New(body), false
	_ = json.Object(func(key []byte) error {
		if string(key) == "params" {
			_, err := json.Raw()
			return err
		}
		columnar = json.Peek() == jsonscan.Object || d.holdsFrames(string(key), *json)
		return errSeen
	})
	cells, required := room(body), d.columns.Count
	for _, optional := range d.columns.Optional {
		if optional {
			required--
		}
	}
	// A column that is left out still gets a value in each row.
	if required < d.columns.Count && columnar {
		cells = cells * d.columns.Count / max(1, required)
	} else if required < d.columns.Count {
		cells = max(cells, bytes.Count(body, []byte("{"))*d.columns.Count)
	}
	return cells, d.encoded && !columnar
}
