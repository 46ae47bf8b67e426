package pipeline

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// Numbers agree to this part of their size, and of the typical answer's, as sums may cancel.
	relative, ofTypical = 1e-5, 5e-6
	// leastAnswered is how many rows a check must compare.
	leastAnswered = 16
	// maxRefused bounds the refusals that Python is asked for, one at a time.
	maxRefused = 32
	// A file keeps at most this many rows, and this many values in them, so that it still starts at once.
	recordedRows, recordedCells = 128, 1 << 14
)

// recorded is rows, each as a V1 request has it, with the original's answers.
type recorded struct {
	Rows    []string          `json:"rows"`
	Answers map[string]answer `json:"answers"`
	// Refused are rows for which the original raised an error.
	Refused []string `json:"refused,omitempty"`
}

func mostRecorded(width int) int { return max(4, min(recordedRows, recordedCells/max(1, width))) }

// bounded refuses more rows than a conversion records. One text could otherwise hold any number of them.
func (r recorded) bounded(width int) error {
	several := func(row string) bool { return !json.Valid([]byte(strings.ReplaceAll(row, "Infinity", "1"))) }
	if len(r.Rows) == 0 || len(r.Rows) > mostRecorded(width) || len(r.Refused) > maxRefused || slices.ContainsFunc(slices.Concat(r.Rows, r.Refused), several) {
		return errors.New("it has no check rows, or too many")
	}
	return nil
}

// answer is one output. It has Floats, as little-endian float64s, or else Labels.
type answer struct {
	Datatype tensor.Datatype `json:"datatype"`
	Shape    []int           `json:"shape"`
	Floats   []byte          `json:"floats,omitempty"`
	Labels   []string        `json:"labels,omitempty"`
}

func answerOf(t tensor.Tensor, labels bool) answer {
	a := answer{Datatype: t.Datatype(), Shape: t.Shape}
	if floats, numeric := t.Floats(); numeric && !labels {
		a.Floats, _ = binary.Append(nil, binary.LittleEndian, floats) // floats cannot fail
		return a
	}
	for values, i := reflect.ValueOf(t.Data), 0; i < values.Len(); i++ {
		a.Labels = append(a.Labels, fmt.Sprint(values.Index(i)))
	}
	return a
}

func (a answer) floats() []float64 {
	floats := make([]float64, len(a.Floats)/8)
	_, _ = binary.Decode(a.Floats, binary.LittleEndian, floats) // they fit by their count
	return floats
}

// differs says how a is not the original's answer. It shows no input, as that may be the owner's example.
func (a answer) differs(want answer, times float64) error {
	if a.Datatype != want.Datatype || !slices.Equal(a.Shape, want.Shape) || len(a.Floats) != len(want.Floats) || len(a.Labels) != len(want.Labels) {
		return fmt.Errorf("it is %s of shape %v, and the library's is %s of shape %v", a.Datatype, a.Shape, want.Datatype, want.Shape)
	}
	for i, label := range a.Labels {
		if label != want.Labels[i] {
			return fmt.Errorf("one row gets %.80q, and %.80q from the library", label, want.Labels[i])
		}
	}
	wanted := want.floats()
	slack := ofTypical * typical(wanted, len(a.Shape) > 1)
	for i, x := range a.floats() {
		y := wanted[i]
		if agrees := x == y || math.IsNaN(x) && math.IsNaN(y) || !math.IsInf(y, 0) && math.Abs(x-y) <= times*(relative*math.Abs(y)+slack); !agrees {
			return fmt.Errorf("one row gets %.9g, and %.9g from the library", x, y)
		}
	}
	return nil
}

// typical is the median size, or among several columns a high one, as most of many probabilities are near 0.
func typical(values []float64, several bool) float64 {
	var sizes []float64
	for _, x := range values {
		if !math.IsNaN(x) && !math.IsInf(x, 0) {
			sizes = append(sizes, math.Abs(x))
		}
	}
	if slices.Sort(sizes); len(sizes) == 0 {
		return 0
	}
	if several {
		return max(sizes[len(sizes)/2], min(1, sizes[len(sizes)-1]))
	}
	return sizes[len(sizes)/2]
}

type checker struct {
	ctx     context.Context
	model   *model
	schema  *schema.Schema
	decoder *v1.Decoder
}

func newChecker(ctx context.Context, m *model) *checker {
	return &checker{ctx, m, m.metadata.Schema, v1.NewDecoder(m.metadata)}
}

func (c *checker) decode(rows ...string) ([]tensor.Tensor, error) {
	return c.decoder.Decode([]byte(`{"instances":[` + strings.Join(rows, ",") + "]}"))
}

