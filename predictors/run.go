// Package predictors is Salver's data plane. Run downloads a model, loads it into an engine and
// serves it, in the serving container and in `salver serve` alike.
package predictors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/server"
)

// Run serves until ctx ends, drains, and returns nil. It listens before the download, so that probes
// are answered throughout. If the model cannot be served, the error is a *contract.Failure.
func Run(ctx context.Context, config Config) error {
	config.Format = strings.ToLower(strings.TrimSpace(config.Format))
	if err := config.validate(); err != nil {
		return err
	}
	config.Log = cmp.Or(config.Log, slog.Default()).With("model", config.Name)
	listener, err := net.Listen("tcp", config.Address)
	if err != nil {
		return &contract.Failure{Reason: contract.InvalidConfiguration, Message: fmt.Sprintf("%v; choose another port or host", err)}
	}
	config.Log.Info("listening", "address", listener.Addr().String())

	s := server.New(server.Options{Name: config.Name, Output: config.Output, Timeout: config.Timeout, DrainDelay: config.DrainDelay, Log: config.Log})
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() {
		served <- s.Serve(ctx, listener)
		stop()
	}()

	start := time.Now()
	m, err := load(ctx, config)
	switch {
	case err == nil:
		s.SetModel(m.Engine, m.digest)
		logLoaded(config, m, time.Since(start))
		return errors.Join(<-served, m.Close())
	case ctx.Err() != nil:
		return <-served
	default:
		stop()
		<-served
		return err
	}
}

func logLoaded(config Config, m *model, took time.Duration) {
	metadata := m.Metadata()
	for _, note := range metadata.Notes {
		config.Log.Warn(note)
	}
	takes := slog.String("columns", metadata.Columns.String())
	if metadata.Columns.Count == 0 {
		takes = slog.String("inputs", engine.Names(metadata.Inputs))
	}
	config.Log.Info("ready", "uri", contract.RedactURI(config.URI), "file", m.file.Name, "format", m.file.Format,
		takes, "outputs", engine.Names(metadata.Outputs), "digest", m.digest, "took", took.Round(time.Millisecond).String())
}
