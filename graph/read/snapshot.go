package read

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A Snapshot is the graph as one view sees it. All that it returns is in the view's scopes and times. It is valid only
// inside [Graph.Read].
type Snapshot struct {
	Store  graph.Reader
	Log    *derive.LogCache
	view   graph.View
	uses   func() graph.Uses // may be nil
	Scopes []ScopeInView     // those in view that have records, the narrowest first

	successions map[scopedLink][]graph.FactRow // nil unless the store is distant
}

// A ScopeInView is a scope with its row, and its names as the view knows them.
type ScopeInView struct {
	graph.Scope
	graph.ScopeRow
	derive.Identity
}

// Read calls read with a consistent snapshot. Writers wait meanwhile, so read must not wait for a model or a pipe.
func (g *Graph) Read(ctx context.Context, view graph.View, read func(*Snapshot) error) error {
	return g.viewScopes(ctx, view.Scopes, func(r graph.Reader) error {
		s, err := NewSnapshot(r, derive.NewLogCache(r), view)
		if err != nil {
			return err
		}
		s.uses = g.Uses
		return read(s)
	})
}

// NewSnapshot returns what view sees in a transaction that is already open.
func NewSnapshot(r graph.Reader, log *derive.LogCache, view graph.View) (*Snapshot, error) {
	s := &Snapshot{Store: r, Log: log, view: view}
	if s.Distant() {
		s.successions = map[scopedLink][]graph.FactRow{}
	}
	scopes := slices.SortedFunc(slices.Values(view.Scopes), func(a, b graph.Scope) int {
		return cmp.Or(cmp.Compare(b.Narrowness(), a.Narrowness()), cmp.Compare(a, b))
	})
	var err error
	s.Scopes, err = Gather(s, slices.Compact(scopes), func(scope graph.Scope) ([]ScopeInView, error) {
		row, err := r.Scope(scope)
		if err != nil || !row.Used || view.Expired(scope, row) {
			return nil, err
		}
		return []ScopeInView{{scope, row, derive.NewIdentity(scope, row.Rulings, view)}}, nil
	})
	return s, err
}

// Together runs reads that do not depend on each other. A database answers them in the round trips of the longest.
func (s *Snapshot) Together(reads ...func() error) error {
	return graph.Overlap(s.Store, len(reads), func(i int) error { return reads[i]() })
}

// Distant reports whether the store is a [graph.DistantReader].
func (s *Snapshot) Distant() bool {
	_, distant := s.Store.(graph.DistantReader)
	return distant
}

// Ahead returns a read for [Snapshot.Together] that runs only if the store is distant. It is there to ask early for what
// another will probably want, so it must change nothing, and should come first.
func (s *Snapshot) Ahead(read func() error) func() error {
	if !s.Distant() {
		return func() error { return nil }
	}
	return read
}

// Gather joins, in order, what read returns for each item. The reads run as in [Snapshot.Together].
func Gather[T, R any](s *Snapshot, items []T, read func(T) ([]R, error)) ([]R, error) {
	if len(items) == 1 {
		return read(items[0])
	}
	parts := make([][]R, len(items))
	err := graph.Overlap(s.Store, len(items), func(i int) (err error) {
		parts[i], err = read(items[i])
		return err
	})
	return slices.Concat(parts...), err
}

// View returns what s sees.
func (s *Snapshot) View() graph.View { return s.view }

// WithAll returns s widened to past and upcoming facts.
func (s *Snapshot) WithAll() *Snapshot {
	wide := *s
	wide.view.All = true
	return &wide
}

// Key returns the key of a name in any spelling. [Snapshot.Edges] follows its aliases.
func (s *Snapshot) Key(name string) graph.Key { return derive.Spelling(name) }

