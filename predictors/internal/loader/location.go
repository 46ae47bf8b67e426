package loader

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine/trees"
	"github.com/salver-dev/salver/predictors/internal/excerpt"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/storage"
)

const (
	// firstFew is how many models are tried before the location counts as broken.
	firstFew = 8
)

// oneModelsFiles are files that belong to a single model, and so must not be in a location's root.
var oneModelsFiles = []string{schema.File, trees.EstimatorFile, "MLmodel", "model.py", "saved_model.pb"}

var errPackage = fmt.Errorf("%w: the folder is a Python package", registry.ErrUnknown)

// Location is a folder of many models. It is a registry.Source once Open has succeeded.
type Location struct {
	uri     string
	options Options
	memory  *memory.Models
	refresh time.Duration

	files   *storage.Collection
	names   *names
	workers *sharedPython
	// logged has the version of each model whose notes are in the log, so that an eviction does not repeat them.
	logged sync.Map
	// packages has when each folder was last seen to be a Python package.
	packages sync.Map
	started  atomic.Bool
	// downloads and unpacked count the files of the loads under way.
	downloads, unpacked memory.Quota
}

// NewLocation does not contact the store. The list of model names is fetched again when it is older than refresh.
func NewLocation(uri string, o Options, models *memory.Models, refresh time.Duration) *Location {
	return &Location{uri: uri, options: o, memory: models, refresh: refresh}
}

// Open lists one page, and returns the first few names. ctx must last as long as the Location is used. The error is
// that of ctx, or else a *contract.Failure.
func (l *Location) Open(ctx context.Context) (first []string, err error) {
	o := l.options
	if l.files, err = storage.OpenCollection(ctx, l.uri, storage.Options{MaxUnpacked: o.MaxUnpacked, Log: o.Log}); err != nil {
		return nil, err
	}
	for _, entry := range l.files.First {
		if slices.Contains(oneModelsFiles, entry.Name) {
			return nil, l.failure(contract.InvalidConfiguration, "%s lies in the root, and it belongs to one model; "+
				"give each model a folder of its own, or remove multiModel (--multi-model)", entry.Name)
		}
	}
	if err := errors.Join(os.RemoveAll(l.scratch()), os.MkdirAll(l.scratch(), 0o755)); err != nil {
		return nil, l.failure(contract.DownloadFailed, "the downloads cannot be stored: %v", err)
	}
	l.names, l.workers = newNames(ctx, l.files, l.refresh, o.Log), newSharedPython(l)
	if first = l.names.known(); len(first) == 0 && l.files.More {
		if first, err = l.Names(ctx); err != nil {
			return nil, l.Failure(err)
		}
	}
	if len(first) == 0 {
		return nil, l.Failure(registry.ErrUnknown)
	}
	return first[:min(len(first), firstFew)], nil
}

// scratch has a folder for each model that is being loaded, or needs its files.
func (l *Location) scratch() string { return filepath.Join(l.options.Dir, "many") }

// Close ends the Python workers.
func (l *Location) Close() {
	if l.workers != nil {
		l.workers.close()
	}
}

// Failure gives the reason why the location cannot serve, from the error of one of its models.
func (l *Location) Failure(err error) error {
	switch own, ok := errors.AsType[*contract.Failure](err); {
	case errors.Is(err, registry.ErrUnknown):
		return l.failure(contract.ModelNotFound, "no model is stored there; each folder or file directly under the location is one")
	case errors.Is(err, registry.ErrTooLarge):
		return l.failure(contract.OutOfMemory, "%v", err)
	case ok:
		return l.failure(own.Reason, "%s", own.Message)
	}
	return l.failure(contract.InvalidModel, "%v", err)
}

func (l *Location) failure(reason contract.Reason, format string, args ...any) error {
	return &contract.Failure{Reason: reason, Message: contract.RedactURI(l.uri) + ": " + fmt.Sprintf(format, args...)}
}

// Started says that the server is ready, and may list more than one page.
func (l *Location) Started() { l.started.Store(true) }

// Names implements registry.Source. A Python package is listed as a model until a worker imports it or a request names it.
func (l *Location) Names(ctx context.Context) ([]string, error) {
	if err := l.names.renew(ctx, time.Now()); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(l.names.known(), func(name string) bool { _, is := l.packages.Load(name); return is }), nil
}

// Find implements registry.Source. A name is only ever looked up among those listed, and never becomes a path.
func (l *Location) Find(ctx context.Context, name string) (registry.Stored, error) {
	if seen, ok := l.packages.Load(name); ok && time.Since(seen.(time.Time)) < time.Second {
		return registry.Stored{}, errPackage
	}
	// Another entry with the same name may be on any page, so finish the listing. If that fails, use the entries known so far.
	if l.started.Load() && l.names.isPartial() {
		_ = l.names.renew(ctx, time.Time{})
	}
	entries, asked := l.names.lookUp(name), time.Now()
	for relisted := false; ; relisted = true {
		if len(entries) == 1 {
			item, err := l.files.Stat(ctx, entries[0])
			switch {
			case err == nil && slices.Contains(item.Files, "__init__.py"):
				l.packages.Store(name, time.Now())
				return registry.Stored{}, errPackage
			case err == nil:
				l.packages.Delete(name)
				load := func(ctx context.Context, reserve func(int64) error) (registry.Loaded, error) {
					return l.load(ctx, name, item, reserve)
				}
				return registry.Stored{Version: item.Version, Bytes: item.Bytes, Load: load}, nil
			case !isAbsent(err):
				return registry.Stored{}, err
			}
		}
		if relisted && len(entries) > 1 {
			return ambiguous(entries), nil
		} else if relisted {
			return registry.Stored{}, registry.ErrUnknown
		}
		if err := l.names.renew(ctx, asked); err != nil {
			return registry.Stored{}, err
		}
		before := entries
		if entries = l.names.lookUp(name); len(entries) == 1 && slices.Equal(entries, before) {
			entries = nil // it has just been found absent
		}
	}
}

func isAbsent(err error) bool {
	failure, ok := errors.AsType[*contract.Failure](err)
	return ok && failure.Reason == contract.ModelNotFound
}

// ambiguous returns a model that fails to load, for a name that several entries share. Picking one could serve the wrong model.
func ambiguous(entries []storage.Entry) registry.Stored {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name+map[bool]string{true: "/"}[entry.Folder])
	}
	slices.Sort(names)
	list := excerpt.List(names)
	return registry.Stored{Version: list, Load: func(context.Context, func(int64) error) (registry.Loaded, error) {
		return registry.Loaded{}, &contract.Failure{Reason: contract.InvalidModel, Message: list + " have the same name; remove or rename all but one"}
	}}
}
