package storage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/salver-dev/salver/pkg/contract"
)

const (
	connections = 8
	unknownSize = -1
	// fileTries is how often a file is fetched that arrives damaged, or changes on the way.
	fileTries = 2
)

// partSize is how much of a file one connection fetches. Tests lower it.
var partSize int64 = 64 << 20

var (
	errDamaged = errors.New("its checksum is not the one that the store gives")
	errChanged = errors.New("it was overwritten during the download")
	// errNoRanges comes from a server that offers ranges, or is behind a proxy, and then sends the whole.
	errNoRanges = errors.New("the server ignores ranges")
)

// object is one file in a store.
type object struct {
	// name is its path in the download.
	name string
	// describe is called before the first byte is read, and again after a file that came in several pieces.
	describe func(context.Context) (description, error)
	// open reads from an offset. The length is negative where all the rest is wanted.
	open func(ctx context.Context, offset, length int64) (io.ReadCloser, error)
}

type description struct {
	size int64
	// ranges says that open can start anywhere. version then tells one content from another.
	ranges   bool
	version  string
	checksum checksum
}

// checksum is empty where the store gives none.
type checksum struct {
	hash func() hash.Hash
	want []byte
}

func (c checksum) verify(path string) error {
	if len(c.want) == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	sum := c.hash()
	if _, err := io.Copy(sum, file); err != nil || bytes.Equal(sum.Sum(nil), c.want) {
		return err
	}
	return errDamaged
}

func known(d description) func(context.Context) (description, error) {
	return func(context.Context) (description, error) { return d, nil }
}

// all downloads several files, and several parts of a large one, at a time.
func (d *download) all(ctx context.Context, objects ...object) error {
	files, ctx := errgroup.WithContext(ctx)
	files.SetLimit(connections)
	free := semaphore.NewWeighted(connections)
	for _, o := range objects {
		files.Go(func() (err error) {
			for tries, ranges := 0, true; tries < fileTries; tries++ {
				if err = d.file(ctx, o, ranges, free); !startsOver(err) {
					return err
				}
				ranges = ranges && !errors.Is(err, errNoRanges)
			}
			return failure(contract.DownloadFailed, "%s was not loaded, as %v", o.name, err)
		})
	}
	return files.Wait()
}

func startsOver(err error) bool {
	return errors.Is(err, errDamaged) || errors.Is(err, errChanged) || errors.Is(err, errNoRanges)
}

func (d *download) describe(ctx context.Context, o object) (about description, err error) {
	err = d.retry(ctx, func(ctx context.Context, _ watcher) (err error) { about, err = o.describe(ctx); return err })
	return about, err
}

func (d *download) file(ctx context.Context, o object, ranges bool, free *semaphore.Weighted) error {
	about, err := d.describe(ctx, o)
	if err != nil {
		return err
	}
	file, err := d.create(o.name)
	if err != nil {
		return err
	}
	d.expected.Add(max(about.size, 0))
	step := max(about.size, 1)
	if about.ranges = about.ranges && ranges; about.ranges {
		step = partSize
	}
	var parts []*part
	group, partsCtx := errgroup.WithContext(ctx)
	for offset := int64(0); offset < max(about.size, 1) && about.size != 0 && free.Acquire(partsCtx, 1) == nil; offset += step {
		p := &part{object: o, description: about, file: file, start: offset, length: min(step, about.size-offset)}
		parts = append(parts, p)
		group.Go(func() error {
			defer free.Release(1)
			return d.retry(partsCtx, func(ctx context.Context, watch watcher) error { return p.read(ctx, d, watch) })
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err(), onDisk(file.Close())); err != nil {
		return err
	}
	if about.ranges && (len(parts) > 1 || len(parts) == 1 && parts[0].opened > 1) {
		if now, err := d.describe(ctx, o); err != nil {
			return err
		} else if now.version != about.version {
			return errChanged
		}
	}
	return about.checksum.verify(file.Name())
}

// part is a range of a file. Its length is negative if the file's size is unknown.
type part struct {
	object
	description
	file                *os.File
	start, length, have int64
	opened              int
}

func (p *part) read(ctx context.Context, d *download, watch watcher) error {
	if !p.ranges && p.have > 0 {
		d.received.Add(-p.have)
		p.have = 0
		if err := p.file.Truncate(0); err != nil {
			return onDisk(err)
		}
	}
	wanted := p.length - p.have
	if p.start+p.length == p.size || p.length < 0 {
		wanted = unknownSize
	}
	if p.have == p.length {
		return nil // the fault came after the last byte
	}
	p.opened++
	content, err := p.open(ctx, p.start+p.have, wanted)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	var source io.Reader = content
	if p.length >= 0 {
		source = io.LimitReader(content, p.length-p.have+1)
	}
	n, err := io.Copy(io.NewOffsetWriter(p.file, p.start+p.have), watch(d.counted(source), p.have))
	switch p.have += n; {
	case p.length >= 0 && p.have > p.length, err == nil && p.have < p.length && !p.ranges:
		return errChanged
	case err == nil && p.have < p.length:
		return fmt.Errorf("the store sent %d of %d bytes", p.have, p.length)
	}
	return onDisk(err)
}

func md5Sum(want []byte) checksum { return checksum{md5.New, want} }

func sha256Sum(inHex string) checksum {
	want, _ := hex.DecodeString(inHex)
	return checksum{sha256.New, want}
}
