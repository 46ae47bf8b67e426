package registry

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
)

const (
	// loadTimeout ends a load that hangs.
	loadTimeout = 10 * time.Minute
	// If a model's last check is older than Refresh, requests wait up to checkWait for a new check. If its files have
	// changed, they wait up to reloadWait. After that the old model answers them.
	checkWait, reloadWait = 2 * time.Second, 10 * time.Second
)

// ErrTooManyWaiting refuses a request that would have to wait for a load.
var ErrTooManyWaiting = errors.New("too many requests wait for models to load")

// pendingLoad is one check of the Source for a name, and the load that follows if the model is new or has changed.
type pendingLoad[M any] struct {
	started time.Time
	waiters int
	// changed is set once the Source has shown another version.
	changed atomic.Bool
	// Once done is closed, lease is nil or has been acquired for each waiter. After a failed reload, lease is the old
	// model and err is set too.
	done  chan struct{}
	lease *Lease[M]
	err   error
}

// Acquire loads the model if need be. The error wraps ErrUnknown, or is a *LoadError, ErrNoRoom,
// ErrTooManyWaiting, engine.ErrBusy or that of ctx.
func (r *Registry[M]) Acquire(ctx context.Context, name string) (*Lease[M], error) {
	if l := r.TryAcquire(name); l != nil {
		return l, nil
	}
	r.mu.Lock()
	stale := r.hold(name)
	if stale != nil && time.Duration(r.now()-stale.checked.Load()) <= r.Refresh {
		r.mu.Unlock()
		return stale, nil // a pending load has just finished
	}
	if f := r.failures[name]; stale == nil && f != nil && time.Now().Before(f.lookAgain) {
		defer r.mu.Unlock()
		return nil, f.report()
	}
	f := r.join(name)
	r.mu.Unlock()
	if stale != nil && f != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, f.started.Add(reloadWait))
		defer cancel()
		defer time.AfterFunc(time.Until(f.started.Add(checkWait)), func() {
			if !f.changed.Load() {
				cancel()
			}
		}).Stop()
	}
	l, err := r.await(ctx, f)
	if stale != nil && l == nil && !errors.Is(err, ErrUnknown) {
		return stale, nil
	} else if stale != nil {
		stale.Release()
	}
	if l != nil {
		return l, nil
	}
	return nil, err
}

// Load looks at the Source now, and loads the model unless it is loaded and has not changed.
func (r *Registry[M]) Load(ctx context.Context, name string) error {
	for asked := time.Now(); ; {
		r.mu.Lock()
		f := r.join(name)
		r.mu.Unlock()
		l, err := r.await(ctx, f)
		if l != nil {
			l.used.Store(r.now())
			l.Release()
		}
		// A check that began before this call may have missed the files that the caller has just stored.
		if f == nil || ctx.Err() != nil || !f.started.Before(asked) {
			return err
		}
	}
}

// Unload unloads a model once it has answered its current requests. The next request loads it again.
func (r *Registry[M]) Unload(ctx context.Context, name string) error {
	r.mu.Lock()
	l := r.listedAs(name)
	r.unlist(l)
	r.mu.Unlock()
	if l != nil {
		return nil
	}
	if _, err := r.Source.Find(ctx, name); errors.Is(err, ErrUnknown) {
		return err
	}
	return nil
}

// join adds a waiter to a model's pending load. It returns nil if too many requests or loads wait. The caller holds the lock.
func (r *Registry[M]) join(name string) *pendingLoad[M] {
	if r.waiting >= r.MaxWaiting {
		return nil
	}
	f := r.pendingFor(name)
	if f == nil || f.waiters >= max(1, r.MaxWaiting/2) {
		return nil
	}
	f.waiters, r.waiting = f.waiters+1, r.waiting+1
	return f
}

// pendingFor returns a model's pending load, and starts one if there is none. It returns nil if too many loads are under
// way or the registry is closed. The caller holds the lock.
func (r *Registry[M]) pendingFor(name string) *pendingLoad[M] {
	if r.pending[name] == nil && len(r.pending) < r.MaxWaiting && r.ctx.Err() == nil {
		f := &pendingLoad[M]{started: time.Now(), done: make(chan struct{})}
		r.pending[name] = f
		r.work.Go(func() { r.runLoad(name, f) })
	}
	return r.pending[name]
}

