package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/internal/ops"
)

func (a *app) review() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "review",
		Short: "List what awaits your decision",
		Example: `  yore review
  yore review accept 3kq0v8d2m1x7e
  yore review dismiss 3kq0v8d2m1x7e`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().IntVar(&limit, "limit", review.DefaultLimit, "how many items to list")
	cmd.AddCommand(
		a.reviewAnswer("accept", "Do what an item proposes", a.acceptItem),
		a.reviewAnswer("dismiss", "Take an item out of the queue, and change no fact", a.dismissItem),
	)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		if limit < 1 {
			return usagef("--limit is %d, and must be at least 1", limit)
		}
		queue, err := r.Review(ctx, r.view, limit)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(queue)
		}
		a.printQueue(queue)
		return nil
	})
}

func (a *app) printQueue(queue review.Queue) {
	for _, item := range queue.Items {
		a.out.line(indent, cell{{cyan, item.ID}, {bold, item.Proposal}})
		a.out.line(indent+indent, styled(dim, item.Reason))
	}
	if queue.Total == 0 {
		a.hint("Nothing awaits review.")
		return
	}
	if more := queue.Total - len(queue.Items); more > 0 {
		a.hint("Raise --limit to see " + number(more) + " more.")
	}
	a.hint("Settle each with yore review accept ID, or yore review dismiss ID.")
}

// reviewAnswer returns a subcommand that settles one item.
func (a *app) reviewAnswer(verb, short string, do func(context.Context, reader) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: short, Example: "  yore review " + verb + " 3kq0v8d2m1x7e",
		Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.onView(do),
	}
}

func (a *app) acceptItem(ctx context.Context, r reader) error {
	accepted, err := ops.Accept.Call(ctx, r, r.view, ops.ID{ID: r.args[0]})
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(accepted)
	}
	a.out.line("", cell{{green, "Accepted"}, {plain, accepted.Item.Proposal}})
	for _, f := range accepted.Added {
		a.out.line(indent, cell{{green, "+"}, {plain, f.Text()}})
	}
	for _, f := range accepted.Retired {
		a.out.line(indent, cell{{red, "-"}, {plain, f.Text()}})
	}
	if accepted.Episode != "" {
		a.hint("To undo this, run yore retract " + accepted.Episode)
	} else if folded := accepted.Item.Predicates; len(folded) > 0 {
		a.hint("To undo this, run " + a.unfoldCommand(accepted.Scope, folded[0]))
	}
	return nil
}

func (a *app) dismissItem(ctx context.Context, r reader) error {
	item, err := ops.Dismiss.Call(ctx, r, r.view, ops.ID{ID: r.args[0]})
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]any{"item": item})
	}
	a.out.line("", cell{{green, "Dismissed"}, {plain, item.Proposal}})
	return nil
}

func (a *app) rejected() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "rejected [EPISODE]",
		Short:   "List the claims that the checks refused, and why",
		Example: "  yore rejected\n  yore rejected standup-12",
		Args:    between(0, 1),
	}
	cmd.Flags().IntVar(&limit, "limit", ops.DefaultRejectedLimit, "how many claims to list")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		if limit < 1 {
			return usagef("--limit is %d, and must be at least 1", limit)
		}
		all, err := ops.Rejected.Call(ctx, r, r.view, ops.RejectedIn{Episode: strings.Join(r.args, ""), Limit: limit})
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string]any{"rejected": all})
		case len(all) == 0:
			a.hint("Nothing was rejected.")
		}
		a.printRejected(all)
		if len(all) == limit {
			a.hint("There may be more: raise --limit.")
		}
		return nil
	})
	return cmd
}

func (a *app) printRejected(all []read.Rejected) {
	for i, r := range all {
		if i == 0 || r.Episode != all[i-1].Episode || r.Scope != all[i-1].Scope {
			a.out.line("", cell{{cyan, r.Episode}, {dim, "read by " + r.Extractor}})
		}
		a.out.line(indent, cell{{bold, r.Claim.Subject}, {plain, r.Claim.Predicate}, {bold, r.Claim.Object}})
		a.out.line(indent+indent, styled(dim, r.Reason))
	}
}
