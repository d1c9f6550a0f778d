package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/yore/yore"
)

// A ruling is what a command that merges, splits or declares works with.
type ruling struct {
	read
	opts yore.RulingOptions
}

// rules makes cmd a command that takes --dry-run and runs do in one scope.
func (a *app) rules(cmd *cobra.Command, do func(context.Context, ruling) error) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "show the effect, and change nothing")
	return a.amends(cmd, func(ctx context.Context, r read) error {
		scope, err := a.writeScope()
		if err != nil {
			return err
		}
		return do(ctx, ruling{r, yore.RulingOptions{Scope: scope, DryRun: *dryRun}})
	})
}

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge ALIAS NAME",
		Short: "Say that two names are one entity",
		Long: `Make ALIAS another name of NAME, in the scope that knows it. Their facts then share one timeline,
so one may retire another; on a terminal, yore asks first. yore split undoes a merge.`,
		Example: "  yore merge payments billing --dry-run\n  yore merge payments billing",
		Args:    between(2, 2),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return a.rules(cmd, func(ctx context.Context, r ruling) error {
		if !*yes && !r.opts.DryRun && a.attended() {
			if agreed, err := a.agreeToMerge(ctx, r); !agreed {
				return err
			}
		}
		c, err := r.Merge(ctx, r.args[0], r.args[1], r.opts)
		if err != nil {
			return err
		}
		return a.printMerge(c, r)
	})
}

func (a *app) printMerge(c yore.Correction, r ruling) error {
	what := fmt.Sprintf("%q into %q in %s.", r.args[0], r.args[1], c.Scope)
	if r.opts.DryRun {
		return a.printEffect(c, "Would merge", what, "")
	}
	return a.printEffect(c, "Merged", what, a.commandLine("split", r.args[0]))
}

// attended reports whether a person sees the output and can answer a question.
func (a *app) attended() bool {
	file, ok := a.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.out.terminal && !a.json
}

// agreeToMerge asks the user, if the merge would retire something.
func (a *app) agreeToMerge(ctx context.Context, r ruling) (bool, error) {
	r.opts.DryRun = true
	c, err := r.Merge(ctx, r.args[0], r.args[1], r.opts)
	if err != nil || len(c.Retired) == 0 {
		return err == nil, err
	}
	if err := a.printMerge(c, r); err != nil {
		return false, err
	}
	if a.confirm(ctx, "Merge, and retire "+count(len(c.Retired), "fact")+"?") {
		return true, nil
	}
	a.hint("Nothing was merged.")
	return false, ctx.Err()
}

func (a *app) split() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "split ALIAS",
		Short:   "Make an alias an entity of its own again",
		Example: "  yore split payments",
		Args:    between(1, 1),
	}
	return a.rules(cmd, func(ctx context.Context, r ruling) error {
		c, err := r.Split(ctx, r.args[0], r.opts)
		if err != nil {
			return err
		}
		verb := "Split off"
		if r.opts.DryRun {
			verb = "Would split off"
		}
		return a.printEffect(c, verb, fmt.Sprintf("%q in %s.", r.args[0], c.Scope), "")
	})
}
