package cli

import (
	"context"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/watch"
)

func (a *app) ingest() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "ingest PATH...",
		Aliases: []string{"import"},
		Short:   "Save files and folders of summaries, notes and transcripts",
		Long: `Save the episodes in files and folders, and then read facts out of them. A PATH of - is standard input.
The format is detected. A bad line is reported and the rest is kept. Running it again adds only what is new.

It reads Markdown and text, episodes as JSON, agents' transcripts, the data exports of ChatGPT and Claude.ai (zipped or
not), mem0's memories, claude-mem's database and Basic Memory's notes. In a folder it leaves out what git ignores.`,
		Example: `  yore ingest notes/
  yore ingest ~/Downloads/chatgpt-export.zip ~/.claude-mem/claude-mem.db
  yore ingest sessions.jsonl --extractor ollama
  echo '{"at": "2025-03-10", "text": "Search uses Redis."}' | yore ingest -`,
		Args:              between(1, math.MaxInt),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	yes := cmd.Flags().Bool("yes", false, "let an exported log's purges erase from this store, and its transcripts be shared in a database")
	extractorFlags(cmd)
	return a.writes(cmd, func(ctx context.Context, w writer) (ops.Receipt, error) {
		inputs := make([]ingest.Input, len(w.args))
		for i, path := range w.args {
			if path == "-" {
				inputs[i] = ingest.FromReader(a.stdin, "standard input")
			} else {
				inputs[i] = ingest.FromPath(path)
			}
		}
		w.opts.ApplyPurges = *yes
		collectLate()
		return w.Ingest(ctx, w.opts, inputs...)
	})
}

func (a *app) extract() *cobra.Command {
	var opts local.ExtractOptions
	cmd := &cobra.Command{
		Use:   "extract",
		Short: "Read facts out of text that is still pending",
		Long:  "Embed what lacks a vector, and read pending episodes, in every scope unless given --scope.",
		Example: `  yore extract
  yore extract --redo --extractor ollama`,
		Args: between(0, 0),
	}
	cmd.Flags().BoolVar(&opts.Redo, "redo", false, "read again the episodes that were read before")
	cmd.Flags().BoolVar(&opts.Failed, "failed", false, "try again the episodes on which a model failed too often")
	extractorFlags(cmd)
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		receipt, err := a.watch(func(observer ops.Observer) (ops.Receipt, error) {
			opts.Scopes, opts.Observer = r.view.Scopes, observer
			return r.Extract(ctx, opts)
		})
		if err == nil && (receipt.Failed > 0 || receipt.EmbedFailed) {
			err = errReported
		}
		return a.printReceipt("Read", receipt, err)
	})
	return cmd
}

func (a *app) watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch DIR",
		Short: "Follow a folder of notes as it changes",
		Long: `Save the notes in a folder, and follow them until Ctrl-C. An edit is a revision: a fact that you remove,
with its line, section or file, ends then, and --as-of still shows it.`,
		Example:           "  yore watch notes/\n  yore watch notes/ --once",
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	once := cmd.Flags().Bool("once", false, "catch up with the folder, and exit")
	interval := cmd.Flags().Duration("interval", time.Second/2, "the `time` between looks at the folder")
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *interval <= 0 {
			return usagef("--interval is %s: give a time such as 2s", *interval)
		} else if *once {
			*interval = 0
		}
		return a.follow(cmd.Context(), args[0], *interval)
	}
	return cmd
}

func (a *app) follow(ctx context.Context, dir string, interval time.Duration) error {
	scope, err := a.writeScope()
	if err != nil {
		return err
	}
	memory, err := a.open()
	if err != nil {
		return err
	}
	var skipped int
	opts := watch.Options{Interval: interval, Saved: func(receipt ops.Receipt) {
		skipped, receipt.Elsewhere = receipt.Skipped, 0
		_ = a.printReceipt("Saved", receipt, nil) // a failure is kept, and reported on exit
		_ = a.out.Flush()
	}}
	opts.Scope, opts.Notice = scope, a.hint
	opts.Warn = func(err error) { a.log.problem(yellow, "warning:", err) }
	switch err := memory.Watch(ctx, dir, opts); {
	case ctx.Err() != nil && interval > 0:
		return nil // Ctrl-C is how it is meant to end
	case err == nil && skipped > 0:
		return errReported
	default:
		return err
	}
}
