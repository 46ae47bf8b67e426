package registry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
)

var (
	// ErrNoRoom refuses a load for which no model could be evicted in time.
	ErrNoRoom = errors.New("the models that are answering or loading take all the memory for models (--model-memory)")
	// ErrTooLarge is wrapped by the error of a model that would not fit even alone.
	ErrTooLarge = errors.New("it can never fit")
)

func (r *Registry[M]) checkFits(what string, bytes int64) error {
	if capacity := r.Capacity(); bytes > capacity {
		return fmt.Errorf("%w: %s %s, and all models together may take %s; raise --model-memory or resources.limits.memory",
			ErrTooLarge, what, humanize.IBytes(uint64(bytes)), humanize.IBytes(uint64(capacity)))
	}
	return nil
}

// reserve makes room for a load. It returns the bytes reserved, and a function to call when the load has ended. Large
// loads together take at most half of the capacity, so that slow ones leave the rest to the other models.
func (r *Registry[M]) reserve(ctx context.Context, peak int64, replaced *Lease[M]) (bytes int64, release func(), err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, r.MaxQueueWait, ErrNoRoom)
	defer cancel()
	capacity, large := r.Capacity(), int64(0)
	if bytes = min(peak, capacity/2); bytes > capacity/16 {
		if large = bytes; r.large.Take(ctx, large, capacity/2) != nil {
			return 0, nil, context.Cause(ctx)
		}
	}
	if err := r.awaitRoom(ctx, bytes, replaced); err != nil {
		r.large.Give(large)
		return 0, nil, err
	}
	return bytes, func() { r.large.Give(large) }, nil
}

// awaitRoom waits until bytes fit, and adds them to r.used. A model that is being replaced cannot be evicted before the
// new one has loaded, so the two together may exceed the capacity.
func (r *Registry[M]) awaitRoom(ctx context.Context, bytes int64, replaced *Lease[M]) error {
	needed := bytes
	if replaced != nil {
		needed = max(0, min(bytes, r.Capacity()-replaced.loaded.Bytes))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wanted += needed
	defer func() {
		r.wanted -= needed
		r.crowded.Store(r.used+r.wanted > r.Capacity())
	}()
	for {
		if r.makeRoom(); r.used+needed <= r.Capacity() {
			r.used += bytes
			return nil
		}
		var err error
		freed := r.freed
		r.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
		if r.mu.Lock(); err != nil {
			return err
		}
	}
}

// The functions below need the lock.

// makeRoom evicts the idle models that were used longest ago, until there is room for what is wanted.
func (r *Registry[M]) makeRoom() {
	for {
		// crowded is stored before the search, so that Release calls makeRoom again if a model becomes idle during the search.
		crowded := r.used+r.wanted > r.Capacity()
		if r.crowded.Store(crowded); !crowded {
			return
		}
		var oldest *Lease[M]
		for _, l := range r.listed {
			if l.holders.Load() == 1 && (oldest == nil || l.used.Load() < oldest.used.Load()) {
				oldest = l
			}
		}
		if oldest == nil {
			return
		}
		if oldest.holders.CompareAndSwap(1, 0) {
			r.forget(oldest)
			r.free(oldest)
			r.Observer.Eviction()
		}
	}
}

func (r *Registry[M]) list(l *Lease[M]) {
	before := r.listedAs(l.name)
	l.holders.Add(1)
	r.listed = append(r.listed, l)
	r.loaded.Store(l.name, l)
	r.unlist(before)
}

func (r *Registry[M]) listedAs(name string) *Lease[M] {
	found, _ := r.loaded.Load(name)
	l, _ := found.(*Lease[M])
	return l
}

// unlist stops new requests from reaching a listed model, which may be nil. The model is closed once its current requests end.
func (r *Registry[M]) unlist(l *Lease[M]) {
	if l == nil {
		return
	}
	if r.forget(l); l.holders.Add(-1) == 0 {
		r.free(l)
	}
}

func (r *Registry[M]) forget(l *Lease[M]) {
	r.loaded.CompareAndDelete(l.name, l)
	i := slices.Index(r.listed, l)
	r.listed = slices.Delete(r.listed, i, i+1)
}

func (r *Registry[M]) free(l *Lease[M]) {
	r.giveBack(l.loaded.Bytes)
	r.work.Go(func() {
		if err := l.loaded.Close(); err != nil {
			r.Log.Warn("cannot close a model", "model", l.name, "error", err)
		}
	})
}

func (r *Registry[M]) giveBack(bytes int64) {
	r.used -= bytes
	close(r.freed)
	r.freed = make(chan struct{})
}
