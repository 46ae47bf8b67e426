// Package server answers REST and gRPC for one model or many: probes from the start, predictions once a model is
// loaded, and a drain at the end.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/predictors/internal/connections"
	"github.com/salver-dev/salver/predictors/internal/keyring"
	"github.com/salver-dev/salver/predictors/internal/memory"
	"github.com/salver-dev/salver/predictors/internal/registry"
	"github.com/salver-dev/salver/predictors/internal/shadow"
	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/schedule"
	"github.com/salver-dev/salver/predictors/telemetry"
)

const (
	// writeGrace is the time beyond the timeout in which a client must take its answer.
	writeGrace = 10 * time.Second
	// flushTimeout is how long the last events and spans may take to send.
	flushTimeout   = 10 * time.Second
	maxHeaderBytes = 64 << 10
	// These bound the log of a model's failures.
	failuresPerSecond, failuresAtOnce = 1, 10
)

// maxConnectionAge holds where there is a drain delay, which means that a Service hands connections straight
// to the pod. They would otherwise never move to a new pod, or to a transformer that takes the address.
var maxConnectionAge = 10 * time.Second

// Options configures a Server.
type Options struct {
	// Name is the NAME in /v1/models/NAME.
	Name string
	// Version is the one version that versioned paths take. If it is empty, that is 1.
	Version string
	// Output is what a request that names no output gets. If it is empty, the model decides.
	Output string
	// Timeout is the longest that a prediction may take, the reading of its body included.
	Timeout time.Duration
	// DrainDelay is how long new requests are still answered after the server is told to stop.
	DrainDelay time.Duration
	Limits     Limits
	// Memory is shared out among requests. It is nil if there is no limit.
	Memory   *memory.Budget
	Batching schedule.Batching
	// Logger turns the payload log on, if it has a URL.
	Logger payloadlog.Options
	// Origin names the server in headers, metrics and events.
	Origin payloadlog.Origin
	// Tracing is closed when Serve returns.
	Tracing telemetry.Tracing
	// AccessLog logs a line for each prediction.
	AccessLog bool
	// APIKeys, unless it is empty, is a folder with a file for each caller. Only the probes are then answered without a key.
	APIKeys string
	// Many is nil for a server of one model. Otherwise Name names only the server.
	Many  *Many
	Inner Inner
	Log   *slog.Logger
}

// Server serves one model, or many.
type Server struct {
	options    Options
	limits     Limits
	created    time.Time
	routes     map[pattern]route
	modelInfer handler
	// textHandlers make the handlers of OpenAI's routes, each once.
	textHandlers []func() handler
	// keys is nil if anyone may call.
	keys     *keyring.Ring
	services *services
	metrics  *telemetry.Metrics
	named    named
	payloads *payloadlog.Logger
	copier   *shadow.Copier
	// copyRoutes are made for the first copy, so that a server that gets none has no metrics of them.
	copyRoutes      func() map[pattern]handler
	copiesWhileBusy *rate.Limiter
	// predictions counts up to warmUp.
	predictions atomic.Int64

	admission admission
	backlog   backlog
	// Explanations have a gate of their own, so that predictions never wait behind them.
	decoding, explaining *schedule.Gate
	// computing is shared by the engines that run on the caller's goroutine.
	computing *schedule.Gate

	models          *registry.Registry[*model]
	ready, draining atomic.Bool
	// waitingBytes is the bodies that have waited long for a load, and listing bounds the copies of the list of models.
	waitingBytes atomic.Int64
	listing      chan struct{}
	// failures bounds the failures that are logged, and unlogged counts the others.
	failures *rate.Limiter
	unlogged atomic.Int64
}

// New returns a server that is live, and not ready until SetModel or LoadOne.
func New(options Options) *Server {
	options.Version = cmp.Or(options.Version, "1")
	s := &Server{options: options, limits: options.Limits.withDefaults(), created: time.Now(), listing: make(chan struct{}, 2)}
	s.admission.Limits, s.failures = s.limits, rate.NewLimiter(failuresPerSecond, failuresAtOnce)
	s.decoding, s.computing, s.explaining = s.newGate(nativeSlots()), s.newGate(nativeSlots()), s.newGate(runtime.GOMAXPROCS(0))
	s.metrics = telemetry.NewMetrics(options.Name, options.Origin.Revision)
	s.metrics.Gauge("queue_depth", "Requests that wait for the CPU, a batch or the model.", s.queueDepth)
	s.metrics.Gauge("requests_in_flight", "Predictions that have begun.", func() int { n, _ := s.admission.inFlight(); return n })
	s.metrics.Gauge("bytes_in_flight", "Bytes of their bodies and answers.", func() int { _, n := s.admission.inFlight(); return int(n) })
	if options.APIKeys != "" {
		s.keys = keyring.New(options.APIKeys, options.Log)
		s.metrics.CountCallers()
	}
	if s.models = s.newRegistry(); options.Many != nil {
		s.named.left.Store(int64(options.Many.Named))
	}
	s.routes, s.services = s.makeRoutes(), newServices(s)
	s.copier, s.copyRoutes, s.copiesWhileBusy = s.newCopier(), sync.OnceValue(s.copyHandlers), rate.NewLimiter(busyCopies, 1)
	s.modelInfer = s.handler(api{"grpc", (*exchange).inferGRPC, (*exchange).writeGRPC})
	return s
}

