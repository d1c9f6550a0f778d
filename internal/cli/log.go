package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

const logEntries = 20 // unless a period or a limit is given

func (a *app) logCommand() *cobra.Command {
	var (
		req   browse.LogRequest
		until temporal.Date
	)
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "List sessions and notes by day, with their summaries",
		Example: "  yore log\n  yore log --since \"last week\"\n  yore log --since 2025-03 --until 2025-03",
		Args:    between(0, 0),
	}
	cmd.Flags().Var(dateFlag{&req.Since}, "since", "the first `day`, month or year")
	cmd.Flags().Var(dateFlag{&until}, "until", "the last `day`, month or year (default: today)")
	cmd.Flags().IntVar(&req.Limit, "limit", 0, "the most entries (default: 20, or all with --since or --json)")
	a.reads(cmd, func(ctx context.Context, r reader) error {
		if !until.IsZero() {
			r.view.AsOf = until
		}
		short := req.Limit == 0 && req.Since.IsZero() && !a.json
		if short {
			req.Limit = logEntries
		}
		entries, err := ops.Log.Call(ctx, r, r.view, req)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string]any{"entries": entries})
		case len(entries) == 0:
			a.log.note("No session or note is from that time, in the scopes read.")
		}
		a.printLog(entries)
		if err := a.out.Flush(); err == nil && short && len(entries) == logEntries {
			a.log.note("For earlier ones, give --since or --limit.")
		}
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("until", "as-of")
	return cmd
}

func (a *app) printLog(entries []browse.Entry) {
	const partLines = 4
	day := ""
	for _, e := range entries {
		if today := temporal.At(e.At).Day(); today != day {
			if day != "" {
				a.out.blank()
			}
			a.out.line("", styled(cyan, today))
			day = today
		}
		a.out.line(indent, cell{{bold, e.Title}, {dim, e.ID}})
		for label, part := range e.Parts() {
			lines := partLines
			if label == "Next" {
				lines = math.MaxInt
			}
			a.out.paragraph(indent+indent, plain, label+": "+part, lines)
		}
	}
}
