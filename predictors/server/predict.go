package server

import (
	"context"
	"slices"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

// kserveOutput is what KServe calls the one output of any model.
const kserveOutput = "output-0"

func (x *exchange) predict(inputs []tensor.Tensor, wanted []string, fallback string) ([]tensor.Tensor, error) {
	if err := x.admitInputs(inputs, x.model.resultCells(wanted, fallback)); err != nil {
		return nil, err
	}
	if len(wanted) == 0 && fallback != "" {
		wanted = []string{fallback}
	}
	counts := x.model.metadata.Text != nil && !slices.Contains(wanted, engine.Usage)
	if counts && len(wanted) == 0 {
		wanted = []string{engine.Predict, engine.Usage}
	} else if counts {
		wanted = append(slices.Clip(wanted), engine.Usage)
	}
	if x.predicted = true; x.model.metadata.Encoded && x.model.metadata.Engine == engine.Native && len(inputs) == 1 {
		x.table, _ = inputs[0].Data.([]float64)
	}
	compute := x.model.batcher.PredictTimed
	// A batch's time is not the request's, and a batch could not say which services its rows have been through.
	if x.isCopy || x.model.callsOthers && x.r.Header[contract.ViaHeader] != nil {
		compute = x.model.batcher.PredictAlone
	}
	outputs, took, err := compute(x.ctx, inputs, wanted...)
	if err != nil {
		return nil, err
	}
	if x.noteCompute(took); counts {
		x.countUsage(outputs[len(outputs)-1])
		outputs = outputs[:len(outputs)-1]
	}
	if x.served = outputs; x.model.metadata.Routes {
		outputs = x.takeNodes(outputs)
		x.served = withoutNodes(outputs)
	}
	return outputs, x.admitOutputs(outputs)
}

// passParams hands a request's params, if it has any, on to the engine.
func (x *exchange) passParams(params map[string][]byte) error {
	if len(params) == 0 {
		return nil
	}
	text, err := x.model.metadata.Schema.ConformParams(params)
	if err != nil {
		return engine.BadInput("%v", err)
	}
	x.ctx = context.WithValue(x.ctx, engine.ParamsKey{}, text)
	return nil
}

// infer is predict for the Open Inference Protocol, whose inputs are as the client built them.
func (x *exchange) infer(inputs []tensor.Tensor, wanted []string) (outputs []tensor.Tensor, err error) {
	metadata := &x.model.metadata
	if metadata.Encoded {
		if err := x.admitInputs(inputs, x.model.resultCells(wanted, x.options.Output)); err != nil {
			return nil, err
		}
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
	x.served = []tensor.Tensor{first}
	return x.served, nil
}

func (x *exchange) explain(inputs []tensor.Tensor) (contributions tensor.Tensor, err error) {
	explainer, ok := x.model.batcher.Engine.(engine.Explainer)
	if !ok {
		return contributions, engine.ErrNoExplanation
	}
	// Each contribution is written with its column's name, for each class.
	columns, classes, nameBytes := &x.model.metadata.Columns, int64(1), 0
	for _, spec := range x.model.signature.Outputs {
		classes = max(classes, cellsOf(spec))
	}
	for _, name := range columns.Names {
		nameBytes += len(name)
	}
	if err := x.admitInputs(inputs, classes*int64(columns.Count+1+3*nameBytes/perResult)); err != nil {
		return contributions, err
	}
	err = x.explaining.Run(x.ctx, func() (err error) { contributions, err = explainer.Explain(x.ctx, inputs); return err })
	return contributions, err
}
