package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

func (a *app) show() *cobra.Command {
	in := ops.ShowIn{Context: new(int)}
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a passage, a fact or an episode in its surroundings",
		Example: `  yore show standup#3
  yore show standup#3 --context 5
  yore show standup#3 --full`,
		Args: between(1, 1),
	}
	cmd.Flags().IntVar(in.Context, "context", ops.DefaultContext, "show `n` passages on each side")
	cmd.Flags().BoolVar(&in.Full, "full", false, "show the whole episode")
	cmd.MarkFlagsMutuallyExclusive("context", "full")
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		if in.Full {
			in.Context = nil
		}
		in.ID = r.args[0]
		excerpt, err := ops.Show.Call(ctx, r, r.view, in)
		if err != nil {
			return err
		}
		if a.json {
			return a.out.json(excerpt)
		}
		a.printExcerpt(excerpt)
		return nil
	})
}

func (a *app) printExcerpt(x graph.Excerpt) {
	if x.Fact != nil {
		a.out.table(a.factRows([]graph.Fact{*x.Fact}))
	}
	quoted, title := text.KeywordsOf(x.Quote), ""
	for i, p := range x.Passages {
		if i > 0 || x.Fact != nil {
			a.out.blank()
		}
		margin, marked := indent, text.Keywords(nil)
		if p.Focus {
			margin, marked = "> ", quoted
		}
		if p.Title == title {
			p.Title = ""
		} else {
			title = p.Title
		}
		a.out.line(margin, a.passageHeading(p.At, p.Speaker, p.Title, p.ID))
		a.out.block(indent+indent, p.Text, highlighter(marked))
	}
	for _, claim := range x.Given {
		a.out.line(indent, givenClaim(claim))
	}
	switch {
	case x.Partial:
		a.hint("The episode has more: add --full.")
	case x.Fact != nil && x.Episode == "":
		a.hint("None of its sources is in view: yore why " + x.ID + " says how it stands.")
	case x.Fact != nil && len(x.Passages) == 0:
		a.hint("It was given outright, in episode " + x.Episode + ".")
	}
}

func givenClaim(c graph.Claim) cell {
	label := "given:"
	if c.Ended {
		label = "given as ended:"
	}
	return cell{{dim, label}, {plain, c.Text()}}
}

func (a *app) about() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "about ENTITY",
		Short: "Show one page on an entity",
		Example: `  yore about billing
  yore about Priya --as-of 2024-12`,
		Args: between(1, 1),
	}
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		p, err := ops.About.Call(ctx, r, r.view, ops.AboutIn{Entity: r.args[0]})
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

func (a *app) printProfile(p query.Profile) {
	section := func(title string, length int) bool {
		if length > 0 {
			a.out.blank()
			a.out.line("", styled(bold, title))
		}
		return length > 0
	}
	facts := func(title string, facts []graph.Fact) {
		if section(title, len(facts)) {
			a.out.table(a.factRows(facts))
		}
	}
	asked := text.KeywordsOf(p.Entity)
	passages := func(title string, results []query.Result) {
		section(title, len(results))
		for _, r := range results {
			a.printPassage(nil, r, asked)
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
	if len(p.MentionedWith) > 0 {
		a.out.blank()
		a.printCompanions(p.MentionedWith)
	}
	passages("Lessons", p.Lessons)
	passages("Passages", p.Passages)
	if p.Partial {
		a.hint("There is more: " + a.commandLine("history", p.Entity))
	}
}

func (a *app) ask() *cobra.Command {
	var req query.Request
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Have a language model answer from memory, with citations",
		Example: `  yore ask "why did we leave MySQL?"
  yore ask "who owned billing?" --as-of 2024-12`,
		Args: between(1, math.MaxInt),
	}
	cmd.Flags().IntVar(&req.Limit, "limit", 0, "the most results that the model is given (default 10)")
	cmd.Flags().IntVar(&req.Budget, "budget", 0, "the most `tokens` of their text (default: what a small model takes)")
	cmd.Flags().String("extractor", "", "the `name` of the model's back end: auto, ollama, openai or command")
	cmd.Flags().String("model", "", "the `name` of the language model")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		req.Query = strings.Join(r.args, " ")
		answer, err := r.Ask(ctx, r.view, req)
		switch {
		case errors.Is(err, models.ErrNoModel):
			return fmt.Errorf("%w\nyore recall finds the evidence with no model; yore doctor helps to set one up", err)
		case errors.Is(err, llm.ErrTooLong):
			return fmt.Errorf("%w\nGive it less to read, with --limit or --budget", err)
		case err != nil:
			return err
		case a.json:
			return a.out.json(answer)
		case answer.Known:
			a.printAnswer(answer, text.KeywordsOf(req.Query))
			return nil
		}
		a.out.line("", styled(plain, "Memory does not know."))
		if answer.Recalled == 0 {
			return a.explainEmpty(ctx, r, "Nothing remembered bears on that.")
		}
		a.hint(answer.Model + " cited nothing of the " + count(answer.Recalled, "result") + " that yore recall finds.")
		return nil
	})
}

func (a *app) printAnswer(answer memory.Answer, asked text.Keywords) {
	a.out.block("", answer.Text, highlighter(nil))
	a.out.blank()
	for _, c := range answer.Citations {
		label := styled(bold, fmt.Sprintf("[%d]", c.Number))
		if c.Fact == nil {
			a.printPassage(label, c.Result, asked)
			continue
		}
		row := a.factRows([]graph.Fact{*c.Fact})[0]
		row[0] = append(label, row[0]...)
		a.out.table([][]cell{row})
	}
}

func (a *app) stats() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Count what is remembered",
		Example: `  yore stats --scope user`,
		Args:    between(0, 0),
	}
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		stats, err := ops.Stats.Call(ctx, r, r.view, ops.Nothing{})
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(stats)
		case stats == read.Stats{}:
			return a.explainEmpty(ctx, r, "Nothing is remembered here.")
		}
		row := func(name string, n, besides int, format string) []cell {
			row := []cell{styled(plain, name), styled(bold, number(n))}
			if besides > 0 {
				row = append(row, styled(dim, fmt.Sprintf(format, number(besides))))
			}
			return row
		}
		a.out.table([][]cell{
			row("episodes", stats.Episodes, 0, ""),
			row("facts", stats.Facts, stats.Deprecated, "and %s deprecated"),
			row("entities", stats.Entities, 0, ""),
			row("pending", stats.Pending, stats.Failed, "of which %s failed"),
		})
		stored, err := r.Scopes(ctx)
		a.hintOtherScopes(r, stored.Scopes)
		return err
	})
}
