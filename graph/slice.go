package graph

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/yore/yore/temporal"
)

// A Slice is the graph as one view sees it. All that it returns is in the view's scopes and times. It is valid only
// inside [Graph.Read].
type Slice struct {
	store  Reader
	log    *logCache
	view   View
	uses   func() Uses  // may be nil
	scopes []sliceScope // those in view that have records, the narrowest first
}

type sliceScope struct {
	Scope
	ScopeRow
	identity
}

// Read calls read with a consistent slice. Writers wait meanwhile, so read must not wait for a model or a pipe.
func (g *Graph) Read(ctx context.Context, view View, read func(*Slice) error) error {
	return g.view(ctx, func(r Reader) error {
		s, err := newSlice(r, newLogCache(r), view)
		if err != nil {
			return err
		}
		s.uses = g.Uses
		return read(s)
	})
}

func newSlice(r Reader, log *logCache, view View) (*Slice, error) {
	s := &Slice{store: r, log: log, view: view}
	scopes := slices.SortedFunc(slices.Values(view.Scopes), func(a, b Scope) int {
		return cmp.Or(cmp.Compare(b.Narrowness(), a.Narrowness()), cmp.Compare(a, b))
	})
	for _, scope := range slices.Compact(scopes) {
		row, err := r.Scope(scope)
		if err != nil {
			return nil, err
		}
		if row.Used && !view.expired(scope, row) {
			s.scopes = append(s.scopes, sliceScope{scope, row, newIdentity(scope, row.Rulings, view)})
		}
	}
	return s, nil
}

// View returns what s sees.
func (s *Slice) View() View { return s.view }

// WithAll returns s widened to past and upcoming facts.
func (s *Slice) WithAll() *Slice {
	wide := *s
	wide.view.All = true
	return &wide
}

// Key returns the key of a name in any spelling. [Slice.Edges] follows its aliases.
func (s *Slice) Key(name string) Key { return spelling(name) }

