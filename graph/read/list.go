package read

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// BatchSize is how many rows a long read takes each time that it holds the store.
const BatchSize = 2048

// Facts yields the facts in view, with their sources, in no useful order. It does not hold the store while it yields.
func (g *Graph) Facts(ctx context.Context, view graph.View, filter graph.Filter) iter.Seq2[graph.Fact, error] {
	return g.ScanFacts(ctx, view, filter, cited)
}

// A finisher makes of a batch of facts what a scan yields.
type finisher func(*Snapshot, []graph.Fact) ([]graph.Fact, error)

func cited(s *Snapshot, facts []graph.Fact) ([]graph.Fact, error) { return facts, s.Cite(facts) }

func asTheyAre(_ *Snapshot, facts []graph.Fact) ([]graph.Fact, error) { return facts, nil }

// ScanFacts yields what finish makes of each batch of the facts that pass the filter.
func (g *Graph) ScanFacts(
	ctx context.Context, view graph.View, filter graph.Filter, finish finisher,
) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		(&scan{graph: g, view: view}).facts(ctx, filter, finish)(yield)
	}
}

func (sc *scan) facts(ctx context.Context, filter graph.Filter, finish finisher) iter.Seq2[graph.Fact, error] {
	var batches iter.Seq[[]graph.Ref]
	step := graph.Step{Task: graph.Scanning}
	if err := sc.read(ctx, func(s *Snapshot) (err error) {
		batches, step.Total, err = s.candidates(filter)
		return err
	}); err != nil {
		return func(yield func(graph.Fact, error) bool) { yield(graph.Fact{}, err) }
	}
	return sc.load(ctx, batches, &step, func(s *Snapshot, facts []graph.Fact) ([]graph.Fact, error) {
		return finish(s, applyFilter(filter, s, facts))
	})
}

// load yields what finish makes of each batch, and reports its progress if it has a step.
func (sc *scan) load(
	ctx context.Context, batches iter.Seq[[]graph.Ref], step *graph.Step, finish finisher,
) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		for refs := range batches {
			facts, err := sc.batch(ctx, refs, finish)
			if !yieldAll(yield, facts, err) {
				return
			}
			if step != nil {
				step.Done += int64(len(refs))
				step.Report(ctx)
			}
		}
	}
}

func (sc *scan) batch(ctx context.Context, refs []graph.Ref, finish finisher) (facts []graph.Fact, err error) {
	err = sc.read(ctx, func(s *Snapshot) (err error) {
		if facts, err = s.Facts(refs); err == nil {
			facts, err = finish(s, facts)
		}
		return err
	})
	return facts, err
}

// yieldAll yields the error or else the facts, and reports whether to go on.
func yieldAll(yield func(graph.Fact, error) bool, facts []graph.Fact, err error) bool {
	if err != nil {
		yield(graph.Fact{}, err)
		return false
	}
	return !slices.ContainsFunc(facts, func(f graph.Fact) bool { return !yield(f, nil) })
}

// FactsFound yields the facts that find names, with their sources, and calls it again while it has more. All calls
// see one state. It does not hold the store while it yields.
func (g *Graph) FactsFound(
	ctx context.Context, view graph.View, find func(*Snapshot) (refs []graph.Ref, more bool, _ error),
) iter.Seq2[graph.Fact, error] {
	return func(yield func(graph.Fact, error) bool) {
		sc := &scan{graph: g, view: view}
		for more := true; more; {
			var refs []graph.Ref
			if err := sc.read(ctx, func(s *Snapshot) (err error) {
				refs, more, err = find(s)
				return err
			}); err != nil {
				yield(graph.Fact{}, err)
				return
			}
			load := func(refs []graph.Ref) ([]graph.Fact, error) { return sc.fork().batch(ctx, refs, cited) }
			for facts, err := range ahead(slices.Chunk(refs, BatchSize), load) {
				if !yieldAll(yield, facts, err) {
					return
				}
			}
		}
	}
}

func applyFilter(f graph.Filter, s *Snapshot, facts []graph.Fact) []graph.Fact {
	if f.Predicate == "" {
		return facts
	}
	meant := meantPredicates(f, s)
	return slices.DeleteFunc(facts, func(fact graph.Fact) bool { return fact.Predicate != meant[fact.Scope] })
}

