package image

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// maxDepth ends a circle of links.
const maxDepth = 64

// tree is a local file or folder, and its place in an image. With no source it is an empty folder.
type tree struct {
	source, target string
	mode           int64
	// hidden keeps the names that start with a dot. In a model's folder they may be a .env or a .git.
	hidden bool
	// replaces makes target a folder that holds nothing else, not even what lower layers have there.
	replaces bool
}

// newLayer streams through a file in scratch, as a model may be larger than memory.
func newLayer(base v1.Image, scratch string, trees []tree) (v1.Layer, error) {
	file, err := os.CreateTemp(scratch, "layer")
	if err != nil {
		return nil, err
	}
	compressed, _ := gzip.NewWriterLevel(file, gzip.BestSpeed) // the level is valid
	w := tar.NewWriter(compressed)
	for _, t := range trees {
		err = cmp.Or(err, t.write(w))
	}
	if err := errors.Join(err, w.Close(), compressed.Close(), file.Close()); err != nil {
		return nil, err
	}
	kind := types.DockerLayer
	if manifest, _ := base.MediaType(); manifest == types.OCIManifestSchema1 {
		kind = types.OCILayer
	}
	return tarball.LayerFromFile(file.Name(), tarball.WithMediaType(kind))
}

func (t tree) write(w *tar.Writer) error {
	target := strings.TrimPrefix(t.target, "/")
	if t.source == "" {
		return w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: target + "/", Mode: t.mode})
	}
	if !t.replaces {
		return t.add(w, t.source, target, 0)
	}
	info, err := os.Stat(t.source)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		target = path.Join(target, filepath.Base(t.source))
	}
	return cmp.Or(w.WriteHeader(&tar.Header{Name: path.Join(t.target[1:], ".wh..wh..opq"), Mode: 0o644}), t.add(w, t.source, target, 0))
}

// add follows links, and keeps no owner or time.
func (t tree) add(w *tar.Writer, source, target string, depth int) error {
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return err
	case depth > maxDepth || (!info.IsDir() && !info.Mode().IsRegular()):
		return fmt.Errorf("%s is neither a file nor a folder, or is in a circle of links", source)
	case !info.IsDir():
		return copyFile(w, source, target, info)
	}
	entries, err := os.ReadDir(source)
	err = cmp.Or(err, w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: target + "/", Mode: 0o755}))
	for _, entry := range entries {
		if err == nil && (t.hidden || !strings.HasPrefix(entry.Name(), ".")) {
			err = t.add(w, filepath.Join(source, entry.Name()), path.Join(target, entry.Name()), depth+1)
		}
	}
	return err
}

func copyFile(w *tar.Writer, source, target string, info fs.FileInfo) error {
	content, err := os.Open(source)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	header := &tar.Header{Name: target, Mode: 0o644, Size: info.Size()}
	if info.Mode()&0o111 != 0 {
		header.Mode = 0o755
	}
	if err := w.WriteHeader(header); err != nil {
		return err
	}
	_, err = io.Copy(w, content)
	return err
}
