package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The exit codes, as docs/reference/cli.md lists them.
const (
	exitFailed = iota + 1
	exitUsage
	exitNeedsStep
	exitNotFound
	exitNoAccess
	exitTimeout
)

// exitError is an error that chooses its code.
type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

func usage(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// exitWith sets the exit code and prints no error, for a command that has already reported its outcome.
func exitWith(cmd *cobra.Command, code int) error {
	cmd.SilenceErrors = true
	return exitError{code, fmt.Errorf("exit status %d", code)}
}

func exitCode(cmd *cobra.Command, err error) int {
	top := cmd
	for top.HasParent() && top.Parent().HasParent() {
		top = top.Parent()
	}
	var chosen exitError
	switch {
	case err == nil:
		return 0
	// Scripts rely on these to fail with 1, whatever the cause.
	case slices.Contains([]string{"rollout", "serve", "package"}, top.Name()):
		return exitFailed
	case errors.As(err, &chosen):
		return chosen.code
	case !cmd.SilenceUsage:
		return exitUsage
	case apierrors.IsNotFound(err):
		return exitNotFound
	case apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) || errors.As(err, new(*net.OpError)):
		return exitNoAccess
	case errors.Is(err, context.DeadlineExceeded):
		return exitTimeout
	}
	return exitFailed
}
