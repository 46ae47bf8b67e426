// Command predictor is the serving container's one process, or the launcher of another project's server.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/salver-dev/salver/predictors/container"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	if !container.StaysLocal(os.Args[1:]) {
		addFallbackRoots()
	}
	err := container.Run(ctx, os.Args[1:])
	stop()
	if err != nil {
		os.Exit(1)
	}
}
