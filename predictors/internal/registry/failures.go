package registry

import (
	"maps"
	"time"
)

const (
	// A version that has failed is loaded again after firstPause, then twice as long each time, up to lastPause.
	firstPause = time.Second
	lastPause  = 5 * time.Minute
	// maxFailures bounds how many failures are remembered.
	maxFailures = 10_000
)

// LoadError says why a model cannot be loaded.
type LoadError struct {
	Cause error
	// Retry is how long it will be until the same files are tried again.
	Retry time.Duration
	// Stored is false if the Source could not even say what it has under the name.
	Stored bool
}

func (e *LoadError) Error() string { return e.Cause.Error() }
func (e *LoadError) Unwrap() error { return e.Cause }

// failure is the last load of a name, which failed.
type failure struct {
	// version is empty if the Source could not say.
	version string
	cause   error
	pause   time.Duration
	// The same version is not loaded again before loadAgain. The Source is checked earlier, at lookAgain, so that a
	// corrected model need not wait that long.
	lookAgain, loadAgain time.Time
}

func (f *failure) report() error {
	return &LoadError{Cause: f.cause, Retry: max(0, time.Until(f.loadAgain)), Stored: f.version != ""}
}

// backingOff returns the last failure, if that was of the same version and a short time ago.
func (r *Registry[M]) backingOff(name, version string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.failures[name]
	if f == nil || f.version != version || !time.Now().Before(f.loadAgain) {
		return nil
	}
	f.lookAgain = time.Now().Add(min(firstPause, time.Until(f.loadAgain)))
	return f.report()
}

func (r *Registry[M]) fail(name, version string, cause error, keepsOld bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := &failure{version: version, cause: cause, pause: firstPause, lookAgain: time.Now().Add(firstPause)}
	if last := r.failures[name]; last != nil && last.version == version {
		f.pause = min(2*last.pause, lastPause)
	}
	f.loadAgain = time.Now().Add(f.pause)
	if len(r.failures) >= maxFailures {
		// The failures that remain have the longest back-off, so forgetting them would cost the most.
		maps.DeleteFunc(r.failures, func(_ string, other *failure) bool {
			return other.pause == firstPause || time.Now().After(other.loadAgain)
		})
	}
	if len(r.failures) < maxFailures {
		r.failures[name] = f
	}
	if r.warnings.Allow() {
		r.Log.Error("cannot load a model", "model", name, "error", cause, "keeps_the_old_one", keepsOld, "pause", f.pause.String())
	}
	return f.report()
}
