package server

import (
	"slices"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/tensor"
)

// kserveOutput is what KServe calls the one output of any model.
const kserveOutput = "output-0"

func (x *exchange) predict(inputs []tensor.Tensor, wanted []string, fallback string) ([]tensor.Tensor, error) {
	x.rows = schedule.Rows(inputs)
	if len(wanted) == 0 && fallback != "" {
		wanted = []string{fallback}
	}
	return x.model.batcher.Predict(x.ctx, inputs, wanted...)
}

// infer is predict for the Open Inference Protocol, whose inputs are as the client built them.
func (x *exchange) infer(inputs []tensor.Tensor, wanted []string) (outputs []tensor.Tensor, err error) {
	metadata := &x.model.metadata
	if metadata.Encoded {
		if err := x.decode(func() (err error) { inputs, err = metadata.Columns.Encode(inputs); return err }); err != nil {
			return nil, err
		}
	}
	if !slices.Equal(wanted, []string{kserveOutput}) || metadata.HasOutput(kserveOutput) {
		return x.predict(inputs, wanted, x.options.Output)
	}
	if outputs, err = x.predict(inputs, nil, x.options.Output); err != nil || len(outputs) == 0 {
		return nil, err
	}
	first := outputs[max(0, slices.IndexFunc(outputs, func(t tensor.Tensor) bool { return t.Name == kserveOutput }))]
	first.Name = kserveOutput
	return []tensor.Tensor{first}, nil
}

func (x *exchange) explain(inputs []tensor.Tensor) (contributions tensor.Tensor, err error) {
	explainer, ok := x.model.batcher.Engine.(engine.Explainer)
	if !ok {
		return contributions, engine.ErrNoExplanation
	}
	x.rows = schedule.Rows(inputs)
	err = x.explaining.Run(x.ctx, func() (err error) { contributions, err = explainer.Explain(x.ctx, inputs); return err })
	return contributions, err
}
