// Command predictor is the serving container's one process, or the launcher of another project's server.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"
	// The image has no certificate store. SSL_CERT_FILE and AWS_CA_BUNDLE still take precedence.
	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors"
)

func main() {
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	var (
		s   = settings{terminationLog: contract.TerminationLog}
		err error
	)
	if len(os.Args) > 1 && os.Args[1] == contract.LaunchCommand {
		err = launch(ctx, os.Args[2:], log)
	} else if s, err = parseSettings(os.Args[1:]); err == nil {
		s.Log = log
		err = predictors.Run(ctx, s.Config)
	}
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		log.Error("cannot serve", "error", err)
		if err := writeTerminationMessage(s.terminationLog, err); err != nil {
			log.Warn("cannot write the termination message", "error", err)
		}
		os.Exit(1)
	}
}

// writeTerminationMessage never creates the file: the kubelet does, and elsewhere nobody reads it.
func writeTerminationMessage(path string, cause error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// The kubelet keeps only the end of a long message, which would lose the reason.
	_, err = fmt.Fprintf(file, "%.1000s", cause.Error())
	return errors.Join(err, file.Close())
}
