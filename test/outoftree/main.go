// Command salver-statefulset is Salver's manager with a third mode, added from outside its module.
package main

import (
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"

	"example.com/salver-statefulset/statefulset"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/manager"
)

func main() {
	var options manager.Options
	options.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := manager.Run(ctrl.SetupSignalHandler(), options, knative.Deployer{}, raw.Deployer{}, statefulset.Deployer{}); err != nil {
		log.Fatal(err)
	}
}
