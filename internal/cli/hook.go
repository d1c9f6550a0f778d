package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/hook"
	"github.com/yore/yore/internal/remote"
	"github.com/yore/yore/internal/spawn"
)

const unknownHost = "unknown"

// hook never fails: a host takes exit status 2 as a reason to drop the user's prompt.
func (a *app) hook() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer an agent host's event, given as JSON on standard input",
		Example: `  echo '{"hook_event_name": "UserPromptSubmit", "prompt": "who owns billing?"}' |
    yore hook claude-code`,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Run: func(cmd *cobra.Command, args []string) {
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a host that has gone is no reason to die
			debug.SetGCPercent(400)                                 // the process is gone in milliseconds
			host := cmp.Or(append(args, unknownHost)...)
			hook.Hook{
				Host: host, Deadline: hook.Deadline, Open: a.openForHook, StartWorker: a.startWorker,
				Fault: func(err error) { a.noteFault(host, err) },
			}.Run(cmd.Context(), a.stdin, cmd.OutOrStdout())
		},
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		a.command = cmd
		a.noteFault(cmp.Or(cmd.Flags().Arg(0), unknownHost), err)
		return nil
	})
	return cmd
}

func (a *app) openForHook(dir string) (*yore.Memory, yore.View, error) {
	view, err := a.view()
	if err != nil {
		return nil, view, err
	}
	memory, err := a.openIn(dir)
	return memory, view, err
}

// startWorker names the store in the environment, since a URL may hold a password, and anyone can list arguments. A
// server's holds none, and stays a flag if it was one, which counts for the token file.
func (a *app) startWorker() error {
	_, store, err := a.settings()
	if err != nil {
		return err
	}
	args := []string{"work"}
	if remote.IsURL(a.flag(config.DB.Flag)) {
		args = append(args, "--"+config.DB.Flag, store)
	}
	return spawn.Detached([]string{config.DB.Env + "=" + store}, args...)
}

// noteFault leaves a fault for doctor. It needs no setting but the store's place, since another may be the fault.
func (a *app) noteFault(host string, fault error) {
	_, store, err := a.settings()
	if err == nil {
		err = yore.Open(store, yore.Options{}).NoteFault(host, fault)
	}
	if err != nil && err.Error() != fault.Error() {
		fault = errors.Join(fault, fmt.Errorf("it could not be noted for yore doctor: %w", err))
	}
	a.log.problem(yellow, "yore hook:", fault)
}
