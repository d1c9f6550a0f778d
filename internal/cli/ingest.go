package cli

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) ingest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ingest PATH...",
		Short: "Save files and folders of summaries, notes and transcripts",
		Long: `Save the episodes in files and folders, and then read facts out of them. A PATH of - is standard input.
The format is detected. A bad line is reported and the rest is kept. Running it again adds only what is new.`,
		Example: `  yore ingest notes/
  yore ingest sessions.jsonl --extractor ollama
  echo '{"at": "2025-03-10", "text": "Search uses Redis."}' | yore ingest -`,
		Args:              between(1, math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	yes := cmd.Flags().Bool("yes", false, "let the purges in an exported log erase from this store")
	extractorFlags(cmd)
	return a.writes(cmd, func(ctx context.Context, w write) (yore.Receipt, error) {
		inputs := make([]yore.Input, len(w.args))
		for i, path := range w.args {
			if path == "-" {
				inputs[i] = yore.FromReader(a.stdin, "standard input")
			} else {
				inputs[i] = yore.FromPath(path)
			}
		}
		w.opts.ApplyPurges = *yes
		return w.Ingest(ctx, w.opts, inputs...)
	})
}

func (a *app) extract() *cobra.Command {
	var opts yore.ExtractOptions
	cmd := &cobra.Command{
		Use:   "extract",
		Short: "Read facts out of text that is still pending",
		Long:  "Embed what lacks a vector, and read pending episodes, in every scope unless given --scope.",
		Example: `  yore extract
  yore extract --redo --extractor ollama`,
		Args: between(0, 0),
	}
	cmd.Flags().BoolVar(&opts.Redo, "redo", false, "read again the episodes that were read before")
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		view, err := a.view()
		if err != nil {
			return err
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		receipt, err := a.watch(func(observer yore.Observer) (yore.Receipt, error) {
			opts.Scopes, opts.Observer = view.Scopes, observer
			return memory.Extract(cmd.Context(), opts)
		})
		if err == nil && (receipt.Failed > 0 || receipt.EmbedFailed) {
			err = errReported
		}
		return a.printReceipt("Read", receipt, err)
	}
	return cmd
}
