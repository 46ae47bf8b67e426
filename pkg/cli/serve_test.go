package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

func TestServeAnswersOnLoopbackAndRemovesItsDownload(t *testing.T) {
	store := httptest.NewServer(http.FileServer(http.Dir("../../predictors/testdata")))
	defer store.Close()
	for name, args := range map[string][]string{
		"folder": {"../../predictors/testdata"},
		"URL":    {"--format", "LightGBM", store.URL + "/stump.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			temp := t.TempDir()
			t.Setenv("TMPDIR", temp)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			log, logWriter := io.Pipe()
			cmd := newServeCommand()
			cmd.SetArgs(append([]string{"--name", "churn", "--port", "0"}, args...))
			cmd.SetErr(logWriter)
			done := make(chan error, 1)
			go func() {
				done <- cmd.ExecuteContext(ctx)
				_ = logWriter.Close()
			}()

			address := awaitServing(log)
			if !strings.HasPrefix(address, "127.0.0.1:") {
				t.Fatalf("listening on %q", address)
			}
			response, err := http.Post("http://"+address+"/v1/models/churn:predict", "", strings.NewReader(`{"instances": [[40, 0], [41, 0]]}`))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = response.Body.Close() }()
			if body, _ := io.ReadAll(response.Body); string(body) != `{"predictions":[1.5,2.5]}`+"\n" {
				t.Errorf("got %s", body)
			}

			stop()
			if err := <-done; err != nil {
				t.Error(err)
			}
			if left, _ := os.ReadDir(temp); len(left) > 0 {
				t.Errorf("left %v behind", left)
			}
		})
	}
}

// awaitServing reads the log until the model is ready, and returns the address that it names.
func awaitServing(log io.Reader) (address string) {
	for lines := bufio.NewScanner(log); lines.Scan() && !strings.Contains(lines.Text(), "msg=ready"); {
		if _, rest, ok := strings.Cut(lines.Text(), "address="); ok {
			address = rest
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return address
}
