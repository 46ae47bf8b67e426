package storage

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salver-dev/salver/pkg/contract"
)

// pageSize is the most that S3 lists at once.
const pageSize = 1000

var errNoObject = failure(contract.ModelNotFound, "not found: the bucket has no object or folder of that name")

// bucket is any object store. Its errors are Failures where they are final.
type bucket interface {
	// object is the one at key, to be saved under name.
	object(key, name string) object
	// page lists some of the sizes by key, starting at a token. The first and the last token are empty.
	page(ctx context.Context, prefix, token string) (sizes map[string]int64, next string, err error)
}

// bucketFetch downloads from a bucket.
type bucketFetch struct {
	bucket
	download *download
}

// splitBucket takes the key literally, as the clouds' own tools do: % and # are ordinary characters.
func splitBucket(uri string) (bucket, key string, ok bool) {
	_, rest, _ := strings.Cut(uri, "://")
	bucket, key, _ = strings.Cut(rest, "/")
	return bucket, strings.Trim(key, "/"), bucket != "" && !strings.ContainsAny(bucket, ":@") && !strings.Contains(rest, "?")
}

// objectOrFolder takes the object at key, or else all below key + "/", but never key + "-v2".
func (b bucketFetch) objectOrFolder(ctx context.Context, key string) (string, error) {
	single, prefix, objectErr := b.object(key, path.Base(key)), "", errNoObject
	alone := func() (string, error) {
		return filepath.Join(b.download.folder(), single.name), b.download.all(ctx, single)
	}
	if key != "" {
		var about description
		about, objectErr = b.download.describe(ctx, single)
		switch {
		case objectErr == nil && about.size != 0:
			single.describe = firstKnown(about, single.describe)
			return alone()
		// Some tools mark a folder with an empty object, and some policies deny a key that is absent.
		case objectErr != nil && !hasReason(objectErr, contract.ModelNotFound) && !hasReason(objectErr, contract.AccessDenied):
			return "", objectErr
		}
		prefix = key + "/"
	}
	keys, err := b.list(ctx, prefix)
	switch {
	case err != nil:
		return "", err
	case len(keys) == 0 && objectErr == nil:
		return alone()
	case len(keys) == 0:
		return "", objectErr
	}
	objects := make([]object, len(keys))
	for i, key := range keys {
		objects[i] = b.object(key, strings.TrimLeft(strings.TrimPrefix(key, prefix), "/"))
	}
	return b.download.folder(), b.download.all(ctx, objects...)
}

// firstKnown saves a request on the way to a first prediction.
func firstKnown(first description, later func(context.Context) (description, error)) func(context.Context) (description, error) {
	next := known(first)
	return func(ctx context.Context) (description, error) {
		defer func() { next = later }()
		return next(ctx)
	}
}

// list returns the keys below prefix, without the markers of folders.
func (b bucketFetch) list(ctx context.Context, prefix string) ([]string, error) {
	sizes := map[string]int64{}
	for token, first := "", true; first || token != ""; first = false {
		if err := b.download.retry(ctx, func(ctx context.Context, _ watcher) error {
			page, next, err := b.page(ctx, prefix, token)
			if maps.Copy(sizes, page); err == nil {
				token = next
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	folders := map[string]bool{}
	for key := range sizes {
		for dir := path.Dir(key); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	maps.DeleteFunc(sizes, func(key string, size int64) bool {
		// Hadoop and Spark write the last kind.
		return strings.HasSuffix(key, "/") || size == 0 && (folders[key] || strings.HasSuffix(key, "_$folder$"))
	})
	return slices.Sorted(maps.Keys(sizes)), nil
}
