package loader

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/python"
)

// unlimitedWorkers bounds the workers where there is no CPU limit: each holds a copy of the model, and
// a node may have a hundred cores.
const unlimitedWorkers = 2

func (o Options) interpreter() string { return cmp.Or(o.Python, "python3") }

func (l loading) python(ctx context.Context, loader string) (engine.Engine, error) {
	options := python.Options{
		Python: l.interpreter(), Text: l.Text, Loader: loader, Path: l.path, Folder: l.folder, Dir: l.Dir,
		Schema: l.schema, MLflow: l.flavor, Output: l.Output, Memory: l.Memory, FitWorkers: l.Workers == 0,
		Workers: l.Workers, Timeout: l.Timeout, Patience: l.MaxQueueWait, Log: l.Log, NeverNative: l.NeverNative, Exported: l.Exported,
	}
	cores, limited := cpus()
	models := 1
	if l.graph != nil {
		models = l.graph.inPython
	}
	cores = max(1, cores/models)
	if options.Workers == 0 {
		if options.Workers = cores; !limited {
			options.Workers = min(cores, max(1, unlimitedWorkers/models))
		}
	}
	options.Threads = max(1, cores/options.Workers)
	if l.member != nil {
		return l.member.workers.load(ctx, l, options)
	}
	start := func() (engine.Engine, error) {
		l.Log.Info("starting Python", "python", options.Python, "workers", options.Workers, "threads", options.Threads)
		return python.Load(ctx, options)
	}
	if l.folder == "" {
		return start()
	}
	requirements := filepath.Join(l.folder, requirementsFile)
	if l.fromMLflow && l.Requirements && python.SeemsMet(ctx, options.Python, requirements) {
		l.Log.Info("the interpreter seems to have what the model imports, so MLflow's requirements.txt is not installed")
		// Loading consumes the schema's example.
		untried := *l.schema
		if untried.Example != nil {
			untried.Example = new(*untried.Example)
		}
		e, err := start()
		if err == nil || !strings.Contains(err.Error(), "ModuleNotFoundError") && !strings.Contains(err.Error(), "ImportError") {
			return e, err
		}
		l.Log.Info("the model needs more", "cause", err)
		options.Schema = &untried
	}
	var err error
	if options.Packages, err = l.install(ctx, options.Python, requirements); err != nil {
		return nil, err
	}
	return start()
}

// install returns the folder with the packages of a requirements file, or "" if none are needed.
func (o Options) install(ctx context.Context, interpreter, requirements string) (string, error) {
	switch _, err := os.Stat(requirements); {
	case err != nil:
	case python.IsBaked(requirements, os.Getenv(contract.EnvBakedRequirements)):
		o.Log.Info("the image has the packages of requirements.txt")
	case !o.Requirements:
		o.Log.Warn("requirements.txt is not installed, as --requirements is false")
	default:
		return python.Install(ctx, interpreter, requirements, o.Dir, o.Log)
	}
	return "", nil
}
