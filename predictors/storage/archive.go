package storage

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

const (
	// DefaultMaxUnpacked is the usual value of Options.MaxUnpacked.
	DefaultMaxUnpacked = 64 << 30
	maxEntries         = 100_000
)

var otherArchive = regexp.MustCompile(`(?i)\.(tar\.(bz2|xz|zst)|tbz2?|txz|7z|rar)$`)

// earlyEnd follows a plain tar file, as archive/tar takes one that stops between two entries for whole.
type earlyEnd struct{}

func (earlyEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

// unpacked returns location, unless that is an archive or a folder with nothing but one.
func (d *download) unpacked(ctx context.Context, location string) (string, error) {
	file := location
	if entries, _ := os.ReadDir(location); len(entries) == 1 {
		file = filepath.Join(location, entries[0].Name())
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return location, nil
	}
	content, err := os.Open(file)
	if err != nil {
		return location, nil // the loader says why
	}
	defer func() { _ = content.Close() }()

	if otherArchive.MatchString(file) {
		return "", failure(contract.InvalidModel, "this kind of archive is not supported; use .tar, .tar.gz or .zip")
	}
	stream := bufio.NewReader(content)
	entries := io.MultiReader(stream, earlyEnd{})
	switch start, _ := stream.Peek(4); {
	case string(start) == "PK\x03\x04":
		// PyTorch, skops and others save a model as a zip file of their own.
		if _, err := modelfile.Find(file); err == nil || (path.Ext(file) != "" && !strings.EqualFold(path.Ext(file), ".zip")) {
			return location, nil
		}
		return d.unpack(ctx, func(u *unpacker) error { return u.zip(file) })
	case strings.HasPrefix(string(start), "\x1f\x8b"):
		inflated, err := gzip.NewReader(stream)
		if err != nil {
			return location, nil
		}
		stream = bufio.NewReader(inflated)
		entries = stream
	}
	const magicAt, magic = 257, "ustar"
	if start, _ := stream.Peek(magicAt + len(magic)); !strings.HasSuffix(string(start), magic) {
		return location, nil
	}
	return d.unpack(ctx, func(u *unpacker) error {
		if err := u.tar(tar.NewReader(entries), func(name string, _ bool) (string, bool) { return name, true }); err != nil {
			return err
		}
		// gzip checks its sum at the end, after tar's padding.
		_, err := io.Copy(io.Discard, io.LimitReader(stream, 1<<20))
		return err
	})
}

// unpack fills a new folder, which then takes the download's place.
func (d *download) unpack(ctx context.Context, fill func(*unpacker) error) (string, error) {
	dir := filepath.Join(d.Dir, "unpacking")
	defer func() { _ = os.RemoveAll(dir) }()
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return "", onDisk(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", onDisk(err)
	}
	defer func() { _ = root.Close() }()
	u := &unpacker{ctx: ctx, root: root, limit: d.MaxUnpacked}
	if err = fill(u); err == nil {
		err = u.link()
	}
	if _, final := errors.AsType[*contract.Failure](onDisk(err)); final {
		return "", onDisk(err)
	} else if err != nil {
		return "", failure(contract.InvalidModel, "the archive is corrupt or cut short: %v", err)
	}
	d.log.Info("unpacked", "entries", u.entries, "size", humanize.IBytes(uint64(u.size)))
	return d.folder(), onDisk(errors.Join(os.RemoveAll(d.folder()), os.Rename(dir, d.folder())))
}

// unpacker writes through an os.Root, and makes links last, so that no entry can reach outside.
type unpacker struct {
	ctx         context.Context
	root        *os.Root
	limit, size int64
	entries     int
	links       []link
}

type link struct {
	name, target string
	hard         bool
}

// tar takes the entries for which place gives a name.
func (u *unpacker) tar(archive *tar.Reader, place func(name string, isDir bool) (string, bool)) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name, wanted := place(header.Name, header.Typeflag == tar.TypeDir)
		switch {
		case !wanted || header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeLink:
			target, _ := place(header.Linkname, false)
			err = u.add(name, fs.ModeSymlink, 0, nil, link{name, target, true})
		default:
			err = u.add(name, header.FileInfo().Mode(), header.Size, archive, link{name, header.Linkname, false})
		}
		if err != nil {
			return err
		}
	}
}

func (u *unpacker) zip(file string) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		// Windows' own tools have written backslashes.
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		var target []byte
		if entry.Mode()&fs.ModeSymlink != 0 {
			target, err = io.ReadAll(io.LimitReader(content, 4096))
		}
		size := int64(min(entry.UncompressedSize64, 1<<60))
		if err = errors.Join(err, u.add(name, entry.Mode(), size, content, link{name, string(target), false}), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) add(name string, mode fs.FileMode, size int64, content io.Reader, asLink link) error {
	u.entries++
	switch {
	case u.ctx.Err() != nil:
		return u.ctx.Err()
	case !filepath.IsLocal(name):
		return failure(contract.InvalidModel, "the archive's entry %q would lie outside the model's folder", name)
	case size > u.limit-u.size || u.entries > maxEntries:
		return failure(contract.InvalidModel, "the archive unpacks to more than %s or %d entries; raise --max-unpacked, or store a folder",
			humanize.IBytes(uint64(u.limit)), maxEntries)
	case strings.HasPrefix(name, "__MACOSX/") || strings.HasPrefix(path.Base(name), "._"): // macOS's file attributes
		return nil
	case mode.IsDir() || strings.HasSuffix(name, "/"):
		return u.root.MkdirAll(path.Clean(name), 0o755)
	}
	if err := u.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	if mode&fs.ModeSymlink != 0 {
		u.links = append(u.links, asLink)
		return nil
	}
	if !mode.IsRegular() {
		return failure(contract.InvalidModel, "the archive's entry %q is a device or a pipe", name)
	}
	u.size += size
	file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644|mode&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content) // both readers refuse more than the stated size
	return errors.Join(err, file.Close())
}

// link checks the links when all are made, as one can lead out through another.
func (u *unpacker) link() error {
	made := make([]error, len(u.links))
	for i, l := range u.links {
		if l.hard {
			made[i] = u.root.Link(l.target, l.name)
		} else {
			made[i] = u.root.Symlink(l.target, l.name)
		}
	}
	for i, l := range u.links {
		if _, err := u.root.Stat(l.name); err != nil || made[i] != nil {
			return failure(contract.InvalidModel, "the archive's link %q leads to %q, which is not in the archive", l.name, l.target)
		}
	}
	return nil
}
