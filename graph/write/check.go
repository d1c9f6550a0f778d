package write

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

// A Census counts what [Graph.Check] verified, past versions included.
type Census struct {
	Records  int `json:"records"`
	Episodes int `json:"episodes"`
	Passages int `json:"passages"`
	Facts    int `json:"facts"`
}

// Check verifies every checksum, then derives the graph from the log again and compares the two, history included.
// Damage is an error that wraps [graph.ErrCorrupt]. The store stays in use meanwhile.
func (g *Graph) Check(ctx context.Context) (census Census, err error) {
	if err := g.store.Verify(ctx); err != nil {
		return census, err
	}
	if err := g.View(ctx, func(graph.Reader) error { return nil }); err != nil {
		return census, err
	}
	err = g.store.Scratch(ctx, func(fresh graph.Store) error {
		r := replay{keep: keepAll, sparse: g.IsShared()}
		if err := r.follow(ctx, g.store, fresh); err != nil {
			return err
		}
		want, err := summarise(ctx, fresh, r.head.Known)
		if err != nil {
			return err
		}
		got, err := summarise(ctx, g.store, r.head.Known)
		if err != nil {
			return err
		}
		census = Census{int(r.read), got.episodes.count, got.passages.count, got.facts.count}
		return g.View(ctx, func(now graph.Reader) error {
			if head, err := now.Head(); err != nil || head.Generation != r.head.Generation {
				return cmp.Or(err, read.ErrReplaced) // what a purge or a move took is no damage
			}
			return got.compare(want)
		})
	})
	return census, err
}

// A summary stands for the derived rows of a store, whatever their numbers.
type summary struct{ episodes, passages, facts tally }

// A tally is a checksum of a set.
type tally struct {
	count int
	sum   graph.Key
}

func (t *tally) add(fields ...any) {
	t.count, t.sum = t.count+1, t.sum+graph.KeyOf(fmt.Sprintln(fields...))
}

func (got summary) compare(want summary) error {
	for _, part := range []struct {
		name      string
		got, want tally
	}{
		{"episodes", got.episodes, want.episodes},
		{"passages", got.passages, want.passages},
		{"facts", got.facts, want.facts},
	} {
		if part.got != part.want {
			return fmt.Errorf("%w: its %d %s differ from the %d that its log gives; the log is whole, so run yore rebuild",
				graph.ErrCorrupt, part.got.count, part.name, part.want.count)
		}
	}
	return nil
}

// A summariser tallies rows as they stood at one knowledge time.
type summariser struct {
	summary
	known temporal.Instant
}

func summarise(ctx context.Context, store graph.Store, known temporal.Instant) (summary, error) {
	s, g := summariser{known: known}, New(store)
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return summary{}, err
	}
	err = g.EachEpisode(ctx, graph.View{Scopes: scopes, KnownAt: known}, func(scope graph.Scope, row graph.EpisodeRow) {
		if beliefs := s.beliefs(row.Beliefs); beliefs != nil {
			s.episodes.add(scope, row.ID, beliefs)
		}
	})
	for _, scope := range scopes {
		for done, more := uint32(0), true; more && err == nil; done += read.BatchSize {
			err = store.View(ctx, func(r graph.Reader) (err error) {
				more, err = s.add(ctx, r, scope, done)
				return err
			})
		}
	}
	return s.summary, err
}

// add tallies the next batch of a scope's passages and facts, and reports whether there are more.
func (s *summariser) add(ctx context.Context, r graph.Reader, scope graph.Scope, done uint32) (more bool, err error) {
	row, err := r.Scope(scope)
	if err != nil {
		return false, err
	}
	left := max(row.Passages, row.Facts, done) - done
	graph.Step{Task: graph.Comparing, Done: int64(done), Total: int64(done + left)}.Report(ctx)
	nums := derive.Numbers(done+1, min(left, read.BatchSize))
	passages, err := r.Passages(scope, nums)
	if err != nil {
		return false, err
	}
	for _, p := range passages {
		if beliefs := s.beliefs(p.Beliefs); beliefs != nil {
			s.passages.add(p.Seq, p.Turn, p.Start, p.End, p.Speaker, p.Length, beliefs)
		}
	}
	facts, err := r.Facts(scope, nums)
	if err != nil {
		return false, err
	}
	keys := make([]graph.FactKey, len(facts))
	for i := range facts {
		keys[i] = facts[i].FactKey
	}
	linked, err := r.FindFacts(scope, keys)
	if err != nil {
		return false, err
	}
	for i := range facts {
		s.addFact(&facts[i], linked[i] == facts[i].Num)
	}
	return left > read.BatchSize, nil
}

func (s *summariser) addFact(f *graph.FactRow, linked bool) {
	var versions, sources tally
	for _, v := range f.Versions {
		if known, ok := s.clip(v.Known); ok {
			v.By.Passage = 0
			versions.add(known, v.Names, int64(v.Until), v.Rule, v.By, v.Next, v.Disputed)
		}
	}
	for _, source := range f.Sources {
		if known, ok := s.clip(source.Known); ok {
			source.Claim.Passage = 0
			sources.add(known, source.Support)
		}
	}
	if versions.count > 0 {
		s.facts.add(f.FactKey, linked, versions, sources)
	}
}

func (s *summariser) beliefs(all graph.Beliefs) (clipped []int64) {
	for _, b := range all {
		if known, ok := s.clip(b.Known); ok {
			clipped = slices.Concat(clipped, known[:], []int64{int64(b.Valid.From), int64(b.Valid.Until)})
		}
	}
	return clipped
}

// clip leaves out what was learnt after the summary's time.
func (s *summariser) clip(known temporal.Interval) ([2]int64, bool) {
	if known.Until > s.known {
		known.Until = temporal.Forever
	}
	return [2]int64{int64(known.From), int64(known.Until)}, known.From <= s.known && known.From < known.Until
}
