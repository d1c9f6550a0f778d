package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/temporal"
)

func (a *app) pause() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pause",
		Short:   "Stop capturing agents' sessions; what is said meanwhile is never captured",
		Example: `  yore pause --for 30m`,
		Args:    between(0, 0),
		RunE: a.controls(func(ctx context.Context, r read) error {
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
		RunE:    a.controls(func(ctx context.Context, r read) error { return r.Resume(ctx) }),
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
		RunE: a.controls(func(ctx context.Context, r read) error {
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
func (a *app) controls(change func(context.Context, read) error) func(*cobra.Command, []string) error {
	return a.onView(func(ctx context.Context, r read) error {
		if err := change(ctx, r); err != nil {
			return err
		}
		silences, err := r.Silences()
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string]any{"silences": orEmpty(silences)})
		case len(silences) == 0:
			a.out.line("", styled(plain, "Capture is on everywhere."))
		}
		for _, s := range silences {
			a.out.line("", styled(plain, describeSilence(s)))
		}
		return nil
	})
}

func describeSilence(s yore.Silence) string {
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
		RunE: a.onView(func(ctx context.Context, r read) error {
			return r.Work(ctx, yore.Observer{Warn: a.warnOnce()})
		}),
	}
}
