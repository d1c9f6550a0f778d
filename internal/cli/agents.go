package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/hook"
	"github.com/yore/yore/internal/mcp"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/spawn"
	"github.com/yore/yore/temporal"
)

func (a *app) pause() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pause",
		Short:   "Stop capturing agents' sessions; what is said meanwhile is never captured",
		Example: `  yore pause --for 30m`,
		Args:    between(0, 0),
		RunE: a.controls(func(ctx context.Context, r reader) error {
			if a.flag("for") == "" {
				return r.Pause(ctx, 0)
			}
			length, err := temporal.ParseDuration(a.flag("for"))
			if err != nil {
				return usageError{fmt.Errorf("--for: %w", err)}
			}
			return r.Pause(ctx, length)
		}),
	}
	cmd.Flags().String("for", "", "resume after this `duration`, such as 30m or 2h")
	return cmd
}

func (a *app) resume() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "End a pause",
		Example: `  yore resume`,
		Args:    between(0, 0),
		RunE:    a.controls(func(ctx context.Context, r reader) error { return r.Resume(ctx) }),
	}
}

func (a *app) ignore() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ignore [DIR]",
		Short: "Never capture sessions in a repository or folder",
		Example: `  yore ignore
  yore ignore ~/clients --undo`,
		Args:              between(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: a.controls(func(ctx context.Context, r reader) error {
			dir := append(r.args, ".")[0]
			if a.flag("undo") == "true" {
				return r.Unignore(ctx, dir)
			}
			return r.Ignore(ctx, dir)
		}),
	}
	cmd.Flags().Bool("undo", false, "capture there again, from now on")
	return cmd
}

// controls returns the body of a command that changes what is captured, and then says how that stands.
func (a *app) controls(change func(context.Context, reader) error) func(*cobra.Command, []string) error {
	return a.onView(func(ctx context.Context, r reader) error {
		if err := change(ctx, r); err != nil {
			return err
		}
		pauses, err := r.Pauses()
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string]any{"silences": ops.OrEmpty(pauses)})
		case len(pauses) == 0:
			a.out.line("", styled(plain, "Capture is on everywhere."))
		}
		for _, s := range pauses {
			a.out.line("", styled(plain, describeSilence(s)))
		}
		return nil
	})
}

func describeSilence(s capture.Pause) string {
	switch {
	case s.Dir != "":
		return "Sessions in " + s.Dir + " are ignored."
	case s.Until.IsZero():
		return "Capture is paused until yore resume."
	}
	return "Capture is paused until " + s.Until.Local().Format(time.DateTime) + "."
}

// work is started by hooks, in the background.
func (a *app) work() *cobra.Command {
	return &cobra.Command{
		Use:     "work",
		Short:   "Read and embed what hooks have captured, then exit",
		Example: `  yore work`,
		Hidden:  true,
		Args:    between(0, 0),
		RunE: a.onView(func(ctx context.Context, r reader) error {
			return r.Work(ctx, ops.Observer{Warn: a.warnOnce()})
		}),
	}
}

func (a *app) scopesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scopes",
		Short: "List the scopes, or move one into another",
		Example: `  yore scopes
  yore scopes move project:old-name project:shop`,
		Args: between(0, 0),
		RunE: a.onView(a.listScopes),
	}
	cmd.Flags().Bool("all", false, "expired sessions too")
	move := &cobra.Command{
		Use:               "move FROM TO",
		Short:             "Move all of one scope into another, with its history",
		Example:           `  yore scopes move project:old-name project:shop --dry-run`,
		Args:              between(2, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onView(a.moveScope),
	}
	move.Flags().Bool("dry-run", false, "report the effect, and change nothing")
	cmd.AddCommand(move, &cobra.Command{
		Use:   "allow",
		Short: "Let this repository's .yore.toml name a project that has memory",
		Long: "A repository that you cloned or unpacked may name any project in its .yore.toml, and its sessions " +
			"would read that project's memory. So the name counts only once you allow it.",
		Example: `  yore scopes allow`,
		Args:    between(0, 0),
		RunE:    a.onView(a.allowScope),
	})
	return cmd
}

