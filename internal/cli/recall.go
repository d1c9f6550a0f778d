package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) recall() *cobra.Command {
	var (
		req   yore.Request
		batch bool
	)
	cmd := &cobra.Command{
		Use:   "recall QUESTION",
		Short: "Find the facts and passages that answer a question",
		Example: `  yore recall "what does Priya's service run on?"
  yore recall "who owned billing?" --as-of 2024-12
  yore recall --batch < questions.jsonl`,
		Args: func(cmd *cobra.Command, args []string) error {
			if !batch {
				return between(1, math.MaxInt)(cmd, args)
			} else if len(args) > 0 {
				return usagef("--batch reads its questions from standard input, and takes no argument")
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&req.Limit, "limit", 0, "the most results (default 10)")
	flags.IntVar(&req.Budget, "budget", 0, "the most `tokens` of text, at four characters each")
	flags.StringVar(&req.Kind, "kind", "", "only this `kind` of result: fact or passage")
	flags.IntVar(&req.Hops, "hops", 0, "how far to walk the graph (default: as far as the question leads)")
	flags.BoolVar(&req.Explain, "explain", false, "show how each result earned its score")
	flags.BoolVar(&batch, "batch", false, `answer a {"question", "scope", "as_of"} on each line of standard input`)
	complete(cmd, "kind", func() []string { return []string{"fact", "passage"} })
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r read) error {
		if err := req.Validate(); err != nil {
			return err
		}
		if batch {
			return a.recallBatch(ctx, r, req)
		}
		req.Query = strings.Join(r.args, " ")
		results, err := r.Recall(ctx, r.view, req)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(answer{Results: orEmpty(results)})
		case len(results) == 0:
			return a.explainEmpty(ctx, r, "Nothing remembered bears on that.")
		}
		a.printResults(results)
		return nil
	})
}

// printResults prints the facts as one table and then the passages, each best first.
func (a *app) printResults(results []yore.Result) {
	var facts []yore.Fact
	passages := slices.DeleteFunc(slices.Clone(results), func(r yore.Result) bool { return r.Fact != nil })
	results = slices.DeleteFunc(slices.Clone(results), func(r yore.Result) bool { return r.Fact == nil })
	for _, result := range results {
		facts = append(facts, *result.Fact)
	}
	rows := a.factRows(facts)
	widths := columnWidths(rows)
	for i, result := range results {
		a.out.row(rows[i], widths)
		a.printExplanation(result)
	}
	for i, passage := range passages {
		if i > 0 || len(facts) > 0 {
			a.out.blank()
		}
		a.printPassage(passage)
		a.printExplanation(passage)
	}
}

func (a *app) printPassage(r yore.Result) {
	heading := cell{{cyan, r.At.UTC().Format(time.DateOnly)}, {bold, r.Speaker}, {dim, r.Title}}
	if r.Title == "" && len(r.Sources) > 0 {
		heading = append(heading, span{dim, r.Sources[0].Episode})
	}
	if r.Successor != nil {
		heading = append(heading, span{yellow, "(outdated; now " + r.Successor.Text() + ")"})
	} else if r.Outdated {
		heading = append(heading, span{yellow, "(outdated)"})
	}
	a.out.line(indent, heading)
	maxLines := math.MaxInt // a program or an agent gets the whole text
	if a.out.terminal {
		maxLines = 6
	}
	a.out.paragraph(indent+indent, plain, r.Text, maxLines)
}

func (a *app) printExplanation(r yore.Result) {
	if r.Explain == nil {
		return
	}
	var shares []string
	for _, share := range r.Explain.Shares {
		shares = append(shares, fmt.Sprintf("%s %.2f", share.Channel, share.Score))
	}
	a.out.line(indent+indent, styled(dim, fmt.Sprintf("score %.2f: %s", r.Score, list(shares))))
	if len(r.Explain.Path) > 1 {
		a.out.line(indent+indent, styled(dim, "via "+strings.Join(r.Explain.Path, " → ")))
	}
}