// meantPredicates returns what the filter's predicate means in each scope.
func meantPredicates(f graph.Filter, s *Snapshot) map[graph.Scope]string {
	meant := map[graph.Scope]string{}
	for _, scope := range s.Scopes {
		meant[scope.Scope] = scope.Predicate(f.Predicate).Name
	}
	return meant
}

// candidates returns, in batches, the facts that may pass the filter, and their number.
func (s *Snapshot) candidates(filter graph.Filter) (_ iter.Seq[[]graph.Ref], total int64, _ error) {
	if filter.Entity == "" {
		for _, scope := range s.Scopes {
			total += int64(scope.Facts)
		}
		return everyFact(s.Scopes), total, nil
	}
	edges, err := s.Edges(graph.EdgeQuery{Entities: []graph.Key{s.Key(filter.Entity)}})
	var refs []graph.Ref
	seen, meant := map[graph.Ref]bool{}, meantPredicates(filter, s)
	for _, e := range edges {
		if !seen[e.Fact] && (filter.Predicate == "" || e.Predicate == meant[e.Fact.Scope]) {
			refs, seen[e.Fact] = append(refs, e.Fact), true
		}
	}
	return slices.Chunk(refs, BatchSize), int64(len(refs)), err
}

func everyFact(scopes []ScopeInView) iter.Seq[[]graph.Ref] {
	return func(yield func([]graph.Ref) bool) {
		for _, scope := range scopes {
			for done := uint32(0); done < scope.Facts; done += BatchSize {
				refs := make([]graph.Ref, min(BatchSize, scope.Facts-done))
				for i := range refs {
					refs[i] = graph.Ref{Scope: scope.Scope, Num: done + uint32(i) + 1}
				}
				if !yield(refs) {
					return
				}
			}
		}
	}
}

// bareFacts is Facts without the text of the sources.
func (g *Graph) bareFacts(ctx context.Context, view graph.View) iter.Seq2[graph.Fact, error] {
	return g.ScanFacts(ctx, view, graph.Filter{}, asTheyAre)
}

// HasMoreFacts reports whether over limit facts are in view. It reads no further than it must.
func (g *Graph) HasMoreFacts(ctx context.Context, view graph.View, limit int) (bool, error) {
	for _, err := range g.bareFacts(ctx, view) {
		if limit--; err != nil || limit < 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// Scopes returns every scope that has a record.
func (g *Graph) Scopes(ctx context.Context) (scopes []graph.Scope, err error) {
	err = g.View(ctx, func(r graph.Reader) (err error) {
		scopes, err = r.Scopes()
		return err
	})
	return scopes, err
}

// Episode returns the revision of an episode that is in view, from the narrowest scope that has it.
func (g *Graph) Episode(ctx context.Context, view graph.View, id string) (episode graph.Episode, err error) {
	err = g.Read(ctx, view, func(s *Snapshot) error {
		r, err := s.revision(id)
		if err == nil {
			episode = *r.Episode
		}
		return err
	})
	return episode, err
}

func (s *Snapshot) revision(id string) (*derive.Revision, error) {
	for _, scope := range s.Scopes {
		if r, err := s.Revision(derive.EpisodeName{Scope: scope.Scope, ID: id}); !errors.Is(err, graph.ErrNotFound) {
			return r, err
		}
	}
	return nil, noEpisode(id)
}

// Revision returns the revision that is in view of an episode, whose scope must be in view.
func (s *Snapshot) Revision(name derive.EpisodeName) (*derive.Revision, error) {
	entries, err := s.episodeEntries(name.Scope, name.ID)
	if err != nil {
		return nil, err
	}
	d := derive.NewEpisodeState(name.ID, entries)
	for i, r := range slices.Backward(d.Revisions) {
		if !d.Retracted && (r.Valid.Contains(s.view.AsOf) || s.view.All && r.Valid.Until == temporal.Forever) {
			return &d.Revisions[i], nil
		}
	}
	return nil, noEpisode(name.ID)
}

func noEpisode(id string) error {
	return graph.NotFoundf("no episode has the id %.80q in the scopes and at the time asked about", id)
}

// episodeEntries returns the records about an episode that the view knows.
func (s *Snapshot) episodeEntries(scope graph.Scope, id string) ([]*derive.Entry, error) {
	rows, err := s.Store.Episodes(scope, []string{id})
	if err != nil {
		return nil, err
	}
	entries, err := s.Log.Load(rows[0].Records...)
	return slices.DeleteFunc(entries, func(e *derive.Entry) bool { return e.Known > s.view.KnownAt }), err
}
