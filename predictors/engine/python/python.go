// Package python serves models in Python child processes. Go keeps the network and the limits, and the
// workers only compute. Their source is embedded, so the two sides cannot drift apart.
package python

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

//go:embed worker/*.py worker/salver_worker/*.py
var source embed.FS

// Options says what to load, and how to run it.
type Options struct {
	// Python is the interpreter.
	Python string
	// Loader is the module of salver_worker that loads the model, and Path is the model's file or folder.
	Loader, Path string
	// Packages, if any, is a folder that is searched before the interpreter's own packages.
	Packages string
	// Dir is a writable folder.
	Dir string
	// Workers is how many processes run, and Threads how many threads each may use.
	Workers, Threads int
	// Timeout is how long a call may run before its worker is replaced. If it is 0, the call's deadline decides.
	Timeout time.Duration
	// Patience is how long a call waits for a free worker. If it is 0, there is no limit.
	Patience time.Duration
	Log      *slog.Logger
}

// ErrInterpreter is wrapped by errors that are no fault of the model's.
var ErrInterpreter = errors.New("the Python interpreter cannot be started")

// Load starts the workers, and returns once the first has loaded the model. If that is an ensemble on
// which the native engine gives the same answers, it returns that engine, and no worker stays.
func Load(ctx context.Context, o Options) (engine.Engine, error) {
	launch, err := newLauncher(o)
	if err != nil {
		return nil, err
	}
	first, loaded, err := launch.start(ctx)
	if err != nil {
		return nil, err
	}
	metadata := engine.Metadata{
		Platform: o.Loader, Notes: loaded.Notes, Inputs: loaded.Inputs, Outputs: loaded.Outputs,
		Declared: loaded.Declared, Parallel: o.Workers,
		Columns: engine.Columns{Count: loaded.Columns, Names: loaded.Names, Underscored: loaded.Underscored},
	}
	if loaded.Exports {
		native, err := convert(ctx, first, metadata)
		if err == nil {
			o.Log.Info("serving on the native engine, whose answers to the probes equal the estimator's")
			first.kill()
			return native, nil
		}
		metadata.Notes = append(metadata.Notes, fmt.Sprintf("Python serves this model, as the native engine cannot: %v", err))
	}
	return &model{metadata, newPool(launch, first, o)}, nil
}

func newLauncher(o Options) (*launcher, error) {
	dir, err := filepath.Abs(filepath.Join(o.Dir, "worker"))
	path, pathErr := filepath.Abs(o.Path)
	files, filesErr := fs.Sub(source, "worker")
	if err := errors.Join(err, pathErr, filesErr); err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, files)); err != nil {
		return nil, fmt.Errorf("%w: writing the worker's source: %w", ErrInterpreter, err)
	}
	// The user's own settings come after these, and so win. Bytecode would be written into the model's folder.
	env := []string{"PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONFAULTHANDLER=1", "HF_HUB_OFFLINE=1", "MLFLOW_DISABLE_TELEMETRY=true"}
	for _, name := range []string{"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "LOKY_MAX_CPU_COUNT"} {
		env = append(env, name+"="+strconv.Itoa(o.Threads))
	}
	env = append(env, os.Environ()...)
	if o.Packages != "" {
		env = append(env, "PYTHONPATH="+strings.TrimSuffix(o.Packages+":"+os.Getenv("PYTHONPATH"), ":"))
	}
	return &launcher{command: []string{o.Python, dir, o.Loader, path}, env: env, log: o.Log}, nil
}

type model struct {
	metadata engine.Metadata
	pool     *pool
}

func (m *model) Metadata() engine.Metadata { return m.metadata }

func (m *model) Close() error {
	m.pool.close()
	return nil
}

func (m *model) Predict(ctx context.Context, inputs []tensor.Tensor, outputs ...string) ([]tensor.Tensor, error) {
	reply, err := m.predict(ctx, message{Wanted: outputs, tensors: inputs})
	return reply.tensors, err
}

// PredictParts implements engine.Splitter.
func (m *model) PredictParts(ctx context.Context, inputs []tensor.Tensor, rows []int, outputs ...string) (parts [][]tensor.Tensor, err error) {
	reply, err := m.predict(ctx, message{Wanted: outputs, Parts: rows, tensors: inputs})
	for _, count := range reply.Parts {
		parts, reply.tensors = append(parts, reply.tensors[:count]), reply.tensors[count:]
	}
	return parts, err
}

func (m *model) predict(ctx context.Context, request message) (_ message, err error) {
	if m.metadata.Columns.Count > 0 {
		if request.tensors, err = m.metadata.Columns.Arrange(request.tensors); err != nil {
			return message{}, err
		}
	}
	request.Call = "predict"
	reply, err := m.pool.call(ctx, request)
	if err != nil {
		return message{}, err
	}
	return reply, nil
}
