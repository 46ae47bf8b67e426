// Package image assembles container images from programs on disk, with no Docker daemon.
package image

import (
	"archive/tar"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// user is numeric so that the kubelet can check runAsNonRoot.
const user = "65532:65532"

// Contents is what goes into an image.
type Contents struct {
	// Program is the entry point.
	Program string
	// Files, such as shared libraries, keep their absolute paths.
	Files []string
	// Base, if any, is a tar archive that lies beneath them.
	Base string
	// Env has variables as NAME=VALUE.
	Env []string
	// Entrypoint, if any, is run in place of Program.
	Entrypoint []string
	// Architecture is this machine's if it is empty.
	Architecture string
}

// New returns an image that runs as an unprivileged user. The same
// contents always give the same digest.
func New(contents Contents) (v1.Image, error) {
	program, files := contents.Program, contents.Files
	entrypoint := path.Join("/bin", filepath.Base(program))
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}); err != nil {
		return nil, err
	}
	if err := addFile(w, program, entrypoint); err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := addFile(w, file, file); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}

	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	if contents.Entrypoint == nil {
		contents.Entrypoint = []string{entrypoint}
	}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: cmp.Or(contents.Architecture, runtime.GOARCH),
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       v1.Config{User: user, Entrypoint: contents.Entrypoint, Env: contents.Env},
	})
	if err != nil {
		return nil, err
	}
	if contents.Base == "" {
		return mutate.AppendLayers(base, layer)
	}
	beneath, err := tarball.LayerFromFile(contents.Base)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, beneath, layer)
}

func addFile(w *tar.Writer, source, target string) error {
	content, err := os.ReadFile(source)
	if err != nil {
		return fmt.Errorf("adding %s to the image: %w", target, err)
	}
	header := tar.Header{Name: strings.TrimPrefix(path.Clean(target), "/"), Mode: 0o755, Size: int64(len(content))}
	if err := w.WriteHeader(&header); err != nil {
		return err
	}
	_, err = w.Write(content)
	return err
}
