package cli

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

func (a *app) why() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "why FACT",
		Short:   "Show where a fact came from, and what ended it",
		Long:    "Show where a fact came from, and what ended it. FACT is the id at the end of a fact's line, or a verdict's.",
		Example: "  yore history billing\n  yore why ID",
		Args:    between(1, 1),
	}
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		x, err := ops.Why.Call(ctx, r, r.view, ops.ID{ID: r.args[0]})
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(x)
		}
		if x.Fact.Known.Open() {
			a.out.table(a.factRows([]graph.Fact{x.Fact}))
		} else { // its period is no longer believed
			a.out.table([][]cell{{sentence(x.Fact), styled(dim, x.Fact.ID)}})
		}
		a.out.blank()
		a.out.paragraph(indent, plain, x.Reason, math.MaxInt)
		a.printEvidence("Stated in", x.Evidence...)
		if x.EndedBy != nil {
			a.printEvidence("Ended by", *x.EndedBy)
		}
		a.printVerdicts(x.Verdicts)
		return nil
	})
}

func (a *app) printVerdicts(verdicts []read.Verdict) {
	for i, v := range verdicts {
		if i == 0 {
			a.out.blank()
			a.out.line(indent, styled(bold, "Verdicts"))
		}
		standing := "in force"
		if !v.InForce {
			standing = "void"
		}
		a.out.line(indent, cell{{cyan, temporal.At(v.RecordedAt).Day()}, {plain, v.ID}, {dim, "(" + standing + ")"}})
		a.out.paragraph(indent+indent, plain, v.Text, math.MaxInt)
	}
}

func (a *app) printEvidence(heading string, evidence ...read.Evidence) {
	a.out.blank()
	a.out.line(indent, styled(bold, heading))
	for _, e := range evidence {
		origin, words := "read by "+e.Extractor, e.Statement
		if e.Extractor == "given" {
			origin = "given outright"
		}
		if e.Author != "" {
			origin += ", saved by " + e.Author
		}
		if e.Quote != "" {
			words = "“" + e.Quote + "”"
		}
		a.out.line(indent, cell{{cyan, temporal.At(e.SaidAt).Day()}, {plain, e.Episode}, {dim, "(" + origin + ")"}})
		a.out.paragraph(indent+indent, plain, words, math.MaxInt)
	}
}

func (a *app) diff() *cobra.Command {
	var (
		from, to temporal.Date
		filter   graph.Filter
	)
	cmd := &cobra.Command{
		Use:   "diff [ENTITY] --from TIME",
		Short: "Show what changed between two times",
		Long:  "Show what holds at one time and not at the other. A year, month or day stands for its last instant.",
		Example: `  yore diff --from "2 weeks ago"
  yore diff billing --from 2024 --to 2025-06`,
		Args: between(0, 1),
	}
	cmd.Flags().Var(dateFlag{&from}, "from", "the `time` to compare with")
	cmd.Flags().Var(dateFlag{&to}, "to", "the other `time` (default: now)")
	cmd.Flags().StringVar(&filter.Predicate, "predicate", "", "only facts with this `predicate`")
	a.reads(cmd, func(ctx context.Context, r reader) error {
		if from.IsZero() {
			return usagef("give the time to compare with, such as --from 2024-12 or --from yesterday")
		}
		if !to.IsZero() {
			r.view.AsOf = to
		}
		if len(r.args) > 0 {
			filter.Entity = r.args[0]
		}
		diff, err := ops.Diff.Call(ctx, r, r.view, ops.DiffIn{From: from.String(), Filter: filter})
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(diff)
		case len(diff.Added)+len(diff.Retired) == 0:
			return a.explainEmpty(ctx, r, fmt.Sprintf("No fact differs from what held as of %s.", from))
		}
		a.out.table(signed(diff, a.factRows(slices.Concat(diff.Retired, diff.Added))))
		return nil
	})
	cmd.MarkFlagsMutuallyExclusive("to", "as-of")
	return cmd
}

// signed marks the rows of a difference, which are the retired facts and then the added ones.
func signed(diff graph.Difference, rows [][]cell) [][]cell {
	for i, row := range rows {
		sign := span{green, "+"}
		if i < len(diff.Retired) {
			sign = span{red, "-"}
		}
		row[0] = slices.Insert(row[0], 0, sign)
	}
	return rows
}
