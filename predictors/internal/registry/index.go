package registry

import (
	"context"
	"slices"
)

// State is what the registry knows of a name.
type State struct {
	Name            string
	Loaded, Loading bool
	// Failure is why the last load failed. If Loaded is true as well, the previous version of the model still answers.
	Failure error
}

// Index returns the state of each stored model, in the order of their names.
func (r *Registry[M]) Index(ctx context.Context) ([]State, error) {
	names, err := r.Source.Names(ctx)
	if err != nil {
		return nil, err
	}
	states := make([]State, 0, len(names))
	// The lock is released between chunks, so that a location with many models does not block the loads.
	for some := range slices.Chunk(names, 1000) {
		r.mu.Lock()
		for _, name := range some {
			state := State{Name: name, Loaded: r.listedAs(name) != nil, Loading: r.pending[name] != nil}
			if f := r.failures[name]; f != nil {
				state.Failure = f.cause
			}
			states = append(states, state)
		}
		r.mu.Unlock()
	}
	return states, nil
}

// Size returns how many models are loaded, and the bytes that they and the loads under way take.
func (r *Registry[M]) Size() (models int, bytes int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.listed), r.used
}
