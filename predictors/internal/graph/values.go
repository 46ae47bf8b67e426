package graph

import (
	"cmp"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/tensor"
)

func isFloat(d tensor.Datatype) bool { return strings.HasPrefix(string(d), "FP") }

// common returns a datatype that holds the values of two others, or false for text and numbers.
func common(a, b tensor.Datatype) (tensor.Datatype, bool) {
	switch {
	case a == b:
		return a, true
	case a == "" || b == "":
		return "", true
	case a == tensor.Bytes || b == tensor.Bytes:
		return "", false
	case isFloat(a) || isFloat(b):
		return tensor.FP64, true
	}
	return tensor.Int64, true
}

// texts returns a function that gives a column's value as a string, or false if the value is missing. A number has the
// same string in every datatype, so 7 and 7.0 are "7", and a boolean is "0" or "1". Splits hash this string, so it must
// never change.
func texts(t tensor.Tensor) func(i int) (string, bool) {
	values := reflect.ValueOf(t.Data)
	floats, _ := t.Floats()
	bits := 64
	if t.Datatype() == tensor.FP32 {
		bits = 32
	}
	return func(i int) (string, bool) {
		switch value := values.Index(i); {
		case t.Missing != nil && t.Missing[i]:
			return "", false
		case floats == nil:
			return value.String(), true
		case value.CanInt():
			return strconv.FormatInt(value.Int(), 10), true
		case value.Kind() == reflect.Uint64:
			return strconv.FormatUint(value.Uint(), 10), true
		}
		return numberText(floats[i], bits), !math.IsNaN(floats[i])
	}
}

func numberText(x float64, bits int) string {
	if x == math.Trunc(x) {
		bits = 64
	}
	return strconv.FormatFloat(x+0, 'f', -1, bits) // the sum turns -0 into 0
}

// asNumber parses a number or a boolean, and returns the string that the function texts would give for it.
func asNumber(text string) (string, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10), true
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
		return numberText(x, 64), true
	}
	truth, known := map[string]string{"false": "0", "true": "1"}[strings.ToLower(text)]
	return truth, known
}

// inUTC formats a date or a time in UTC, to the second. It returns any other text unchanged.
func inUTC(text string) string {
	const plain = "2006-01-02T15:04:05"
	if len(text) < len(time.DateOnly) || text[4] != '-' || text[7] != '-' {
		return text
	}
	for _, layout := range []string{time.RFC3339, plain, time.DateOnly} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t.UTC().Format(plain)
		}
	}
	return text
}

// compareLabels orders numbers by their size, as scikit-learn orders its classes.
func compareLabels(a, b string, numeric bool) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if numeric && errA == nil && errB == nil {
		return cmp.Compare(x, y)
	}
	return cmp.Compare(a, b)
}
