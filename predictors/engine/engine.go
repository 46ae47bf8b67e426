// Package engine defines what the server needs of a loaded model, whatever computes it.
package engine

import (
	"context"

	"github.com/salver-dev/salver/predictors/tensor"
)

// Engine is a loaded model. Its methods other than Close may be called concurrently.
type Engine interface {
	Metadata() Metadata
	// Predict gives the outputs that Metadata lists. It stops early when ctx ends, and returns an
	// *InputError when the fault is the caller's.
	Predict(ctx context.Context, inputs []tensor.Tensor) ([]tensor.Tensor, error)
	// Close releases what the engine holds outside Go's heap.
	Close() error
}

// Metadata describes a model. Callers must not change it.
type Metadata struct {
	// Platform is the library that trained the model, such as "xgboost".
	Platform        string
	Inputs, Outputs []tensor.Spec
	// Columns describes the rows of a model whose one input is a table.
	Columns Columns
	// Notes are facts about the model that its owner should see in the log.
	Notes []string
}

// InputError says what is wrong with the inputs, in words for the client.
type InputError struct {
	Message string
}

func (e *InputError) Error() string { return e.Message }
