package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) exportFolder(ctx context.Context, r read, dir string) error {
	var report yore.MarkdownReport
	if err := a.track(ctx, func(ctx context.Context) (err error) {
		report, err = r.ExportMarkdown(ctx, r.view, dir)
		return err
	}); err != nil {
		return err
	}
	if a.json {
		return a.out.json(report)
	}
	a.out.line("", cell{{green, "Wrote"}, {plain, fmt.Sprintf("%s: %d unchanged, %d removed. Start at %s.",
		count(report.Written, "page"), report.Unchanged, report.Removed, filepath.Join(dir, report.Index))}})
	for _, name := range report.Kept {
		a.hint("You wrote or edited " + filepath.Join(dir, name) + ", so it was left alone. To renew it, move it away.")
	}
	return nil
}

func (a *app) watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch DIR",
		Short: "Follow a folder of notes as it changes",
		Long: `Save the notes in a folder, and follow them until Ctrl-C. An edit is a revision: a fact that you remove,
with its line, section or file, ends then, and --as-of still shows it.`,
		Example:           "  yore watch notes/\n  yore watch notes/ --once",
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	once := cmd.Flags().Bool("once", false, "catch up with the folder, and exit")
	interval := cmd.Flags().Duration("interval", time.Second/2, "the `time` between looks at the folder")
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *interval <= 0 {
			return usagef("--interval is %s: give a time such as 2s", *interval)
		} else if *once {
			*interval = 0
		}
		return a.follow(cmd.Context(), args[0], *interval)
	}
	return cmd
}

func (a *app) follow(ctx context.Context, dir string, interval time.Duration) error {
	scope, err := a.writeScope()
	if err != nil {
		return err
	}
	memory, err := a.open()
	if err != nil {
		return err
	}
	var skipped int
	opts := yore.WatchOptions{Interval: interval, Saved: func(receipt yore.Receipt) {
		skipped, receipt.Elsewhere = receipt.Skipped, 0
		_ = a.printReceipt("Saved", receipt, nil) // a failure is kept, and reported on exit
		_ = a.out.Flush()
	}}
	opts.Scope, opts.Notice = scope, a.hint
	opts.Warn = func(err error) { a.log.problem(yellow, "warning:", err) }
	switch err := memory.Watch(ctx, dir, opts); {
	case ctx.Err() != nil && interval > 0:
		return nil // Ctrl-C is how it is meant to end
	case err == nil && skipped > 0:
		return errReported
	default:
		return err
	}
}
