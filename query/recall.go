// Package query answers questions from a graph: [Recall] ranks passages and facts together, and [Neighbors] and
// [Path] walk from a name.
//
// Recall is a row of stages over one set of candidates. Channels each give candidates a share of their score,
// scaled so that the shares can be summed; later stages reorder, collapse and pack. Every stage reads a
// bounded part of the store, only the best candidates are read from the log, and no model runs while the store is held.
package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/embed"
)

// The kinds of result.
const (
	KindFact    = "fact"
	KindPassage = "passage"
)

// The defaults and limits of a request.
const (
	DefaultLimit  = 10
	MaxLimit      = 1000
	MaxHops       = 8
	MaxQueryBytes = 16 << 10 // the rest of a longer query is not read
)

const maxOffset = 24 * 60

// A Request is a question and the shape of the answer wanted.
type Request struct {
	Query   string `json:"query"` // words, never syntax
	Limit   int    `json:"limit,omitempty"   jsonschema:"the most results; by default as many as fill the budget, or 10"`
	Budget  int    `json:"budget,omitempty"  jsonschema:"the most tokens of text, at four characters each"`
	Hops    int    `json:"hops,omitempty"    jsonschema:"how far to walk the graph; by default as the question leads"`
	Kind    string `json:"kind,omitempty"    jsonschema:"only this kind of result: fact or passage"`
	Explain bool   `json:"explain,omitempty" jsonschema:"show how each result earned its score"`

	// UTCOffset is the asker's, in minutes east, where that is not this machine's. It says which day "yesterday" was.
	UTCOffset *int `json:"utc_offset,omitempty" jsonschema:"the asker's time zone, in minutes east of UTC"`

	Without []Channel `json:"without,omitempty" jsonschema:"channels to switch off, to measure what they add"`
}

// Validate returns an error that wraps [graph.ErrInvalid] if r is out of range.
func (r Request) Validate() error {
	switch {
	case r.Limit < 0 || r.Limit > MaxLimit:
		return fmt.Errorf("%w: limit is %d; give 1 to %d", graph.ErrInvalid, r.Limit, MaxLimit)
	case r.Budget < 0:
		return fmt.Errorf("%w: budget is %d; give a positive number of tokens", graph.ErrInvalid, r.Budget)
	case r.Hops < 0 || r.Hops > MaxHops:
		return fmt.Errorf("%w: hops is %d; give 1 to %d", graph.ErrInvalid, r.Hops, MaxHops)
	case r.UTCOffset != nil && (*r.UTCOffset < -maxOffset || *r.UTCOffset > maxOffset):
		return fmt.Errorf("%w: utc_offset is %d; give minutes east of UTC, such as -300", graph.ErrInvalid, *r.UTCOffset)
	case r.Kind != "" && r.Kind != KindFact && r.Kind != KindPassage:
		return fmt.Errorf("%w: kind is %q; give %s or %s", graph.ErrInvalid, r.Kind, KindFact, KindPassage)
	}
	for _, channel := range r.Without {
		if !slices.Contains(Channels(), channel) {
			return fmt.Errorf("%w: %q is not a channel; give one of %v", graph.ErrInvalid, channel, Channels())
		}
	}
	return nil
}

// A search is the state of one recall.
type search struct {
	Request
	models   Models
	snapshot *read.Snapshot
	salience Salience
	question *question
	when     when
	counted  termSet   // the things of which it asks how many there are
	named    []wordRun // the runs of its words that are names of entities
	meaning  *meaning  // nil without an embedder

	passages, facts candidates
	pool            []*candidate // the best of both kinds, read in full
	derived         []*candidate // those of them that consolidation wrote
	cited           map[*graph.Fact]bool
}

