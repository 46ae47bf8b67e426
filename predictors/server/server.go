// Package server answers HTTP for one model: probes from the start, predictions once it is loaded,
// and a drain at the end.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
)

const (
	headerTimeout = 30 * time.Second
	// writeGrace is the time beyond the timeout in which a client must take its answer.
	writeGrace = 10 * time.Second
)

// Options configures a Server.
type Options struct {
	// Name is the NAME in /v1/models/NAME.
	Name string
	// Output is what a request that names no output gets. If it is empty, the model decides.
	Output string
	// Timeout is the longest that a prediction may take, the reading of its body included.
	Timeout time.Duration
	// DrainDelay is how long new requests are still answered after the server is told to stop.
	DrainDelay time.Duration
	Log        *slog.Logger
}

// Server serves one model.
type Server struct {
	options  Options
	routes   map[string]route
	model    atomic.Pointer[model]
	draining atomic.Bool
}

type model struct {
	engine   engine.Engine
	metadata engine.Metadata
	digest   string
	v1       *v1.Decoder
}

// New returns a server that is live, and not ready until SetModel.
func New(options Options) *Server {
	s := &Server{options: options}
	s.routes = s.makeRoutes()
	return s
}

// SetModel makes the server ready. The digest identifies the model's content to clients.
func (s *Server) SetModel(e engine.Engine, digest string) {
	s.model.Store(&model{engine: e, metadata: e.Metadata(), digest: digest, v1: v1.NewDecoder(e.Metadata())})
}

// Serve answers HTTP/1 and h2c until ctx ends, and then drains. It closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// There is no idle timeout: a proxy that reuses a connection just as it closes loses a request.
	server := &http.Server{
		Handler:           http.HandlerFunc(s.dispatch),
		ReadHeaderTimeout: headerTimeout,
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

func (s *Server) drain(ctx context.Context, server *http.Server) error {
	s.draining.Store(true)
	if s.model.Load() == nil {
		// Nothing sends traffic to a server that was never ready.
		return server.Close()
	}
	s.options.Log.Info("draining", "delay", s.options.DrainDelay.String())
	time.Sleep(s.options.DrainDelay)

	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout+writeGrace)
	defer cancel()
	err := server.Shutdown(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		s.options.Log.Warn("closing connections that outlasted the timeout")
		return server.Close()
	}
	return err
}
