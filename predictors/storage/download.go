package storage

import (
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
)

// download is the folder that a source writes to.
type download struct {
	dir      string
	patience time.Duration
	log      *slog.Logger
	started  bool
}

func (d *download) folder() string { return filepath.Join(d.dir, "download") }

// save writes one file, whose name may have slashes, and returns its path.
func (d *download) save(name string, content io.Reader) (string, error) {
	if !filepath.IsLocal(name) {
		return "", failure(contract.InvalidModel, "the object %q would lie outside the model's folder; rename it", name)
	}
	path := filepath.Join(d.folder(), name)
	file, err := d.create(path)
	if err == nil {
		_, err = io.Copy(file, content)
		err = errors.Join(err, file.Close())
	}
	if disk, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failure(contract.DownloadFailed, "the download cannot be stored: %v", disk)
	}
	return path, err
}

func (d *download) create(path string) (*os.File, error) {
	// The folder outlives a container. Starting afresh also means that it holds no links to follow.
	if !d.started {
		if err := os.RemoveAll(d.folder()); err != nil {
			return nil, err
		}
		d.started = true
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// discard removes a partial download.
func (d *download) discard() {
	if !d.started {
		return
	}
	if err := os.RemoveAll(d.folder()); err != nil {
		d.log.Warn("removing the partial download", "error", err)
	}
}
