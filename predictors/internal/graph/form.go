package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// form describes the outputs that a step can give: predict and perhaps predict_proba, or one output for each node of an
// ensemble with "combine: all".
type form []output

// meaning is what the values of an output are.
type meaning uint8

const (
	unknown meaning = iota
	numbers
	// labels has a class for each row, and probabilities a column for each class.
	labels
	probabilities
	// positive is the probability of the second of two classes, which is what a bare booster predicts.
	positive
)

type output struct {
	name string
	// extra says that the output is returned only if the request names it.
	extra bool
	meaning
	// datatype and shape are both empty if they are not known. shape leaves out the first dimension, which counts the rows.
	datatype tensor.Datatype
	shape    []int
	classes  classes
}

func (o output) String() string {
	switch {
	case o.meaning == labels && o.classes.known():
		return "labels (" + o.classes.String() + ")"
	case o.meaning == labels:
		return "labels of " + string(o.datatype)
	case o.meaning == probabilities && o.classes.known():
		return "the probabilities of " + o.classes.String()
	case o.meaning == probabilities:
		return "probabilities of classes that it does not name"
	case o.meaning == positive:
		return "the probability of the class " + o.classes.names[1]
	}
	return fmt.Sprintf("%s of the shape %v", o.datatype, append([]int{tensor.Dynamic}, o.shape...))
}

func (f form) find(name string) *output {
	if at := slices.IndexFunc(f, func(o output) bool { return o.name == name }); at >= 0 {
		return &f[at]
	}
	return nil
}

func (f form) usual() (names []string) {
	for _, o := range f {
		if !o.extra {
			names = append(names, o.name)
		}
	}
	return names
}

func (f form) specs() (specs []tensor.Spec) {
	for _, o := range f {
		specs = append(specs, tensor.Spec{Name: o.name, Datatype: o.datatype, Shape: append([]int{tensor.Dynamic}, o.shape...)})
	}
	return specs
}

// classes returns the class names for the graph's metadata. It returns none if predict is the probability of the positive
// class, because clients would then mistake that number for a label.
func (f form) classes() []string {
	if o := f.find(engine.Predict); o != nil && o.meaning != positive {
		return cmp.Or(f.find(engine.Probabilities), o).classes.names
	}
	return nil
}

// cells returns roughly how many values the outputs have for each row.
func (f form) cells() (cells int) {
	for _, o := range f {
		n, _ := tensor.Elements(o.shape)
		cells += max(1, n)
	}
	return cells
}

// formOf returns what a model gives as a node, and the model's own name for each of those outputs.
func formOf(m engine.Metadata, call graphspec.Call) (form, map[string]string, error) {
	if m.Prediction = cmp.Or(call.Output, m.Prediction); m.Prediction == "" && len(m.Outputs) > 0 {
		if m.Prediction = engine.Predict; !m.HasOutput(engine.Predict) && len(m.Outputs) > 1 {
			return nil, nil, severalOutputs(m.Outputs)
		} else if !m.HasOutput(engine.Predict) {
			m.Prediction = m.Outputs[0].Name
		}
	}
	if _, err := m.Output(m.Prediction); err != nil && len(m.Outputs) > 0 {
		return nil, nil, errors.New("output: " + err.Error())
	}
	answer, _ := outputOf(m, m.Prediction)
	chances, classifies := outputOf(m, engine.Probabilities)
	isChances := classifies && answer.name == chances.name || m.Prediction == engine.Probabilities
	all, err := classesOf(m, call.Classes, answer, chances)
	if err != nil {
		return nil, nil, err
	}
	asks := map[string]string{engine.Predict: m.Prediction, engine.Probabilities: engine.Probabilities}
	chances = asProbabilities(chances, all)
	usual := answer.name == engine.Predict || answer.name == ownName(m, engine.Predict) || call.Output == ""
	switch single := answer.datatype != "" && len(answer.shape) == 0; {
	case single && isFloat(answer.datatype) && !classifies && len(m.Classes) == 0:
		answer.meaning = numbers
	case isChances, usual && all.known() && slices.Equal(answer.shape, []int{len(all.names)}) && isFloat(answer.datatype):
		answer = asProbabilities(answer, all)
	case single && usual && isFloat(answer.datatype) && len(m.Classes) == 0 && len(all.names) == 2:
		answer.meaning, answer.classes = positive, all
	case usual && (single || answer.datatype == "") && (all.known() || classifies && single):
		answer.meaning, answer.classes = labels, all
	case single && (answer.datatype == tensor.Bytes || answer.datatype == tensor.Bool):
		answer.meaning = labels
	case answer.datatype != "":
		answer.meaning = numbers
	}
	if call.Classes != nil && !answer.classes.known() && !classifies {
		return nil, nil, fmt.Errorf("classes is for a classifier, and this gives %s: remove it", answer)
	}
	answer.name, chances.name, chances.extra = engine.Predict, engine.Probabilities, true
	if !classifies || answer.meaning == numbers {
		return form{answer}, asks, nil
	}
	return form{answer, chances}, asks, nil
}

