// Package predictors is Salver's data plane. Run loads a model, or a folder of them, and
// serves it, in the serving container and in `salver serve` alike.
package predictors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/engine/relay"
	"github.com/salver-dev/salver/predictors/internal/loader"
	"github.com/salver-dev/salver/predictors/payloadlog"
	"github.com/salver-dev/salver/predictors/server"
	"github.com/salver-dev/salver/predictors/telemetry"
)

// Run serves until ctx ends, drains, and returns nil. It listens before the download, so that probes
// are answered throughout. If the model cannot be served, the error is a *contract.Failure.
func Run(ctx context.Context, config Config) error {
	config.Format = strings.ToLower(strings.TrimSpace(config.Format))
	subject := "model"
	if config.MultiModel {
		subject, config.Name = "service", cmp.Or(config.Name, "models")
	}
	if err := config.validate(); err != nil {
		return err
	}
	config.Revision = cmp.Or(config.Revision, "local")
	config.Log = cmp.Or(config.Log, slog.Default()).With(subject, config.Name, "revision", config.Revision)
	fitMemory(&config)
	options, err := serverOptions(ctx, config)
	if err != nil {
		return &contract.Failure{Reason: contract.InvalidConfiguration, Message: err.Error()}
	}
	listener, err := net.Listen("tcp", config.Address)
	if err != nil {
		return &contract.Failure{Reason: contract.InvalidConfiguration, Message: fmt.Sprintf("%v; choose another port or host", err)}
	}
	config.Log.Info("listening", "address", listener.Addr().String())

	served := newContent(config, &options)
	s := server.New(options)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() {
		ended <- s.Serve(ctx, listener)
		stop()
	}()

	start := time.Now()
	skipFirstCollection()
	facts, err := served.load(ctx, s)
	if err == nil {
		if config.URI != "" {
			facts = slices.Concat([]any{"uri", contract.RedactURI(config.URI)}, facts)
		}
		config.Log.Info("ready", append(facts, "took", time.Since(start).Round(time.Millisecond).String())...)
		// The request that woke the server goes first.
		defer time.AfterFunc(time.Second, debug.FreeOSMemory).Stop()
		err = served.watch(ctx)
	} else if ctx.Err() != nil {
		err = nil
	}
	stop()
	err = cmp.Or(err, <-ended)
	s.Close()
	if closeErr := served.close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

func serverOptions(ctx context.Context, c Config) (server.Options, error) {
	host, _ := os.Hostname()
	tracing, err := telemetry.NewTracing(ctx, c.Name, c.Revision, c.Log)
	return server.Options{
		Name: c.Name, Version: c.Version, Output: c.Output, Timeout: c.Timeout, DrainDelay: c.DrainDelay,
		Limits: c.Limits, Memory: c.budget, Batching: c.Batching, Logger: c.Logger, Tracing: tracing, AccessLog: c.AccessLog, Inner: c.Inner, Log: c.Log,
		APIKeys: c.APIKeys,
		Origin: payloadlog.Origin{
			Service: c.Name, Namespace: c.Namespace, Component: c.Component, Revision: c.Revision, Host: cmp.Or(host, "localhost"),
		},
	}, err
}

func loaderOptions(c Config) loader.Options {
	return loader.Options{
		Format: c.Format, Dir: c.Dir, Output: c.Output, ONNXRuntime: c.ONNXRuntime, Python: c.Python, BestIteration: c.BestIteration,
		Requirements: c.Requirements, Workers: c.Workers, MaxUnpacked: c.MaxUnpacked, Timeout: c.Timeout, MaxQueueWait: c.Limits.Patience(c.Timeout),
		Text: c.Text, NeverNative: c.NeverNative, PyfuncONNX: c.PyfuncONNX, Batches: c.Batching.MaxRows > 1, Memory: c.budget, Log: c.Log,
		Relay: relay.Options{Name: c.Name, Predictor: c.PredictorHost, Explainer: c.ExplainerHost, Protocol: c.PredictorProtocol, Memory: c.budget},
	}
}
