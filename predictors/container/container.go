// Package container is the serving container's process: its variables, its flags and its last words.
package container

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors"
)

// Run serves until ctx ends, or launches another project's server. It has logged the error that it returns.
func Run(ctx context.Context, args []string) (err error) {
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	s := settings{terminationLog: contract.TerminationLog}
	if len(args) > 0 && args[0] == contract.LaunchCommand {
		err = launch(ctx, args[1:], log)
	} else if s, err = parseSettings(args); err == nil {
		s.Log = log
		err = predictors.Run(ctx, s.Config)
	}
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return nil
	}
	log.Error("cannot serve", "error", err)
	if err := writeTerminationMessage(s.terminationLog, err); err != nil {
		log.Warn("cannot write the termination message", "error", err)
	}
	return err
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
