// Command manager is Salver's controller, with the knative and raw modes.
package main

import (
	"flag"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/manager"
)

func main() {
	options := manager.Options{DefaultMode: knative.Mode}
	options.BindFlags(flag.CommandLine)
	verbosity := flag.Int("v", 0, "how much to log: 1 adds every write")
	flag.Parse()

	logger := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.Level(-*verbosity)}))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	if err := manager.Run(ctrl.SetupSignalHandler(), options, knative.Deployer{}, raw.Deployer{}); err != nil {
		logger.Error(err, "the manager stopped")
		os.Exit(1)
	}
}