func severalOutputs(specs []tensor.Spec) error {
	return fmt.Errorf("it gives the outputs %s, and a node has one answer: pick it with output", engine.Names(specs))
}

// ownName resolves an alias.
func ownName(m engine.Metadata, name string) string {
	if at, err := m.Output(name); err == nil {
		return m.Outputs[at].Name
	}
	return name
}

// outputOf returns what is known of an output, under its own name, and whether the model is known to have it.
func outputOf(m engine.Metadata, name string) (o output, exists bool) {
	o.name = ownName(m, name)
	specs := m.Signature().Outputs
	for _, spec := range specs {
		if spec.Name != o.name && (name != "" || len(specs) > 1 && spec.Name != engine.Predict) {
			continue
		}
		if exists = true; len(spec.Shape) > 0 {
			o.datatype, o.shape = spec.Datatype, squeezed(spec.Shape)[1:]
		}
	}
	return o, exists || m.HasOutput(o.name)
}

// squeezed turns the shape [rows, 1] into [rows], and returns any other shape unchanged.
func squeezed(shape []int) []int {
	if len(shape) == 2 && shape[1] == 1 {
		return shape[:1]
	}
	return shape
}

func classesOf(m engine.Metadata, given []string, answer, chances output) (classes, error) {
	count := tensor.Dynamic
	if len(chances.shape) == 1 {
		count = chances.shape[0]
	}
	booster := isBooster(m) || m.Platform == graphspec.Format && isFloat(answer.datatype)
	switch {
	case given != nil && len(m.Classes) > 0 && !slices.Equal(given, m.Classes):
		return classes{}, fmt.Errorf("classes differs from the model's own (%s): remove it", excerpt.List(m.Classes))
	case given != nil && count != tensor.Dynamic && count != len(given):
		return classes{}, fmt.Errorf("classes has %d labels, and the model has %d classes", len(given), count)
	case given != nil:
		return classes{names: given}, nil
	case len(m.Classes) == 0 && booster && count > 1:
		return numberedClasses(count), nil
	}
	return classes{names: m.Classes}, nil
}

func isBooster(m engine.Metadata) bool { return m.Platform == "xgboost" || m.Platform == "lightgbm" }

func asProbabilities(o output, all classes) output {
	if o.meaning, o.classes = probabilities, all; all.known() {
		o.datatype, o.shape = cmp.Or(o.datatype, tensor.FP64), []int{len(all.names)}
	}
	return o
}

// check verifies the shape of a model's tensor, and gives the tensor the output's name and datatype.
func (o *output) check(t tensor.Tensor, rows int) (tensor.Tensor, error) {
	if len(t.Shape) == 0 && rows == 1 {
		t.Shape = []int{1}
	}
	if len(t.Shape) == 0 || t.Shape[0] != rows {
		return t, fmt.Errorf("its answer has the shape %v for %d rows; a graph needs one entry for each row", t.Shape, rows)
	}
	if t.Name = o.name; len(o.shape) == 0 {
		t.Shape = squeezed(t.Shape)
	}
	if o.datatype != "" && !sameShape(o.shape, t.Shape[1:]) {
		return t, fmt.Errorf("its answer has the shape %v, and it was to give %s", t.Shape, o)
	}
	return o.convert(t)
}

// convert gives a tensor the output's datatype.
func (o *output) convert(t tensor.Tensor) (tensor.Tensor, error) {
	if isFloat(t.Datatype()) && o.meaning == numbers && !isFloat(o.datatype) {
		return t, nil // Python infers the dtype from the values, and those at load time happened to be integers
	}
	return cast.To(t, o.datatype)
}

func sameShape(a, b []int) bool {
	return slices.EqualFunc(a, b, func(x, y int) bool { return x == y || x == tensor.Dynamic || y == tensor.Dynamic })
}
