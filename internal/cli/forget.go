package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

func (a *app) forget() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "forget WORDS",
		Short: "Find what says some words, and retract it",
		Long: `Show each fact and passage that has all the words, ask, and retract it. Nothing is erased, and the line that
undoes it is printed. To erase something for good, use yore purge.`,
		Example: `  yore forget staging password rotation
  yore forget --yes "billing uses Redis"`,
		Args: between(1, math.MaxInt),
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "retract every match without asking")
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		matches, err := r.Matches(ctx, r.view, strings.Join(r.args, " "))
		if err != nil {
			return err
		}
		forgotten := []graph.Correction{}
		for _, match := range matches {
			if a.printMatch(match); !yes && (!a.attended() || !a.confirm(ctx, "Forget this?")) {
				continue
			}
			c, err := ops.Retract.Call(ctx, r, ops.View{Scopes: []graph.Scope{match.Scope}}, ops.ID{ID: match.ID})
			if forgotten = append(forgotten, c); err == nil && !a.json {
				err = a.printEffect(c, "Retracted", corrected(c)+".", a.commandLine("restore", match.ID))
			}
			if err != nil {
				return err
			}
		}
		if a.json {
			err = a.out.json(map[string]any{"matches": matches, "retracted": forgotten})
		} else if len(matches) == 0 {
			a.log.note("Nothing that stands has all those words. Give fewer, or look with yore recall.")
		}
		if err == nil && len(matches) > 0 && !yes && !a.attended() {
			return usagef("nothing was forgotten: to retract all of these, run the same command with --yes")
		}
		return err
	})
}

func (a *app) printMatch(match memory.Match) {
	if a.json {
		return
	}
	a.out.paragraph(indent, plain, match.Text, 4)
	about := match.ID
	if match.Rest > 0 {
		about += fmt.Sprintf(" (with the %s around it)", count(match.Rest, "other passage"))
	}
	a.out.line(indent+indent, styled(dim, about))
}
