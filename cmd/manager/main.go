// Command manager is Salver's controller, with the knative and raw modes.
package main

import (
	"flag"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/salver-dev/salver/pkg/deployer/builtin"
	"github.com/salver-dev/salver/pkg/manager"
)

func main() {
	options := manager.Options{DefaultMode: builtin.DefaultMode}
	options.BindFlags(flag.CommandLine)
	verbosity := flag.Int("v", 0, "how much to log: 1 adds every write")
	flag.Parse()

	// Nearly all of the heap is the cache, and by default garbage could take as much again.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}

	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.Level(-*verbosity)}))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	if err := manager.Run(ctrl.SetupSignalHandler(), options, builtin.Deployers()...); err != nil {
		logger.Error(err, "the manager stopped")
		os.Exit(1)
	}
}
