// Command salver installs Salver, and checks, deploys, inspects and calls InferenceServices.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/salver-dev/salver/pkg/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args))
}
