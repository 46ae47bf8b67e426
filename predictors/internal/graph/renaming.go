package graph

import (
	"context"
	"errors"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// renaming maps the class index that a model predicts to the label in the node's classes.
type renaming struct {
	labels tensor.Tensor
	// doubtful says that the model's number may already be the label, as an ONNX model's can be. The number then counts
	// as a class index only if it is the index of the row's largest probability.
	doubtful bool
}

// newRenaming returns nil if the model's own answer is right. Otherwise it gives the output the labels' datatype.
func newRenaming(m engine.Metadata, o *output) *renaming {
	if o.meaning != labels || !o.classes.known() || len(m.Classes) > 0 || o.datatype == "" || o.datatype == tensor.Bytes ||
		slices.Equal(o.classes.names, numberedClasses(len(o.classes.names)).names) {
		return nil
	}
	r := &renaming{}
	r.labels, _ = o.classes.labels("") // with no datatype it cannot fail
	o.datatype = r.labels.Datatype()
	r.doubtful = o.datatype != tensor.Bytes && !isBooster(m)
	return r
}

func (l *leaf) rename(ctx context.Context, inputs []tensor.Tensor, t tensor.Tensor) (tensor.Tensor, error) {
	count := l.renaming.labels.Len()
	numbers, _ := t.Floats()
	best, picks := numbers, make([]int, len(numbers))
	if l.renaming.doubtful && l.gives.find(engine.Probabilities) != nil {
		chances, err := l.ask(ctx, inputs, engine.Probabilities, len(numbers))
		if err != nil {
			return t, err
		}
		places, _ := numberedClasses(count).labels(tensor.FP64)
		best, _ = likeliest(chances, places).Floats()
	}
	own, _ := l.renaming.labels.Floats()
	for row, x := range numbers {
		if picks[row] = int(x); x != best[row] {
			picks[row] = slices.Index(own, x)
		}
		if picks[row] < 0 || picks[row] >= count {
			return t, errors.New("the model gave a label that is none of the node's classes; correct them")
		}
	}
	return l.renaming.labels.Take(picks), nil
}
