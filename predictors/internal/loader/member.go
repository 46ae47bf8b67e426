package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/storage"
)

const (
	// What the server keeps for a model beside its engine, and for each of its columns.
	modelBytes, columnBytes = 4 << 10, 128
	// smallFile is the largest local file that is read before its format is known.
	smallFile = 4 << 20
)

// member is one model of a multi-model server.
type member struct {
	workers *sharedPython
	// path is the local copy of everything that is stored under the model's name.
	name, path string
	// reserve waits until there is memory to load it.
	reserve func(format string) error
}

func (l *Location) load(ctx context.Context, name string, item storage.Item, reserve func(peak int64) error) (registry.Loaded, error) {
	o := l.options
	if version, _ := l.logged.Load(name); version == item.Version {
		o.Log = slog.New(slog.DiscardHandler)
	} else {
		o.Log = o.Log.With("model", name)
	}
	if err := l.await(ctx, l.downloads.Take, item.Bytes, l.memory.Capacity()); err != nil {
		return registry.Loaded{}, err
	}
	defer l.downloads.Give(item.Bytes)

	m, dir, err := l.open(ctx, o, name, item, reserve)
	// An engine that computes outside Go may read its files again.
	outside := err == nil && m.Metadata().Parallel > 0
	if !outside {
		_, dir = os.RemoveAll(dir), ""
	}
	if err != nil {
		return registry.Loaded{}, err
	}
	l.logged.Store(name, item.Version)
	metadata := m.Metadata()
	for _, note := range slices.Concat(metadata.Notes, metadata.Warnings) {
		o.Log.Warn(note)
	}
	o.Log.Info("loaded a model", "format", m.File.Format, "digest", m.Digest)

	count, held := l.memory.AddToHeap, metadata.Bytes
	loaded := registry.Loaded{Engine: m.Engine, Digest: m.Digest, Bytes: held + modelBytes + columnBytes*int64(metadata.Columns.Count)}
	if outside {
		count, loaded.Bytes = l.memory.AddOutsideHeap, loaded.Bytes+modelfile.Size(dir)
	}
	count(held)
	loaded.Close = func() error {
		defer count(-held)
		return errors.Join(m.Close(), os.RemoveAll(dir))
	}
	return loaded, nil
}

// await takes bytes from a quota, and waits at most MaxQueueWait for them.
func (l *Location) await(ctx context.Context, take func(context.Context, int64, int64) error, bytes, limit int64) error {
	ctx, cancel := context.WithTimeoutCause(ctx, l.options.MaxQueueWait, registry.ErrNoRoom)
	defer cancel()
	if take(ctx, bytes, limit) != nil {
		return context.Cause(ctx)
	}
	return nil
}

// open also returns the folder with the model's files, if it has made one, whether or not it fails.
func (l *Location) open(ctx context.Context, o Options, name string, item storage.Item, reserve func(int64) error) (m *Model, dir string, err error) {
	if item.Bytes <= smallFile {
		// A copy on disk would take a third of such a load's time.
		content := l.files.ReadLocal(ctx, item)
		if format := modelfile.BoosterIn(content); format != "" && cmp.Or(o.Format, format) == format {
			if err = reserve(peakOf(format, item.Bytes)); err == nil {
				m = &Model{File: modelfile.File{Name: item.Name, Format: format}, Digest: modelfile.DigestOf(content)}
				m, err = loading{Options: o, content: content}.finish(ctx, m)
			}
			return m, "", failureOf(o, item, err)
		}
	}
	if dir, err = os.MkdirTemp(l.scratch(), ""); err != nil {
		return nil, "", &contract.Failure{Reason: contract.DownloadFailed, Message: fmt.Sprintf("the download cannot be stored: %v", err)}
	}
	path, err := l.files.Copy(ctx, item, dir)
	if err != nil {
		return nil, dir, err
	}
	bytes := item.Bytes
	if len(item.Files) == 1 {
		// It may be an archive, whose size is known only once it is unpacked.
		most := l.memory.Capacity()
		if err := l.await(ctx, l.unpacked.Take, most, 2*most); err != nil {
			return nil, dir, err
		}
		path, err = l.files.Unpack(ctx, item, dir, path, most)
		if err == nil {
			bytes = max(bytes, modelfile.Size(path))
		}
		grown := min(most, bytes-item.Bytes)
		l.unpacked.Give(most - grown)
		defer l.unpacked.Give(grown)
		if err != nil {
			return nil, dir, err
		}
	}
	o.member = &member{workers: l.workers, name: name, path: path, reserve: func(format string) error { return reserve(peakOf(format, bytes)) }}
	m, err = open(ctx, o, path)
	return m, dir, failureOf(o, item, err)
}

// failureOf leaves an error as it is if it is no fault of the model's.
func failureOf(o Options, item storage.Item, err error) error {
	if err == nil || errors.Is(err, registry.ErrNoRoom) || errors.Is(err, engine.ErrBusy) {
		return err
	}
	return o.Failure(item.Name, err)
}
