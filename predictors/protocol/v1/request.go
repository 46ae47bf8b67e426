// Package v1 reads and writes the bodies of KServe's V1 inference protocol.
package v1

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/jsonscan"
	"github.com/salver-dev/salver/predictors/tensor"
)

const form = `send {"instances": [ROW, …]}`

// Decoder reads requests for one model. It is safe for concurrent use.
type Decoder struct {
	input   string
	columns engine.Columns
	byName  map[string]int
}

// NewDecoder returns a decoder for a model that takes one table.
func NewDecoder(model engine.Metadata) *Decoder {
	d := &Decoder{input: model.Inputs[0].Name, columns: model.Columns, byName: map[string]int{}}
	for i, name := range model.Columns.Names {
		d.byName[name] = i
	}
	return d
}

// Decode turns the body of a :predict request into the model's inputs. Any error is the client's.
func (d *Decoder) Decode(body []byte) ([]tensor.Tensor, error) {
	// Every value but the last is followed by a comma, so this is room for all of them.
	r := request{Decoder: d, json: jsonscan.New(body), values: make([]float64, 0, min(bytes.Count(body, []byte(","))+1, len(body)/2))}
	if err := r.read(); err != nil {
		return nil, err
	}
	shape := []int{len(r.values) / d.columns.Count, d.columns.Count}
	return []tensor.Tensor{{Name: d.input, Shape: shape, Data: r.values}}, nil
}

// request is the state of one Decode. It follows the one valid form and so never recurses.
type request struct {
	*Decoder
	json   *jsonscan.Scanner
	values []float64
	// given marks the columns that the present row has named.
	given []bool
}

func (r *request) read() error {
	if kind := r.json.Peek(); kind != jsonscan.Object {
		return fmt.Errorf("the body is not a JSON object in UTF-8; %s", form)
	}
	found := false
	err := r.json.Object(func(key []byte) error {
		if string(key) != "instances" {
			return fmt.Errorf("the field %s is not supported; %s", excerpt.Quote(string(key)), form)
		}
		if found {
			return errors.New(`the field "instances" occurs twice`)
		}
		found = true
		if kind := r.json.Peek(); kind != jsonscan.List && kind != jsonscan.Invalid {
			return fmt.Errorf(`"instances" is %s; %s`, kind, form)
		}
		return r.json.List(r.readRow)
	})
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf(`the field "instances" is missing; %s`, form)
	}
	return r.json.End()
}

func (r *request) readRow(row int) error {
	switch kind := r.json.Peek(); kind {
	case jsonscan.List:
		return r.readList(row)
	case jsonscan.Object:
		return r.readObject(row)
	case jsonscan.Invalid:
		return r.json.Unexpected("a row")
	default:
		return fmt.Errorf(`row %d is %s; the model takes rows of %s values, and one row is sent as {"instances": [[…]]}`,
			row, kind, r.columns)
	}
}

func (r *request) readList(row int) error {
	start := len(r.values)
	// A row of the wrong width puts values in the wrong columns, so its width is the better message.
	var mismatch error
	err := r.json.List(func(column int) error {
		x, unfit, err := r.readValue(row, column)
		if mismatch == nil {
			mismatch = unfit
		}
		r.values = append(r.values, x)
		return err
	})
	if err != nil {
		return err
	}
	switch n := len(r.values) - start; n {
	case r.columns.Count:
		return mismatch
	case 1:
		return fmt.Errorf("row %d has 1 value; the model takes %s", row, r.columns)
	default:
		return fmt.Errorf("row %d has %d values; the model takes %s", row, n, r.columns)
	}
}

func (r *request) readObject(row int) error {
	if len(r.byName) == 0 {
		return fmt.Errorf("row %d is an object, but the model has no column names; send a list of %s values", row, r.columns)
	}
	start, count := len(r.values), r.columns.Count
	r.values = append(r.values, make([]float64, count)...)
	r.given = append(r.given[:0], make([]bool, count)...)
	err := r.json.Object(func(key []byte) error {
		column, known := r.byName[string(key)]
		if !known && r.columns.Underscored {
			column, known = r.byName[string(bytes.ReplaceAll(key, []byte(" "), []byte("_")))]
		}
		if !known {
			return fmt.Errorf("row %d has the unknown column %s; the model takes %s", row, excerpt.Quote(string(key)), r.columns)
		}
		if r.given[column] {
			return fmt.Errorf("row %d has the column %s twice", row, excerpt.Quote(string(key)))
		}
		x, unfit, err := r.readValue(row, column)
		r.values[start+column], r.given[column] = x, true
		return errors.Join(unfit, err)
	})
	if err != nil {
		return err
	}
	if absent := slices.Index(r.given, false); absent >= 0 {
		return fmt.Errorf("row %d lacks the column %q; send null for a missing value", row, r.columns.Names[absent])
	}
	return nil
}

// readValue reads one cell. Reading can go on after a value that is unfit for its column, but not after err.
func (r *request) readValue(row, column int) (x float64, unfit, err error) {
	var categories *engine.Categories
	if column < len(r.columns.Categories) {
		categories = r.columns.Categories[column]
	}
	var text []byte
	kind := r.json.Peek()
	switch kind {
	case jsonscan.Number:
		text, err = r.json.Number()
		x, _ = strconv.ParseFloat(string(text), 64) // an overflow gives an infinity, as in Python
	case jsonscan.Bool:
		x, err = r.json.Bool()
	case jsonscan.Null:
		x, err = math.NaN(), r.json.Null()
	case jsonscan.String:
		text, err = r.json.Text()
	case jsonscan.Invalid:
		err = r.json.Unexpected("a value")
	default:
		err = fmt.Errorf("%s is %s; the model takes rows of %s single values", r.cell(row, column), kind, r.columns)
	}
	switch {
	case err != nil:
		return 0, nil, err
	case column >= r.columns.Count:
	case kind == jsonscan.String && categories == nil:
		unfit = fmt.Errorf("%s is a string; send a number, or null for a missing value", excerpt.Quote(string(text)))
	case kind == jsonscan.String:
		x, unfit = categories.EncodeString(text)
	case categories != nil:
		x, unfit = categories.EncodeNumber(x)
	}
	if unfit != nil {
		unfit = fmt.Errorf("%s: %w", r.cell(row, column), unfit)
	}
	return x, unfit, nil
}

func (r *request) cell(row, column int) string {
	if column < len(r.columns.Names) {
		return fmt.Sprintf("row %d, column %q", row, r.columns.Names[column])
	}
	return fmt.Sprintf("row %d, column %d", row, column)
}
