package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) context() *cobra.Command {
	var opts yore.ContextOptions
	cmd := &cobra.Command{
		Use:     "context",
		Short:   "Print the briefing for the start of a session",
		Example: "  yore context --budget 300\n  yore context --file db/schema.sql",
		Args:    between(0, 0),
	}
	cmd.Flags().IntVar(&opts.Budget, "budget", yore.DefaultContextBudget, "the most `tokens`, at four bytes each")
	cmd.Flags().StringArrayVar(&opts.Files, "file", nil, "bring up what is known about this `path` (repeatable)")
	return a.reads(cmd, func(ctx context.Context, r read) error {
		briefing, err := r.Context(ctx, r.view, opts)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(briefing)
		case briefing.Text == "":
			a.log.note("There is nothing to tell within the budget.")
		}
		a.out.print(briefing.Text)
		return nil
	})
}

func (a *app) injected() *cobra.Command {
	return &cobra.Command{
		Use:   "injected",
		Short: "Show what a hook last told an agent, and why",
		Args:  between(0, 0),
		RunE: a.onView(func(ctx context.Context, r read) error {
			injection, err := r.LastInjection(ctx)
			switch {
			case err != nil:
				return err
			case a.json:
				return a.out.json(injection)
			case len(injection.Items) == 0:
				a.log.note("No hook has injected anything yet.")
			default:
				a.printInjection(injection)
			}
			return nil
		}),
	}
}

func (a *app) printInjection(injection yore.Injection) {
	when := injection.At.Local().Format(time.DateTime)
	a.out.line("", cell{{bold, injection.Host}, {plain, "at " + when}, {dim, "session " + injection.Session}})
	for _, item := range injection.Items {
		why := item.Reason
		if item.Relevance > 0 {
			why += fmt.Sprintf(" (%.2f)", item.Relevance)
		}
		a.out.blank()
		if item.Text == "" {
			a.out.line(indent, styled(yellow, "no longer in memory"))
		} else {
			a.out.paragraph(indent, plain, item.Text, 4)
		}
		a.out.line(indent, cell{{cyan, why}, {dim, string(item.Scope)}, {dim, item.ID}})
	}
}
