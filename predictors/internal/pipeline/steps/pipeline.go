package steps

import (
	"context"

	"github.com/salver-dev/salver/predictors/internal/pipeline/stored"
	"github.com/salver-dev/salver/predictors/internal/pipeline/table"
)

func init() {
	addTransformer("pipeline", loadChain)
	addModel("pipeline", loadPipeline)
}

func loadChain(n Node, in Layout) (Transform, Layout) {
	var chain []Transform
	for _, child := range n.Children("transformers", stored.Any) {
		var transform Transform
		transform, in = n.Transformer(child, in)
		chain = append(chain, transform)
	}
	return func(ctx context.Context, t *table.Table) (_ *table.Table, err error) {
		for i := 0; i < len(chain) && err == nil; i++ {
			t, err = chain[i](ctx, t)
		}
		return t, err
	}, in
}

func loadPipeline(n Node, in Layout) Model {
	chain, out := loadChain(n, in)
	m := n.Model(n.Child("model"), out)
	m.Predict, m.Probabilities, m.Decision = then(chain, m.Predict), then(chain, m.Probabilities), then(chain, m.Decision)
	if last := m.Explanation; last != nil && last.WhyNot == "" {
		m.Explanation = &Explanation{Scores: last.Scores, Explain: func(ctx context.Context, t *table.Table, add func(int, int, Origin, float64)) error {
			t, err := chain(ctx, t)
			if err != nil {
				return err
			}
			return last.Explain(ctx, t, add)
		}}
	}
	return m
}

// then returns one transform after another, or nil if the second is nil.
func then(first, second Transform) Transform {
	if second == nil {
		return nil
	}
	return func(ctx context.Context, t *table.Table) (*table.Table, error) {
		t, err := first(ctx, t)
		if err != nil {
			return nil, err
		}
		return second(ctx, t)
	}
}