// await leaves the load running if ctx ends, as the next request will want the model too.
func (r *Registry[M]) await(ctx context.Context, f *pendingLoad[M]) (*Lease[M], error) {
	if f == nil {
		return nil, ErrTooManyWaiting
	}
	select {
	case <-f.done:
	case <-ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.waiting--
	select {
	case <-f.done:
		return f.lease, f.err
	default:
		f.waiters--
		return nil, ctx.Err()
	}
}

func (r *Registry[M]) runLoad(name string, f *pendingLoad[M]) {
	ctx, cancel := context.WithTimeout(r.ctx, loadTimeout)
	defer cancel()
	began, old := r.now(), r.hold(name)
	l, err := r.update(ctx, name, f, old)

	r.mu.Lock()
	switch {
	case errors.Is(err, ErrUnknown):
		r.unlist(r.listedAs(name))
		delete(r.failures, name)
	case err != nil:
		f.lease, began = old, r.now() // the old model serves for a full Refresh from now, however long the attempt took
	case l == nil:
		f.lease = old
		delete(r.failures, name)
	default:
		f.lease = l
		delete(r.failures, name)
		// A load may outlast Refresh, and its model would then be stale from the start.
		began = max(began, r.now()-int64(r.Refresh/2))
		if l.used.Store(r.now()); r.ctx.Err() == nil {
			r.list(l)
		}
	}
	if f.lease != nil {
		f.lease.checked.Store(began)
		f.lease.checking.Store(false)
		f.lease.holders.Add(int64(f.waiters))
	}
	f.err = err
	delete(r.pending, name)
	close(f.done)
	r.mu.Unlock()

	for _, own := range []*Lease[M]{old, l} {
		if own != nil {
			own.Release()
		}
	}
}

// update returns a new model that is held once and not yet listed, or nil if the old one is current.
func (r *Registry[M]) update(ctx context.Context, name string, f *pendingLoad[M], old *Lease[M]) (*Lease[M], error) {
	start := time.Now()
	stored, err := r.Source.Find(ctx, name)
	if errors.Is(err, ErrUnknown) || err == nil && old != nil && old.version == stored.Version {
		return nil, err
	}
	if backingOff := r.backingOff(name, stored.Version); backingOff != nil {
		return nil, backingOff
	}
	var l *Lease[M]
	if err == nil {
		f.changed.Store(true)
		l, stored.Version, err = r.loadCurrent(ctx, name, stored, old)
	}
	switch {
	case err == nil && old == nil:
		r.Observer.Load(firstLoad, time.Since(start))
		return l, nil
	case err == nil:
		r.Observer.Load(reload, time.Since(start))
		r.Log.Info("replaced a model", "model", name, "digest", l.loaded.Digest)
		return l, nil
	case errors.Is(err, ErrUnknown), errors.Is(err, ErrNoRoom), errors.Is(err, engine.ErrBusy), r.ctx.Err() != nil:
		return nil, err
	case ctx.Err() != nil:
		err = fmt.Errorf("it did not load within %s", loadTimeout)
	}
	r.Observer.Load(failed, time.Since(start))
	return nil, r.fail(name, stored.Version, err, old != nil)
}

// loadCurrent loads a model, and retries if the files were replaced during a failed load. If they were deleted, the error
// wraps ErrUnknown. Neither case counts as the model's failure. It also returns the version that it tried last.
func (r *Registry[M]) loadCurrent(ctx context.Context, name string, stored Stored, old *Lease[M]) (*Lease[M], string, error) {
	const tries = 4
	for try := 1; ; try++ {
		l, err := r.load(ctx, name, stored, old)
		if err == nil || try == tries || ctx.Err() != nil {
			return l, stored.Version, err
		}
		now, findErr := r.Source.Find(ctx, name)
		if errors.Is(findErr, ErrUnknown) {
			return nil, "", findErr
		} else if findErr != nil || now.Version == stored.Version {
			return nil, stored.Version, err
		}
		stored = now
	}
}

func (r *Registry[M]) load(ctx context.Context, name string, stored Stored, old *Lease[M]) (l *Lease[M], err error) {
	if err := r.checkFits("its files take", stored.Bytes); err != nil {
		return nil, err
	}
	reserved, release := int64(0), func() {}
	defer func() {
		release()
		// Here a panic would end the process, and every other model with it.
		if cause := recover(); cause != nil {
			l, err = nil, fmt.Errorf("panic: %v", cause)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if l != nil {
			reserved -= l.loaded.Bytes
		}
		r.giveBack(reserved)
		r.makeRoom()
	}()
	loaded, err := stored.Load(ctx, func(peak int64) error {
		bytes, done, err := r.reserve(ctx, peak, old)
		if err == nil {
			reserved, release = bytes, done
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := r.checkFits("once loaded it takes", loaded.Bytes); err != nil {
		return nil, errors.Join(err, loaded.Close())
	}
	l = &Lease[M]{Model: r.prepare(loaded), registry: r, name: name, version: stored.Version, loaded: loaded}
	l.holders.Store(1)
	return l, nil
}
