package storage

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
)

var azureKey = base64.StdEncoding.EncodeToString([]byte("test-only"))

func clearAzureVariables(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AZ") {
			t.Setenv(name, "")
		}
	}
}

// serveAzure stands in for every account. Each of its blobs holds the word "named".
func serveAzure(t *testing.T) (connected *atomic.Int32) {
	connected = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { content(w, r, "named") }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		connected.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	server.Start()
	t.Cleanup(server.Close)
	clearAzureVariables(t)
	t.Setenv("AZURE_SERVICE_URL", server.URL)
	t.Setenv("AZURE_STORAGE_ACCESS_KEY", azureKey)
	return connected
}

func TestAzureLeavesNoConnectionOpen(t *testing.T) {
	connected := serveAzure(t)
	expectFiles(t, "https://acme.blob.core.windows.net/models/churn", files{".": "named"})
	NewWithT(t).Eventually(connected.Load, "10s").Should(BeZero())
}

func TestAConnectionStringIsOnlyForItsOwnAccount(t *testing.T) {
	serveAzure(t)
	other := listen(t, func(w http.ResponseWriter, r *http.Request) { content(w, r, "staging") })
	t.Setenv("AZURE_STORAGE_CONNECTION_STRING", "AccountName=acmestaging;AccountKey="+azureKey+";BlobEndpoint="+other)
	expectFiles(t, "https://acmestaging.blob.core.windows.net/models/churn", files{".": "staging"})
	expectFiles(t, "https://acme.blob.core.windows.net/models/churn", files{".": "named"})
}
