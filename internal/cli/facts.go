package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) facts() *cobra.Command {
	var filter yore.Filter
	cmd := &cobra.Command{
		Use:   "facts [ENTITY]",
		Short: "List what holds",
		Example: `  yore facts
  yore facts billing --as-of 2024-12
  yore facts --predicate owns --all`,
		Args: between(0, 1),
	}
	cmd.Flags().StringVar(&filter.Predicate, "predicate", "", "only facts with this `predicate`")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r read) error {
		none := "No facts hold."
		if len(r.args) > 0 {
			filter.Entity = r.args[0]
			none = fmt.Sprintf("No facts about %q hold.", filter.Entity)
		}
		if !r.view.All {
			none += " Add --all for past and upcoming ones."
		}
		return a.printAllFacts(ctx, r, filter, none)
	})
}

// tableFacts is how many facts line up as one table. A longer list is printed in parts.
const tableFacts = 10_000

func (a *app) printAllFacts(ctx context.Context, r read, filter yore.Filter, none string) error {
	var part []yore.Fact
	printed := 0
	for f, err := range r.EachFact(ctx, r.view, filter) {
		if err == nil && len(part) == tableFacts {
			err = a.printPart(part, printed == 0)
			part, printed = part[:0], printed+len(part)
		}
		if err != nil {
			return err
		}
		part = append(part, f)
	}
	if printed == 0 {
		return a.printFacts(ctx, r, part, a.factRows, none)
	}
	err := a.printPart(part, false)
	if a.json && err == nil {
		a.out.print("]}\n")
	}
	return err
}

// printPart prints a part of a long list, and leaves its JSON open.
func (a *app) printPart(facts []yore.Fact, first bool) error {
	if !a.json {
		a.out.table(a.factRows(facts))
		return a.out.Flush()
	}
	for i, f := range facts {
		if first && i == 0 {
			a.out.print(`{"facts":[`)
		} else {
			a.out.print(",")
		}
		if err := a.out.jsonLine(f); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) history() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history ENTITY [PREDICATE]",
		Short: "Show how an entity changed over time",
		Example: `  yore history billing
  yore history billing runs_on`,
		Args: between(1, 2),
	}
	return a.reads(cmd, func(ctx context.Context, r read) error {
		filter := yore.Filter{Entity: r.args[0]}
		if len(r.args) > 1 {
			filter.Predicate = r.args[1]
		}
		facts, err := r.History(ctx, r.view, filter)
		if err != nil {
			return err
		}
		none := fmt.Sprintf("No facts about %q were ever recorded. To search the text, use yore recall.", filter.Entity)
		return a.printFacts(ctx, r, facts, a.timelineRows, none)
	})
}

func (a *app) neighbors() *cobra.Command {
	var depth int
	cmd := &cobra.Command{
		Use:     "neighbors ENTITY",
		Aliases: []string{"neighbours"},
		Short:   "List the facts around an entity",
		Example: `  yore neighbors Priya --depth 2`,
		Args:    between(1, 1),
	}
	cmd.Flags().IntVar(&depth, "depth", 1, "how many edges to follow, in either direction")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r read) error {
		if depth < 1 {
			return usagef("--depth is %d, and must be at least 1", depth)
		}
		facts, err := r.Neighbors(ctx, r.view, r.args[0], depth)
		if err != nil {
			return err
		}
		return a.printFacts(ctx, r, facts, a.factRows, fmt.Sprintf("No facts about %q hold.", r.args[0]))
	})
}

func (a *app) path() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "path FROM TO",
		Short:   "Find how two entities are connected",
		Example: `  yore path Priya "Java 8" --as-of 2024`,
		Args:    between(2, 2),
	}
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r read) error {
		facts, err := r.Path(ctx, r.view, r.args[0], r.args[1])
		if err != nil {
			return err
		}
		return a.printFacts(ctx, r, facts, a.factRows, fmt.Sprintf("Nothing connects %q and %q.", r.args[0], r.args[1]))
	})
}

// printFacts prints facts in a layout, or says none.
func (a *app) printFacts(ctx context.Context, r read, facts []yore.Fact, layout layout, none string) error {
	switch {
	case a.json:
		return a.out.json(map[string]any{"facts": orEmpty(facts)})
	case len(facts) == 0:
		return a.explainEmpty(ctx, r, none)
	}
	a.out.table(layout(facts))
	return nil
}