// nativeSlots is more than the cores, so that one long request does not hold up the short ones.
func nativeSlots() int { return 2 * runtime.GOMAXPROCS(0) }

func (s *Server) newGate(slots int) *schedule.Gate {
	gate := schedule.NewGate(slots, s.maxQueueWait())
	gate.Backlog = &s.backlog
	return gate
}

func (s *Server) maxQueueWait() time.Duration { return s.limits.Patience(s.options.Timeout) }

func (s *Server) queueDepth() int {
	depth := s.decoding.Waiting() + s.explaining.Waiting()
	for m := range s.models.All() {
		depth += m.batcher.Waiting()
	}
	return depth
}

func (s *Server) payloadBytes() int64 { return min(s.limits.InFlightBytes, 64<<20) }

func (s *Server) startPayloadLog() {
	if s.options.Logger.URL == "" {
		return
	}
	for _, outcome := range []string{payloadlog.Sent, payloadlog.Dropped, payloadlog.Failed} {
		s.metrics.PayloadEvents.WithLabelValues(outcome)
	}
	count := func(outcome string) { s.metrics.PayloadEvents.WithLabelValues(outcome).Inc() }
	s.payloads = payloadlog.Start(s.options.Logger, s.options.Origin, s.payloadBytes(), count, s.options.Log)
	s.metrics.Gauge("payload_queue_depth", "Events that wait for the sink.", s.payloads.Waiting)
}

func (s *Server) flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, flushTimeout)
	defer cancel()
	var both sync.WaitGroup
	both.Go(func() { s.options.Tracing.Close(ctx) })
	if s.payloads != nil {
		s.payloads.Close(ctx)
	}
	both.Wait()
}

// Serve answers HTTP/1 and h2c until ctx ends, and then drains. It closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	s.startPayloadLog()
	defer s.flush(context.WithoutCancel(ctx))
	defer s.services.endStreams()
	// The inner port and the keys outlast the drain, because requests during the drain count towards a rollout too.
	var inner sync.WaitGroup
	innerCtx, closeInner := context.WithCancel(context.WithoutCancel(ctx))
	inner.Go(func() { s.serveInner(innerCtx) })
	if s.keys != nil {
		inner.Go(func() { s.keys.Follow(innerCtx) })
	}
	defer inner.Wait()
	defer closeInner()
	server := &http.Server{
		Handler:           http.HandlerFunc(s.dispatch),
		ReadHeaderTimeout: s.limits.ClientTimeout,
		IdleTimeout:       s.limits.IdleTimeout,
		ConnState:         connections.NewIdleLimiter(s.limits.IdleConnections).Track,
		ConnContext:       s.connectionContext,
		MaxHeaderBytes:    maxHeaderBytes,
		HTTP2:             &http.HTTP2Config{WriteByteTimeout: s.limits.ClientTimeout},
		Protocols:         new(http.Protocols),
		ErrorLog:          slog.NewLogLogger(s.options.Log.Handler(), slog.LevelWarn),
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)

	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return fmt.Errorf("serving on %s: %w", listener.Addr(), err)
	case <-ctx.Done():
	}
	err := s.drain(context.WithoutCancel(ctx), server)
	<-stopped
	return err
}

func (s *Server) connectionContext(ctx context.Context, connection net.Conn) context.Context {
	if s.options.DrainDelay > 0 {
		ctx = context.WithValue(ctx, openedKey{}, time.Now())
	}
	return context.WithValue(ctx, connectionKey{}, connection)
}

func (s *Server) drain(ctx context.Context, server *http.Server) error {
	s.draining.Store(true)
	s.services.health.Shutdown()
	if !s.ready.Load() {
		// Nothing sends traffic to a server that was never ready.
		return server.Close()
	}
	s.options.Log.Info("draining", "delay", s.options.DrainDelay.String())
	time.Sleep(s.options.DrainDelay)
	s.services.endStreams()

	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout+writeGrace)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.options.Log.Warn("closing connections that outlasted the timeout")
		return server.Close()
	}
	return err
}
