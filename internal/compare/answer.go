package compare

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/internal/evidence"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	// maxLabel is the longest text that is taken for a class's name.
	maxLabel = 32
	// maxShown is how many of a row's values Text gives.
	maxShown = 8
)

// Answer is one model's outputs. If they do not share their first dimension, they count as one row.
type Answer struct {
	outputs []*output
	rows    int
}

type output struct {
	tensor.Tensor
	datatype tensor.Datatype
	// numbers is nil for text.
	numbers []float64
	// size is the number of elements, and width that of one row.
	size, width int
}

// Read prepares outputs for comparison.
func Read(outputs []tensor.Tensor) Answer {
	rows, shared := tensor.SharedRows(outputs)
	if !shared {
		rows = 1
	}
	a := Answer{rows: rows}
	for _, t := range outputs {
		numbers, _ := t.Floats()
		a.outputs = append(a.outputs, &output{t, t.Datatype(), numbers, t.Len(), t.Len() / max(rows, 1)})
	}
	return a
}

// Rows returns the number of rows.
func (a Answer) Rows() int { return a.rows }

// HasNumbers reports whether any output is compared by a tolerance.
func (a Answer) HasNumbers() bool {
	return slices.ContainsFunc(a.outputs, func(o *output) bool { return !o.isLabel() })
}

func (a Answer) form() string {
	forms := make([]string, len(a.outputs))
	for i, o := range a.outputs {
		if forms[i] = fmt.Sprint("the shape ", o.Shape); o.Name != "" {
			forms[i] = fmt.Sprintf("%q in %s", o.Name, forms[i])
		}
	}
	return strings.Join(forms, " and ")
}

func (o *output) isLabel() bool {
	return o.datatype != tensor.FP16 && o.datatype != tensor.FP32 && o.datatype != tensor.FP64
}

// text writes an element as JSON would, so that the label 1 is not the label "1".
func (o *output) text(i int) string {
	if o.Missing != nil && o.Missing[i] {
		return "null"
	}
	switch data := o.Data.(type) {
	case []string:
		return strconv.Quote(data[i])
	case []int64:
		return strconv.FormatInt(data[i], 10)
	}
	if o.isLabel() {
		return fmt.Sprint(reflect.ValueOf(o.Data).Index(i))
	}
	return strconv.FormatFloat(o.numbers[i], 'g', 6, 64)
}

// Text writes a row for a person.
func (a Answer) Text(row int) string {
	var values []string
	for _, o := range a.outputs {
		for i := row * o.width; i < min((row+1)*o.width, o.size) && len(values) <= maxShown; i++ {
			values = append(values, fmt.Sprintf("%.60s", o.text(i)))
		}
	}
	if len(values) > maxShown {
		values[maxShown] = "…"
	}
	return strings.Join(values, ", ")
}

// Value is what stands for a row in the classes and in the distribution: a label, or else a number.
type Value struct {
	Label  string
	Number float64
	// Likeliest names the most likely class, if the row could be probabilities.
	Likeliest string
}

// Value reads a row of the first output.
func (a Answer) Value(row int) Value {
	if len(a.outputs) == 0 || a.outputs[0].width == 0 {
		return Value{Label: evidence.Other}
	}
	return a.outputs[0].value(row)
}

// targets returns the things that the model predicts, usually one for each output. An output with several columns that are
// not one probability distribution, as of a multi-label model, gives a target for each column.
func (a Answer) targets() map[string]*output {
	targets := map[string]*output{}
	for _, o := range a.outputs {
		name := o.Name
		if len(a.outputs) == 1 {
			name = ""
		}
		switch room := evidence.MaxTargets - len(targets); {
		case o.width == 0 || room == 0:
		case o.width == 1 || o.width > room || !o.isLabel() && areProbabilities(o.numbers[:o.width]):
			targets[name] = o
		default:
			table := tensor.Tensor{Shape: []int{a.rows, o.width}, Data: o.Data, Missing: o.Missing}
			for i := range o.width {
				targets[strings.TrimSpace(fmt.Sprint(name, " column ", i))] = Read([]tensor.Tensor{table.Column(i)}).outputs[0]
			}
		}
	}
	return targets
}

func (o *output) value(row int) Value {
	if o.isLabel() {
		label := o.text(row * o.width)
		for i := 1; i < o.width && len(label) <= maxLabel; i++ {
			label += "," + o.text(row*o.width+i)
		}
		if len(label) > maxLabel {
			label = evidence.Other
		}
		return Value{Label: label}
	}
	numbers := o.numbers[row*o.width : (row+1)*o.width]
	switch last := numbers[len(numbers)-1]; {
	case !areProbabilities(numbers):
		return Value{Number: numbers[0]}
	case len(numbers) > 2:
		column := "column " + strconv.Itoa(slices.Index(numbers, slices.Max(numbers)))
		return Value{Label: column, Likeliest: column}
	case last > 0.5:
		return Value{Number: last, Likeliest: "more than 0.5"}
	default:
		return Value{Number: last, Likeliest: "0.5 or less"}
	}
}

func areProbabilities(numbers []float64) bool {
	sum := 0.0
	for _, p := range numbers {
		if sum += p; !(p >= -1e-6 && p <= 1+1e-6) {
			return false
		}
	}
	return len(numbers) == 1 || math.Abs(sum-1) < 0.01
}

func (v Value) count(d *evidence.Distribution, side evidence.Side) {
	if v.Label != "" {
		d.Label(side, v.Label)
	} else {
		d.Number(side, v.Number)
	}
}
