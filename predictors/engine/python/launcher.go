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
	"sync"

	"github.com/salver-dev/salver/predictors/internal/memory"
	sdk "github.com/salver-dev/salver/python"
)

//go:embed worker/*.py worker/salver_worker/*.py worker/salver_worker/native/*.py worker/salver_worker/native/steps/*.py worker/salver_worker/text/*.py
var source embed.FS

// lightBytes is the largest file that all workers load at once, before it is known whether they are needed.
const lightBytes = 64 << 20

// launcher starts workers, for one model or for a Shared.
type launcher struct {
	// command is the worker's command line, without the model's path.
	command, env []string
	load         message
	files        *files
	budget       *memory.Budget
	log          *slog.Logger
	// fetch is set if the workers are shared.
	fetch func(ctx context.Context, name string) error
}

func newLauncher(o Options) (*launcher, error) {
	l, err := installWorker(o, o.Loader)
	if err != nil {
		return nil, err
	}
	l.load = message{Call: "load", Schema: o.Schema, MLflow: o.MLflow, TextOptions: o.Text}
	l.files, err = keepFiles(o)
	return l, err
}

func newSharedLauncher(o Options, modules Modules) (*launcher, error) {
	l, err := installWorker(o, "shared")
	if err != nil {
		return nil, err
	}
	// With an arena for each thread, the memory of one load could not be used for the next.
	l.env = append([]string{"MALLOC_ARENA_MAX=1"}, l.env...)
	l.load, l.files, l.fetch = message{Call: "start", Loader: o.Loader}, &files{original: modules.Dir}, modules.Fetch
	return l, nil
}

func (l *launcher) isShared() bool { return l.fetch != nil }

// installWorker writes the worker's source, and returns a launcher that knows how to run it.
func installWorker(o Options, loader string) (*launcher, error) {
	dir, err := filepath.Abs(filepath.Join(o.Dir, "worker"))
	own, ownErr := fs.Sub(source, "worker")
	shared, sharedErr := fs.Sub(sdk.Shared, "src")
	if err := errors.Join(err, ownErr, sharedErr); err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, own), os.CopyFS(dir, shared)); err != nil {
		return nil, fmt.Errorf("%w: writing the worker's source: %w", ErrInterpreter, err)
	}
	// The user's own settings come after these, and so win. Bytecode would be written into the model's folder.
	env := []string{"PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONFAULTHANDLER=1", "HF_HUB_OFFLINE=1", "MLFLOW_DISABLE_TELEMETRY=true", "TOKENIZERS_PARALLELISM=false"}
	for _, name := range []string{"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "TF_NUM_INTRAOP_THREADS", "LOKY_MAX_CPU_COUNT"} {
		env = append(env, name+"="+strconv.Itoa(o.Threads))
	}
	env = append(env, os.Environ()...)
	if o.Packages != "" {
		env = append(env, "PYTHONPATH="+strings.TrimSuffix(o.Packages+":"+os.Getenv("PYTHONPATH"), ":"))
	}
	return &launcher{command: []string{o.Python, dir, loader}, env: env, budget: o.Memory, log: o.Log}, nil
}

// isLight reports whether the model is a small pickle. Other code may not expect to be loaded twice at once.
func (l *launcher) isLight() bool {
	info, err := os.Stat(l.files.original)
	return err == nil && l.command[2] == "sklearn" && info.Size() < lightBytes
}

// start returns a worker that has loaded the model at a path, and its description of it.
func (l *launcher) start(ctx context.Context, path string) (*worker, message, error) {
	w, err := l.spawn(path)
	if err != nil {
		return nil, message{}, fmt.Errorf("%w: %w; name one with --python", ErrInterpreter, err)
	}
	loaded, err := w.call(ctx, l.load)
	if err != nil {
		w.kill()
		return nil, message{}, err
	}
	return w, loaded, nil
}

// restart returns a worker that has loaded the same bytes as the first.
func (l *launcher) restart(ctx context.Context) (*worker, error) {
	for {
		path, err := l.files.intact()
		if err != nil {
			return nil, err
		}
		w, _, err := l.start(ctx, path)
		// The files may have been overwritten during the load.
		if now, _ := l.files.intact(); now == path {
			return w, err
		} else if err == nil {
			w.kill()
		}
	}
}

// group is workers that start side by side.
type group struct {
	launch *launcher
	ctx    context.Context
	cancel context.CancelFunc
	count  int
	done   sync.WaitGroup

	mu      sync.Mutex
	workers []*worker
	err     error
}

func (l *launcher) group(ctx context.Context) *group {
	ctx, cancel := context.WithCancel(ctx)
	return &group{launch: l, ctx: ctx, cancel: cancel}
}

func (g *group) add(count int) {
	for range count {
		g.count++
		g.done.Go(func() {
			w, _, err := g.launch.start(g.ctx, g.launch.files.original)
			g.mu.Lock()
			defer g.mu.Unlock()
			if err == nil {
				g.workers = append(g.workers, w)
			} else if g.err == nil {
				g.err = err
				g.cancel()
			}
		})
	}
}

// take returns the workers once all have loaded, or else the first error.
func (g *group) take() (workers []*worker, err error) {
	if g.done.Wait(); g.err == nil {
		workers, g.workers = g.workers, nil
	}
	return workers, g.err
}

// discard ends the workers that were not taken.
func (g *group) discard() {
	g.cancel()
	g.done.Wait()
	for _, w := range g.workers {
		w.kill()
	}
}
