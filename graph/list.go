package graph

import (
	"context"
	"iter"
	"slices"

	"github.com/yore/yore/temporal"
)

// scanBatch is how many rows a long read takes each time that it holds the store.
const scanBatch = 2048

// A Filter chooses facts. Its zero value chooses all.
type Filter struct {
	Entity    string // as subject or object
	Predicate string
}

// Facts yields the facts in view, with their sources, in no useful order. It does not hold the store while it yields.
func (g *Graph) Facts(ctx context.Context, view View, filter Filter) iter.Seq2[Fact, error] {
	return g.facts(ctx, view, filter, cited)
}

// A finisher makes of a batch of facts what a scan yields.
type finisher func(*Slice, []Fact) ([]Fact, error)

func cited(s *Slice, facts []Fact) ([]Fact, error)     { return facts, s.Cite(facts) }
func asTheyAre(_ *Slice, facts []Fact) ([]Fact, error) { return facts, nil }

func (g *Graph) facts(ctx context.Context, view View, filter Filter, finish finisher) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) { (&scan{graph: g, view: view}).facts(ctx, filter, finish)(yield) }
}

func (sc *scan) facts(ctx context.Context, filter Filter, finish finisher) iter.Seq2[Fact, error] {
	var batches iter.Seq[[]Ref]
	step := Step{Task: Scanning}
	if err := sc.read(ctx, func(s *Slice) (err error) {
		batches, step.Total, err = s.candidates(filter)
		return err
	}); err != nil {
		return func(yield func(Fact, error) bool) { yield(Fact{}, err) }
	}
	return sc.load(ctx, batches, step, func(s *Slice, facts []Fact) ([]Fact, error) {
		return finish(s, filter.apply(s, facts))
	})
}

// load yields what finish makes of each batch.
func (sc *scan) load(ctx context.Context, batches iter.Seq[[]Ref], step Step, finish finisher) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		for refs := range batches {
			var facts []Fact
			if err := sc.read(ctx, func(s *Slice) (err error) {
				if facts, err = s.Facts(refs); err == nil {
					facts, err = finish(s, facts)
				}
				return err
			}); err != nil {
				yield(Fact{}, err)
				return
			}
			for _, f := range facts {
				if !yield(f, nil) {
					return
				}
			}
			step.Done += int64(len(refs))
			step.Report(ctx)
		}
	}
}

func (f Filter) apply(s *Slice, facts []Fact) []Fact {
	if f.Predicate == "" {
		return facts
	}
	meant := f.predicates(s)
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Predicate != meant[fact.Scope] })
}

// predicates returns what the filter's predicate means in each scope.
func (f Filter) predicates(s *Slice) map[Scope]string {
	meant := map[Scope]string{}
	for _, scope := range s.scopes {
		meant[scope.Scope] = scope.predicate(f.Predicate).Name
	}
	return meant
}

// candidates returns, in batches, the facts that may pass the filter, and their number.
func (s *Slice) candidates(filter Filter) (_ iter.Seq[[]Ref], total int64, _ error) {
	if filter.Entity == "" {
		for _, scope := range s.scopes {
			total += int64(scope.Facts)
		}
		return everyFact(s.scopes), total, nil
	}
	edges, err := s.Edges(EdgeQuery{Entities: []Key{s.Key(filter.Entity)}})
	var refs []Ref
	seen, meant := map[Ref]bool{}, filter.predicates(s)
	for _, e := range edges {
		if !seen[e.Fact] && (filter.Predicate == "" || e.Predicate == meant[e.Fact.Scope]) {
			refs, seen[e.Fact] = append(refs, e.Fact), true
		}
	}
	return slices.Chunk(refs, scanBatch), int64(len(refs)), err
}

func everyFact(scopes []sliceScope) iter.Seq[[]Ref] {
	return func(yield func([]Ref) bool) {
		for _, scope := range scopes {
			for done := uint32(0); done < scope.Facts; done += scanBatch {
				refs := make([]Ref, min(scanBatch, scope.Facts-done))
				for i := range refs {
					refs[i] = Ref{scope.Scope, done + uint32(i) + 1}
				}
				if !yield(refs) {
					return
				}
			}
		}
	}
}

// bareFacts is Facts without the text of the sources.
func (g *Graph) bareFacts(ctx context.Context, view View) iter.Seq2[Fact, error] {
	return g.facts(ctx, view, Filter{}, asTheyAre)
}

// HasMoreFacts reports whether over limit facts are in view. It reads no further than it must.
func (g *Graph) HasMoreFacts(ctx context.Context, view View, limit int) (bool, error) {
	for _, err := range g.bareFacts(ctx, view) {
		if limit--; err != nil || limit < 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// Scopes returns every scope that has a record.
func (g *Graph) Scopes(ctx context.Context) (scopes []Scope, err error) {
	err = g.view(ctx, func(r Reader) (err error) {
		scopes, err = r.Scopes()
		return err
	})
	return scopes, err
}

// Episode returns the revision of an episode that is in view, from the narrowest scope that has it.
func (g *Graph) Episode(ctx context.Context, view View, id string) (episode Episode, err error) {
	err = g.Read(ctx, view, func(s *Slice) error {
		r, err := s.revision(id)
		if err == nil {
			episode = *r.episode
		}
		return err
	})
	return episode, err
}

func (s *Slice) revision(id string) (*revision, error) {
	for _, scope := range s.scopes {
		entries, err := s.episodeEntries(scope.Scope, id)
		if err != nil {
			return nil, err
		}
		d := newDossier(id, entries)
		for i, r := range slices.Backward(d.revisions) {
			if !d.retracted && (r.valid.Contains(s.view.AsOf) || s.view.All && r.valid.Until == temporal.Forever) {
				return &d.revisions[i], nil
			}
		}
	}
	return nil, notFoundf("no episode has the id %.80q in the scopes and at the time asked about", id)
}

// episodeEntries returns the records about an episode that the view knows.
func (s *Slice) episodeEntries(scope Scope, id string) ([]*entry, error) {
	rows, err := s.store.Episodes(scope, []string{id})
	if err != nil {
		return nil, err
	}
	entries, err := s.log.load(rows[0].Records...)
	return slices.DeleteFunc(entries, func(e *entry) bool { return e.Known > s.view.KnownAt }), err
}
