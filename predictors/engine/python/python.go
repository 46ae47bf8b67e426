// Package python serves models in Python child processes. Go keeps the network, the limits and the schema's
// checks, and the workers only compute. Their source is embedded, so the two sides cannot drift apart.
package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/internal/trial"
)

// Options says what to load, and how to run it.
type Options struct {
	// Python is the interpreter.
	Python string
	// Loader is the module of salver_worker that loads the model, and Path is the model's file or folder.
	Loader, Path string
	// Folder, if any, holds Path and the model's other files.
	Folder string
	// Packages, if any, is a folder that is searched before the interpreter's own packages.
	Packages string
	// Dir is a writable folder.
	Dir string
	// Workers is how many processes run, and Threads how many threads each may use.
	Workers, Threads int
	// FitWorkers runs fewer workers if Memory has no room for them all.
	FitWorkers bool
	// Timeout is how long a call may run before its worker is replaced. If it is 0, the call's deadline decides.
	Timeout time.Duration
	// Patience is how long a call waits for a free worker. If it is 0, there is no limit.
	Patience time.Duration
	// Schema is the one that came with the model, or nil.
	Schema *schema.Schema
	// MLflow has what an MLmodel says of a scikit-learn file, or is nil.
	MLflow *MLflow
	// Text is for a Hugging Face model.
	Text engine.TextOptions
	// Output is what a request that names no output gets. It is tried at load too.
	Output string
	// NeverNative keeps the model in Python.
	NeverNative bool
	// Exported, if it is set, receives the file of a model that has been converted.
	Exported *[]byte
	// Memory bounds what a call may take. It is nil if there is no limit.
	Memory *memory.Budget
	Log    *slog.Logger
}

// MLflow is how MLflow would load and call a scikit-learn file.
type MLflow struct {
	// Code is the folder of the model's own modules, relative to the file's.
	Code string `json:"code"`
	// Trusted lists the types that skops may open.
	Trusted []string `json:"trusted"`
	// Predict is the method that gives the prediction.
	Predict string `json:"predict"`
}

var (
	// ErrInterpreter is wrapped by errors that are no fault of the model's.
	ErrInterpreter = errors.New("the Python interpreter cannot be started")
	// ErrOutOfMemory is wrapped by the error of a worker that the kernel has killed.
	ErrOutOfMemory = errors.New("the Python worker was killed, most likely for lack of memory")
)

// Load returns once the model has answered its example, and every worker has loaded it. If the native
// engine gives the same answers, it returns that engine, and no worker stays.
func Load(ctx context.Context, o Options) (engine.Engine, error) {
	launch, err := newLauncher(o)
	if err != nil {
		return nil, err
	}
	started, others := time.Now(), launch.group(ctx)
	defer others.discard()
	if o.Memory == nil && launch.isLight() {
		others.add(o.Workers - 1)
	}
	first, loaded, err := launch.start(ctx, launch.files.original)
	if err != nil {
		return nil, err
	}
	loadTime, size := time.Since(started), memory.Peak(first.cmd.Process.Pid)
	m, err := newModel(ctx, first, loaded, o)
	if err != nil {
		first.kill()
		return nil, err
	}
	native, err := convert(ctx, first, m, loaded, o)
	if m.example = nil; native != nil || err != nil {
		if first.kill(); err == nil {
			o.Log.Info("serving on the native engine, whose answers to the check's rows equal the estimator's")
		}
		return native, err
	}

	others.add(fit(o, size) - 1 - others.count)
	workers, err := others.take()
	if err != nil {
		first.kill()
		return nil, fmt.Errorf("one worker has loaded the model, and another could not: %w", err)
	}
	m.pool = newPool(launch, append(workers, first), loadTime, o)
	m.call, m.metadata.Parallel, m.budget = m.pool.call, len(workers)+1, o.Memory
	return m, nil
}

// fit returns how many workers of a size to run, when one has loaded. They leave a quarter for requests.
func fit(o Options, size int64) int {
	if !o.FitWorkers || o.Memory == nil || size == 0 {
		return o.Workers
	}
	count := int(max(1, min(int64(o.Workers), (o.Memory.Free()+size)/4*3/size)))
	if count < o.Workers {
		o.Log.Info("running fewer workers, to fit the memory limit", "workers", count, "limit", o.Memory.String(), "each", fmt.Sprintf("%dMi", size>>20))
	}
	return count
}

// newModel tries the model on its first worker, with no timeout: a first call may be far slower than the rest.
func newModel(ctx context.Context, first *worker, loaded message, o Options) (*model, error) {
	m := &model{call: first.call, metadata: engine.Metadata{
		Platform: o.Loader, Engine: engine.Python, Notes: loaded.Notes, Inputs: loaded.Inputs, Outputs: loaded.Outputs, Declared: loaded.Declared, Schema: loaded.Schema,
		Classes: loaded.Classes, Text: loaded.Text,
	}}
	if s := loaded.Schema; s != nil {
		if err := s.Compile(); err != nil {
			return nil, fmt.Errorf("its schema cannot be used: %w", err)
		}
		if o.Schema != nil {
			s.Example = o.Schema.Example
		}
		m.metadata.Columns = engine.ColumnsOf(s)
		m.metadata.Columns.Underscore(loaded.Underscored)
		if s.Example != nil {
			m.example = s.Example.Rows
		}
	}
	found, err := trial.Run(ctx, m, trial.Options{Output: o.Output, MakeUp: loaded.Tries, Guessed: len(loaded.Guessed) > 0, OwnCode: loaded.OwnCode})
	if err != nil {
		return nil, err
	}
	if found.Differs {
		found.Warnings[0] += ". A step may read the clock or draw random numbers; if none does, compare the libraries' versions"
	}
	if m.metadata.Warnings = append(found.Warnings, loaded.Warnings...); len(loaded.Guessed) > 0 {
		m.metadata.Warnings = append(m.metadata.Warnings, fmt.Sprintf("the types of these columns are not known, so each request decides them, "+
			"which can change answers: %s; deploy with example=, or write a %s", excerpt.List(loaded.Guessed), schema.File))
		o.Log.Info("guessing types", "columns", loaded.Guessed[:min(len(loaded.Guessed), 1000)])
	}
	if loaded.Steady && len(found.Outputs) >= len(loaded.Declared.Outputs) {
		m.metadata.Declared.Outputs = found.Outputs
	}
	m.independent = cmp.Or(loaded.Schema, &schema.Schema{}).IndependentRows
	return m, nil
}
