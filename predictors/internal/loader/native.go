package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/onnx"
	"github.com/salver-dev/salver/predictors/engine/trees"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/internal/pipeline"
	"github.com/salver-dev/salver/predictors/internal/schema"
)

func (l loading) booster(ctx context.Context, format string) (engine.Engine, error) {
	e, err := l.trees(format)
	if err != nil {
		return nil, err
	}
	return l.tryBooster(ctx, e)
}

func (l loading) trees(format string) (_ engine.Engine, err error) {
	var estimator trees.Estimator
	if l.folder != "" {
		if estimator, err = trees.ReadEstimator(l.folder); err != nil {
			return nil, err
		}
	}
	for i := 0; l.schema != nil && i < len(l.schema.Columns); i++ {
		if c := &l.schema.Columns[i]; c.Levels() != nil {
			estimator.Categorical = append(estimator.Categorical, c.Label())
		}
	}
	data := l.content
	if data == nil {
		if data, err = os.ReadFile(l.path); err != nil {
			return nil, err
		}
	}
	if format == modelfile.LightGBM {
		return estimator.LoadLightGBM(data)
	}
	return estimator.LoadXGBoost(data, l.BestIteration)
}

// converted loads an exported model. Its schema is inside it, and was checked with it.
func (l loading) converted(ctx context.Context, _ string) (engine.Engine, error) {
	if l.schema != nil {
		return nil, fmt.Errorf("%s lies beside it, and an exported model has its own schema; remove that file, or export the pickle with it", schema.File)
	}
	if modelfile.Size(l.path) > pipeline.MaxFileBytes {
		return nil, errors.New("the file is larger than 1 GiB")
	}
	file, err := os.ReadFile(l.path)
	if err != nil {
		return nil, err
	}
	return pipeline.Load(ctx, file)
}

// libraries has the ONNX Runtime that was found for each interpreter, as the search may start Python.
var libraries sync.Map

func findLibrary(ctx context.Context, interpreter string) (string, error) {
	if found, ok := libraries.Load(interpreter); ok {
		return found.(string), nil
	}
	library, err := onnx.FindLibrary(ctx, interpreter)
	if err == nil {
		libraries.Store(interpreter, library)
	}
	return library, err
}

func (l loading) onnx(ctx context.Context, _ string) (_ engine.Engine, err error) {
	options := onnx.Options{Library: l.ONNXRuntime, Dir: l.Dir, Memory: l.Memory, IndependentRows: l.schema != nil && l.schema.IndependentRows}
	options.WeightBytes = modelfile.Size(cmp.Or(l.folder, l.path))
	// Each ONNX session has its own thread pool. In a multi-model server a session gets one thread, or there could be thousands.
	if options.Threads, options.Shared = 1, l.member != nil || l.graph != nil; l.member == nil {
		options.Threads, _ = cpus()
	}
	if options.Library == "" {
		if options.Library, err = findLibrary(ctx, l.Python); err != nil {
			return nil, err
		}
	}
	l.Log.Info("starting ONNX Runtime", "library", options.Library, "threads", options.Threads)
	e, err := onnx.Load(l.path, options)
	if err != nil {
		return nil, err
	}
	tried, err := l.tryGraph(ctx, e)
	if err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return tried, nil
}
