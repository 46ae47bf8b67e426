//go:build cgo

package onnx

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	ort "github.com/yalue/onnxruntime_go"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

var initializing sync.Mutex

type model struct {
	session  *ort.DynamicAdvancedSession
	metadata engine.Metadata
	outputs  []output
	// running bounds the requests in ONNX Runtime, as each holds a thread.
	running chan struct{}
}

// Load loads the model in a file. Its external data must lie beside it.
func Load(path string, o Options) (engine.Engine, error) {
	if err := initialize(o.Library); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	if err := errors.Join(
		options.SetIntraOpNumThreads(o.Threads),
		// Idle threads that spin use up a container's CPU limit.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		options.AddSessionConfigEntry("session.model_external_initializers_file_folder_path", filepath.Dir(path)),
	); err != nil {
		return nil, err
	}
	inputs, outputs, err := ort.GetInputOutputInfoWithOptions(path, options)
	if err != nil {
		return nil, err
	}

	m := &model{metadata: engine.Metadata{Platform: "onnx", Parallel: o.Threads}, running: make(chan struct{}, o.Threads)}
	var inputNames, outputNames []string
	for _, input := range inputs {
		spec := specOf(input)
		if input.OrtValueType != ort.ONNXTypeTensor || spec.Datatype == "" {
			return nil, fmt.Errorf("the input %s is not supported; an input must be a tensor of numbers, booleans or strings", &input)
		}
		m.metadata.Inputs, inputNames = append(m.metadata.Inputs, spec), append(inputNames, input.Name)
	}
	var adapters []byte
	for _, info := range outputs {
		out, err := newOutput(info, len(outputNames))
		if err != nil {
			return nil, err
		}
		m.outputs, m.metadata.Outputs = append(m.outputs, out), append(m.metadata.Outputs, out.Spec)
		outputNames, adapters = append(outputNames, out.sources...), append(adapters, out.adapter...)
	}
	if len(outputs) == 2 && (m.outputs[1].zipMap || outputs[1].Name == "probabilities") {
		m.metadata.Prediction, m.metadata.Aliases = outputs[0].Name, map[string]int{engine.Predict: 0, engine.Probabilities: 1}
	}

	if adapters == nil {
		m.session, err = ort.NewDynamicAdvancedSession(path, inputNames, outputNames, options)
		return m, err
	}
	data, err := os.ReadFile(path)
	if err == nil {
		m.session, err = ort.NewDynamicAdvancedSessionWithONNXData(append(data, adapters...), inputNames, outputNames, options)
	}
	return m, err
}

func initialize(library string) error {
	initializing.Lock()
	defer initializing.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	ort.SetSharedLibraryPath(library)
	// Its log would repeat each client's mistake, in colour.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("%w from %s, which must be version 1.24 or later: %w", ErrLibrary, library, err)
	}
	return nil
}

func (m *model) Metadata() engine.Metadata { return m.metadata }

func (m *model) Close() error {
	for range cap(m.running) {
		m.running <- struct{}{}
	}
	return m.session.Destroy()
}

func (m *model) Predict(ctx context.Context, inputs []tensor.Tensor, wanted ...string) ([]tensor.Tensor, error) {
	outputs, err := m.pick(wanted)
	if err != nil {
		return nil, err
	}
	if inputs, err = m.arrange(inputs); err != nil {
		return nil, err
	}
	select {
	case m.running <- struct{}{}:
		defer func() { <-m.running }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	last := m.outputs[len(m.outputs)-1]
	in, out := make([]ort.Value, len(inputs)), make([]ort.Value, last.first+len(last.sources))
	defer destroy(in)
	defer destroy(out)
	for i, input := range inputs {
		value, err := toValue(input)
		if err != nil {
			return nil, engine.BadInput("the input %q: %v", input.Name, err)
		}
		in[i] = value
	}
	if err := m.run(ctx, in, out); err != nil {
		return nil, err
	}
	results := make([]tensor.Tensor, len(outputs))
	for i, output := range outputs {
		if results[i], err = output.read(out[output.first:]); err != nil {
			return nil, fmt.Errorf("the output %q: %w", output.Name, err)
		}
	}
	return results, nil
}

func (m *model) run(ctx context.Context, in, out []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer func() { _ = options.Destroy() }()
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = options.Terminate()
		close(terminated)
	})
	err = m.session.RunWithOptions(in, out, options)
	if !stop() {
		<-terminated
		return ctx.Err()
	}
	if err != nil {
		// The graph was checked at load, so what fails now is an index or a size that came with the inputs.
		return engine.BadInput("the model cannot take these inputs: %v", err)
	}
	return nil
}

func (m *model) pick(wanted []string) ([]output, error) {
	if len(wanted) == 0 {
		return m.outputs, nil
	}
	picked := make([]output, len(wanted))
	for i, name := range wanted {
		index, err := m.metadata.Output(name)
		if err != nil {
			return nil, err
		}
		picked[i] = m.outputs[index]
		picked[i].Name = name
	}
	return picked, nil
}

// arrange checks the inputs and puts them in the model's order. A model's only input may have any name.
func (m *model) arrange(inputs []tensor.Tensor) ([]tensor.Tensor, error) {
	specs := m.metadata.Inputs
	arranged := make([]tensor.Tensor, len(specs))
	for i, spec := range specs {
		at := slices.IndexFunc(inputs, func(t tensor.Tensor) bool { return t.Name == spec.Name || len(specs) == 1 })
		if at < 0 {
			return nil, engine.BadInput("the input %q is missing; the model takes %s", spec.Name, engine.Names(specs))
		}
		t := inputs[at]
		fits := spec.Shape == nil || slices.EqualFunc(spec.Shape, t.Shape, func(want, got int) bool { return want == got || want == tensor.Dynamic })
		if !fits || t.Datatype() != spec.Datatype {
			return nil, engine.BadInput("the input %q is %s of shape %v; the model takes %s of shape %v, where -1 is any size",
				spec.Name, t.Datatype(), t.Shape, spec.Datatype, spec.Shape)
		}
		arranged[i] = t
	}
	if len(inputs) != len(specs) {
		return nil, engine.BadInput("there are %d inputs; the model takes %d (%s)", len(inputs), len(specs), engine.Names(specs))
	}
	return arranged, nil
}
