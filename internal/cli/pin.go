package cli

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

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
	save := a.writes(cmd, func(ctx context.Context, w write) (yore.Receipt, error) {
		text, err := a.text(ctx, w.args[1:])
		if err != nil {
			return yore.Receipt{}, err
		}
		return w.Pin(ctx, w.args[0], yore.Episode{Text: text}, w.opts)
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

func (a *app) listPins(ctx context.Context, r read) error {
	pins, err := r.Pins(ctx, r.view)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]any{"pins": pins})
	case len(pins) == 0:
		a.log.note("Nothing is pinned. To pin a block, run yore pin NAME TEXT.")
	}
	for _, pin := range pins {
		a.out.line("", cell{{bold, pin.Name}, {dim, string(pin.Scope)}, {dim, pin.At.Format(time.DateOnly)}})
		a.out.paragraph(indent, plain, pin.Text, 4)
	}
	return nil
}

func (a *app) printPin(ctx context.Context, r read) error {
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
	return a.amends(cmd, func(ctx context.Context, r read) error {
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
