package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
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
	cmd.Flags().IntVar(&limit, "limit", yore.DefaultReviewLimit, "how many items to list")
	cmd.AddCommand(
		a.reviewAnswer("accept", "Do what an item proposes", a.acceptItem),
		a.reviewAnswer("dismiss", "Take an item out of the queue, and change no fact", a.dismissItem),
	)
	return a.reads(cmd, func(ctx context.Context, r read) error {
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

func (a *app) printQueue(queue yore.ReviewQueue) {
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
func (a *app) reviewAnswer(verb, short string, do func(context.Context, read) error) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: short, Example: "  yore review " + verb + " 3kq0v8d2m1x7e",
		Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			view, err := a.view()
			if err != nil {
				return err
			}
			memory, err := a.open()
			if err != nil {
				return err
			}
			return do(cmd.Context(), read{memory, view, args})
		},
	}
}

func (a *app) acceptItem(ctx context.Context, r read) error {
	accepted, err := r.Accept(ctx, r.view.Scopes, r.args[0])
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

func (a *app) dismissItem(ctx context.Context, r read) error {
	item, err := r.Dismiss(ctx, r.view.Scopes, r.args[0])
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]any{"item": item})
	}
	a.out.line("", cell{{green, "Dismissed"}, {plain, item.Proposal}})
	return nil
}
