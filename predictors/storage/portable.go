package storage

import (
	"context"
	"io"

	"gocloud.dev/blob"
)

// portable is a bucket behind gocloud.dev.
type portable struct {
	*blob.Bucket
	// explain turns the store's final errors into Failures, and leaves those that may pass.
	explain func(error) error
	// refine adds what is particular to the store, such as its checksum.
	refine func(*blob.Attributes, *description)
}

// fetch closes the bucket.
func (b portable) fetch(ctx context.Context, d *download, key string) (string, error) {
	defer func() { _ = b.Close() }()
	return bucketFetch{b, d}.objectOrFolder(ctx, key)
}

func (b portable) object(key, name string) object {
	return object{
		name: name,
		describe: func(ctx context.Context) (description, error) {
			attributes, err := b.Attributes(ctx, key)
			if err != nil {
				return description{}, b.explain(err)
			}
			about := description{size: attributes.Size, ranges: true, version: attributes.ETag, checksum: md5Sum(attributes.MD5)}
			b.refine(attributes, &about)
			return about, nil
		},
		open: func(ctx context.Context, offset, length int64) (io.ReadCloser, error) {
			content, err := b.NewRangeReader(ctx, key, offset, length, nil)
			if err != nil {
				return nil, b.explain(err)
			}
			return content, nil
		},
	}
}

func (b portable) page(ctx context.Context, prefix, token string) (map[string]int64, string, error) {
	start := blob.FirstPageToken
	if token != "" {
		start = []byte(token)
	}
	objects, next, err := b.ListPage(ctx, start, pageSize, &blob.ListOptions{Prefix: prefix})
	if err != nil {
		return nil, "", b.explain(err)
	}
	sizes := map[string]int64{}
	for _, object := range objects {
		sizes[object.Key] = object.Size
	}
	return sizes, string(next), nil
}
