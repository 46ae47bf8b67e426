package storage

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/contract"
)

// An entry is NAME=CONTENT, NAME->TARGET for a symbolic link, or NAME=>TARGET for a hard one.
func tarOf(entries ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		header := &tar.Header{Name: name, Size: int64(len(text))}
		for arrow, kind := range map[string]byte{"->": tar.TypeSymlink, "=>": tar.TypeLink} {
			if name, target, ok := strings.Cut(entry, arrow); ok {
				header, text = &tar.Header{Name: name, Linkname: target, Typeflag: kind}, ""
			}
		}
		_ = w.WriteHeader(header)
		_, _ = io.WriteString(w, text)
	}
	_ = w.Close()
	return out.Bytes()
}

func gzipOf(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func zipOf(entries ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if name, target, ok := strings.Cut(entry, "->"); ok {
			header.Name, text = name, target
			header.SetMode(fs.ModeSymlink)
		}
		file, _ := w.CreateHeader(header)
		_, _ = io.WriteString(file, text)
	}
	_ = w.Close()
	return out.Bytes()
}

// signed serves data at a URL with a query.
func signed(t *testing.T, name string, data []byte) string {
	return listen(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) }) + "/" + name + "?X-Amz-Signature=" + secret + "&a=b.c"
}

func TestArchivesUnpack(t *testing.T) {
	entries := []string{"./", "./model/model/a b.txt=é", "model/latest->model/a b.txt", "__MACOSX/x=", "model/._latest=x"}
	want := files{"model/model/a b.txt": "é", "model/latest": "é"}
	for name, data := range map[string][]byte{
		"m.tar": tarOf(entries...), "m.TAR.GZ": gzipOf(tarOf(entries...)), "download": gzipOf(tarOf(entries...)), "m.zip": zipOf(entries...), "export": zipOf(entries...),
	} {
		expectFiles(t, signed(t, name, data), want)
		dir := t.TempDir()
		NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), data, 0o600)).To(Succeed())
		expectFiles(t, dir, want)
	}
	expectFiles(t, signed(t, "m.tar", tarOf("a=x", "b=>a")), files{"a": "x", "b": "x"})
	expectFiles(t, signed(t, "m.zip", zipOf(`dir\a=x`)), files{"dir/a": "x"})
}

func TestAModelThatIsAZipOrGzipStaysAsItIs(t *testing.T) {
	for name, data := range map[string][]byte{
		"model.zip": zipOf("m/constants.pkl=", "m/data.pkl=", "m/code/x="), "model.keras": zipOf("a=b"), "model.joblib.gz": gzipOf([]byte("\x80\x04")),
	} {
		expectFiles(t, signed(t, name, data), files{".": string(data)})
	}
}

var escapes = [][]string{
	{"../x=1"}, {"a/../../x=1"}, {"/tmp/x=1"}, {"up->..", "up/x=1"}, {"root->/"}, {"here->.", "here/up->.."}, {"a/b->..", "c->a/b/.."}, {"x=>../outside"},
}

func TestNoEntryOrLinkLeadsOutside(t *testing.T) {
	for _, entries := range escapes {
		expectFailure(t, signed(t, "m.tar", tarOf(entries...)), patient, contract.InvalidModel, "the archive's")
		if !strings.Contains(entries[0], "=>") {
			expectFailure(t, signed(t, "m.zip", zipOf(entries...)), patient, contract.InvalidModel, "the archive's")
		}
	}
}

func TestABrokenOrHugeArchiveLoadsNothing(t *testing.T) {
	whole := gzipOf(tarOf("a=" + strings.Repeat(large, 100)))
	expectFailure(t, signed(t, "m.tgz", whole[:len(whole)-4]), patient, contract.InvalidModel, "cut short")
	expectFailure(t, signed(t, "m.tar", tarOf("a=x", "b=y")[:1024]), patient, contract.InvalidModel, "cut short")
	expectFailure(t, signed(t, "m.tar.BZ2", []byte("BZh9")), patient, contract.InvalidModel, "use .tar, .tar.gz or .zip")
	expectFailure(t, signed(t, "m.zip", zipOf("a=b")[:40]), patient, contract.InvalidModel, "cut short")
	for name, data := range map[string][]byte{"m.tar": tarOf("a="+large, "b="+large), "m.zip": zipOf("a="+large, "b="+large)} {
		_, err := Fetch(t.Context(), signed(t, name, data), Options{Dir: t.TempDir(), MaxUnpacked: 50})
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("more than 50 B")))
	}
}

// Whatever the archive holds, all that appears lies inside the download.
func FuzzUnpack(f *testing.F) {
	for _, entries := range escapes {
		f.Add(tarOf(entries...))
		f.Add(zipOf(entries...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		g, top := NewWithT(t), t.TempDir()
		g.Expect(os.WriteFile(filepath.Join(top, "m.zip"), data, 0o600)).To(Succeed())
		dir := filepath.Join(top, "models")
		g.Expect(os.Mkdir(dir, 0o700)).To(Succeed())
		_, _ = Fetch(t.Context(), filepath.Join(top, "m.zip"), Options{Dir: dir, MaxUnpacked: 1 << 20, Log: slog.New(slog.DiscardHandler)})
		g.Expect(os.ReadDir(top)).To(HaveLen(2))
		g.Expect(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if resolved, _ := filepath.EvalSymlinks(path); path != dir {
				g.Expect(resolved).To(HavePrefix(filepath.Join(dir, "download")))
			}
			return err
		})).To(Succeed())
	})
}
