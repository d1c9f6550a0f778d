package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

// The exit statuses.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// A usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exit says what went wrong, if anything did, and returns the exit status.
func (a *app) exit(ctx context.Context, cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		a.log.note("Interrupted.")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailure
	}
	a.log.problem(red, "error:", err)
	switch {
	case errors.As(err, new(usageError)):
		a.log.note("See " + cmd.CommandPath() + " --help.")
		return exitUsage
	case errors.Is(err, yore.ErrInvalid):
		return exitUsage
	}
	return exitFailure
}
