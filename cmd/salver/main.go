// Command salver serves models on this machine and steers rollouts on a cluster.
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
	if cli.New().ExecuteContext(ctx) != nil {
		os.Exit(1)
	}
}
