package container

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"syscall"

	"github.com/dustin/go-humanize"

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
	options := storage.Options{Dir: cmp.Or(os.Getenv(contract.EnvModelDir), contract.ModelDir), Format: os.Getenv(contract.EnvModelFormat), Log: log}
	if text := os.Getenv(contract.EnvMaxUnpacked); text != "" {
		size, err := humanize.ParseBytes(text)
		if err != nil {
			return invalid("%s=%q: give a size such as 100GiB", contract.EnvMaxUnpacked, text)
		}
		options.MaxUnpacked = int64(min(size, 1<<60))
	}
	if uri := cmp.Or(os.Getenv(contract.EnvStorageURI), os.Getenv(contract.EnvOwnStorageURI)); uri != "" {
		if err := predictors.Place(ctx, uri, options); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		log.Info("the model is in place", "uri", contract.RedactURI(uri), "folder", options.Dir)
	}
	return invalid("the server cannot be run: %v", syscall.Exec(program, command, os.Environ()))
}
