package storage

import (
	"context"
	"io"
	"path"
	"path/filepath"
	"strings"

	"gocloud.dev/blob"

	"github.com/salver-dev/salver/pkg/contract"
)

// pageSize is the most that S3 lists at once. Tests lower it.
var pageSize = 1000

var errNoObject = failure(contract.ModelNotFound, "not found: the bucket has no object or folder of that name")

// bucketFetch downloads from any object store.
type bucketFetch struct {
	bucket   *blob.Bucket
	download *download
	// explain turns the store's final errors into Failures, and leaves those that may pass.
	explain func(error) error
	// refine adds what is particular to the store, such as its checksum.
	refine func(*blob.Attributes, *description)
}

// splitBucket takes the key literally, as the clouds' own tools do: % and # are ordinary characters.
func splitBucket(uri string) (bucket, key string, ok bool) {
	_, rest, _ := strings.Cut(uri, "://")
	bucket, key, _ = strings.Cut(rest, "/")
	return bucket, strings.Trim(key, "/"), bucket != "" && !strings.ContainsAny(bucket, ":@") && !strings.Contains(rest, "?")
}

// objectOrFolder takes the object at key, or else all below key + "/", but never key + "-v2". It closes the bucket.
func (b bucketFetch) objectOrFolder(ctx context.Context, key string) (string, error) {
	defer func() { _ = b.bucket.Close() }()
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

func (b bucketFetch) object(key, name string) object {
	return object{
		name: name,
		describe: func(ctx context.Context) (description, error) {
			attributes, err := b.bucket.Attributes(ctx, key)
			if err != nil {
				return description{}, b.explain(err)
			}
			about := description{size: attributes.Size, ranges: true, version: attributes.ETag, checksum: md5Sum(attributes.MD5)}
			b.refine(attributes, &about)
			return about, nil
		},
		open: func(ctx context.Context, offset, length int64) (io.ReadCloser, error) {
			content, err := b.bucket.NewRangeReader(ctx, key, offset, length, nil)
			if err != nil {
				return nil, b.explain(err)
			}
			return content, nil
		},
	}
}

// list returns the keys below prefix, without the markers of folders.
func (b bucketFetch) list(ctx context.Context, prefix string) ([]string, error) {
	var objects []*blob.ListObject
	for token := blob.FirstPageToken; len(token) > 0; {
		err := b.download.retry(ctx, func(ctx context.Context, _ watcher) error {
			page, next, err := b.bucket.ListPage(ctx, token, pageSize, &blob.ListOptions{Prefix: prefix})
			if err != nil {
				return b.explain(err)
			}
			objects, token = append(objects, page...), next
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	folders := map[string]bool{}
	for _, object := range objects {
		for dir := path.Dir(object.Key); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	var keys []string
	for _, object := range objects {
		// Hadoop and Spark write the last kind.
		marker := strings.HasSuffix(object.Key, "/") || object.Size == 0 && (folders[object.Key] || strings.HasSuffix(object.Key, "_$folder$"))
		if !marker {
			keys = append(keys, object.Key)
		}
	}
	return keys, nil
}
