package python

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

// Shared is a few workers that hold many models, each of which lives in one of them.
//
// Each load uses a load channel, a socket to a separate thread of the worker, so that the worker goes on answering.
type Shared struct {
	// options has the loader whose libraries the workers import as they start.
	options Options
	launch  *launcher
	models  *memory.Models
	workers int
	lastID  atomic.Int64

	ctx      context.Context
	stop     context.CancelFunc
	starting sync.WaitGroup
	// alone lets one suspect at a time have a worker of its own.
	alone chan struct{}

	mu    sync.Mutex
	hosts []*host
	// suspects has the keys of the models whose last load ended its worker.
	suspects map[string]bool
}

// host is one worker, and those that replace it.
type host struct {
	*pool
	// bytes is what its models take, and loads how many are on their way.
	bytes, loads atomic.Int64
}

// Modules is the user's own modules, which all models of a Shared have in common.
type Modules struct {
	// Dir is the folder that they are imported from.
	Dir string
	// Fetch puts the module or package of a name there, if there is one. Workers call it for what they cannot import.
	Fetch func(ctx context.Context, name string) error
}

// StartShared returns once one worker runs. The others follow. Of the options, it ignores those of a single model.
func StartShared(ctx context.Context, o Options, modules Modules, models *memory.Models) (*Shared, error) {
	launch, err := newSharedLauncher(o, modules)
	if err != nil {
		return nil, err
	}
	s := &Shared{options: o, launch: launch, models: models, suspects: map[string]bool{}, alone: make(chan struct{}, 1)}
	s.ctx, s.stop = context.WithCancel(context.Background())
	size, err := s.addHost(ctx)
	if err != nil {
		return nil, err
	}
	count := o.Workers
	if o.FitWorkers && o.Memory != nil && size > 0 {
		// Workers without models may take a third of the memory.
		count = int(max(1, min(int64(count), (o.Memory.Free()+size)/3/size)))
	}
	s.workers = count
	o.Log.Info("sharing Python workers", "workers", count, "each", fmt.Sprintf("%dMi", size>>20))
	for range count - 1 {
		s.starting.Go(func() {
			if _, err := s.addHost(s.ctx); err != nil && s.ctx.Err() == nil {
				o.Log.Error("cannot start a Python worker", "error", err)
			}
		})
	}
	return s, nil
}

// addHost returns the size of its worker.
func (s *Shared) addHost(ctx context.Context) (int64, error) {
	started := time.Now()
	w, _, err := s.launch.start(ctx, s.launch.files.original)
	if err != nil {
		return 0, err
	}
	size := memory.Resident(w.cmd.Process.Pid)
	s.models.AddWorker(size)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hosts = append(s.hosts, &host{pool: newPool(s.launch, []*worker{w}, time.Since(started), s.options)})
	return size, nil
}

// Close ends the workers.
func (s *Shared) Close() {
	s.stop()
	s.starting.Wait()
	for _, h := range s.hosts {
		h.close()
	}
}

// pick returns the running host that has the least to hold, with one more load counted.
func (s *Shared) pick() *host {
	const usualModel = 1 << 20
	weight := func(h *host) int64 {
		return h.bytes.Load() + usualModel*h.loads.Load() - int64(h.alive.Load())<<50
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	h := slices.MinFunc(s.hosts, func(a, b *host) int { return cmp.Compare(weight(a), weight(b)) })
	h.loads.Add(1)
	return h
}

// Load is like the function of that name. The key tells a model from the others, and the model's files must stay
// until its engine is closed. Its Metadata has the bytes that it takes.
func (s *Shared) Load(ctx context.Context, key string, o Options) (engine.Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, s.loadTimeout())
	defer cancel()
	request := message{Call: "load", Model: s.lastID.Add(1), Loader: o.Loader, Path: o.Path, Schema: o.Schema, MLflow: o.MLflow, TextOptions: o.Text}
	s.mu.Lock()
	suspect := s.suspects[key]
	s.mu.Unlock()
	e, err := s.try(ctx, request, o, suspect)
	if !suspect && errors.As(err, &brokenError{}) && ctx.Err() == nil {
		e, err = s.try(ctx, request, o, true) // it may be another model that has ended the worker
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.suspects, key); errors.As(err, &brokenError{}) {
		s.suspects[key] = true
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("it did not load within %s", s.loadTimeout())
	}
	return e, err
}

func (s *Shared) try(ctx context.Context, request message, o Options, suspect bool) (engine.Engine, error) {
	if suspect {
		if err := s.tryIsolated(ctx, request, o); err != nil {
			return nil, err
		}
	}
	h := s.pick()
	defer h.loads.Add(-1)
	return s.loadInto(ctx, h, request, o)
}

// loadTimeout ends a load that hangs, together with its worker.
func (s *Shared) loadTimeout() time.Duration { return max(s.options.Timeout, recoveryTime) }

// tryIsolated loads a model that may have crashed a shared worker in a separate one, so that other models suffer only once.
func (s *Shared) tryIsolated(ctx context.Context, request message, o Options) error {
	select {
	case s.alone <- struct{}{}:
		defer func() { <-s.alone }()
	case <-ctx.Done():
		return brokenError{ctx.Err()}
	}
	w, _, err := s.launch.start(ctx, s.launch.files.original)
	if err != nil {
		return brokenError{err}
	}
	defer w.kill()
	size := memory.Resident(w.cmd.Process.Pid)
	s.models.AddWorker(size)
	defer s.models.AddWorker(-size)
	loadChannel, loaded, err := loadOnChannel(ctx, w.call, request)
	if err != nil {
		return err
	}
	defer loadChannel.closeChannel()
	_, err = newModel(ctx, loadChannel, loaded, o)
	return err
}

// loadOnChannel loads a model. It returns the channel on which calls reach the model, and the model's description.
func loadOnChannel(ctx context.Context, call func(context.Context, message) (message, error), request message) (*worker, message, error) {
	// A library that the model imports may reserve far more address space than the model itself.
	const libraries, perByte = 256 << 20, 8
	opened, err := call(ctx, message{Call: "channel", Bytes: libraries + perByte*modelfile.Size(request.Path)})
	if err != nil {
		return nil, message{}, err
	}
	loaded, err := opened.loadChannel.call(ctx, request)
	if err != nil {
		opened.loadChannel.closeChannel()
		return nil, message{}, named(err)
	}
	return opened.loadChannel, loaded, nil
}

func (s *Shared) loadInto(ctx context.Context, h *host, request message, o Options) (engine.Engine, error) {
	loadChannel, loaded, err := loadOnChannel(ctx, h.call, request)
	if err != nil {
		return nil, err
	}
	defer loadChannel.closeChannel()
	g := &sharedModel{shared: s, host: h, request: request}
	if g.model, err = newModel(ctx, loadChannel, loaded, o); err != nil {
		g.forget()
		return nil, err
	}
	native, err := convert(ctx, loadChannel, g.model, loaded, o)
	if g.example = nil; native != nil || err != nil {
		g.forget()
		return native, err
	}
	g.pool, g.model.call, g.budget = h.pool, g.call, o.Memory
	g.metadata.Parallel, g.metadata.Bytes = s.workers, loaded.Bytes
	h.bytes.Add(loaded.Bytes)
	return g, nil
}