// Entities returns the keys that facts carry for a name: one for each meaning that it has in the scopes in view.
func (s *Slice) Entities(name string) []Key {
	var keys []Key
	for _, scope := range s.scopes {
		if key, _ := scope.entity(name); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Edges returns the edges of some entities, those of narrower scopes first. The query's limits apply to each scope.
func (s *Slice) Edges(query EdgeQuery) ([]Edge, error) {
	var all []Edge
	for _, scope := range s.scopes {
		local, askedAs, aliased := query, make(map[Key][]Key, len(query.Entities)), false
		local.Entities = nil
		for _, asked := range query.Entities {
			key := scope.resolve(asked).key
			aliased = aliased || key != asked
			if askedAs[key] == nil {
				local.Entities = append(local.Entities, key)
			}
			if !slices.Contains(askedAs[key], asked) {
				askedAs[key] = append(askedAs[key], asked)
			}
		}
		edges, err := s.store.Edges(scope.Scope, s.view, local)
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
func asAsked(edges []Edge, askedAs map[Key][]Key) []Edge {
	renamed := make([]Edge, 0, len(edges))
	for _, e := range edges {
		for _, e.Entity = range askedAs[e.Entity] {
			renamed = append(renamed, e)
		}
	}
	return renamed
}

// byScope yields each scope in view with the numbers that refs have in it.
func (s *Slice) byScope(refs []Ref) iter.Seq2[Scope, []uint32] {
	return func(yield func(Scope, []uint32) bool) {
		for _, scope := range s.scopes {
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
func (s *Slice) Facts(refs []Ref) ([]Fact, error) {
	facts := make([]Fact, 0, len(refs))
	for scope, nums := range s.byScope(refs) {
		rows, err := s.store.Facts(scope, nums)
		if err != nil {
			return nil, err
		}
		for i := range rows {
			if _, ok := rows[i].In(s.view); ok {
				facts = append(facts, rows[i].fact(scope, s.view))
			}
		}
	}
	return inOrder(s, refs, facts, func(f Fact) Ref { return f.Ref }), nil
}

// inOrder undoes the grouping of byScope.
func inOrder[T any](s *Slice, refs []Ref, items []T, refOf func(T) Ref) []T {
	if len(s.scopes) > 1 {
		place := make(map[Ref]int, len(refs))
		for i, ref := range refs {
			place[ref] = i
		}
		slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(place[refOf(a)], place[refOf(b)]) })
	}
	return items
}

// fact returns r as view sees it, which must know a version of it.
func (r *FactRow) fact(scope Scope, view View) Fact {
	v := r.Version(view)
	f := Fact{
		ID: formatID(r.ID), Scope: scope, Ref: Ref{scope, r.Num}, SubjectKey: r.Subject, ObjectKey: r.Object,
		Subject: v.Subject, Predicate: r.Predicate, Object: v.Object, Context: v.Context, Role: v.Role,
		SubjectType: v.SubjectType, ObjectType: v.ObjectType,
		Valid: temporal.Interval{From: r.Start, Until: v.Until}, Known: v.Known, Rule: v.Rule,
		Said: temporal.Dawn, ending: v.Ending, disputed: v.Disputed, rival: v.Rival,
	}
	f.Status = status(f.Valid, v.Disputed, view.AsOf)
	for _, source := range r.Sources {
		if view.Knows(source.Known) {
			f.Sources = append(f.Sources, Source{Claim: source.Claim, Said: source.Said})
			f.Said = max(f.Said, source.Said)
			f.Confidence, f.Importance = max(f.Confidence, source.Confidence), max(f.Importance, source.Importance)
			f.Traits = Traits{cmp.Or(source.Kind, f.Kind), f.Pinned || source.Pinned}
		}
	}
	slices.SortStableFunc(f.Sources, func(a, b Source) int { return cmp.Compare(a.Said, b.Said) })
	return f
}

func status(valid temporal.Interval, disputed []temporal.Interval, at temporal.Instant) Status {
	switch {
	case valid.Empty() || at >= valid.Until:
		return Deprecated
	case at < valid.From:
		return Upcoming
	case slices.ContainsFunc(disputed, func(v temporal.Interval) bool { return v.Contains(at) }):
		return Disputed
	}
	return Current
}

// Passages returns those of the passages that are in view, in the order asked, without their text.
func (s *Slice) Passages(refs []Ref) ([]Passage, error) {
	passages := make([]Passage, 0, len(refs))
	for scope, nums := range s.byScope(refs) {
		rows, err := s.store.Passages(scope, nums)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if valid, ok := row.Beliefs.In(s.view); ok {
				passages = append(passages, Passage{
					Ref: Ref{scope, row.Num}, First: row.First, Count: row.Count, At: valid.From,
					Speaker: row.Speaker, Length: row.Length, Question: row.Question,
					Importance: row.Importance, Traits: row.Traits, row: row,
				})
			}
		}
	}
	return inOrder(s, refs, passages, func(p Passage) Ref { return p.Ref }), nil
}

// FactsFrom returns the facts that were ever read from each passage.
func (s *Slice) FactsFrom(passages []Ref) (map[Ref][]Ref, error) {
	found, err := s.WithAll().Passages(passages)
	facts := map[Ref][]Ref{}
	for _, p := range found {
		for _, num := range p.row.Facts {
			facts[p.Ref] = append(facts[p.Ref], Ref{p.Ref.Scope, num})
		}
	}
	return facts, err
}

// TermStats returns the statistics of the scopes in view, taken together.
func (s *Slice) TermStats(kind Kind, terms []string) (TermStats, error) {
	total, length := TermStats{Frequency: make([]int, len(terms))}, 0.0
	for _, scope := range s.scopes {
		stats, err := s.store.TermStats(scope.Scope, kind, terms)
		if err != nil {
			return TermStats{}, err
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
func (s *Slice) Match(kind Kind, terms []Term, limit int) ([]Hit, error) {
	var all []Hit
	for _, scope := range s.scopes {
		hits, err := s.store.Match(scope.Scope, s.view, kind, terms, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, hits...)
	}
	return all, nil
}
