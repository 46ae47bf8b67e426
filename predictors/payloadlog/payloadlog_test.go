package payloadlog

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

type rig struct {
	*Logger
	logged *gbytes.Buffer
	mu     sync.Mutex
	counts map[string]int
}

func start(t *testing.T, mode string, maxBytes int64, sink http.HandlerFunc) *rig {
	server := httptest.NewServer(sink)
	t.Cleanup(server.Close)
	r := &rig{logged: gbytes.NewBuffer(), counts: map[string]int{}}
	url := strings.Replace(server.URL, "://", "://me:hunter2@", 1) + "/?token=hunter2"
	r.Logger = Start(Options{URL: url, Mode: mode}, Origin{}, maxBytes, func(outcome string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.counts[outcome]++
	}, slog.New(slog.NewTextHandler(r.logged, nil)))
	return r
}

func (r *rig) add(kind Kind, n int) {
	for range n {
		r.Add(Event{Kind: kind, Size: 98, Body: func() []byte { return nil }})
	}
}

func TestAStalledSinkCostsDropsAndNoWait(t *testing.T) {
	for maxBytes, kept := range map[int64]int{1000: 10, 1 << 30: maxEvents} {
		release := make(chan struct{})
		r := start(t, "request", maxBytes, func(http.ResponseWriter, *http.Request) { <-release })
		r.add(Response, 5)
		r.add(Request, 5000)
		close(release)
		r.Close(t.Context())
		g := NewWithT(t)
		g.Expect(r.counts[Sent]).To(And(BeNumerically(">=", kept), BeNumerically("<=", kept+senders)))
		g.Expect(r.counts[Sent] + r.counts[Dropped]).To(Equal(5000))
	}
}

func TestOnlyPassingFaultsAreRetried(t *testing.T) {
	for status, tries := range map[int]int32{503: attempts, 429: attempts, 400: 1, 302: 1, 0: attempts} {
		var seen atomic.Int32
		r := start(t, "", 1000, func(w http.ResponseWriter, _ *http.Request) {
			if seen.Add(1); status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", "/")
			w.WriteHeader(status)
		})
		r.add(Response, 1)
		r.Close(t.Context())
		g := NewWithT(t)
		g.Expect(seen.Load()).To(Equal(tries))
		g.Expect(r.counts).To(Equal(map[string]int{Failed: 1}))
		g.Expect(string(r.logged.Contents())).To(And(ContainSubstring("cannot send"), Not(ContainSubstring("hunter2"))))
	}
}

func TestCloseGivesUpOnADeadSink(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := start(t, "", 1<<20, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.ReadAll(r.Body)
		cancel()
		<-r.Context().Done()
	})
	r.add(Request, 50)
	r.Close(ctx)
	r.add(Request, 1)
	NewWithT(t).Expect(r.counts[Failed] + r.counts[Dropped]).To(Equal(51))
}
