package graph

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/yore/yore/temporal"
)

// derivedBatch is how many derived episodes are checked or written each time that the store is held.
const derivedBatch = 32

// A Cause says why consolidation retracted an episode of its own. The user's retractions have none.
type Cause string

// The causes.
const (
	Unfounded Cause = "unfounded" // it no longer follows from memory
	Undone    Cause = "undone"    // its batch was undone
)

// A Derivation is the latest revision of a derived episode, and how it stands.
type Derivation struct {
	Episode
	Stale     bool
	Foreign   bool // another store derived it, from a fact that this one has never had
	Retracted bool
	Cause     Cause
}

// derivedTag leads to the revisions of derived episodes.
var derivedTag = keyOf("derived")

// derivedEntries returns every revision of every derived episode, and the verdicts on them, in the order of the log.
func (g *Graph) derivedEntries(ctx context.Context) (revisions, verdicts []*entry, _ error) {
	var entries []*entry
	err := g.view(ctx, func(r Reader) error {
		scopes, err := r.Scopes()
		for i := 0; i < len(scopes) && err == nil; i++ {
			var more []*entry
			more, err = aboutDerived(r, scopes[i])
			entries = append(entries, more...)
		}
		return err
	})
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.Seq, b.Seq) })
	for _, e := range slices.Compact(entries) {
		if e.verdict != nil && e.Type != TypeConfirm {
			verdicts = append(verdicts, e)
		} else if e.episode != nil && e.episode.Derived() {
			revisions = append(revisions, e)
		}
	}
	return revisions, verdicts, err
}

// aboutDerived returns the records about a scope's derived episodes, with repeats.
func aboutDerived(r Reader, scope Scope) ([]*entry, error) {
	tagged, err := r.Tagged(scope, []Key{derivedTag})
	if err != nil || len(tagged[0]) == 0 {
		return nil, err
	}
	log := newLogCache(r)
	revisions, err := log.load(tagged[0]...)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(revisions))
	for i, e := range revisions {
		ids[i] = e.episode.ID
	}
	rows, err := r.Episodes(scope, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	var seqs []uint64
	for _, row := range rows {
		seqs = append(seqs, row.Records...)
	}
	return log.load(seqs...)
}

// Derivations returns all that consolidation has derived, retracted or not, in the order of the log.
func (g *Graph) Derivations(ctx context.Context) (all []Derivation, _ error) {
	revisions, verdicts, err := g.derivedEntries(ctx)
	if err != nil {
		return nil, err
	}
	latest, judged := map[episodeName]*entry{}, map[episodeName]*entry{}
	keep := func(in map[episodeName]*entry, name episodeName, e *entry) {
		if in[name] == nil || in[name].Stamp.Compare(e.Stamp) < 0 {
			in[name] = e
		}
	}
	for _, e := range revisions {
		keep(latest, e.name(), e)
	}
	for _, e := range verdicts {
		for _, t := range e.verdict.Targets {
			keep(judged, episodeName{e.Scope, t.Episode}, e)
		}
	}
	revisions = slices.DeleteFunc(revisions, func(e *entry) bool { return latest[e.name()] != e })
	err = inBatches(ctx, g, revisions, func(s *Slice, e *entry) (err error) {
		d := Derivation{Episode: *e.episode}
		if v := judged[e.name()]; v != nil && v.Type == TypeRetract {
			d.Retracted, d.Cause = true, v.verdict.Cause
		} else if d.Stale, err = s.stale(e.episode, e.Stamp); d.Stale && err == nil {
			d.Foreign, err = s.foreign(e)
		}
		all = append(all, d)
		return err
	})
	return all, err
}

func (s *Slice) foreign(e *entry) (bool, error) {
	head, err := s.store.Head()
	if err != nil || head.Store == e.Stamp.Store {
		return false, err
	}
	c, err := s.citer(e.Scope)
	if err != nil {
		return false, err
	}
	for _, id := range e.episode.Cites {
		if _, isFact := parseID(id); !isFact {
			continue
		}
		if _, err := c.fact(id); errors.Is(err, ErrNotFound) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
	return false, nil
}

// Founded returns those of the episodes that would not be stale if they were stored now.
func (g *Graph) Founded(ctx context.Context, episodes []Episode) (founded []Episode, _ error) {
	err := inBatches(ctx, g, episodes, func(s *Slice, e Episode) error {
		stale, err := s.stale(&e, Stamp{Clock: temporal.Forever})
		if !stale {
			founded = append(founded, e)
		}
		return err
	})
	return founded, err
}

// inBatches visits items with the graph as it is now, and lets go of the store between batches.
func inBatches[T any](ctx context.Context, g *Graph, items []T, visit func(*Slice, T) error) error {
	for batch := range slices.Chunk(items, derivedBatch) {
		if err := g.Read(ctx, everything(nil, temporal.At(g.Clock())), func(s *Slice) error {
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

// Withdraw retracts derived episodes, in one commit.
func (g *Graph) Withdraw(ctx context.Context, episodes []Episode, cause Cause) error {
	return g.judgeAll(ctx, TypeRetract, episodes, cause)
}

// Reinstate undoes Withdraw.
func (g *Graph) Reinstate(ctx context.Context, episodes []Episode) error {
	return g.judgeAll(ctx, TypeRestore, episodes, "")
}

func (g *Graph) judgeAll(ctx context.Context, kind RecordType, episodes []Episode, cause Cause) (err error) {
	if len(episodes) == 0 {
		return nil
	}
	entries := make([]*entry, len(episodes))
	for i, e := range episodes {
		v := verdict{Targets: []target{{Episode: e.ID}}, Cause: cause}
		if entries[i], err = newEntry(kind, e.Scope, v); err != nil {
			return err
		}
	}
	_, err = g.commit(ctx, func(c *commit) error { return c.write(entries...) })
	return err
}

// purgeDerived adds to a plan the derived episodes, in any scope, that ever cited what it erases. It returns the scopes
// that the plan then touches.
func (g *Graph) purgeDerived(ctx context.Context, p *purgePlan, scopes []Scope) ([]Scope, error) {
	revisions, _, err := g.derivedEntries(ctx)
	if err != nil {
		return nil, err
	}
	touched := map[Scope]bool{}
	err = inBatches(ctx, g, revisions, func(s *Slice, e *entry) error {
		cites, err := s.citesAny(e.episode, p.episodes)
		if cites && !p.episodes[e.name()] {
			p.episodes[e.name()], touched[e.Scope] = true, true
			p.result.Episodes = append(p.result.Episodes, Purged{e.Scope, e.episode.ID})
		}
		return err
	})
	return slices.AppendSeq(slices.Clone(scopes), maps.Keys(touched)), err
}

func (s *Slice) citesAny(e *Episode, episodes map[episodeName]bool) (bool, error) {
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
