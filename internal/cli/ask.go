package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/text"
)

func (a *app) ask() *cobra.Command {
	var req yore.Request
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
	return a.reads(cmd, func(ctx context.Context, r read) error {
		req.Query = strings.Join(r.args, " ")
		answer, err := r.Ask(ctx, r.view, req)
		switch {
		case errors.Is(err, yore.ErrNoModel):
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

func (a *app) printAnswer(answer yore.Answer, asked text.Keywords) {
	a.out.block("", answer.Text, highlighter(nil))
	a.out.blank()
	for _, c := range answer.Citations {
		label := styled(bold, fmt.Sprintf("[%d]", c.Number))
		if c.Fact == nil {
			a.printPassage(label, c.Result, asked.Snippet(c.Text), asked)
			continue
		}
		row := a.factRows([]yore.Fact{*c.Fact})[0]
		row[0] = append(label, row[0]...)
		a.out.table([][]cell{row})
	}
}
