package storage

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salver-dev/salver/pkg/contract"
)

// serve returns a URL with credentials, and the count of requests. The handler gets the count so far.
func serve(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, count int32)) (string, *atomic.Int32) {
	var count atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, count.Add(1)) }))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "://", "://"+secret+":"+secret+"@", 1) + "/model.json?signature=" + secret, &count
}

func cutShort(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "100")
	_, _ = io.WriteString(w, "a longer beginning")
}

func TestHTTPRidesOutPassingFaults(t *testing.T) {
	uri, _ := serve(t, func(w http.ResponseWriter, r *http.Request, count int32) {
		switch _, password, _ := r.BasicAuth(); {
		case password != secret || r.URL.Query().Get("signature") != secret:
			w.WriteHeader(http.StatusForbidden)
		case count == 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case count == 2:
			cutShort(w)
		default:
			_, _ = io.WriteString(w, "model")
		}
	})
	expectFiles(t, uri, files{".": "model"})
}

func TestHTTPTrailingSlashAndRedirect(t *testing.T) {
	uri, _ := serve(t, func(w http.ResponseWriter, r *http.Request, _ int32) {
		switch r.URL.Path {
		case "/model.json":
			http.Redirect(w, r, "/moved", http.StatusFound)
		case "/moved":
			_, _ = io.WriteString(w, "model"+r.Referer())
		default:
			http.NotFound(w, r)
		}
	})
	expectFiles(t, strings.Replace(uri, "?", "/?", 1), files{".": "model"})
}

func TestHTTPFinalAnswersAreNotRetried(t *testing.T) {
	for status, reason := range map[int]contract.Reason{
		404: contract.ModelNotFound, 401: contract.AccessDenied, 403: contract.AccessDenied, 400: contract.DownloadFailed,
	} {
		uri, count := serve(t, func(w http.ResponseWriter, _ *http.Request, _ int32) { w.WriteHeader(status) })
		expectFailure(t, uri, patient, reason, strconv.Itoa(status))
		if count.Load() != 1 {
			t.Errorf("%d: there were %d requests", status, count.Load())
		}
	}
}

func TestHTTPGivesUpWithoutProgress(t *testing.T) {
	for name, handle := range map[string]func(http.ResponseWriter, *http.Request, int32){
		"failing": func(w http.ResponseWriter, _ *http.Request, _ int32) { w.WriteHeader(http.StatusBadGateway) },
		"cut":     func(w http.ResponseWriter, _ *http.Request, _ int32) { cutShort(w) },
		"silent":  func(_ http.ResponseWriter, r *http.Request, _ int32) { <-r.Context().Done() },
		"bad redirect": func(w http.ResponseWriter, _ *http.Request, _ int32) {
			w.Header().Set("Location", "/%zz?signature="+secret)
			w.WriteHeader(http.StatusFound)
		},
	} {
		t.Run(name, func(t *testing.T) {
			uri, _ := serve(t, handle)
			expectFailure(t, uri, impatient, contract.DownloadFailed, contract.RedactURI(uri)+": gave up")
		})
	}
}

func TestUntrustedCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	expectFailure(t, server.URL, patient, contract.DownloadFailed, "SSL_CERT_FILE")
}
