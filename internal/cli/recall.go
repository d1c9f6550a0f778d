package cli

import (
	"context"
	"math"
	"strings"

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
	kindFlag(cmd, &req.Kind)
	flags.IntVar(&req.Hops, "hops", 0, "how far to walk the graph (default: as far as the question leads)")
	flags.BoolVar(&req.Explain, "explain", false, "show how each result earned its score")
	flags.Bool("no-rerank", false, "leave out the reranker, which is quicker")
	flags.BoolVar(&batch, "batch", false, `answer a {"question", "scope", "as_of"} on each line of standard input`)
	withoutFlag(cmd, &req.Without)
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
		a.printResults(req, results)
		return nil
	})
}

func kindFlag(cmd *cobra.Command, kind *string) {
	cmd.Flags().StringVar(kind, "kind", "", "only this `kind` of result: fact or passage")
	complete(cmd, "kind", func() []string { return []string{"fact", "passage"} })
}

// withoutFlag adds the flag that switches channels of recall off.
func withoutFlag(cmd *cobra.Command, without *[]yore.Channel) {
	cmd.Flags().Var(channelsFlag{without}, "without", "switch a `channel` off (repeatable): "+list(yore.Channels()))
	complete(cmd, "without", yore.Channels)
}

type channelsFlag struct{ channels *[]yore.Channel }

func (f channelsFlag) Set(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		*f.channels = append(*f.channels, yore.Channel(strings.TrimSpace(name)))
	}
	return nil
}

func (f channelsFlag) String() string { return list(*f.channels) }

func (channelsFlag) Type() string { return "channel" }
