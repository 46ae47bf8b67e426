package image_test

import (
	"archive/tar"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/mutate"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/image"
)

func TestImageRunsTheProgramUnprivilegedAndIsReproducible(t *testing.T) {
	g := NewWithT(t)
	program := filepath.Join(t.TempDir(), "server")
	g.Expect(os.WriteFile(program, []byte("code"), 0o600)).To(Succeed())
	first, err := image.New(image.Contents{Program: program})
	g.Expect(err).NotTo(HaveOccurred())

	config, err := first.ConfigFile()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(config.Config.Entrypoint).To(Equal([]string{"/bin/server"}))
	g.Expect(config.Config.User).To(Equal("65532:65532"))

	content := map[string]string{}
	files := tar.NewReader(mutate.Extract(first))
	for header, err := files.Next(); err == nil; header, err = files.Next() {
		data, _ := io.ReadAll(files)
		content[header.Name] = string(data)
	}
	g.Expect(content).To(HaveKeyWithValue("bin/server", "code"))

	g.Expect(os.Chtimes(program, time.Unix(1, 0), time.Unix(1, 0))).To(Succeed())
	second, err := image.New(image.Contents{Program: program})
	g.Expect(err).NotTo(HaveOccurred())
	digest, err := first.Digest()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(second.Digest()).To(Equal(digest))
}
