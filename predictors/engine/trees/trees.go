// Package trees is the native engine for XGBoost and LightGBM models. It gives what the library's
// own Booster.predict gives.
package trees

import (
	"context"
	"fmt"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/trees/internal/forest"
	"github.com/salver-dev/salver/predictors/engine/trees/internal/lightgbm"
	"github.com/salver-dev/salver/predictors/engine/trees/internal/xgboost"
	"github.com/salver-dev/salver/predictors/tensor"
)

// maxResults bounds one answer, which for a model of many classes can dwarf its request.
const maxResults = 1 << 24

// LoadXGBoost loads a model that XGBoost saved as JSON or UBJSON.
func LoadXGBoost(data []byte) (engine.Engine, error) {
	return load("xgboost", xgboost.Read, data)
}

// LoadLightGBM loads a model that LightGBM saved as text.
func LoadLightGBM(data []byte) (engine.Engine, error) {
	return load("lightgbm", lightgbm.Read, data)
}

func load(platform string, read func([]byte) (*forest.Model, error), data []byte) (engine.Engine, error) {
	model, err := read(data)
	if err != nil {
		return nil, err
	}
	compiled, err := forest.Compile(model)
	if err != nil {
		return nil, fmt.Errorf("the file is corrupt: %w", err)
	}
	output := tensor.Spec{Name: "predict", Datatype: tensor.FP64, Shape: []int{tensor.Dynamic}}
	if model.Arithmetic.Single {
		output.Datatype = tensor.FP32
	}
	if model.Outputs > 1 {
		output.Shape = append(output.Shape, model.Outputs)
	}
	return &ensemble{forest: compiled, outputs: model.Outputs, metadata: engine.Metadata{
		Platform: platform,
		Inputs:   []tensor.Spec{{Name: "input", Datatype: tensor.FP64, Shape: []int{tensor.Dynamic, model.Columns.Count}}},
		Outputs:  []tensor.Spec{output},
		Columns:  model.Columns,
		Notes:    model.Notes,
	}}, nil
}

type ensemble struct {
	forest   *forest.Forest
	outputs  int
	metadata engine.Metadata
}

func (e *ensemble) Metadata() engine.Metadata { return e.metadata }

func (e *ensemble) Close() error { return nil }

func (e *ensemble) Predict(ctx context.Context, inputs []tensor.Tensor) ([]tensor.Tensor, error) {
	rows, err := e.rows(inputs)
	if err != nil {
		return nil, &engine.InputError{Message: err.Error()}
	}
	results, err := e.forest.Predict(ctx, rows)
	if err != nil {
		return nil, err
	}
	spec := e.metadata.Outputs[0]
	output := tensor.Tensor{Name: spec.Name, Shape: append([]int{inputs[0].Shape[0]}, spec.Shape[1:]...), Data: results}
	if spec.Datatype == tensor.FP32 {
		singles := make([]float32, len(results))
		for i, x := range results {
			singles[i] = float32(x)
		}
		output.Data = singles
	}
	return []tensor.Tensor{output}, nil
}

func (e *ensemble) rows(inputs []tensor.Tensor) ([]float64, error) {
	if len(inputs) != 1 {
		return nil, fmt.Errorf("there are %d inputs; the model takes one", len(inputs))
	}
	shape, columns := inputs[0].Shape, e.metadata.Columns
	rows, ok := inputs[0].Data.([]float64)
	switch {
	case !ok:
		return nil, fmt.Errorf("the input holds %T; the model takes %s", inputs[0].Data, tensor.FP64)
	case len(shape) != 2 || shape[1] != columns.Count:
		return nil, fmt.Errorf("the input has shape %v; the model takes rows of %s", shape, columns)
	case len(rows)%shape[1] != 0 || len(rows)/shape[1] != shape[0]:
		return nil, fmt.Errorf("the input has shape %v but %d values", shape, len(rows))
	case shape[0] > maxResults/e.outputs:
		return nil, fmt.Errorf("%d rows would give more than %d results; send at most %d rows at a time",
			shape[0], maxResults, maxResults/e.outputs)
	}
	return rows, nil
}
