package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/salver-dev/salver/pkg/contract"
)

const (
	stump   = "../../predictors/testdata/stump.txt"
	envMain = "SALVER_TEST_RUN_MAIN"
)

// TestMain lets the test binary stand in for the predictor, so that signals and exit codes are real.
func TestMain(m *testing.M) {
	if os.Getenv(envMain) != "" {
		main()
		return
	}
	m.Run()
}

type process struct {
	*exec.Cmd
	t              *testing.T
	log            *json.Decoder
	terminationLog string
}

func start(t *testing.T, env ...string) process {
	p := process{t: t, terminationLog: filepath.Join(t.TempDir(), "termination-log")}
	if err := os.WriteFile(p.terminationLog, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p.Cmd = exec.CommandContext(t.Context(), os.Args[0],
		"--host=127.0.0.1", "--model-dir", t.TempDir(), "--termination-log", p.terminationLog)
	p.Env = append([]string{envMain + "=1", contract.EnvModelName + "=m", contract.EnvPort + "=0"}, env...)
	stderr, err := p.StderrPipe()
	if err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	p.log = json.NewDecoder(stderr)
	return p
}

// await returns the next log entry with that message.
func (p process) await(message string) (entry struct{ Msg, Address, Digest string }) {
	p.t.Helper()
	for entry.Msg != message {
		if err := p.log.Decode(&entry); err != nil {
			p.t.Fatalf("waiting for %q in the log: %v", message, err)
		}
	}
	return entry
}

func (p process) terminate() {
	p.t.Helper()
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		p.t.Fatal(err)
	}
	if err := p.Wait(); err != nil {
		p.t.Errorf("after SIGTERM: %v", err)
	}
}

func expect(t *testing.T, url string, status int, text string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(body), text) {
		t.Errorf("%s: got %d %s, want %d with %s", url, response.StatusCode, body, status, text)
	}
}

func TestServesUntilSIGTERM(t *testing.T) {
	model, err := os.ReadFile(stump)
	if err != nil {
		t.Fatal(err)
	}
	p := start(t, contract.EnvStorageURI+"="+stump, contract.EnvModelFormat+"=lightgbm", contract.EnvDrainDelay+"=10ms")
	url, digest := "http://"+p.await("listening").Address, fmt.Sprintf("sha256:%x", sha256.Sum256(model))
	if logged := p.await("ready").Digest; logged != digest {
		t.Errorf("logged %s, want %s", logged, digest)
	}
	expect(t, url+"/v1/models/m", http.StatusOK, digest)
	p.terminate()
}

func TestIsLiveDuringTheDownloadAndSkipsTheDrain(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(store.Close)
	p := start(t, contract.EnvStorageURI+"="+store.URL, contract.EnvDrainDelay+"=1h")
	url := "http://" + p.await("listening").Address
	expect(t, url+contract.LivePath, http.StatusOK, "live")
	expect(t, url+contract.ReadyPath, http.StatusServiceUnavailable, "loading")
	p.terminate()
}

func TestFatalErrorsReachTheTerminationLog(t *testing.T) {
	for _, test := range []struct {
		variable, value string
		reason          contract.Reason
		text            string
	}{
		{contract.EnvStorageURI, "/absent/model", contract.ModelNotFound, "/absent/model"},
		{contract.EnvStorageURI, t.TempDir(), contract.ModelNotFound, "holds no files"},
		{contract.EnvStorageURI, "", contract.InvalidConfiguration, contract.EnvStorageURI},
		{contract.EnvModelFormat, "xgboost", contract.InvalidModel, "looks like a LightGBM model"},
		{contract.EnvModelFormat, "paddle", contract.InvalidConfiguration, `"paddle" is not supported`},
		{contract.EnvModelName, "a/b", contract.InvalidConfiguration, `"a/b"`},
		{contract.EnvTimeout, "30", contract.InvalidConfiguration, contract.EnvTimeout},
		{contract.EnvPort, "70000", contract.InvalidConfiguration, contract.EnvPort},
	} {
		p := start(t, contract.EnvStorageURI+"="+stump, contract.EnvDrainDelay+"=1h", test.variable+"="+test.value)
		if err := p.Wait(); p.ProcessState.ExitCode() != 1 {
			t.Errorf("%s=%s: got %v, want exit status 1", test.variable, test.value, err)
		}
		message, _ := os.ReadFile(p.terminationLog)
		if failure, _ := contract.ParseFailure(string(message)); failure.Reason != test.reason || !strings.Contains(failure.Message, test.text) {
			t.Errorf("%s=%s: got %q, want %s with %q", test.variable, test.value, message, test.reason, test.text)
		}
	}
}
