// Package tabular wraps an engine that takes one table of floats, so that requests are checked against a schema.
package tabular

import (
	"context"
	"fmt"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

type model struct {
	engine.Engine
	metadata engine.Metadata
	// input is the wrapped engine's input tensor.
	input tensor.Spec
}

// Over returns the engine with the schema's names, checks and example. The error says how the two do not fit.
func Over(e engine.Engine, declared *schema.Schema) (engine.Engine, error) {
	m := &model{Engine: e, metadata: e.Metadata()}
	inputs, columns := m.metadata.Inputs, m.metadata.Columns
	if len(inputs) != 1 || len(inputs[0].Shape) != 2 || inputs[0].Shape[1] < 1 || inputs[0].Datatype != tensor.FP32 && inputs[0].Datatype != tensor.FP64 {
		return nil, fmt.Errorf("the model takes the tensors %s, and not one table of floats; leave columns out", engine.Names(inputs))
	}
	m.input, columns.Count = inputs[0], inputs[0].Shape[1]
	s, err := arrange(declared, columns)
	if err != nil {
		return nil, err
	}
	if columns.Anonymous() && s.Names() != nil {
		columns.Names, columns.Underscored = s.Names(), false
	}
	columns.Optional, columns.Categories = s.Optional(), slices.Clone(columns.Categories)
	for i := range s.Columns {
		if err := m.encode(&columns, i, &s.Columns[i]); err != nil {
			return nil, fmt.Errorf("the column %q %w", columns.Name(i), err)
		}
	}
	m.metadata.Schema, m.metadata.Columns, m.metadata.Encoded = s, columns, true
	return m, nil
}

// arrange returns the schema with its columns in the model's order. A column that the schema omits keeps the model's description.
func arrange(declared *schema.Schema, columns engine.Columns) (*schema.Schema, error) {
	s, names := *declared, declared.Names()
	if (columns.Anonymous() || names == nil) && s.Count() > 0 && s.Count() != columns.Count {
		return nil, fmt.Errorf("it has %d columns, and the model takes %s", s.Count(), columns)
	}
	if columns.Anonymous() && s.Count() > 0 {
		return &s, nil
	}
	own := columns.Schema()
	s.Columns, s.Width = own.Columns, own.Width
	places := map[string]int{}
	for i, name := range columns.Names {
		places[name] = i
	}
	for i := range declared.Count() {
		c, place := *declared.Column(i), i
		if names == nil {
			c.Name = columns.Names[i]
		} else if own, known := places[columns.Own(names[i])]; known {
			place = own
		} else {
			return nil, fmt.Errorf("it has the column %q, and the model takes %s", names[i], columns)
		}
		// The model's own categories decide.
		if s.Columns[place].Dtype == "category" {
			s.Columns[place].Name, s.Columns[place].Optional = c.Name, c.Optional
		} else {
			s.Columns[place] = c
		}
	}
	return &s, s.Compile()
}

// encode gives a category column the codes of the schema's levels, if the model stores none.
func (m *model) encode(columns *engine.Columns, i int, c *schema.Column) (err error) {
	switch booster := m.metadata.Platform == "xgboost" || m.metadata.Platform == "lightgbm"; {
	case c.Index:
		return fmt.Errorf("is an index, which %s does not read", m.metadata.Platform)
	case c.Numeric() || i < len(columns.Categories) && columns.Categories[i] != nil:
		return nil
	case !booster || c.Levels() == nil:
		return fmt.Errorf("has the dtype %s, and the model takes a number there", c.Dtype)
	case len(columns.Categories) == 0:
		columns.Categories = make([]*engine.Categories, columns.Count)
	}
	columns.Categories[i], err = engine.NewCategories(c.Levels(), c.Unseen == "keep")
	return err
}

func (m *model) Metadata() engine.Metadata { return m.metadata }

func (m *model) conform(inputs []tensor.Tensor) ([]tensor.Tensor, error) {
	if len(inputs) != 1 || inputs[0].Datatype() != tensor.FP64 {
		return inputs, nil // the engine says what it takes
	}
	table, err := m.metadata.Schema.ConformEncoded(inputs[0].Data.([]float64))
	if err != nil {
		return nil, engine.BadInput("%v", err)
	}
	input := tensor.Tensor{Name: m.input.Name, Shape: inputs[0].Shape, Data: table}
	if m.input.Datatype == tensor.FP32 {
		input.Data = tensor.Singles(table)
	}
	return []tensor.Tensor{input}, nil
}

func (m *model) Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error) {
	inputs, err := m.conform(inputs)
	if err != nil {
		return nil, err
	}
	return m.Engine.Predict(ctx, inputs, outputs...)
}

// Explain implements engine.Explainer.
func (m *model) Explain(ctx context.Context, inputs []tensor.Tensor) (tensor.Tensor, error) {
	explainer, ok := m.Engine.(engine.Explainer)
	if !ok {
		return tensor.Tensor{}, engine.ErrNoExplanation
	}
	inputs, err := m.conform(inputs)
	if err != nil {
		return tensor.Tensor{}, err
	}
	return explainer.Explain(ctx, inputs)
}
