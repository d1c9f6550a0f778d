package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/dream"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
)

func (a *app) dream() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "dream [--undo [BATCH]]",
		Short: "Derive observations, lessons and summaries from what is remembered",
		Long: "Derive observations, lessons, preferences and summaries, as one batch that cites its sources.\n" +
			"It changes no fact, and covers every scope unless given --scope.",
		Example: `  yore dream --dry-run
  yore dream
  yore dream --undo`,
		Args: between(0, 1),
		RunE: a.onView(a.runDream),
	}
	cmd.Flags().Bool("dry-run", false, "show the changes, and make none")
	cmd.Flags().Bool("undo", false, "retract a batch: by default, the latest")
	cmd.Flags().Bool("list", false, "list the batches")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "undo", "list")
	extractorFlags(cmd)
	return cmd
}

func (a *app) runDream(ctx context.Context, r reader) error {
	undo, list, dry := a.flag("undo") == "true", a.flag("list") == "true", a.flag("dry-run") == "true"
	switch {
	case len(r.args) > 0 && !undo:
		return usagef("only --undo takes a batch: the form is yore dream --undo BATCH")
	case len(a.scopes) > 0 && (undo || list):
		return usagef("a batch spans scopes: leave out --scope")
	}
	store, err := r.Store("dream")
	switch {
	case err != nil:
		return err
	case list:
		return a.listDreams(ctx, store)
	case undo:
		report, err := store.UndoDream(ctx, strings.Join(r.args, ""))
		if err != nil {
			return err
		}
		retracted := count(len(report.Changes), "episode")
		return a.printDream(report, fmt.Sprintf("Undid %s: %s retracted.", report.Batch, retracted))
	}
	report, err := r.Dream(ctx, local.DreamOptions{
		DryRun: dry, Scopes: r.view.Scopes, Dir: ".", Observer: ops.Observer{Warn: a.warnOnce()},
	})
	switch changes := count(len(report.Changes), "change"); {
	case err != nil:
		return err
	case len(report.Changes) == 0:
		return a.printDream(report, "Nothing to change.")
	case dry:
		return a.printDream(report, "Would make "+changes+".")
	case report.Batch == "":
		return a.printDream(report, "Made "+changes+".")
	default:
		return a.printDream(report, fmt.Sprintf("Made %s as the batch %s.", changes, report.Batch))
	}
}

func (a *app) printDream(report dream.Report, summary string) error {
	if a.json {
		return a.out.json(report)
	}
	for _, c := range report.Changes {
		a.out.line("", styled(dim, fmt.Sprintf("%s %s in %s", c.Action, c.ID, c.Scope)))
		a.out.line("  ", styled(plain, text.Squeeze(c.Text)))
	}
	a.out.line("", styled(plain, summary))
	for _, scope := range slices.Sorted(maps.Keys(report.Review)) {
		command := "yore review --scope " + shellLiteral(string(scope))
		a.hint(count(report.Review[scope], "proposal") + " to settle: " + command)
	}
	return nil
}

func (a *app) listDreams(ctx context.Context, store *local.Store) error {
	batches, err := store.Dreams(ctx)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(map[string]any{"batches": batches})
	}
	if len(batches) == 0 {
		a.out.line("", styled(plain, "Nothing has been derived yet."))
	}
	var rows [][]cell
	for _, b := range batches {
		state := count(b.Episodes, "episode")
		if b.Undone && b.Episodes == 0 {
			state = "undone"
		}
		rows = append(rows, []cell{styled(bold, b.ID), styled(dim, b.At.Format(time.RFC3339)), styled(plain, state)})
	}
	a.out.table(rows)
	return nil
}
