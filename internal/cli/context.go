package cli

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

func (a *app) context() *cobra.Command {
	var opts ops.ContextIn
	cmd := &cobra.Command{
		Use:     "context",
		Short:   "Print the briefing for the start of a session",
		Example: "  yore context --budget 300\n  yore context --file db/schema.sql",
		Args:    between(0, 0),
	}
	cmd.Flags().IntVar(&opts.Budget, "budget", ops.DefaultContextBudget, "the most `tokens`, at four bytes each")
	cmd.Flags().StringArrayVar(&opts.Files, "file", nil, "bring up what is known about this `path` (repeatable)")
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		collectLate()
		briefing, err := ops.Context.Call(ctx, r, r.view, opts)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(briefing)
		case briefing.Text == "" && opts.Budget < ops.DefaultContextBudget:
			return a.explainEmpty(ctx, r, "There is nothing to tell within the budget.")
		case briefing.Text == "":
			return a.explainEmpty(ctx, r, "There is nothing to tell here yet.")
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
		RunE: a.onView(func(ctx context.Context, r reader) error {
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

func (a *app) printInjection(injection ops.Injection) {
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

func (a *app) pin() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin [NAME [TEXT]]",
		Short: "Keep a block of text at the top of every briefing",
		Long: `Keep a block of text at the top of every briefing. To pin a NAME again revises its block.
With no TEXT it prints the block, and with no NAME it lists them all. A TEXT of - is standard input.`,
		Example: `  yore pin goal "Ship the importer by March."
  yore pin goal > goal.txt && $EDITOR goal.txt && yore pin goal - < goal.txt`,
		Args: between(0, math.MaxInt),
	}
	save := a.writes(cmd, func(ctx context.Context, w writer) (ops.Receipt, error) {
		text, err := a.text(ctx, w.args[1:])
		if err != nil {
			return ops.Receipt{}, err
		}
		return w.Pin(ctx, w.args[0], graph.Episode{Text: text}, w.opts)
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch len(args) {
		case 0:
			return a.onView(a.listPins)(cmd, args)
		case 1:
			return a.onView(a.printPin)(cmd, args)
		}
		return save(cmd, args)
	}
	return cmd
}

func (a *app) listPins(ctx context.Context, r reader) error {
	pins, err := ops.Pins.Call(ctx, r, r.view, ops.Nothing{})
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]any{"pins": pins})
	case len(pins) == 0:
		a.log.note("Nothing is pinned. To pin a block, run yore pin NAME TEXT.")
	}
	for _, pin := range pins {
		a.out.line("", cell{{bold, pin.Name}, {dim, string(pin.Scope)}, {dim, temporal.At(pin.At).Day()}})
		a.out.paragraph(indent, plain, pin.Text, 4)
	}
	return nil
}

func (a *app) printPin(ctx context.Context, r reader) error {
	pin, err := r.Pinned(ctx, r.view, r.args[0])
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(pin)
	}
	// It keeps its lines and indents, to be edited and pinned again.
	text := strings.ReplaceAll(strings.TrimRight(pin.Text, "\r\n"), "\r\n", "\n")
	a.out.print(string(escape([]byte(text), `\x%02x`)) + "\n")
	return nil
}

func (a *app) unpin() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "unpin NAME",
		Short:   "Make a pinned block an ordinary note",
		Example: "  yore unpin goal",
		Args:    between(1, 1),
	}
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		pin, err := r.Unpin(ctx, r.view.Scopes, r.args[0])
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(pin)
		}
		a.out.line("", cell{{green, "Unpinned"}, {plain, fmt.Sprintf("%q. Recall still finds its text.", pin.Name)}})
		return nil
	})
}
