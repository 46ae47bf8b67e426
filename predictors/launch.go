package predictors

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/storage"
)

// Place puts a model where another project's server looks for it: a folder's content, or a single file,
// directly in options.Dir. It replaces entries of the same names, and leaves any others.
func Place(ctx context.Context, uri string, options storage.Options) error {
	dir := filepath.Clean(options.Dir)
	if filepath.Clean(uri) == dir {
		return nil // a claim is mounted there
	}
	options.Dir = filepath.Join(dir, ".salver")
	defer func() { _ = os.RemoveAll(options.Dir) }()
	path, err := storage.Fetch(ctx, uri, options)
	if err != nil {
		return err
	}
	if err := placeAll(path, dir, options.Dir); err != nil {
		return &contract.Failure{Reason: contract.DownloadFailed, Message: fmt.Sprintf("the model cannot be put in %s: %v", dir, err)}
	}
	return nil
}

func placeAll(path, dir, scratch string) error {
	sources := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		sources = nil
		for _, entry := range entries {
			sources = append(sources, filepath.Join(path, entry.Name()))
		}
	}
	put := os.Rename
	if within, err := filepath.Rel(scratch, path); err != nil || !filepath.IsLocal(within) {
		put = os.Symlink // a model in the image is not copied
	}
	for _, source := range sources {
		source, err := filepath.Abs(source)
		if target := filepath.Join(dir, filepath.Base(source)); err != nil || filepath.Base(source) == filepath.Base(scratch) {
			return errors.Join(err, fmt.Errorf("%s is in the way", filepath.Base(scratch)))
		} else if within, _ := filepath.Rel(target, source); within == "." || filepath.IsLocal(within) {
			continue // it lies there already, and must not be removed
		} else if err := errors.Join(os.MkdirAll(dir, 0o755), os.RemoveAll(target), put(source, target)); err != nil {
			return err
		}
	}
	return nil
}
