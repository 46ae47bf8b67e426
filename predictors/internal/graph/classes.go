package graph

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salver-dev/salver/internal/cast"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/tensor"
)

// classes are a classifier's labels, in the order of its probabilities.
type classes struct {
	names []string
	// numbered says that the model stores no labels, so they are assumed to be 0, 1 and so on.
	numbered bool
}

func numberedClasses(count int) classes {
	c := classes{names: make([]string, count), numbered: true}
	for i := range c.names {
		c.names[i] = strconv.Itoa(i)
	}
	return c
}

func (c classes) known() bool { return len(c.names) > 0 }

func (c classes) String() string { return excerpt.List(c.names) }

// classKey is the same for each way to write a label: a booster that was trained on booleans has the classes 0 and 1.
func classKey(name string) string {
	if number, ok := asNumber(name); ok && (strings.ContainsAny(name, "eE") || strings.HasSuffix(name, ".0")) {
		return number
	}
	return name
}

func (c classes) places() map[string]int {
	places := make(map[string]int, len(c.names))
	for i, name := range c.names {
		places[classKey(name)] = i
	}
	return places
}

// union returns the classes of both models, sorted unless the two lists are equal. related reports whether the models can
// be for the same problem. One model may not have seen every class, but two models that share no class must be naming
// them differently.
func (c classes) union(other classes) (_ classes, related bool) {
	if slices.Equal(c.names, other.names) {
		return classes{c.names, c.numbered && other.numbered}, c.known()
	}
	if c.numbered {
		c, other = other, c
	}
	both, places, shared := classes{slices.Clone(c.names), c.numbered}, c.places(), 0
	for _, name := range other.names {
		if _, found := places[classKey(name)]; found {
			shared++
		} else {
			both.names = append(both.names, name)
		}
	}
	numeric := !slices.ContainsFunc(both.names, func(name string) bool { _, ok := asNumber(name); return !ok })
	slices.SortFunc(both.names, func(a, b string) int { return compareLabels(classKey(a), classKey(b), numeric) })
	return both, shared > 0 && (!other.numbered || len(c.names) == shared && len(other.names) == shared)
}

// lineUp reorders the columns of probabilities from the classes c to the classes to, which must include all of c. A class
// that is not in c gets 0.
func (c classes) lineUp(t tensor.Tensor, to classes) tensor.Tensor {
	if slices.Equal(c.names, to.names) {
		return t
	}
	given, _ := t.Floats()
	lined, places := make([]float64, t.Shape[0]*len(to.names)), to.places()
	for i, name := range c.names {
		for row, at := 0, places[classKey(name)]; row < t.Shape[0]; row++ {
			lined[row*len(to.names)+at] = given[row*len(c.names)+i]
		}
	}
	return tensor.Tensor{Name: t.Name, Shape: []int{t.Shape[0], len(to.names)}, Data: lined}
}

// labels returns the classes as a tensor of the given datatype. If the datatype is empty, they are integers if possible,
// else strings.
func (c classes) labels(datatype tensor.Datatype) (tensor.Tensor, error) {
	if datatype == "" {
		if t, err := c.labels(tensor.Int64); err == nil && !slices.ContainsFunc(c.names, isCode) {
			return t, nil
		}
		datatype = tensor.Bytes
	}
	t := tensor.Tensor{Shape: []int{len(c.names)}, Data: c.names}
	if datatype == tensor.Bytes {
		return t, nil
	}
	t.Data = datatype.Make(len(c.names))
	for i, name := range c.names {
		number, ok := asNumber(name)
		label, err := cast.To(scalar(number), datatype)
		if !ok || err != nil {
			return t, fmt.Errorf("the class %s is not %s, as the labels are", excerpt.Quote(name), datatype)
		}
		reflect.Copy(reflect.ValueOf(t.Data).Slice(i, i+1), reflect.ValueOf(label.Data))
	}
	return t, nil
}

// isCode reports whether a label such as 01 or +1 would lose characters as an integer.
func isCode(name string) bool {
	n, err := strconv.ParseInt(name, 10, 64)
	return err == nil && strconv.FormatInt(n, 10) != name
}

// scalar reads a number, as an integer if it is one, since a float would round a long one.
func scalar(number string) tensor.Tensor {
	if whole, err := strconv.ParseInt(number, 10, 64); err == nil {
		return tensor.Tensor{Shape: []int{1}, Data: []int64{whole}}
	}
	x, _ := strconv.ParseFloat(number, 64)
	return tensor.Tensor{Shape: []int{1}, Data: []float64{x}}
}

// likeliest returns the label of each row's largest probability. A tie goes to the first label.
func likeliest(probabilities, labels tensor.Tensor) tensor.Tensor {
	values, _ := probabilities.Floats()
	best := make([]int, 0, probabilities.Shape[0])
	for row := range slices.Chunk(values, labels.Len()) {
		best = append(best, max(0, slices.Index(row, slices.Max(row)))) // Index returns -1 if the maximum is NaN
	}
	return labels.Take(best)
}
