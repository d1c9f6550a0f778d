package eval

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/query"
)

// A Setting is the scope and the time in which a question is asked.
type Setting struct {
	Scope string `json:"scope"`
	AsOf  string `json:"as_of"`
}

type question struct {
	Setting
	Question string         `json:"question"`
	Category string         `json:"category"`
	Evidence []graph.Source `json:"evidence"`
	Facts    [][]string     `json:"facts"`
}

func (q question) check() error {
	switch {
	case strings.TrimSpace(q.Question) == "":
		return errors.New(`it has no "question"`)
	case len(q.Evidence)+len(q.Facts) == 0:
		return errors.New(`it has no label: give it "evidence" or "facts"`)
	case slices.ContainsFunc(q.Evidence, func(s graph.Source) bool { return s.Episode == "" }):
		return errors.New(`each item of "evidence" needs an "episode"`)
	case slices.ContainsFunc(q.Facts, func(f []string) bool { return len(f) != 3 }):
		return errors.New(`each item of "facts" needs a subject, a predicate and an object`)
	}
	return nil
}

// Retrieval says how well recall finds what the questions of a set need.
type Retrieval struct {
	Reading
	K int `json:"k"`
	Pass
	BM25     Pass   `json:"bm25"` // the same questions, put to a plain keyword search
	Ablation []Pass `json:"ablation,omitempty"`
}

// A Pass is one asking of all the questions.
type Pass struct {
	Without    []query.Channel `json:"without,omitempty"`
	Overall    Score           `json:"overall"`
	Categories []Score         `json:"categories"`
}

// A Score sums up some questions. A share is nil if none of them has its label.
type Score struct {
	Category   string   `json:"category,omitempty"`
	Questions  int      `json:"questions"`
	Recall     *float64 `json:"recall"`      // the mean share of a question's evidence that was found
	WholeChain *float64 `json:"whole_chain"` // the share of questions with all of their facts found
	Tokens     float64  `json:"tokens"`      // the mean for a question
	P50        float64  `json:"p50_ms"`
	P95        float64  `json:"p95_ms"`
}

func (r run) retrieval(ctx context.Context, opts Options) (*Retrieval, error) {
	questions, err := load(r.set, questionsFile, r.limit, question.check)
	if err != nil {
		return nil, err
	}
	episodes, err := fs.ReadFile(r.set, episodesFile)
	if err != nil {
		return nil, fmt.Errorf("%s needs the episodes that it asks about: %w", questionsFile, err)
	}
	report := &Retrieval{K: cmp.Or(opts.Request.Limit, query.DefaultLimit)}
	if report.Reading, err = r.read(ctx, bytes.NewReader(episodes)); err != nil {
		return nil, err
	}
	plain, err := newBaseline(ctx, bytes.NewReader(episodes), opts.Request.Kind)
	if err != nil {
		return nil, err
	}
	if report.BM25, err = ask(ctx, plain.Recall, questions, query.Request{Limit: report.K}); err != nil {
		return nil, err
	}
	if report.Pass, err = ask(ctx, r.memory.Recall, questions, opts.Request); err != nil || !opts.Ablate {
		return report, err
	}
	for _, channel := range query.Channels() {
		if req := opts.Request; !slices.Contains(req.Without, channel) {
			req.Without = append(slices.Clone(req.Without), channel)
			pass, err := ask(ctx, r.memory.Recall, questions, req)
			if err != nil {
				return nil, err
			}
			report.Ablation = append(report.Ablation, pass)
		}
	}
	return report, nil
}

type recaller func(context.Context, Setting, query.Request) ([]query.Result, error)

func ask(ctx context.Context, recall recaller, questions []question, req query.Request) (Pass, error) {
	overall, categories := new(tally), map[string]*tally{}
	for i, q := range questions {
		req.Query, q.Scope = q.Question, cmp.Or(q.Scope, string(graph.User))
		began := time.Now()
		results, err := recall(ctx, q.Setting, req)
		took := time.Since(began)
		if err != nil {
			return Pass{}, fmt.Errorf("%s, question %d: %w", questionsFile, i+1, err)
		}
		overall.add(q, results, took)
		if q.Category != "" {
			categories[q.Category] = cmp.Or(categories[q.Category], new(tally))
			categories[q.Category].add(q, results, took)
		}
	}
	pass := Pass{Without: req.Without, Overall: overall.score(""), Categories: []Score{}}
	for _, name := range slices.Sorted(maps.Keys(categories)) {
		pass.Categories = append(pass.Categories, categories[name].score(name))
	}
	return pass, nil
}
