package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) stats() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count what is remembered",
		Example: `  yore stats --scope user`,
		Args:    between(0, 0),
	}
	return a.reads(cmd, func(ctx context.Context, r read) error {
		stats, err := r.Stats(ctx, r.view)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(stats)
		case stats == yore.Stats{}:
			return a.explainEmpty(ctx, r, "Nothing is remembered here.")
		}
		row := func(name string, n, besides int, format string) []cell {
			row := []cell{styled(plain, name), styled(bold, number(n))}
			if besides > 0 {
				row = append(row, styled(dim, fmt.Sprintf(format, number(besides))))
			}
			return row
		}
		a.out.table([][]cell{
			row("episodes", stats.Episodes, 0, ""),
			row("facts", stats.Facts, stats.Deprecated, "and %s deprecated"),
			row("entities", stats.Entities, 0, ""),
			row("pending", stats.Pending, stats.Failed, "of which %s failed"),
		})
		stored, err := r.Scopes(ctx)
		a.hintOtherScopes(r, stored)
		return err
	})
}