// ask returns each of the model's outputs.
func (c *checker) ask(e engine.Engine, inputs []tensor.Tensor) (map[string]answer, error) {
	answers := map[string]answer{}
	for _, output := range c.model.metadata.Outputs {
		got, err := e.Predict(c.ctx, inputs, output.Name)
		if err != nil {
			return nil, err
		}
		if len(got) != 1 {
			return nil, engine.BadInput("%s gives several outputs", output.Name)
		}
		answers[output.Name] = answerOf(got[0], output.Name == engine.Predict && c.model.root.Classes > 0)
	}
	return answers, nil
}

func (c *checker) askRows(e engine.Engine, rows ...string) (map[string]answer, error) {
	inputs, err := c.decode(rows...)
	if err != nil {
		return nil, err
	}
	return c.ask(e, inputs)
}

func agree(got, want map[string]answer) error { return agreeWithin(got, want, 1) }

// agreeWithin allows some times the usual difference.
func agreeWithin(got, want map[string]answer, times float64) error {
	for _, name := range []string{engine.Probabilities, engine.Predict} {
		if err := got[name].differs(want[name], times); err != nil {
			return fmt.Errorf("its %s differs on the check's rows: %w", name, err)
		}
	}
	return nil
}

// isRefusal tells a model that has raised an error from an engine that has broken down.
func isRefusal(err error) bool {
	return errors.As(err, new(*engine.InputError)) || errors.As(err, new(*engine.ModelError))
}

// checkRows is the rows that the native model answers, and one for each step and column that refuses some.
type checkRows struct {
	answered, refused []string
	// reasons has why each was refused, and err is any other error.
	reasons []error
	seen    map[stepError]int
	err     error
}

// sort tries a row, and reports whether it was answered. A row that the schema refuses reaches neither engine.
func (c *checker) sort(rows *checkRows, row string) bool {
	inputs, err := c.decode(row)
	if err != nil {
		return false
	}
	_, err = c.model.Predict(c.ctx, inputs)
	var lacking unsupported
	switch refused, byStep := errors.AsType[stepError](err); {
	case err == nil:
		rows.answered = append(rows.answered, row)
	case byStep:
		// Two of a kind, as a step may refuse both a gap and an unknown value.
		if refused.InputError = nil; rows.seen[refused] < 2 {
			rows.seen[refused]++
			rows.refused, rows.reasons = append(rows.refused, row), append(rows.reasons, err)
		}
	case rows.err != nil:
	case errors.As(err, &lacking):
		rows.err = lacking.cause
	case !errors.As(err, new(*engine.InputError)):
		rows.err = err
	}
	return err == nil
}

// compare holds the model to the original, and returns a part of the comparison for its file.
func (c *checker) compare(original engine.Engine, rows *checkRows) (r recorded, err error) {
	switch {
	case rows.err != nil:
		return r, rows.err
	case len(rows.answered) < leastAnswered && len(rows.reasons) > 0:
		return r, fmt.Errorf("it answers too few of the rows that were made up to check it (%w); deploy with example=", rows.reasons[0])
	case len(rows.answered) < leastAnswered:
		return r, errors.New("no rows could be made up to check it; deploy with example=")
	}
	if _, err := c.compareRows(original, rows.answered); err != nil {
		return r, err
	}
	for _, i := range spread(len(rows.refused), maxRefused) {
		inputs, _ := c.decode(rows.refused[i]) // sort has decoded it
		if _, err := original.Predict(c.ctx, inputs); err == nil {
			step, _ := errors.AsType[stepError](rows.reasons[i])
			return r, fmt.Errorf("%s would refuse a row that the library answers", step.step)
		} else if !isRefusal(err) {
			return r, err
		}
		if len(r.Refused)*c.model.input.width < recordedCells {
			r.Refused = append(r.Refused, rows.refused[i])
		}
	}
	for _, i := range spread(len(rows.answered), mostRecorded(c.model.input.width)) {
		r.Rows = append(r.Rows, rows.answered[i])
	}
	r.Answers, err = c.compareRows(original, r.Rows)
	return r, err
}

func (c *checker) compareRows(original engine.Engine, rows []string) (map[string]answer, error) {
	got, err := c.askRows(c.model, rows...)
	if err != nil {
		return nil, err
	}
	want, err := c.askRows(original, rows...)
	if isRefusal(err) {
		return nil, fmt.Errorf("it would answer a row on which the library fails: %w", err)
	} else if err != nil {
		return nil, err
	}
	return want, agree(got, want)
}

// spread returns up to most indexes below count, evenly apart.
func spread(count, most int) []int {
	indexes := make([]int, min(count, most))
	for i := range indexes {
		indexes[i] = i * count / len(indexes)
	}
	return indexes
}

// replay holds the model to what was recorded.
func (c *checker) replay(r recorded) error {
	if err := r.bounded(c.model.input.width); err != nil {
		return err
	}
	got, err := c.askRows(c.model, r.Rows...)
	if err != nil {
		return err
	}
	for _, row := range r.Refused {
		if _, err := c.askRows(c.model, row); !errors.As(err, new(stepError)) {
			return errors.New("it does not refuse a row that the library refused")
		}
	}
	return agree(got, r.Answers)
}
