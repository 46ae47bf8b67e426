package storage

import (
	"bytes"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/salver-dev/salver/pkg/contract"
)

// secret stands in every credential of these tests, and must reach no log and no error.
const secret = "hunter2"

// A test that expects success or a quick failure is patient, so that a slow machine cannot change its result.
const patient, impatient = time.Minute, 200 * time.Millisecond

type files = map[string]string

// fetch downloads over the remains of an earlier attempt. It returns what the path holds, with a
// single file under the name ".".
func fetch(t *testing.T, uri string, retryFor time.Duration) (files, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "download", "model.json", "stale"), 0o755); err != nil {
		t.Fatal(err)
	}
	var log bytes.Buffer
	path, err := Fetch(t.Context(), uri, Options{Dir: dir, Patience: retryFor, Log: slog.New(slog.NewTextHandler(&log, nil))})
	if strings.Contains(log.String(), secret) || err != nil && strings.Contains(err.Error(), secret) {
		t.Errorf("a credential leaked: %v\n%s", err, &log)
	}
	if err != nil {
		if left := contents(t, dir); len(left) > 0 {
			t.Errorf("a failed download left %v", left)
		}
		return nil, err
	}
	return contents(t, path), nil
}

func contents(t *testing.T, root string) files {
	t.Helper()
	got := files{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, _ := filepath.Rel(root, path)
		data, err := os.ReadFile(path)
		got[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func expectFiles(t *testing.T, uri string, want files) {
	t.Helper()
	got, err := fetch(t, uri, patient)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", uri, err, diff)
	}
}

func expectFailure(t *testing.T, uri string, retryFor time.Duration, reason contract.Reason, text string) {
	t.Helper()
	_, err := fetch(t, uri, retryFor)
	if failure, ok := errors.AsType[*contract.Failure](err); !ok || failure.Reason != reason || !strings.Contains(failure.Message, text) {
		t.Errorf("%s: got %v, want %s with %q", uri, err, reason, text)
	}
}

func TestLocalPaths(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a b"), []byte("model"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, dir, files{"a b": "model"})
	expectFiles(t, dir+"/a b/", files{".": "model"})
	expectFiles(t, "file://"+dir+"/a%20b", files{".": "model"})
	expectFailure(t, dir+"/absent", patient, contract.ModelNotFound, dir+"/absent")
}

func TestMalformedURIs(t *testing.T) {
	for uri, text := range map[string]string{
		"ftp://127.0.0.1/model": "ftp://127.0.0.1/model: the scheme is not supported",
		"s3://":                 "write s3://BUCKET/PATH",
		"s3://key:" + secret + "/more@bucket/model":  "s3://***@bucket/model",
		"s3://bucket/model?token=" + secret:          "AWS_ENDPOINT_URL",
		"http://me:" + secret + "/x@127.0.0.1/model": "not a valid URL",
		"file://relative/path":                       "three slashes",
	} {
		expectFailure(t, uri, patient, contract.InvalidConfiguration, text)
	}
}

// MinIO refuses such keys, but S3 stores them.
func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	dir := t.TempDir()
	d := &download{Options: Options{Dir: filepath.Join(dir, "models")}}
	for _, name := range []string{"../x", "a/../../../x", filepath.Join(dir, "x")} {
		if _, err := d.create(name); !hasReason(err, contract.InvalidModel) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if got := contents(t, dir); len(got) > 0 {
		t.Errorf("wrote %v", got)
	}
}