func (a *app) listScopes(ctx context.Context, r reader) error {
	summaries, err := ops.Scopes.Call(ctx, r, r.view, ops.Nothing{})
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(map[string]any{"scopes": summaries, "former": ops.ProjectScopes(r.Here.Former)})
	}
	var rows [][]cell
	for _, s := range summaries {
		row := []cell{
			styled(bold, string(s.Scope)), styled(plain, count(s.Episodes, "episode")), styled(plain, count(s.Facts, "fact")),
		}
		if s.Expired {
			row = append(row, styled(dim, "expired"))
		} else if s.Read {
			row = append(row, styled(dim, "read here"))
		}
		rows = append(rows, row)
	}
	a.out.table(rows)
	if r.Here.Claim == "" && len(r.Here.Former) > 0 {
		a.hint(r.Doctor().ScopeAdvice())
	}
	return nil
}

func (a *app) allowScope(ctx context.Context, r reader) error {
	if err := r.Allow(ctx); err != nil {
		return err
	}
	scope := r.Again(ctx).Scope
	if a.json {
		return a.out.json(map[string]any{"scope": scope})
	}
	a.out.line("", styled(plain, fmt.Sprintf("This repository and its clones now read and write %s.", scope)))
	return nil
}

func (a *app) moveScope(ctx context.Context, r reader) error {
	from, to := graph.Scope(r.args[0]), graph.Scope(r.args[1])
	in := ops.MoveIn{From: from, To: to, DryRun: a.flag("dry-run") == "true"}
	move, err := ops.MoveScope.Call(ops.WithObserver(ctx, ops.Observer{Warn: a.warnOnce()}), r, r.view, in)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(move)
	}
	verb := "Moved"
	if in.DryRun {
		verb = "Would move"
	}
	a.out.line("", styled(plain, fmt.Sprintf("%s %s from %s to %s.", verb, count(move.Episodes, "episode"), from, to)))
	if move.Joined > 0 {
		a.out.line("", styled(plain, "Both had "+count(move.Joined, "episode")+", kept once."))
	}
	for _, id := range slices.Sorted(maps.Keys(move.Renamed)) {
		a.out.line("", styled(plain, fmt.Sprintf("The id %s is taken there, and becomes %s.", id, move.Renamed[id])))
	}
	return nil
}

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
			collectLate()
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

func (a *app) openForHook() (*memory.Memory, ops.View, error) {
	view, err := a.view()
	if err != nil {
		return nil, view, err
	}
	memory, err := a.openOutside()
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
	if config.IsServer(a.flag(config.DB.Flag)) {
		args = append(args, "--"+config.DB.Flag, store)
	}
	return spawn.Detached([]string{config.DB.Env + "=" + store}, args...)
}

// noteFault leaves a fault for doctor. It needs no setting but the store's place, since another may be the fault.
func (a *app) noteFault(host string, fault error) {
	_, store, err := a.settings()
	if err == nil {
		err = memory.Open(store, ops.Options{}).NoteFault(host, fault)
	}
	if err != nil && err.Error() != fault.Error() {
		fault = errors.Join(fault, fmt.Errorf("it could not be noted for yore doctor: %w", err))
	}
	a.log.problem(yellow, "yore hook:", fault)
}

func (a *app) mcp() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve memory to an agent as MCP tools",
		Long: `Serve memory to an agent by the Model Context Protocol, on standard input and output.
The project is that of CLAUDE_PROJECT_DIR or WORKSPACE_FOLDER_PATHS, else of the working directory.`,
		Example: "  yore mcp\n  yore mcp --scope agent:reviewer --scope org",
		Args:    between(0, 0),
		RunE:    a.serveMCP,
	}
}

func (a *app) serveMCP(cmd *cobra.Command, _ []string) error {
	view, err := a.view()
	if err != nil {
		return err
	}
	cursorFolder, _, _ := strings.Cut(os.Getenv("WORKSPACE_FOLDER_PATHS"), ",") // Cursor starts a server in the home
	dir := cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), cursorFolder, ".")
	memory, err := a.openIn(dir)
	if err == nil {
		memory, err = memory.ForAgent(cmd.Context())
	}
	if err != nil {
		return err
	}
	server := mcp.NewServer(memory, a.toolOptions(memory, view, dir))
	ctx := cmd.Context()
	err = server.Run(ctx, &sdk.IOTransport{
		Reader: io.NopCloser(interruptible(ctx, a.stdin)), Writer: leftOpen{cmd.OutOrStdout()},
	})
	if ctx.Err() != nil {
		return nil // a signal is how some hosts stop a server
	}
	return err
}

func (a *app) toolOptions(memory *memory.Memory, view ops.View, dir string) mcp.Options {
	return mcp.Options{
		Version: version(), Scopes: view.Scopes, Dir: dir,
		StartWorker: func() error {
			if memory.Working() || memory.AtServer {
				return nil
			}
			return a.startWorker()
		},
	}
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }
