package read

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// derivedBatch is how many derived episodes are checked or written each time that the store is held.
const derivedBatch = 32

// A Derivation is the latest revision of a derived episode, and how it stands.
type Derivation struct {
	graph.Episode
	Stale     bool
	Foreign   bool // another store derived it, from a fact that this one has never had
	Retracted bool
	Cause     graph.Cause
}

// derivedEntries returns every revision of every derived episode, and the judgements on them, in the order of the log.
func (g *Graph) derivedEntries(ctx context.Context) (revisions, judgements []*derive.Entry, _ error) {
	var entries []*derive.Entry
	err := g.View(ctx, func(r graph.Reader) error {
		scopes, err := r.Scopes()
		for i := 0; i < len(scopes) && err == nil; i++ {
			var more []*derive.Entry
			more, err = aboutDerived(r, scopes[i])
			entries = append(entries, more...)
		}
		return err
	})
	slices.SortFunc(entries, func(a, b *derive.Entry) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, e := range slices.Compact(entries) {
		if e.Judgement != nil && (e.Type == graph.TypeRetract || e.Type == graph.TypeRestore) {
			judgements = append(judgements, e)
		} else if e.Episode != nil && e.Episode.Derived() {
			revisions = append(revisions, e)
		}
	}
	return revisions, judgements, err
}

// aboutDerived returns the records about a scope's derived episodes, with repeats.
func aboutDerived(r graph.Reader, scope graph.Scope) ([]*derive.Entry, error) {
	tagged, err := r.Tagged(scope, []graph.Key{derive.DerivedTag})
	if err != nil || len(tagged[0]) == 0 {
		return nil, err
	}
	log := derive.NewLogCache(r)
	revisions, err := log.Load(tagged[0]...)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(revisions))
	for i, e := range revisions {
		ids[i] = e.Episode.ID
	}
	rows, err := r.Episodes(scope, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	for _, row := range rows {
		seqs = append(seqs, row.Records...)
	}
	return log.Load(seqs...)
}

// Derivations returns all that consolidation has derived, retracted or not, in the order of the log.
func (g *Graph) Derivations(ctx context.Context) (all []Derivation, _ error) {
	revisions, judgements, err := g.derivedEntries(ctx)
	if err != nil {
		return nil, err
	}
	latest, judged := map[derive.EpisodeName]*derive.Entry{}, map[derive.EpisodeName]*derive.Entry{}
	keep := func(in map[derive.EpisodeName]*derive.Entry, name derive.EpisodeName, e *derive.Entry) {
		if in[name] == nil || in[name].Stamp.Compare(e.Stamp) < 0 {
			in[name] = e
		}
	}
	for _, e := range revisions {
		keep(latest, e.Name(), e)
	}
	for _, e := range judgements {
		for _, t := range e.Judgement.Targets {
			keep(judged, derive.EpisodeName{Scope: e.Scope, ID: t.Episode}, e)
		}
	}
	revisions = slices.DeleteFunc(revisions, func(e *derive.Entry) bool { return latest[e.Name()] != e })
	err = inBatches(ctx, g, revisions, func(s *Snapshot, e *derive.Entry) (err error) {
		d := Derivation{Episode: *e.Episode}
		if v := judged[e.Name()]; v != nil && v.Type == graph.TypeRetract {
			d.Retracted, d.Cause = true, v.Judgement.Cause
		} else if d.Stale, err = s.stale(e.Episode, e.Stamp); d.Stale && err == nil {
			d.Foreign, err = s.foreign(e)
		}
		all = append(all, d)
		return err
	})
	return all, err
}

func (s *Snapshot) foreign(e *derive.Entry) (bool, error) {
	head, err := s.Store.Head()
	if err != nil || head.Store == e.Stamp.Store {
		return false, err
	}
	c, err := s.citer(e.Scope)
	if err != nil {
		return false, err
	}
	for _, id := range e.Episode.Cites {
		if _, isFact := graph.ParseID(id); !isFact {
			continue
		}
		if _, err := c.fact(id, asTheyAre); errors.Is(err, graph.ErrNotFound) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}

// Founded returns those of the episodes that would not be stale if they were stored now.
func (g *Graph) Founded(ctx context.Context, episodes []graph.Episode) (founded []graph.Episode, _ error) {
	err := inBatches(ctx, g, episodes, func(s *Snapshot, e graph.Episode) error {
		stale, err := s.stale(&e, graph.Stamp{Clock: temporal.Forever})
		if !stale {
			founded = append(founded, e)
		}
		return err
	})
	return founded, err
}

// inBatches visits items with the graph as it is now, and lets go of the store between batches.
func inBatches[T any](ctx context.Context, g *Graph, items []T, visit func(*Snapshot, T) error) error {
	for batch := range slices.Chunk(items, derivedBatch) {
		if err := g.Read(ctx, Everything(nil, temporal.At(g.Clock())), func(s *Snapshot) error {
			for _, item := range batch {
				if err := visit(s, item); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// EachCiting visits the other derived episodes that ever cited one of some episodes, to which visit may add.
func (g *Graph) EachCiting(
	ctx context.Context, episodes map[derive.EpisodeName]bool, visit func(derive.EpisodeName),
) error {
	revisions, _, err := g.derivedEntries(ctx)
	if err != nil {
		return err
	}
	return inBatches(ctx, g, revisions, func(s *Snapshot, e *derive.Entry) error {
		cites, err := s.citesAny(e.Episode, episodes)
		if cites && !episodes[e.Name()] {
			visit(e.Name())
		}
		return err
	})
}

func (s *Snapshot) citesAny(e *graph.Episode, episodes map[derive.EpisodeName]bool) (bool, error) {
	c, err := s.citer(e.Scope)
	if err != nil {
		return false, err
	}
	for _, id := range e.Cites {
		if cites, err := c.cameFrom(e.Scope, id, episodes); err != nil || cites {
			return cites, err
		}
	}
	return false, nil
}
