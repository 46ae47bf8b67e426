// Package registry knows which models are loaded. A request holds a lease on its model until it has answered,
// so a model can be replaced or evicted with no lock on the way to a prediction.
package registry

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/memory"
)

// ErrUnknown says that nothing is stored under a name.
var ErrUnknown = errors.New("there is no such model")

// Source is where models come from.
type Source interface {
	// Names lists the models in order.
	Names(ctx context.Context) ([]string, error)
	// Find says what is stored under a name now. If nothing is, the error wraps ErrUnknown.
	Find(ctx context.Context, name string) (Stored, error)
}

// Stored is a model's files.
type Stored struct {
	// Version changes when the files do.
	Version string
	Bytes   int64
	// Load loads the model. Once it has fetched the files, it calls reserve with an estimate of the load's peak memory.
	Load func(ctx context.Context, reserve func(peak int64) error) (Loaded, error)
}

// Loaded is a model that can answer.
type Loaded struct {
	Engine engine.Engine
	Digest string
	// Bytes is the memory and the disk that it keeps.
	Bytes int64
	// Close is called once no request holds it.
	Close func() error
}

// The ways in which a load ends.
const (
	firstLoad = "loaded"
	reload    = "reloaded"
	failed    = "failed"
)

// Outcomes lists the outcomes that Observer.Load can be given.
var Outcomes = []string{firstLoad, reload, failed}

// Observer is told what the registry does.
type Observer interface {
	Load(outcome string, took time.Duration)
	Eviction()
}

// Options configures a Registry. A Registry with a nil Source holds only the models added with Pin, and needs no other option.
type Options struct {
	Source Source
	// Capacity returns the bytes that all models may take together.
	Capacity func() int64
	// Refresh is the longest that a model answers before the Source is asked whether it has changed.
	Refresh time.Duration
	// MaxQueueWait is how long a load waits for room.
	MaxQueueWait time.Duration
	// MaxWaiting bounds both the requests that wait for loads and the loads under way. At most half that many requests
	// may wait for the same model.
	MaxWaiting int
	Observer   Observer
	Log        *slog.Logger
}

// Registry holds models of the type M by their names.
type Registry[M any] struct {
	Options
	prepare func(Loaded) M
	created time.Time
	// loaded has a *Lease[M] for each name. It is changed only under mu.
	loaded sync.Map
	// crowded says that the capacity is exceeded, so a model should be evicted as soon as it is idle.
	crowded atomic.Bool
	// large counts the reservations of large loads.
	large memory.Quota
	// warnings limits the rate at which failures are logged, because every model fails while the store is down.
	warnings *rate.Limiter

	// Canceling ctx stops the loads. work counts the running loads and the engines that are closing.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	mu       sync.Mutex
	listed   []*Lease[M]
	pending  map[string]*pendingLoad[M]
	failures map[string]*failure
	waiting  int
	// used is the bytes of the models and of the loads under way, and wanted what other loads wait for.
	used, wanted int64
	// freed is closed, and replaced, when used falls.
	freed chan struct{}
}

// New returns a registry whose models are what prepare makes of each engine.
func New[M any](o Options, prepare func(Loaded) M) *Registry[M] {
	r := &Registry[M]{
		Options: o, prepare: prepare, created: time.Now(), warnings: rate.NewLimiter(10, 100),
		pending: map[string]*pendingLoad[M]{}, failures: map[string]*failure{}, freed: make(chan struct{}),
	}
	r.ctx, r.stop = context.WithCancel(context.Background())
	return r
}

// Lease keeps a model loaded until it is released.
type Lease[M any] struct {
	Model M
	// holders counts the requests, and the registry itself while the model is listed. Once it is 0 it stays so.
	holders atomic.Int64
	// used is the time of the last request, and checked is when the Source was last checked. Both come from Registry.now.
	used, checked atomic.Int64
	// checking is set while a background check of the Source, started by a request, is under way.
	checking atomic.Bool

	registry      *Registry[M]
	name, version string
	loaded        Loaded
}

func (r *Registry[M]) now() int64 { return int64(time.Since(r.created)) }

// Pin adds a model to a registry that has no Source. The caller must close the model itself.
func (r *Registry[M]) Pin(name string, loaded Loaded) {
	l := &Lease[M]{Model: r.prepare(loaded), registry: r}
	l.holders.Store(1)
	r.loaded.Store(name, l)
}

// TryAcquire returns nil unless the model can answer at once.
func (r *Registry[M]) TryAcquire(name string) *Lease[M] {
	l := r.hold(name)
	if l == nil || r.Source == nil {
		return l
	}
	now := r.now()
	l.used.Store(now)
	// A model in steady use is checked early, so that no request waits for that.
	switch age := time.Duration(now - l.checked.Load()); {
	case age > r.Refresh:
		l.Release()
		return nil
	case age > r.Refresh/2 && l.checking.CompareAndSwap(false, true):
		r.mu.Lock()
		defer r.mu.Unlock()
		l.checking.Store(r.pendingFor(name) != nil)
	}
	return l
}

func (r *Registry[M]) hold(name string) *Lease[M] {
	found, ok := r.loaded.Load(name)
	if !ok {
		return nil
	}
	for l := found.(*Lease[M]); ; {
		switch n := l.holders.Load(); {
		case n == 0:
			return nil
		case l.holders.CompareAndSwap(n, n+1):
			return l
		}
	}
}

// Release must be called once for each lease that was acquired.
func (l *Lease[M]) Release() {
	r := l.registry
	if left := l.holders.Add(-1); left == 0 || left == 1 && r.crowded.Load() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if left == 0 {
			r.free(l)
		}
		r.makeRoom()
	}
}

// All iterates over the loaded models without acquiring leases, so the caller may inspect them but must not predict with them.
func (r *Registry[M]) All() iter.Seq[M] {
	return func(yield func(M) bool) {
		r.loaded.Range(func(_, l any) bool { return yield(l.(*Lease[M]).Model) })
	}
}

// Close ends the loads, and closes the engines that came from the Source.
func (r *Registry[M]) Close() {
	r.mu.Lock()
	r.stop()
	for len(r.listed) > 0 {
		r.unlist(r.listed[len(r.listed)-1])
	}
	r.mu.Unlock()
	r.work.Wait()
}