// Recall returns what memory holds on a question, best first. The list is empty, and not nil, if nothing is relevant.
func Recall(ctx context.Context, g *read.Graph, view graph.View, req Request, models Models) ([]Result, error) {
	if err := req.Validate(); err != nil {
		return nil, err
	}
	req.Limit = cmp.Or(req.Limit, limitFor(req.Budget))
	req.Query = clip(req.Query, MaxQueryBytes)
	if strings.TrimSpace(req.Query) == "" {
		models = Models{}
	}
	if req.UTCOffset != nil {
		view.Zone = time.FixedZone("", *req.UTCOffset*60)
	}
	s := &search{Request: req, models: models, passages: candidates{}, facts: candidates{}, cited: map[*graph.Fact]bool{}}
	s.embedQuestion(ctx)
	if err := g.Read(ctx, view, func(snapshot *read.Snapshot) error { return s.gather(ctx, snapshot) }); err != nil {
		return nil, err
	}
	s.focus()
	s.readDates()
	s.sinkPartialFacts()
	s.rerank(ctx)
	s.favourRecent()
	s.favourSalient()
	s.raiseExact()
	s.weighRelevance()
	s.sinkDerived()
	s.sinkRestatements()
	s.settleRivals()
	s.sinkOutdated()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.results(s.choose()), nil
}

// gather fills the pool. It is all that a recall does while it holds the store.
func (s *search) gather(ctx context.Context, snapshot *read.Snapshot) error {
	s.snapshot = snapshot
	defer func() { s.snapshot = nil }()
	for _, stage := range []func() error{
		s.prepare,
		s.find,
		s.lendToPassages,
		s.spread,
		s.fillPool,
		s.checkPool,
		s.readPool,
	} {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) prepare() error {
	if s.when = (when{topic: s.Query}); s.uses(Dates) {
		s.when = whenOf(s.Query, s.snapshot.View())
	}
	return s.snapshot.Together(s.readQuestion, s.findNames, func() error { s.salience = SalienceIn(s.snapshot); return nil })
}

// find matches the question's words and meaning, and bridges from the best passages, while it walks from its names.
func (s *search) find() error {
	var chains []*chain
	unfinished := 2
	finish := func() error { // both ways find facts, which are read once the later is done
		if unfinished--; unfinished > 0 {
			return nil
		}
		s.scoreChains(chains)
		if err := s.loadFacts(); err != nil {
			return err
		}
		return s.snapshot.Ahead(s.expectOrigins)()
	}
	return s.snapshot.Together(
		inTurn(s.match, func() error { return s.snapshot.Together(s.snapshot.Ahead(s.expectSuccessors), s.bridge, finish) }),
		inTurn(func() (err error) { chains, err = s.walk(); return err }, finish),
	)
}

// checkPool finds out which of the pooled passages still stand, while it cites the pooled facts.
func (s *search) checkPool() error {
	return s.snapshot.Together(s.snapshot.Ahead(s.expectChecks), inTurn(s.dropStale, s.markOutdated), s.citeFacts)
}

func (s *search) readPool() error {
	return s.snapshot.Together(s.citeFacts, inTurn(s.quote, s.markRetracted), s.readPrompts)
}

// inTurn returns a step that takes some others, until one fails.
func inTurn(steps ...func() error) func() error {
	return func() (err error) {
		for i := 0; i < len(steps) && err == nil; i++ {
			err = steps[i]()
		}
		return err
	}
}

// warn reports a model's failure, unless the caller gave up.
func (s *search) warn(ctx context.Context, err error) {
	if s.models.Warn != nil && ctx.Err() == nil {
		s.models.Warn(err)
	}
}

func (s *search) uses(channel Channel) bool { return !slices.Contains(s.Without, channel) }

func (s *search) wants(kind string) bool { return s.Kind == "" || s.Kind == kind }

// shortlist is how many candidates of a kind are worth a closer look.
func (s *search) shortlist() int { return 3*s.Limit + 10 }

// Models are what a recall may use besides words. Any of them may be nil.
type Models struct {
	Embedder embed.Embedder // its name is the space whose vectors are searched
	Reranker embed.Reranker
	Warn     func(error) // hears of a model that failed; the recall goes on without it
}
