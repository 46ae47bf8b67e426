package storage

import (
	"crypto/md5"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/contract"
)

func listen(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

// cutting ends the connection after three bytes of a body.
type cutting struct{ http.ResponseWriter }

func (c cutting) Write(p []byte) (int, error) {
	n, _ := c.ResponseWriter.Write(p[:min(len(p), 3)])
	if n < len(p) {
		_ = http.NewResponseController(c.ResponseWriter).Flush()
		panic(http.ErrAbortHandler)
	}
	return n, nil
}

func content(w http.ResponseWriter, r *http.Request, text string) {
	w.Header().Set("ETag", `"`+text+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
}

func TestACutDownloadGoesOnWhereItStopped(t *testing.T) {
	uri := listen(t, func(w http.ResponseWriter, r *http.Request) { content(cutting{w}, r, large[:12]) })
	for _, size := range []int64{100, 5} {
		withParts(t, size)
		NewWithT(t).Expect(fetch(t, uri, 5*time.Second)).To(Equal(files{".": large[:12]}))
	}
}

func TestPartsComeInParallelAndFromOneVersion(t *testing.T) {
	withParts(t, 10)
	var ranged atomic.Int32
	all := make(chan struct{})
	uri := listen(t, func(w http.ResponseWriter, r *http.Request) {
		text, n := large, ranged.Load()
		if r.Header.Get("Range") != "" {
			if n = ranged.Add(1); n == 4 {
				close(all)
			}
			<-all
		}
		if n >= 3 { // it is overwritten half way
			text = strings.ToUpper(large)
		}
		content(w, r, text)
	})
	expectFiles(t, uri, files{".": strings.ToUpper(large)})
}

func TestAServerThatIgnoresRangesIsReadWhole(t *testing.T) {
	withParts(t, 10)
	expectFiles(t, listen(t, func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Range")
		content(w, r, large)
	}), files{".": large})
}

func TestAWrongChecksumIsTriedOnceMore(t *testing.T) {
	sum := md5.Sum([]byte("model"))
	for damaged, want := range map[int32]files{1: {".": "model"}, 2: nil} {
		uri, _ := serve(t, func(w http.ResponseWriter, _ *http.Request, count int32) {
			w.Header().Set("Content-MD5", base64.StdEncoding.EncodeToString(sum[:]))
			_, _ = io.WriteString(w, map[bool]string{true: "modem", false: "model"}[count <= damaged])
		})
		got, _ := fetch(t, uri, patient)
		NewWithT(t).Expect(got).To(Equal(want))
	}
}

func TestAHostsHeadersGoToNoOtherHost(t *testing.T) {
	elsewhere := listen(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "model"+r.Header.Get("X-Key")) })
	uri := listen(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != secret {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		http.Redirect(w, r, elsewhere, http.StatusFound)
	})
	t.Setenv(contract.EnvHTTPHost, strings.TrimPrefix(uri, "http://"))
	t.Setenv(contract.EnvHTTPHeaders, `{"X-Key": "`+secret+`"}`)
	expectFiles(t, uri, files{".": "model"})
	expectFiles(t, elsewhere, files{".": "model"})
}

type zeros struct{}

func (zeros) ReadAt(p []byte, _ int64) (int, error) { clear(p); return len(p), nil }

func TestADownloadIsNotHeldInMemory(t *testing.T) {
	const size = 200 << 20
	uri := listen(t, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Unix(1e9, 0), io.NewSectionReader(zeros{}, 0, size))
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Fetch(t.Context(), uri, Options{Dir: t.TempDir()})
	runtime.ReadMemStats(&after)
	NewWithT(t).Expect(after.TotalAlloc-before.TotalAlloc, err).To(BeNumerically("<", size/20))
}
