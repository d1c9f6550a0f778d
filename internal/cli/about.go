package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/text"
)

func (a *app) about() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "about ENTITY",
		Short: "Show one page on an entity",
		Example: `  yore about billing
  yore about Priya --as-of 2024-12`,
		Args: between(1, 1),
	}
	return a.reads(cmd, func(ctx context.Context, r read) error {
		p, err := r.About(ctx, r.view, r.args[0])
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(p)
		case p.Empty():
			return a.explainEmpty(ctx, r, fmt.Sprintf("Nothing is known about %q.", p.Entity))
		}
		a.printProfile(p)
		return nil
	})
}

func (a *app) printProfile(p yore.Profile) {
	section := func(title string, length int) bool {
		if length > 0 {
			a.out.blank()
			a.out.line("", styled(bold, title))
		}
		return length > 0
	}
	facts := func(title string, facts []yore.Fact) {
		if section(title, len(facts)) {
			a.out.table(a.factRows(facts))
		}
	}
	asked := text.KeywordsOf(p.Entity)
	passages := func(title string, results []yore.Result) {
		section(title, len(results))
		for _, r := range results {
			a.printPassage(nil, r, asked.Snippet(r.Text), asked)
		}
	}
	a.out.line("", styled(bold, "About "+p.Entity))
	facts("Holds", p.Holds)
	facts("Disputed", p.Disputed)
	facts("Upcoming", p.Upcoming)
	facts("No longer holds", p.Changed)
	if section("Community", len(p.Community)) {
		a.out.paragraph(indent, plain, strings.Join(p.Community, ", "), math.MaxInt)
	}
	passages("Lessons", p.Lessons)
	passages("Passages", p.Passages)
	if p.Partial {
		a.hint("There is more: " + a.commandLine("history", p.Entity))
	}
}
