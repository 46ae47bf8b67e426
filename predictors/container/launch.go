package container

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors"
	"github.com/salver-dev/salver/predictors/storage"
)

// launch downloads the model, and then becomes another project's server. It has no flags, as the
// container's arguments are that server's.
func launch(ctx context.Context, command []string, log *slog.Logger) error {
	if len(command) == 0 {
		return invalid("the image has no server to run; give the runtime args that name one")
	}
	program, err := exec.LookPath(command[0])
	if err != nil {
		return invalid("the server cannot be run: %v", err)
	}
	// The server's flag reads the size, so that the two take the same values.
	config, flags := predictors.Config{}, pflag.NewFlagSet(contract.LaunchCommand, pflag.ContinueOnError)
	config.BindFlags(flags)
	if err := readVariable(contract.EnvMaxUnpacked, flags.Lookup("max-unpacked")); err != nil {
		return err
	}
	options := storage.Options{
		Dir: cmp.Or(os.Getenv(contract.EnvModelDir), contract.ModelDir), Format: os.Getenv(contract.EnvModelFormat), MaxUnpacked: config.MaxUnpacked, Log: log,
	}
	if uri := cmp.Or(os.Getenv(contract.EnvStorageURI), os.Getenv(contract.EnvOwnStorageURI)); uri != "" {
		if err := predictors.Place(ctx, uri, options); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		log.Info("the model is in place", "uri", contract.RedactURI(uri), "folder", options.Dir)
	}
	if command, err = fillPlaceholders(command, options.Dir); err != nil {
		return err
	}
	if drains, _ := strconv.ParseBool(os.Getenv(contract.EnvLaunchDrain)); !drains {
		return invalid("the server cannot be run: %v", syscall.Exec(program, command, os.Environ()))
	}
	port, err := strconv.ParseUint(os.Getenv(contract.EnvPort), 10, 16)
	if err != nil {
		return invalid("%s needs the server's port in %s", contract.EnvLaunchDrain, contract.EnvPort)
	}
	code, err := supervise(ctx, program, command, port, log)
	if err != nil {
		return invalid("the server cannot be run: %v", err)
	}
	// The container ends as the server did, and the status gives that code.
	os.Exit(code)
	return nil
}
