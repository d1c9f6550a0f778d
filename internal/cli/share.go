package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/ops"
)

func (a *app) deliver() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deliver",
		Short: "Send the captures that wait for a server",
		Long: `Send the captures that wait on this machine because the server was away or refused them. Hooks do that too.
The exit status is 1 if some still wait.`,
		Example: "  yore deliver\n  yore deliver --adopt",
		Args:    between(0, 0),
	}
	adopt := cmd.Flags().Bool("adopt", false, "also send, as your own, what was captured under another token or none")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		delivery, err := r.Deliver(ctx, *adopt)
		switch {
		case err != nil:
			return err
		case a.json:
			err = a.out.json(delivery)
		case delivery.Waiting == 0:
			a.out.line("", styled(plain, "Delivered "+count(delivery.Delivered, "episode")+"."))
		default:
			a.out.line("", styled(plain, fmt.Sprintf("Delivered %s, with %s still waiting.",
				count(delivery.Delivered, "episode"), number(delivery.Waiting))))
			a.hint(delivery.Advice())
		}
		if err == nil && delivery.Waiting > 0 {
			return errReported
		}
		return err
	})
	return cmd
}

func (a *app) audit() *cobra.Command {
	var request ops.AuditIn
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "List who wrote, corrected and purged what",
		Long:    "List who wrote, corrected, moved and purged what, oldest first, in every scope that you may read.",
		Example: "  yore audit --scope org\n  yore audit --author priya --type purge\n  yore audit --after 1200 --limit 50",
		Args:    between(0, 0),
	}
	cmd.Flags().StringVar(&request.Author, "author", "", "only the acts of this `name`")
	cmd.Flags().StringVar(&request.Type, "type", "", "only acts of this `type`, such as episode, retract, merge or purge")
	cmd.Flags().Uint64Var(&request.After, "after", 0, "begin after the act with this `number`")
	cmd.Flags().IntVar(&request.Limit, "limit", ops.DefaultAuditLimit, "how many acts to list")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		request.Scopes = r.view.Scopes
		trail, err := ops.Audit.Call(ctx, r, r.view, request)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(trail)
		case len(trail.Acts) == 0:
			a.hint("There is no such act.")
		}
		var rows [][]cell
		for _, act := range trail.Acts {
			rows = append(rows, []cell{
				styled(dim, fmt.Sprint(act.Number)), styled(plain, act.At.Format(time.DateTime)), styled(bold, act.Author),
				styled(plain, string(act.Type)), styled(dim, string(act.Scope)), styled(cyan, strings.Join(act.Episodes, " ")),
			})
		}
		if a.out.table(rows); trail.More {
			a.hint(fmt.Sprintf("There are more: add --after %d.", trail.Acts[len(trail.Acts)-1].Number))
		}
		return nil
	})
	return cmd
}
