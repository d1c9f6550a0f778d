package read

import (
	"cmp"
	"context"
	"iter"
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
}

// A ScopeInView is a scope with its row, and its names as the view knows them.
type ScopeInView struct {
	graph.Scope
	graph.ScopeRow
	derive.Identity
}

// Read calls read with a consistent snapshot. Writers wait meanwhile, so read must not wait for a model or a pipe.
func (g *Graph) Read(ctx context.Context, view graph.View, read func(*Snapshot) error) error {
	return g.View(ctx, func(r graph.Reader) error {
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
	scopes := slices.SortedFunc(slices.Values(view.Scopes), func(a, b graph.Scope) int {
		return cmp.Or(cmp.Compare(b.Narrowness(), a.Narrowness()), cmp.Compare(a, b))
	})
	for _, scope := range slices.Compact(scopes) {
		row, err := r.Scope(scope)
		if err != nil {
			return nil, err
		}
		if row.Used && !view.Expired(scope, row) {
			s.Scopes = append(s.Scopes, ScopeInView{scope, row, derive.NewIdentity(scope, row.Rulings, view)})
		}
	}
	return s, nil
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
	var all []graph.Edge
	for _, scope := range s.Scopes {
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
		if err != nil {
			return nil, err
		}
		if aliased {
			edges = asAsked(edges, askedAs)
		}
		if all != nil {
			edges = append(all, edges...)
		}
		all = edges
	}
	return all, nil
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

// byScope yields each scope in view with the numbers that refs have in it.
func (s *Snapshot) byScope(refs []graph.Ref) iter.Seq2[graph.Scope, []uint32] {
	return func(yield func(graph.Scope, []uint32) bool) {
		for _, scope := range s.Scopes {
			var nums []uint32
			for _, ref := range refs {
				if ref.Scope == scope.Scope {
					nums = append(nums, ref.Num)
				}
			}
			if len(nums) > 0 && !yield(scope.Scope, nums) {
				return
			}
		}
	}
}

// Facts returns those of the facts that are in view, in the order asked, without the text of their sources.
func (s *Snapshot) Facts(refs []graph.Ref) ([]graph.Fact, error) {
	facts := make([]graph.Fact, 0, len(refs))
	for scope, nums := range s.byScope(refs) {
		rows, err := s.Store.Facts(scope, nums)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			if _, ok := rows[i].In(s.view); ok {
				facts = append(facts, rows[i].Fact(scope, s.view))
			}
		}
	}
	return inOrder(s, refs, facts, func(f graph.Fact) graph.Ref { return f.Ref }), nil
}

// inOrder undoes the grouping of byScope.
func inOrder[T any](s *Snapshot, refs []graph.Ref, items []T, refOf func(T) graph.Ref) []T {
	if len(s.Scopes) > 1 {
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
	passages := make([]graph.Passage, 0, len(refs))
	for scope, nums := range s.byScope(refs) {
		rows, err := s.Store.Passages(scope, nums)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if valid, ok := row.Beliefs.In(s.view); ok {
				passages = append(passages, graph.Passage{
					Ref: graph.Ref{Scope: scope, Num: row.Num}, First: row.First, Count: row.Count, At: valid.From,
					Speaker: row.Speaker, Length: row.Length, Question: row.Question,
					Importance: row.Importance, Traits: row.Traits, Row: row,
				})
			}
		}
	}
	return inOrder(s, refs, passages, func(p graph.Passage) graph.Ref { return p.Ref }), nil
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
	total, length := graph.TermStats{Frequency: make([]int, len(terms))}, 0.0
	for _, scope := range s.Scopes {
		stats, err := s.Store.TermStats(scope.Scope, kind, terms)
		if err != nil {
			return graph.TermStats{}, err
		}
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
	var all []graph.Hit
	for _, scope := range s.Scopes {
		hits, err := s.Store.Match(scope.Scope, s.view, kind, terms, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, hits...)
	}
	return all, nil
}

// Uses returns what [Graph.Uses] gives, if that is set.
func (s *Snapshot) Uses() graph.Uses {
	if s.uses == nil {
		return nil
	}
	return s.uses()
}

// Nearest returns the passages closest in meaning to query: up to limit from each scope, the closest first.
func (s *Snapshot) Nearest(space graph.Space, query graph.Vector, limit int) ([]graph.Similar, error) {
	var all []graph.Similar
	for _, scope := range s.Scopes {
		found, err := s.Store.Nearest(scope.Scope, s.view, space, query, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}
