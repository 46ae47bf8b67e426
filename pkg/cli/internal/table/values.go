package table

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/pkg/cli/internal/payload"
	"github.com/salver-dev/salver/predictors/tensor"
)

const null = "null"

// Kind is the type of a column of JSON values. Each can hold those before it.
type Kind int

// The values of Kind. Text has the JSON of a value that is no string, and JSON that of a string too.
const (
	Booleans Kind = iota
	Integers
	Floats
	Text
	JSON
	// strictText holds only strings.
	strictText
)

// KindOf returns the narrowest Kind that holds all values, and Text if all are null.
func KindOf(values []string) Kind {
	kind, found := Booleans, false
	for _, value := range values {
		switch found = found || value != null; {
		case value == null || value == "true" || value == "false":
		case strings.ContainsAny(value[:1], `"[{`):
			return Text
		case kind < Floats:
			if _, err := strconv.ParseInt(value, 10, 64); err != nil {
				kind = Floats
			} else {
				kind = Integers
			}
		}
	}
	if !found {
		return Text
	}
	return kind
}

// kindOf returns the Kind to send a column as. The server decides whether a float suits a column of integers.
func kindOf(column payload.Sent, values []string) Kind {
	own := KindOf(values)
	switch {
	case column.Nested():
		return JSON
	case column.Datatype == string(tensor.Bytes) && column.Dtype != "decimal":
		return strictText
	case column.Datatype == string(tensor.Bytes):
		return Text
	case strings.HasPrefix(column.Datatype, "FP"):
		return Floats
	case own != Text:
		return own
	case column.Datatype == "" && slices.ContainsFunc(values, func(value string) bool { return value != null }):
		return strictText
	}
	return Floats
}

// FromJSON returns values as a column, and the places of those that are not of its kind.
func FromJSON(values []string, kind Kind) (column tensor.Tensor, invalid []int) {
	column.Shape = []int{len(values)}
	switch kind {
	case Booleans:
		invalid = fill(&column, values, false, strconv.ParseBool)
	case Integers:
		invalid = fill(&column, values, 0, func(value string) (int64, error) { return strconv.ParseInt(asNumber(value), 10, 64) })
	case Floats:
		invalid = fill(&column, values, math.NaN(), func(value string) (float64, error) {
			x, err := strconv.ParseFloat(asNumber(value), 64)
			if errors.Is(err, strconv.ErrRange) {
				return x, nil
			}
			return x, err
		})
		column.Missing = nil
	default:
		invalid = fill(&column, values, "", func(value string) (text string, err error) {
			switch {
			case kind == JSON || kind == Text && value[0] != '"':
				return value, nil
			case value[0] == '"' && !strings.Contains(value, `\`):
				return value[1 : len(value)-1], nil
			}
			err = json.Unmarshal([]byte(value), &text)
			return text, err
		})
	}
	return column, invalid
}

func asNumber(value string) string {
	switch value {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	return value
}

func fill[T any](column *tensor.Tensor, values []string, missing T, parse func(string) (T, error)) (invalid []int) {
	data := make([]T, len(values))
	column.Data = data
	for i, value := range values {
		var err error
		if value == null {
			data[i] = missing
			column.MarkMissing(i)
		} else if data[i], err = parse(value); err != nil {
			invalid = append(invalid, i)
		}
	}
	return invalid
}
