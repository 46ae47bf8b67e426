// Command predictor is the serving container's one process, or the launcher of another project's server.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	// The image has no certificate store. SSL_CERT_FILE and AWS_CA_BUNDLE still take precedence.
	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/salver-dev/salver/predictors/container"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	err := container.Run(ctx, os.Args[1:])
	stop()
	if err != nil {
		os.Exit(1)
	}
}