// Entities returns the keys that facts carry for a name: one for each meaning that it has in the scopes in view.
func (s *Snapshot) Entities(name string) []graph.Key {
	var keys []graph.Key
	for _, scope := range s.Scopes {
		if key, _ := scope.Entity(name); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Edges returns the edges of some entities, those of narrower scopes first. The query's limits apply to each scope.
func (s *Snapshot) Edges(query graph.EdgeQuery) ([]graph.Edge, error) {
	return Gather(s, s.Scopes, func(scope ScopeInView) ([]graph.Edge, error) {
		local, askedAs, aliased := query, make(map[graph.Key][]graph.Key, len(query.Entities)), false
		local.Entities = nil
		for _, asked := range query.Entities {
			key := scope.Canonical(asked)
			aliased = aliased || key != asked
			if askedAs[key] == nil {
				local.Entities = append(local.Entities, key)
			}
			if !slices.Contains(askedAs[key], asked) {
				askedAs[key] = append(askedAs[key], asked)
			}
		}
		edges, err := s.Store.Edges(scope.Scope, s.view, local)
		if aliased {
			edges = asAsked(edges, askedAs)
		}
		return edges, err
	})
}

// asAsked gives each edge once for every name by which its entity was asked for.
func asAsked(edges []graph.Edge, askedAs map[graph.Key][]graph.Key) []graph.Edge {
	renamed := make([]graph.Edge, 0, len(edges))
	for _, e := range edges {
		for _, e.Entity = range askedAs[e.Entity] {
			renamed = append(renamed, e)
		}
	}
	return renamed
}

// numbersIn returns the numbers that refs have in a scope.
func numbersIn(scope graph.Scope, refs []graph.Ref) (nums []uint32) {
	for _, ref := range refs {
		if ref.Scope == scope {
			nums = append(nums, ref.Num)
		}
	}
	return nums
}

// Facts returns those of the facts that are in view, in the order asked, without the text of their sources.
func (s *Snapshot) Facts(refs []graph.Ref) ([]graph.Fact, error) {
	facts, err := Gather(s, s.Scopes, func(scope ScopeInView) ([]graph.Fact, error) {
		rows, err := s.Store.Facts(scope.Scope, numbersIn(scope.Scope, refs))
		facts := make([]graph.Fact, 0, len(rows))
		for i := range rows {
			if _, ok := rows[i].In(s.view); ok {
				facts = append(facts, rows[i].Fact(scope.Scope, s.view))
			}
		}
		return facts, err
	})
	return inOrder(s, refs, facts, func(f graph.Fact) graph.Ref { return f.Ref }), err
}

// inOrder undoes the grouping by scope. Its list is never nil.
func inOrder[T any](s *Snapshot, refs []graph.Ref, items []T, refOf func(T) graph.Ref) []T {
	if items == nil {
		return []T{}
	} else if len(s.Scopes) > 1 {
		place := make(map[graph.Ref]int, len(refs))
		for i, ref := range refs {
			place[ref] = i
		}
		slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(place[refOf(a)], place[refOf(b)]) })
	}
	return items
}

// Passages returns those of the passages that are in view, in the order asked, without their text.
func (s *Snapshot) Passages(refs []graph.Ref) ([]graph.Passage, error) {
	passages, err := Gather(s, s.Scopes, func(in ScopeInView) ([]graph.Passage, error) {
		scope := in.Scope
		rows, err := s.Store.Passages(scope, numbersIn(scope, refs))
		passages := make([]graph.Passage, 0, len(rows))
		for _, row := range rows {
			if valid, ok := row.Beliefs.In(s.view); ok {
				passages = append(passages, graph.Passage{
					Ref: graph.Ref{Scope: scope, Num: row.Num}, First: row.First, Count: row.Count, At: valid.From,
					Speaker: row.Speaker, Length: row.Length, Question: row.Question,
					Importance: row.Importance, Traits: row.Traits, Row: row,
				})
			}
		}
		return passages, err
	})
	return inOrder(s, refs, passages, func(p graph.Passage) graph.Ref { return p.Ref }), err
}

// FactsFrom returns the facts that were ever read from each passage.
func (s *Snapshot) FactsFrom(passages []graph.Ref) (map[graph.Ref][]graph.Ref, error) {
	found, err := s.WithAll().Passages(passages)
	facts := map[graph.Ref][]graph.Ref{}
	for _, p := range found {
		for _, num := range p.Row.Facts {
			facts[p.Ref] = append(facts[p.Ref], graph.Ref{Scope: p.Ref.Scope, Num: num})
		}
	}
	return facts, err
}

// TermStats returns the statistics of the scopes in view, taken together.
func (s *Snapshot) TermStats(kind graph.Kind, terms []string) (graph.TermStats, error) {
	each, err := Gather(s, s.Scopes, func(scope ScopeInView) ([]graph.TermStats, error) {
		stats, err := s.Store.TermStats(scope.Scope, kind, terms)
		return []graph.TermStats{stats}, err
	})
	if err != nil {
		return graph.TermStats{}, err
	}
	total, length := graph.TermStats{Frequency: make([]int, len(terms))}, 0.0
	for _, stats := range each {
		total.Docs += stats.Docs
		length += stats.MeanLength * float64(stats.Docs)
		for i, n := range stats.Frequency {
			total.Frequency[i] += n
		}
	}
	total.MeanLength = length / float64(max(total.Docs, 1))
	return total, nil
}

// Match returns the best documents by BM25: up to limit from each scope.
func (s *Snapshot) Match(kind graph.Kind, terms []graph.Term, limit int) ([]graph.Hit, error) {
	return Gather(s, s.Scopes, func(scope ScopeInView) ([]graph.Hit, error) {
		return s.Store.Match(scope.Scope, s.view, kind, terms, limit)
	})
}

// Uses returns what the reader has opened: as the store has counted it, or else as [Graph.Uses] gives it.
func (s *Snapshot) Uses() (uses graph.Uses) {
	if keeper, ok := s.Store.(graph.UseKeeper); ok {
		uses = keeper.Uses()
	}
	if uses == nil && s.uses != nil {
		return s.uses()
	}
	return uses
}

// Nearest returns the passages closest in meaning to query: up to limit from each scope, the closest first.
func (s *Snapshot) Nearest(space graph.Space, query graph.Vector, limit int) ([]graph.Similar, error) {
	return Gather(s, s.Scopes, func(scope ScopeInView) ([]graph.Similar, error) {
		return s.Store.Nearest(scope.Scope, s.view, space, query, limit)
	})
}
