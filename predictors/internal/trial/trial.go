// Package trial tests a model with a few predictions before it serves any request.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Options says what is known of the model.
type Options struct {
	// Output is what a request that names no output gets, if that is not the model's usual one.
	Output string
	// MakeUp allows made-up rows where there is no example.
	MakeUp bool
	// Guessed says that the type of some column is not known, and OwnCode that the model runs code of its owner's.
	Guessed, OwnCode bool
}

// Findings are the results of a trial that the model has passed.
type Findings struct {
	// Outputs describes its answers, if it gave any.
	Outputs []tensor.Spec
	// Differs says that an answer is not the recorded one. The first warning then says how.
	Differs  bool
	Warnings []string
}

type trial struct {
	Options
	Findings
	ctx      context.Context
	model    engine.Engine
	metadata engine.Metadata
}

// Run tries the example of the model's schema, or else made-up rows. An error means that the model must not serve.
func Run(ctx context.Context, model engine.Engine, o Options) (Findings, error) {
	t := &trial{Options: o, ctx: ctx, model: model, metadata: model.Metadata()}
	if s := t.metadata.Schema; s != nil && s.Example != nil {
		defer func() { *s.Example = schema.Example{} }() // it may be large, and is not needed again
		if tried, err := t.tryExample(s); tried || err != nil {
			return t.Findings, err
		}
	}
	var err error
	if o.MakeUp {
		err = t.tryMadeUp()
	}
	return t.Findings, err
}

// decode parses rows in the same way as a request's. It refuses rows that violate the schema.
func (t *trial) decode(rows []byte) ([]tensor.Tensor, error) {
	inputs, err := v1.NewDecoder(t.metadata).Decode(slices.Concat([]byte(`{"instances":`), rows, []byte("}")))
	if s := t.metadata.Schema; err == nil && s.Count() > 0 && !t.metadata.Encoded {
		_, err = t.metadata.Conform(inputs)
	}
	return inputs, err
}

func (t *trial) tryExample(s *schema.Schema) (tried bool, err error) {
	inputs, err := t.decode(s.Example.Rows)
	if err != nil && !s.Example.Borrowed {
		return false, fmt.Errorf("the example in %s does not suit the model or its columns: %w", schema.File, err)
	} else if err != nil {
		t.warn("MLflow's input example is no request that this model takes, so it was not tried: %v", err)
		return false, nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Example.Answers)) {
		outputs, err := t.predict(inputs, name)
		if err == nil {
			err = t.compare(name, outputs, s.Example.Answers[name])
		}
		if err != nil {
			return true, fmt.Errorf("%s fails on the model's example: %w", name, err)
		}
	}
	if err := t.answer(inputs, s.Example.Answers[engine.Predict] != nil && t.Output == ""); err != nil {
		return true, fmt.Errorf("the model fails on its example: %w", err)
	}
	return true, nil
}

// predict asks for an output, or with no name for the usual ones, and notes what they look like.
func (t *trial) predict(inputs []tensor.Tensor, name string) ([]tensor.Tensor, error) {
	var wanted []string
	if name != "" {
		wanted = []string{name}
	}
	outputs, err := t.model.Predict(t.ctx, inputs, wanted...)
	rows, _ := tensor.SharedRows(inputs)
	for _, output := range outputs {
		spec := tensor.Spec{Name: output.Name, Datatype: output.Datatype(), Shape: slices.Clone(output.Shape)}
		if len(spec.Shape) > 0 && spec.Shape[0] == rows {
			spec.Shape[0] = tensor.Dynamic
		}
		if !t.hasSeen(spec.Name) {
			t.Outputs = append(t.Outputs, spec)
		}
	}
	return outputs, err
}

func (t *trial) hasSeen(name string) bool {
	return slices.ContainsFunc(t.Outputs, func(spec tensor.Spec) bool { return spec.Name == name })
}

// answer tries the outputs that a request gets by default, unless done says that they have been tried. It then tries
// predict_proba. If the model only fails on that, the result is a warning, because the model can still serve.
func (t *trial) answer(inputs []tensor.Tensor, done bool) error {
	// An --output that the model does not have is skipped here. The loader reports it as an error in the flag.
	output := t.Output
	if !t.metadata.HasOutput(output) {
		output = ""
	}
	for _, name := range slices.Compact([]string{"", output}) {
		if done {
			break
		} else if _, err := t.predict(inputs, name); err != nil {
			return err
		}
	}
	if t.metadata.HasOutput(engine.Probabilities) && !t.hasSeen(engine.Probabilities) {
		if _, err := t.predict(inputs, engine.Probabilities); isFatal(err) {
			return cmp.Or(t.ctx.Err(), err)
		} else if err != nil {
			t.warn("predict_proba fails on rows that predict answers: %v", err)
		}
	}
	return nil
}

// isFatal reports whether the engine itself has failed, as opposed to a model that refused the rows or raised an error on them.
func isFatal(err error) bool {
	return err != nil && !errors.As(err, new(*engine.InputError)) && !errors.As(err, new(*engine.ModelError))
}

func (t *trial) warn(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}
