package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/cayley"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

func (a *app) facts() *cobra.Command {
	var filter graph.Filter
	cmd := &cobra.Command{
		Use:     "facts [ENTITY]",
		Aliases: []string{"list"},
		Short:   "List what holds",
		Example: `  yore facts
  yore facts billing --as-of 2024-12
  yore facts --predicate owns --all`,
		Args: between(0, 1),
	}
	cmd.Flags().StringVar(&filter.Predicate, "predicate", "", "only facts with this `predicate`")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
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

func (a *app) printAllFacts(ctx context.Context, r reader, filter graph.Filter, none string) error {
	rest, begun, err := a.printFullParts(ops.Facts.Each(ctx, r, r.view, filter))
	if err != nil {
		return err
	} else if !begun {
		return a.printFacts(ctx, r, rest, a.factRows, none)
	}
	if err = a.printPart(rest, false); a.json && err == nil {
		a.out.print("]}\n")
	}
	return err
}

// printFullParts prints all but the last part of a list, which it returns. A short list is not begun.
func (a *app) printFullParts(facts iter.Seq2[graph.Fact, error]) (rest []graph.Fact, begun bool, _ error) {
	for f, err := range facts {
		if err == nil && len(rest) == tableFacts {
			err = a.printPart(rest, !begun)
			rest, begun = rest[:0], true
		}
		if err != nil {
			return nil, begun, err
		}
		rest = append(rest, f)
	}
	return rest, begun, nil
}

// printPart prints a part of a long list, and leaves its JSON open.
func (a *app) printPart(facts []graph.Fact, first bool) error {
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
		if err := a.out.jsonLine(graph.JSONOf(&f)); err != nil {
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
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		filter := graph.Filter{Entity: r.args[0]}
		if len(r.args) > 1 {
			filter.Predicate = r.args[1]
		}
		facts, err := ops.History.Call(ctx, r, r.view, filter)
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
		Short:   "List the facts around an entity, and the names mentioned with it",
		Example: `  yore neighbors Priya --depth 2`,
		Args:    between(1, 1),
	}
	cmd.Flags().IntVar(&depth, "depth", 1, "how many edges to follow, in either direction")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		collectLate()
		if depth < 1 {
			return usagef("--depth is %d, and must be at least 1", depth)
		}
		companions, err := ops.MentionedWith.Call(ctx, r, r.view, ops.AboutIn{Entity: r.args[0]})
		if err != nil {
			return err
		}
		facts, begun, err := a.printFullParts(
			ops.Neighbors.Each(ctx, r, r.view, ops.NeighborsIn{Entity: r.args[0], Depth: depth}))
		switch {
		case err != nil:
			return err
		case a.json && begun:
			err = a.printPart(facts, false)
			a.out.print(`],"mentioned_with":`)
			err = cmp.Or(err, a.out.jsonLine(ops.OrEmpty(companions)))
			a.out.print("}\n")
			return err
		case a.json:
			return a.out.json(map[string]any{"facts": ops.OrEmpty(facts), "mentioned_with": ops.OrEmpty(companions)})
		case len(facts)+len(companions) == 0:
			return a.explainEmpty(ctx, r, fmt.Sprintf("No facts about %q hold.", r.args[0]))
		}
		if a.out.table(a.factRows(facts)); len(facts) > 0 && len(companions) > 0 {
			a.out.blank()
		}
		a.printCompanions(companions)
		return nil
	})
}

// printCompanions prints the names that are mentioned with an entity, under a title that sets them apart from facts.
func (a *app) printCompanions(companions []mention.Companion) {
	if len(companions) == 0 {
		return
	}
	a.out.line("", styled(bold, "Mentioned with"))
	rows := make([][]cell, len(companions))
	for i, c := range companions {
		rows[i] = []cell{styled(plain, c.Name), styled(dim, "in "+count(c.Passages, "passage"))}
	}
	a.out.table(rows)
}

func (a *app) path() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "path FROM TO",
		Short:   "Find how two entities are connected",
		Example: `  yore path Priya "Java 8" --as-of 2024`,
		Args:    between(2, 2),
	}
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		facts, err := ops.Path.Call(ctx, r, r.view, ops.PathIn{From: r.args[0], To: r.args[1]})
		if err != nil {
			return err
		}
		return a.printFacts(ctx, r, facts, a.factRows, fmt.Sprintf("Nothing connects %q and %q.", r.args[0], r.args[1]))
	})
}

// printFacts prints facts in a layout, or says none.
func (a *app) printFacts(ctx context.Context, r reader, facts []graph.Fact, layout layout, none string) error {
	switch {
	case a.json:
		return a.out.json(map[string]any{"facts": ops.OrEmpty(facts)})
	case len(facts) == 0:
		return a.explainEmpty(ctx, r, none)
	}
	a.out.table(layout(facts))
	return nil
}

