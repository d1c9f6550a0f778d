package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

func (a *app) recall() *cobra.Command {
	var (
		req   query.Request
		batch bool
	)
	cmd := &cobra.Command{
		Use:     "recall QUESTION",
		Aliases: []string{"search"},
		Short:   "Find the facts and passages that answer a question",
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
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		collectLate()
		if err := req.Validate(); err != nil {
			return err
		}
		if batch {
			return a.recallBatch(ctx, r, req)
		}
		req.Query = strings.Join(r.args, " ")
		results, err := ops.Recall.Call(ctx, r, r.view, ops.RecallIn(req))
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(answer{Results: ops.OrEmpty(results)})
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
func withoutFlag(cmd *cobra.Command, without *[]query.Channel) {
	cmd.Flags().Var(channelsFlag{without}, "without", "switch a `channel` off (repeatable): "+list(query.Channels()))
	complete(cmd, "without", query.Channels)
}

type channelsFlag struct{ channels *[]query.Channel }

func (f channelsFlag) Set(names string) error {
	for name := range strings.SplitSeq(names, ",") {
		*f.channels = append(*f.channels, query.Channel(strings.TrimSpace(name)))
	}
	return nil
}

func (f channelsFlag) String() string { return list(*f.channels) }

func (channelsFlag) Type() string { return "channel" }

const maxQuestionLine = 1 << 20

type answer struct {
	Results []query.Result `json:"results"`
	Error   string         `json:"error,omitempty"`
}

// recallBatch answers each line as it arrives. A bad line gets an answer too, so that the two streams stay in step.
func (a *app) recallBatch(ctx context.Context, r reader, req query.Request) error {
	var outcome error
	lines := bufio.NewScanner(interruptible(ctx, a.stdin))
	lines.Buffer(nil, maxQuestionLine)
	n := 1
	for ; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		var reply answer
		view, err := parseQuestion(line, r.view, &req)
		if err != nil {
			reply.Error, outcome = err.Error(), errReported
			a.log.problem(yellow, "warning:", fmt.Errorf("standard input, line %d: %w", n, err))
		} else if reply.Results, err = ops.Recall.Call(ctx, r, view, ops.RecallIn(req)); err != nil {
			return err
		}
		reply.Results = ops.OrEmpty(reply.Results)
		if err := cmp.Or(a.out.jsonLine(reply), a.out.Flush()); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("standard input, line %d: the line is over the limit of %d MiB", n, maxQuestionLine>>20)
	}
	return cmp.Or(lines.Err(), outcome)
}

// parseQuestion puts a line's question into req, and returns view with the line's scope and times in place of its own.
func parseQuestion(line []byte, view ops.View, req *query.Request) (ops.View, error) {
	var q struct {
		Question *string `json:"question"`
		Scope    string  `json:"scope"`
		AsOf     string  `json:"as_of"`
		KnownAt  string  `json:"known_at"`
	}
	if err := json.Unmarshal(line, &q); err != nil {
		return view, fmt.Errorf(`want a line such as {"question": "who owns billing?"}: %w`, err)
	}
	if q.Question == nil {
		return view, errors.New(`the line has no "question"`)
	}
	req.Query = *q.Question
	var scopes []string
	if q.Scope != "" {
		scopes = []string{q.Scope}
	}
	own, err := ops.ParseView(scopes, q.AsOf, q.KnownAt)
	if len(own.Scopes) > 0 {
		view.Scopes = own.Scopes
	}
	view.AsOf, view.KnownAt = cmp.Or(own.AsOf, view.AsOf), cmp.Or(own.KnownAt, view.KnownAt)
	return view, err
}

// printResults prints facts and passages in one order, best first. The facts line up as a table would.
func (a *app) printResults(req query.Request, results []query.Result) {
	var facts []graph.Fact
	for _, r := range results {
		if r.Fact != nil {
			facts = append(facts, *r.Fact)
		}
	}
	rows, asked, trimmed := a.factRows(facts), text.KeywordsOf(req.Query), false
	widths := columnWidths(rows)
	for i, r := range results {
		if i > 0 && (r.Fact == nil || results[i-1].Fact == nil) {
			a.out.blank()
		}
		if r.Fact != nil {
			a.out.row(rows[0], widths)
			rows = rows[1:]
		} else {
			trimmed = trimmed || r.Excerpt != ""
			a.printPassage(nil, r, asked)
		}
		a.printExplanation(r)
	}
	if trimmed && !a.hideIDs {
		a.hint("Long passages are cut at …; yore show ID prints one whole, with what surrounds it.")
	}
}

// printPassage prints a heading that starts with label, and the part of a passage that bears on the question.
func (a *app) printPassage(label cell, r query.Result, asked text.Keywords) {
	title, body := r.Brief()
	a.out.line(indent, append(label, a.passageHeading(r.At, r.Speaker, title, r.ID)...))
	a.out.block(indent+indent, body, highlighter(asked))
	switch next := r.Successor; {
	case next != nil:
		a.out.line(indent+indent, cell{{yellow, "outdated; now " + next.Text()}, {dim, "(" + next.Period() + ")"}})
	case r.OvertakenBy != "":
		a.out.line(indent+indent, styled(yellow, "overtaken: a later one, above, says otherwise"))
	case r.Outdated:
		a.out.line(indent+indent, styled(yellow, "outdated"))
	}
}

func (a *app) passageHeading(at time.Time, speaker, title, id string) cell {
	heading := cell{{cyan, temporal.At(at).Day()}, {bold, speaker}, {plain, title}}
	if !a.hideIDs {
		heading = append(heading, span{dim, id})
	}
	return heading
}

func (a *app) printExplanation(r query.Result) {
	if r.Explain == nil {
		return
	}
	sum := fmt.Sprintf("score %.2f =", r.Score)
	for i, share := range r.Explain.Shares {
		switch {
		case share.Score < 0:
			sum += " -"
		case i > 0:
			sum += " +"
		}
		sum += fmt.Sprintf(" %.2f %s", max(share.Score, -share.Score), share.Channel)
	}
	a.out.line(indent+indent, styled(dim, fmt.Sprintf("%s; relevance %.2f", sum, r.Relevance)))
	if len(r.Explain.Path) > 0 {
		a.out.line(indent+indent, styled(dim, "via "+strings.Join(r.Explain.Path, " → ")))
	}
}

// explainEmpty says none, and where else to look.
func (a *app) explainEmpty(ctx context.Context, r reader, none string) error {
	stored, err := r.Scopes(ctx)
	if err != nil {
		return err
	}
	if len(stored.Scopes) == 0 {
		a.hint(`The memory is empty. Start with yore remember "some text" or yore ingest FOLDER, or try yore demo.`)
		return nil
	}
	a.hint(none)
	expired := stored.Expired
	if r.view.All {
		expired = nil
	}
	for _, scope := range r.ScopesIn(r.view) {
		if slices.Contains(expired, scope) {
			a.hint(fmt.Sprintf("%s has expired. Read it with --all, or keep it with yore scopes move.", scope))
		}
	}
	a.hintOtherScopes(r, slices.DeleteFunc(stored.Scopes, func(s graph.Scope) bool { return slices.Contains(expired, s) }))
	return nil
}

// hintOtherScopes names the scopes that the user may not know a read left out.
func (a *app) hintOtherScopes(r reader, stored []graph.Scope) {
	const most = 4
	seen := r.ScopesIn(r.view)
	others := slices.DeleteFunc(slices.Clone(stored), func(s graph.Scope) bool { return slices.Contains(seen, s) })
	if chosen := len(r.view.Scopes) > 0; len(others) == 0 || chosen && len(others) < len(stored) {
		return
	}
	names := list(others[:min(most, len(others))])
	if len(others) > most {
		names += fmt.Sprintf(" and %s more", number(len(others)-most))
	}
	a.hint("This read " + list(seen) + ". With --scope you can read " + names + ".")
}
