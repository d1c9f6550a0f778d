package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/eval"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

func (a *app) eval() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval DIR",
		Short: "Measure quality on a labelled set",
		Long: `Read a labelled set into a temporary store, and score it. Your own store is not touched.
DIR holds cases.jsonl (what should hold or be retired), or episodes.jsonl with questions.jsonl (recall) or
gold.jsonl (triples), or all of them. Each figure of recall stands beside that of plain BM25 on the same text.`,
		Example: `  yore eval my-set --extractor rules
  yore eval my-set --k 5 --kind passage --ablate
  yore eval my-set --extractor ollama --limit 20 --json`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	var measure eval.Options
	flags := cmd.Flags()
	flags.IntVar(&measure.Limit, "limit", 0, "score only the first `n` items of each file of labels (default: all)")
	flags.IntVar(&measure.Request.Limit, "k", 0, "the results for each question (default 10)")
	kindFlag(cmd, &measure.Request.Kind)
	withoutFlag(cmd, &measure.Request.Without)
	flags.BoolVar(&measure.Ablate, "ablate", false, "ask the questions again with each channel off in turn")
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := measure.Request.Validate(); err != nil {
			return err
		}
		if measure.Limit < 0 {
			return usageError{errors.New("--limit cannot be negative: give a count, or 0 for all")}
		}
		if info, err := os.Stat(args[0]); err != nil {
			return err
		} else if !info.IsDir() {
			return usageError{fmt.Errorf("%s is a file: give the folder that holds it", args[0])}
		}
		dir, err := os.MkdirTemp("", "yore-eval-")
		if err != nil {
			return err
		}
		err = a.evaluate(cmd.Context(), args[0], filepath.Join(dir, "eval.db"), measure)
		return errors.Join(err, os.RemoveAll(dir))
	}
	return cmd
}

func (a *app) evaluate(ctx context.Context, set, store string, measure eval.Options) error {
	settings, err := config.Load(a.flag)
	if err != nil {
		return err
	}
	opts, err := options(settings)
	if err != nil {
		return err
	}
	report, err := eval.Run(ctx, measured{a, memory.Open(store, opts)}, os.DirFS(set), measure)
	if err != nil {
		return fmt.Errorf("%s: %w", set, err)
	}
	if a.json {
		return a.out.json(report)
	}
	if report.Scenarios != nil {
		a.printScenarios(report.Scenarios)
	}
	if report.Retrieval != nil {
		a.printRetrieval(report.Retrieval)
	}
	if t := report.Triples; t != nil {
		a.printScores("Triples", t.Reading,
			scoreRow("precision by entity pair", t.Pairs.Precision),
			scoreRow("recall by entity pair", t.Pairs.Recall),
			scoreRow("precision with the predicate", t.WithPredicate.Precision),
			scoreRow("recall with the predicate", t.WithPredicate.Recall))
	}
	return nil
}

func (a *app) printScenarios(s *eval.Scenarios) {
	a.printScores("Scenarios", s.Reading,
		scoreRow("scenarios right", s.Right),
		scoreRow("true facts retired", s.TrueFactsRetired),
		scoreRow("precision of retirements", s.Retirements.Precision),
		scoreRow("recall of retirements", s.Retirements.Recall))
	for _, f := range s.Failures {
		a.out.line(indent, cell{{yellow, f.Name + ":"}, {plain, strings.Join(f.Wrong, "; ")}})
	}
}

func (a *app) printScores(title string, reading eval.Reading, rows ...[]cell) {
	title += ": " + count(reading.Episodes, "episode")
	if reading.Extractor != "" {
		title += ", read by " + reading.Extractor
	}
	a.out.line("", styled(bold, title))
	if reading.Unread > 0 {
		rows = append(rows, scoreRow("episodes left unread", reading.Unread))
	}
	a.out.table(append(rows, scoreRow("seconds per episode", fmt.Sprintf("%.4f", reading.SecondsPerEpisode))))
}

func scoreRow(name string, value any) []cell {
	return []cell{styled(plain, name), styled(bold, fmt.Sprint(value))}
}

// measured is a memory as package eval sees it.
type measured struct {
	app    *app
	memory *memory.Memory
}

func (m measured) Ingest(ctx context.Context, episodes io.Reader) (eval.Intake, error) {
	receipt, err := m.app.watch(func(observer ops.Observer) (ops.Receipt, error) {
		input := ingest.FromReader(episodes, "the set's episodes, one to a line")
		return m.memory.Ingest(ctx, ops.WriteOptions{Observer: observer}, input)
	})
	return eval.Intake{
		Extractor: receipt.Extractor, Episodes: receipt.Episodes + receipt.Unchanged,
		Unread: receipt.Pending, Refused: receipt.Skipped,
	}, err
}

func (m measured) Facts(ctx context.Context, scope graph.Scope) ([]graph.Fact, error) {
	return ops.Facts.Call(ctx, m.memory, ops.View{Scopes: []graph.Scope{scope}, All: true}, graph.Filter{})
}

func (m measured) Recall(ctx context.Context, at eval.Setting, req query.Request) ([]query.Result, error) {
	view, err := ops.ParseView([]string{at.Scope}, at.AsOf, "")
	if err != nil {
		return nil, err
	}
	return ops.Recall.Call(ctx, m.memory, view, ops.RecallIn(req))
}

func (a *app) printRetrieval(r *eval.Retrieval) {
	title := "Retrieval"
	if len(r.Without) > 0 {
		title += " without " + list(r.Without)
	}
	a.printScores(title, r.Reading)
	a.out.blank()
	var heading []cell
	for _, name := range []string{
		"category", "questions", fmt.Sprintf("recall@%d", r.K), "BM25", "whole chain", "BM25", "tokens", "BM25",
		"p50 ms", "p95 ms",
	} {
		heading = append(heading, styled(dim, name))
	}
	rows := [][]cell{heading}
	for i, score := range r.Categories {
		rows = append(rows, retrievalRow(styled(plain, score.Category), score, eval.Score{}, r.BM25.Categories[i]))
	}
	rows = append(rows, retrievalRow(styled(bold, "all"), r.Overall, eval.Score{}, r.BM25.Overall))
	for _, pass := range r.Ablation {
		name := "without " + string(pass.Without[len(pass.Without)-1])
		rows = append(rows, retrievalRow(styled(plain, name), pass.Overall, r.Overall, r.BM25.Overall))
	}
	a.out.table(rows)
}

func retrievalRow(name cell, s, base, bm25 eval.Score) []cell {
	return []cell{
		name, styled(plain, number(s.Questions)),
		shareCell(s.Recall, base.Recall), shareCell(bm25.Recall, nil),
		shareCell(s.WholeChain, base.WholeChain), shareCell(bm25.WholeChain, nil),
		styled(plain, fmt.Sprintf("%.0f", s.Tokens)), styled(plain, fmt.Sprintf("%.0f", bm25.Tokens)),
		styled(plain, fmt.Sprintf("%.1f", s.P50)), styled(plain, fmt.Sprintf("%.1f", s.P95)),
	}
}

// shareCell shows a share, and how far it is from base if there is one.
func shareCell(share, base *float64) cell {
	if share == nil {
		return styled(dim, "-")
	}
	c := styled(bold, fmt.Sprintf("%.3f", *share))
	if base != nil {
		c = append(c, span{dim, fmt.Sprintf("(%+.3f)", *share-*base)})
	}
	return c
}
