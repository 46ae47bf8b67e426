package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/tensor"
)

const (
	predictPath = "/v1/models/m:predict"
	oneRow      = `{"instances": [[1, 2]]}`
)

// echo is an engine that gives back its rows, once the test's function has let it.
type echo func(context.Context) error

func (echo) Metadata() engine.Metadata {
	return engine.Metadata{Inputs: []tensor.Spec{{}}, Columns: engine.Columns{Count: 2}, Encoded: true}
}

func (echo) Close() error { return nil }

func (e echo) Predict(ctx context.Context, inputs []tensor.Tensor, _ ...string) ([]tensor.Tensor, error) {
	return inputs, e(ctx)
}

func atOnce(context.Context) error { return nil }

type running struct {
	*Server
	t      *testing.T
	url    string
	client *http.Client
	stop   func()
	done   chan error
}

// eachProtocol runs a test against a new server over HTTP/1, and again over h2c.
func eachProtocol(t *testing.T, options Options, test func(*testing.T, running)) {
	options.Name, options.Log = "m", slog.New(slog.DiscardHandler)
	for _, h2c := range []bool{false, true} {
		t.Run(map[bool]string{false: "http1", true: "h2c"}[h2c], func(t *testing.T) {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			transport := &http.Transport{Protocols: new(http.Protocols)}
			transport.Protocols.SetHTTP1(!h2c)
			transport.Protocols.SetUnencryptedHTTP2(h2c)
			defer transport.CloseIdleConnections()
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			r := running{New(options), t, "http://" + listener.Addr().String(), &http.Client{Transport: transport}, stop, make(chan error, 1)}
			go func() { r.done <- r.Serve(ctx, listener) }()
			test(t, r)
		})
	}
}

// expect makes a request and checks its answer. It reports whether the connection ends with it.
func (r running) expect(method, path string, body io.Reader, status int, text string) (closed bool) {
	r.t.Helper()
	request, err := http.NewRequest(method, r.url+path, body)
	if err != nil {
		r.t.Error(err)
		return false
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := r.client.Do(request)
	if err != nil {
		r.t.Error(err)
		return false
	}
	defer func() { _ = response.Body.Close() }()
	got, err := io.ReadAll(response.Body)
	var fields struct{ Error string }
	if err = errors.Join(err, json.Unmarshal(got, &fields)); err != nil || response.StatusCode != status ||
		!strings.Contains(string(got), text) || (fields.Error == "") != (status == http.StatusOK) {
		r.t.Errorf("%s %s: got %d %s (%v), want %d with %s", method, path, response.StatusCode, got, err, status, text)
	}
	return response.Close
}

func TestRoutes(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute}, func(_ *testing.T, r running) {
		r.expect("GET", contract.LivePath, nil, 200, `"live":true`)
		r.expect("GET", contract.ReadyPath, nil, 503, "still loading")
		r.expect("GET", "/v1/models/m", nil, 503, `"ready":false`)
		r.expect("POST", predictPath, strings.NewReader(oneRow), 503, "still loading")

		r.SetModel(echo(atOnce), "sha256:abc")
		r.expect("GET", contract.ReadyPath, nil, 200, `"ready":true`)
		r.expect("GET", "/", nil, 200, `"alive"`)
		r.expect("GET", "/v1/models", nil, 200, `"models":["m"]`)
		r.expect("GET", "/v1/models/m", nil, 200, `{"digest":"sha256:abc","name":"m","ready":true}`)
		r.expect("POST", predictPath, strings.NewReader(`{"instances": [[1, NaN]]}`), 200, `{"predictions":[[1,null]]}`)
		r.expect("POST", predictPath, strings.NewReader(`{"instances": [[1, 2, 3]]}`), 400, "row 0 has 3 values; the model takes 2")
		r.expect("POST", "/v1/models/other:predict", strings.NewReader(oneRow), 404, predictPath)
		r.expect("GET", "//x/../y", nil, 404, "nothing is served")
		r.expect("GET", predictPath, nil, 405, "takes POST")
	})
}

func TestEngineErrorsKeepTheirBlame(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute}, func(_ *testing.T, r running) {
		for status, err := range map[int]error{400: &engine.InputError{Message: "too many"}, 500: errors.New("broken")} {
			r.SetModel(echo(func(context.Context) error { return err }), "")
			r.expect("POST", predictPath, strings.NewReader(oneRow), status, err.Error())
		}
	})
}

func TestBodyLimit(t *testing.T) {
	full := oneRow + strings.Repeat(" ", 64<<20-len(oneRow))
	eachProtocol(t, Options{Timeout: time.Minute}, func(_ *testing.T, r running) {
		r.SetModel(echo(atOnce), "")
		r.expect("POST", predictPath, strings.NewReader(full), 200, "predictions")
		r.expect("POST", predictPath, io.MultiReader(strings.NewReader(full), strings.NewReader(" ")), 413, "64 MiB")
	})
}

func TestTimeoutCoversWorkAndUpload(t *testing.T) {
	eachProtocol(t, Options{Timeout: 50 * time.Millisecond}, func(t *testing.T, r running) {
		r.SetModel(echo(func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }), "")
		for range 5 {
			r.expect("POST", predictPath, strings.NewReader(oneRow), 504, "longer than 50ms")
		}
		stalled, writer := io.Pipe()
		t.Cleanup(func() { _ = writer.Close() })
		r.expect("POST", predictPath, stalled, 504, "longer than 50ms")
	})
}

func (r running) startDrain() {
	r.stop()
	for !r.draining.Load() {
		time.Sleep(time.Millisecond)
	}
}

func TestDrainKeepsAnsweringAndSendsClientsAway(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute, DrainDelay: time.Hour}, func(t *testing.T, r running) {
		r.SetModel(echo(atOnce), "")
		if r.expect("GET", contract.ReadyPath, nil, 200, "true") {
			t.Error("keep-alive is off before the drain")
		}
		r.startDrain()
		closed := r.expect("POST", predictPath, strings.NewReader(oneRow), 200, "[[1,2]]")
		if strings.HasSuffix(t.Name(), "http1") && !closed {
			t.Error("keep-alive is on during the drain")
		}
		r.expect("GET", contract.ReadyPath, nil, 503, "shutting down")
		r.expect("GET", contract.LivePath, nil, 200, "true")
	})
}

func TestDrainFinishesRequestsInFlight(t *testing.T) {
	eachProtocol(t, Options{Timeout: time.Minute}, func(t *testing.T, r running) {
		r.SetModel(echo(func(ctx context.Context) error {
			r.startDrain()
			for {
				connection, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
				if err != nil {
					return ctx.Err() // the listener has closed under this request
				}
				_ = connection.Close()
				time.Sleep(time.Millisecond)
			}
		}), "")
		r.expect("POST", predictPath, strings.NewReader(oneRow), 200, "[[1,2]]")
		if err := <-r.done; err != nil {
			t.Error(err)
		}
	})
}
