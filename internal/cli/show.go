package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/text"
)

func (a *app) show() *cobra.Command {
	var extent yore.Extent
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a passage, a fact or an episode in its surroundings",
		Example: `  yore show standup#3
  yore show standup#3 --context 5
  yore show standup#3 --full`,
		Args: between(1, 1),
	}
	cmd.Flags().IntVar(&extent.Context, "context", yore.DefaultContext, "show `n` passages on each side")
	cmd.Flags().BoolVar(&extent.Full, "full", false, "show the whole episode")
	cmd.MarkFlagsMutuallyExclusive("context", "full")
	return a.reads(cmd, func(ctx context.Context, r read) error {
		if extent.Full {
			extent.Context = 0
		}
		excerpt, err := r.Expand(ctx, r.view, r.args[0], extent)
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

func (a *app) printExcerpt(x yore.Excerpt) {
	if x.Fact != nil {
		a.out.table(a.factRows([]yore.Fact{*x.Fact}))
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

func givenClaim(c yore.Claim) cell {
	label := "given:"
	if c.Ended {
		label = "given as ended:"
	}
	return cell{{dim, label}, {plain, c.Text()}}
}
