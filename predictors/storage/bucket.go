package storage

import (
	"context"
	"io"
	"path"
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
}

// objectOrFolder takes the object at key, or else all below key + "/", but never key + "-v2".
func (b bucketFetch) objectOrFolder(ctx context.Context, key string) (string, error) {
	saved, prefix, objectErr := "", "", errNoObject
	if key != "" {
		var size int64
		saved, size, objectErr = b.object(ctx, key, path.Base(key))
		// Some tools mark a folder with an empty object, and some policies deny a key that is absent.
		mayBeFolder := objectErr == nil && size == 0 ||
			hasReason(objectErr, contract.ModelNotFound) || hasReason(objectErr, contract.AccessDenied)
		if !mayBeFolder {
			return saved, objectErr
		}
		prefix = key + "/"
	}
	keys, err := b.list(ctx, prefix)
	if err != nil {
		return "", err
	}
	if len(keys) == 0 {
		return saved, objectErr
	}
	b.download.discard()
	for _, key := range keys {
		if _, _, err := b.object(ctx, key, strings.TrimLeft(strings.TrimPrefix(key, prefix), "/")); err != nil {
			return "", err
		}
	}
	return b.download.folder(), nil
}

func (b bucketFetch) object(ctx context.Context, key, name string) (saved string, size int64, err error) {
	err = b.download.retry(ctx, func(ctx context.Context, watch func(io.Reader) io.Reader) error {
		content, err := b.bucket.NewReader(ctx, key, nil)
		if err != nil {
			return b.explain(err)
		}
		defer func() { _ = content.Close() }()
		size = content.Size()
		saved, err = b.download.save(name, watch(content))
		return err
	})
	return saved, size, err
}

// list returns the keys below prefix, without the markers of folders.
func (b bucketFetch) list(ctx context.Context, prefix string) ([]string, error) {
	var objects []*blob.ListObject
	for token := blob.FirstPageToken; len(token) > 0; {
		err := b.download.retry(ctx, func(ctx context.Context, _ func(io.Reader) io.Reader) error {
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
		if marker := strings.HasSuffix(object.Key, "/") || object.Size == 0 && folders[object.Key]; !marker {
			keys = append(keys, object.Key)
		}
	}
	return keys, nil
}
