package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

func (a *app) sync() *cobra.Command {
	var opts exchange.Options
	cmd := &cobra.Command{
		Use:   "sync DIR",
		Short: "Exchange memory with your other machines through a folder",
		Long: `Send records to a folder that git or a file sync service carries, and receive those of other stores.
Only the scopes that you name go, in both directions, and they are remembered for that folder.
Corrections and purges travel too. The files are plain text.`,
		Example: `  yore sync ~/memory --scope user --scope project:shop --dry-run
  yore sync ~/memory --scope user --scope project:shop
  yore sync ~/memory`,
		Args: between(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	cmd.Flags().BoolVar(&opts.Transcripts, "transcripts", false, "also exchange transcripts and what came of them")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "say what would be exchanged, and change nothing")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		opts.Scopes = r.view.Scopes
		if !opts.DryRun && a.attended() {
			if err := a.offerSync(ctx, r.Memory, r.args[0], opts); err != nil {
				return err
			}
		}
		var result exchange.Result
		if _, err := a.watch(func(o ops.Observer) (_ ops.Receipt, err error) {
			opts.Observer = o
			result, err = r.Sync(ops.WithProgress(ctx, o.Progress), r.args[0], opts)
			return ops.Receipt{}, err
		}); err != nil {
			return err
		}
		return a.printSync(result)
	})
	return cmd
}

// offerSync previews a first sync, and fails unless the person at the terminal agrees.
func (a *app) offerSync(ctx context.Context, memory *memory.Memory, dir string, opts exchange.Options) error {
	if len(opts.Scopes) == 0 && !opts.Transcripts {
		return nil // only what was agreed to before
	}
	opts.DryRun = true
	preview, err := memory.Sync(ctx, dir, opts)
	if err != nil || !preview.First {
		return err
	}
	if a.listSync(preview); !a.confirm(ctx, "Whoever can read the folder can read what is sent. Go on?") {
		return errors.New("nothing was exchanged")
	}
	return nil
}

func (a *app) printSync(s exchange.Result) error {
	if !a.json {
		a.listSync(s)
	} else if err := a.out.json(s); err != nil {
		return err
	}
	for _, skipped := range s.Skipped {
		a.hint(fmt.Sprintf("Skipped %s: %s.", skipped.File, skipped.Reason))
	}
	if len(s.Skipped) > 0 {
		return fmt.Errorf("%s could not be read: sync again once the folder has arrived; delete a file that stays "+
			"damaged, and the stores that have its records will send them again", count(len(s.Skipped), "file"))
	}
	return nil
}

func (a *app) listSync(s exchange.Result) {
	head, receive, erase := span{green, "Sent"}, "received", "Erased"
	if s.DryRun {
		head, receive, erase = span{yellow, "Would send"}, "receive", "Would erase"
	}
	what := fmt.Sprintf("%s and %s %s.", count(s.Sent, "record"), receive, number(s.Received))
	a.out.line("", cell{head, {plain, what}, {dim, "(" + list(s.Scopes) + ")"}})
	detail := func(n int, format, noun string) {
		if n > 0 {
			a.out.line(indent, styled(plain, fmt.Sprintf(format, count(n, noun))))
		}
	}
	detail(s.Purges, erase+" from this store what is named by %s.", "purge")
	detail(s.Rewritten, erase+" purged text from %s in the folder.", "file")
	detail(s.Withheld, "Kept back: %s from transcripts. To send those too, add --transcripts.", "record")
}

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
