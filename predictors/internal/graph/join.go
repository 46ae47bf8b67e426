package graph

import (
	"fmt"
	"slices"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// joinForms returns the outputs of steps that each answer some of the rows, or nil if none of them can answer.
func joinForms(steps []*step) (joined form, err error) {
	count := len(steps)
	if steps = slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.gives == nil }); len(steps) == 0 {
		return nil, nil
	}
	first := steps[0]
	for _, s := range steps {
		if !slices.Equal(slices.Sorted(slices.Values(s.gives.usual())), slices.Sorted(slices.Values(first.gives.usual()))) {
			return nil, fmt.Errorf("the answers cannot be joined: %q gives %s, and %q gives %s",
				first.name, excerpt.List(first.gives.usual()), s.name, excerpt.List(s.gives.usual()))
		}
	}
	for _, o := range first.gives {
		if all, err := joinOutput(steps, o.name); err == nil {
			if len(steps) < count && isFloat(all.datatype) {
				all.datatype = tensor.FP64 // the service that is missing may have more digits
			}
			joined = append(joined, all)
		} else if !o.extra {
			return nil, err
		}
	}
	return joined, nil
}

// joinOutput returns an output that can hold what each step gives under a name.
func joinOutput(steps []*step, name string) (joined output, err error) {
	// told is the first step that says what it gives.
	var told *step
	for i, s := range steps {
		own := s.gives.find(name)
		if own == nil {
			return joined, fmt.Errorf("%q has no %s", s.name, name)
		}
		if i == 0 {
			joined = *own
		} else if both, advice := joined.join(*own); advice == "" {
			joined = both
		} else {
			return joined, mismatch(steps, told, s, name, advice)
		}
		if told == nil && own.meaning != unknown {
			told = s
		}
	}
	return joined, nil
}

func mismatch(steps []*step, a, b *step, name, advice string) error {
	if a == nil {
		a = steps[0]
	}
	return fmt.Errorf("the answers cannot be joined: %q gives %s, and %q gives %s: %s", a.name, describe(a, name), b.name, describe(b, name), advice)
}

func describe(s *step, name string) string {
	if o := s.gives.find(name); o.meaning != unknown {
		return o.String()
	}
	return "what it does not describe"
}

const (
	askForProbabilities = "set output: predict_proba on each"
	nameClasses         = "give classes to a model that does not store its labels"
)

// join returns an output that can hold the values of both. If there is none, it returns advice for the error message.
func (o output) join(other output) (_ output, advice string) {
	datatype, fits := common(o.datatype, other.datatype)
	all, related := o.classes.union(other.classes)
	switch a, b := o.meaning, other.meaning; {
	case (a == probabilities || b == probabilities) && (a != b && a != unknown && b != unknown):
		return o, askForProbabilities
	case a == probabilities || b == probabilities:
		if !o.classes.known() || !other.classes.known() || !related {
			return o, nameClasses
		}
		o.shape = []int{len(all.names)}
	case a == unknown || b == unknown:
		o.meaning, o.shape = max(a, b), nil
		if all = o.classes; a == unknown {
			all = other.classes
		}
	case (a == labels) != (b == labels) && (a == positive || b == positive):
		return o, askForProbabilities
	case !fits || !sameShape(o.shape, other.shape) || (a == labels) != (b == labels):
		return o, "they must give the same kind of answer"
	case a == positive && b == positive:
		if all = o.classes; !o.classes.numbered && !other.classes.numbered && classKey(all.names[1]) != classKey(other.classes.names[1]) {
			return o, askForProbabilities
		}
	case a != b:
		o.meaning, all = numbers, classes{}
	case !o.classes.known() || !other.classes.known():
		all = classes{}
	}
	o.datatype, o.classes = datatype, all
	return o, ""
}

// fit converts a step's tensor, which own describes, to the class order and the datatype of the joined output.
func (o *output) fit(t tensor.Tensor, own *output) (tensor.Tensor, error) {
	return o.convert(o.lineUp(t, own))
}

// lineUp puts a step's own probabilities in the order of the joined output's classes. It leaves other answers alone.
func (o *output) lineUp(t tensor.Tensor, own *output) tensor.Tensor {
	if o.meaning == probabilities && o.classes.known() {
		return own.classes.lineUp(t, o.classes)
	}
	return t
}

// alike gives tensors one datatype. They can differ where a model did not say what it gives.
func alike(parts []tensor.Tensor, steps []*step) (err error) {
	datatype := parts[0].Datatype()
	for i, t := range parts {
		var fits bool
		if datatype, fits = common(datatype, t.Datatype()); !fits || !slices.Equal(t.Shape[1:], parts[0].Shape[1:]) {
			return fmt.Errorf("the answers cannot be joined: %q gave %s of the shape %v, and %q gave %s of the shape %v",
				steps[0].name, parts[0].Datatype(), parts[0].Shape, steps[i].name, t.Datatype(), t.Shape)
		}
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		parts[i], err = cast.To(parts[i], datatype)
	}
	return err
}

// fitAll is fit for a whole answer.
func (f form) fitAll(got answer, from *step) (_ answer, err error) {
	for i, t := range got.outputs {
		if got.outputs[i], err = f.find(t.Name).fit(t, from.gives.find(t.Name)); err != nil {
			return got, inNode(from.name, err)
		}
	}
	return got, nil
}