// timelineRows draws an axis, and under it each fact with a bar for the time it holds, and why it ends.
func (a *app) timelineRows(facts []graph.Fact) [][]cell {
	facts = oneSpelling(facts)
	values := make(map[string]graph.Fact, len(facts))
	for _, f := range facts {
		values[f.ID] = f
	}
	rows := a.rowsWith(facts, func(f graph.Fact) cell {
		if f.Valid.Open() {
			return remarks(f)
		}
		return append(standing(f), span{dim, ending(f, values[f.SupersededBy])})
	})
	x, ok := newAxis(facts)
	if !ok {
		return rows
	}
	for i, f := range facts {
		rows[i] = slices.Insert(rows[i], 0, styled(statusStyle(f.Status), x.bar(f)))
	}
	return slices.Insert(rows, 0, []cell{styled(dim, x.String())})
}

// ending says in a few words why f ends. next is what took its place, if that is known.
func ending(f, next graph.Fact) string {
	by := "another value"
	if next.ID != "" {
		if by = next.Object; next.SubjectKey != f.SubjectKey {
			by = next.Subject
		}
	}
	switch f.Rule {
	case temporal.Stated:
		return "end given by its source"
	case temporal.Expired:
		return "lapses unless restated"
	case temporal.Outvoted, temporal.Corrected:
		return "corrected to " + by
	case temporal.Overruled:
		return "overruled by a firmer claim"
	case temporal.Doubted:
		return "awaits review"
	}
	if f.Rule == temporal.Ended && next.ID == "" {
		return "said to have ended"
	}
	return "gave way to " + by
}

// An axis runs from the first date of some facts to the last, and a little beyond for what is still open.
type axis struct{ first, last temporal.Instant }

const (
	axisColumns = 24
	lastTick    = 20 // the column of the last date
)

func newAxis(facts []graph.Fact) (axis, bool) {
	x := axis{temporal.Forever, temporal.Dawn}
	for _, f := range facts {
		for _, date := range []temporal.Instant{f.Valid.From, f.Valid.Until} {
			if date != temporal.Dawn && date != temporal.Forever {
				x = axis{min(x.first, date), max(x.last, date)}
			}
		}
	}
	return x, x.first <= x.last
}

func (x axis) column(i temporal.Instant) int {
	share := (float64(i) - float64(x.first)) / max(1, float64(x.last)-float64(x.first))
	return int(max(0, min(axisColumns, share*lastTick)))
}

// String returns a line such as "├ 2023-05 ─ 2024-08 ┤──▶".
func (x axis) String() string {
	from, to := x.first.Time(), x.last.Time()
	if x.first == x.last {
		return "├ " + x.first.Day() + " " + strings.Repeat("─", axisColumns-len(time.DateOnly)-4) + "▶"
	}
	format := "2006-01"
	if x.first.Day() == x.last.Day() {
		format = "15:04"
	} else if from.Format(format) == to.Format(format) {
		format = "Jan 02"
	}
	return "├ " + from.Format(format) + " " + strings.Repeat("─", lastTick-2*len(format)-5) + " " + to.Format(format) +
		" ┤" + strings.Repeat("─", axisColumns-lastTick-2) + "▶"
}

func (x axis) bar(f graph.Fact) string {
	from, stroke := x.column(f.Valid.From), "─"
	length := max(1, x.column(f.Valid.Until)-from)
	if f.Valid.Empty() {
		stroke, length = "×", 1
	} else if f.Status == graph.Current || f.Status == graph.Disputed {
		stroke = "━"
	}
	rest := max(0, axisColumns-from-length)
	return strings.Repeat("·", from) + strings.Repeat(stroke, length) + strings.Repeat("·", rest)
}

func (a *app) gizmo() *cobra.Command {
	var limits cayley.Limits
	cmd := &cobra.Command{
		Use:     "gizmo SCRIPT",
		Short:   "Query the graph in Cayley's Gizmo language",
		Long:    "Run a Gizmo script on the facts that hold. Nodes are names. A SCRIPT of - is standard input.",
		Example: `  yore gizmo 'g.V("Priya").out("owns").out("runs_on").all()' --as-of 2024-12`,
		Args:    between(1, 1),
	}
	cmd.Flags().DurationVar(&limits.Timeout, "timeout", 0, "stop the script after this long (default 10s)")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		script, err := a.text(ctx, r.args)
		if err != nil {
			return err
		}
		results, err := r.Gizmo(ctx, r.view, script, limits)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string][]json.RawMessage{"results": ops.OrEmpty(results)})
		case len(results) == 0:
			return a.explainEmpty(ctx, r, "The script found nothing.")
		}
		for _, result := range results {
			if err := a.out.jsonLine(result); err != nil {
				return err
			}
		}
		return nil
	})
}
