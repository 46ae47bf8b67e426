package trial

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/x448/float16"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// maxValues bounds a made-up tensor.
	maxValues   = 1 << 22
	giveExample = "deploy with example=, or put an example in " + schema.File
)

// misfit matches the libraries' errors that mean that a pipeline's steps do not fit together, whatever the input values are.
var misfit = regexp.MustCompile(`(?i)features, but|feature.names|number of features|mismatch|not aligned|broadcast|not fitted|columns are missing`)

// rowCounts are the batch sizes to try. They differ, so that a model that accepts only one size is not mistaken for a broken one.
var rowCounts = [schema.Samples]int{2, 3, 1}

// tryMadeUp tries generated rows, and stops at the first set that the model answers. A model may refuse such values for
// good reasons, so it counts as broken only if every set fails with the same error, and the values cannot explain that
// error.
func (t *trial) tryMadeUp() error {
	var failures []error
	for n := range schema.Samples {
		inputs := t.makeUp(n)
		if inputs == nil {
			return nil
		}
		err := t.answer(inputs, false)
		if errors.As(err, new(*memory.TooLarge)) {
			err = engine.BadInput("%v", err)
		}
		if err == nil || isFatal(err) {
			return err
		}
		failures = append(failures, err)
	}
	first := failures[0]
	alike := !slices.ContainsFunc(failures, func(err error) bool { return gist(err) != gist(first) })
	if alike && t.isCertain(first) {
		return fmt.Errorf("the model fails on every row that was made up from its schema: %w. If it needs other values, %s", first, giveExample)
	}
	t.warn("the model has not been seen to answer, as it fails on made-up rows (%v); %s", first, giveExample)
	return nil
}

// gist returns an error's message without its digits, so that messages that differ only in a row count compare equal.
func gist(err error) string {
	return strings.Join(strings.FieldsFunc(err.Error(), func(c rune) bool { return c >= '0' && c <= '9' }), "")
}

// isCertain reports whether a failure would be the same with real rows.
func (t *trial) isCertain(failure error) bool {
	refused := errors.As(failure, new(*engine.InputError))
	if s := t.metadata.Schema; s.Count() > 0 {
		// A step that searches a string for a pattern raises one of these errors when there is no match.
		unmatched := strings.Contains(failure.Error(), "IndexError") || strings.Contains(failure.Error(), "NoneType")
		if refused {
			return !t.Guessed && !t.OwnCode && misfit.MatchString(failure.Error())
		}
		return !t.Guessed && (!t.OwnCode || !unmatched || !s.Invents())
	}
	// The made-up input may be at fault: an integer may be an index, and a network may need a dynamic dimension to be larger.
	return !refused && !t.OwnCode && !slices.ContainsFunc(t.metadata.Signature().Inputs, func(spec tensor.Spec) bool {
		isText := spec.Datatype == tensor.Bytes && t.metadata.Platform == "sklearn"
		return !isText && !strings.HasPrefix(string(spec.Datatype), "FP") || len(spec.Shape) == 0 || slices.Contains(spec.Shape[1:], tensor.Dynamic)
	})
}

// makeUp returns nil if the model does not say enough of its inputs.
func (t *trial) makeUp(n int) (inputs []tensor.Tensor) {
	if s := t.metadata.Schema; s.Count() > 0 {
		rows, _ := json.Marshal(slices.Repeat([]any{s.SampleRow(n)}, rowCounts[n]))
		inputs, err := t.decode(rows)
		if err != nil {
			t.warn("the model has not been tried, as no row could be made up (%v); %s", err, giveExample)
			return nil
		}
		return inputs
	}
	for _, spec := range t.metadata.Signature().Inputs {
		shape := slices.Clone(spec.Shape)
		for i, size := range shape {
			if size == tensor.Dynamic {
				shape[i] = rowCounts[n]
			}
		}
		count, ok := tensor.Elements(shape)
		if !ok || count > maxValues {
			return nil
		}
		input := tensor.Tensor{Name: spec.Name, Shape: shape, Data: spec.Datatype.Make(count)}
		values := reflect.ValueOf(input.Data)
		for i, value := 0, reflect.ValueOf(sample(spec.Datatype, n)).Convert(values.Type().Elem()); i < count; i++ {
			values.Index(i).Set(value)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

func sample(datatype tensor.Datatype, n int) any {
	switch datatype {
	case tensor.Bytes:
		return schema.SampleText(n)
	case tensor.Bool:
		return n != 1
	case tensor.FP16:
		return float16.Fromfloat32(float32((n + 1) % 2))
	}
	return (n + 1) % 2
}
