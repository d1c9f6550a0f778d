package graph

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
)

// A Move says what came of moving one scope into another.
type Move struct {
	Episodes int               `json:"episodes"`
	Joined   int               `json:"joined"`  // those of them that both scopes had, and that are now one
	Renamed  map[string]string `json:"renamed"` // the new ids of those whose id another episode had
}

// Move rewrites the store with every record of from in to, at the same knowledge times. A preview only counts.
func (g *Graph) Move(ctx context.Context, from, to Scope, preview bool) (Move, error) {
	for _, scope := range []Scope{from, to} {
		if _, err := ParseScope(string(scope)); err != nil {
			return Move{}, err
		}
	}
	if from == to {
		return Move{}, invalidf("%s cannot move to itself: name another scope", from)
	}
	m := mover{from: from, to: to, revisions: map[Digest]Digest{}}
	if err := m.plan(ctx, g); err != nil || preview {
		return m.Move, err
	}
	// A reading may precede its episode in an imported log, so learn the new digests first.
	if err := g.eachEntry(ctx, []Scope{from}, func(e *entry) error { _, err := m.keep(e); return err }); err != nil {
		return Move{}, err
	}
	return m.Move, g.rewrite(ctx, []Scope{from, to}, m.keep, func(c *commit) error {
		note, err := newEntry(TypeMove, to, struct{}{})
		if err != nil {
			return err
		} else if !g.IsShared() || from.isPersonal() {
			return c.write(note)
		}
		// Those who shared the scope may not be able to read where it went, and must still see who emptied it.
		trace, err := newEntry(TypeMoveOut, from, struct{}{})
		if err != nil {
			return err
		}
		return c.write(trace, note)
	})
}

// A mover turns the records of one scope into those of another.
type mover struct {
	Move
	from, to  Scope
	holdings  map[Scope]*holding
	revisions map[Digest]Digest // of the episodes that a new id changed
}

// A holding is what a scope has, as far as it can clash with another's.
type holding struct {
	episodes map[string]Digest // tells two episodes with one id apart
	marks    map[Key]bool      // those by which a tombstone would bury something here
}

func (m *mover) plan(ctx context.Context, g *Graph) error {
	source, target := &holding{map[string]Digest{}, map[Key]bool{}}, &holding{map[string]Digest{}, map[Key]bool{}}
	m.holdings, m.Renamed = map[Scope]*holding{m.from: source, m.to: target}, map[string]string{}
	if err := g.eachEntry(ctx, []Scope{m.from, m.to}, func(e *entry) error {
		if e.Type != TypeMoveOut {
			m.holdings[e.Scope].add(e)
		}
		return nil
	}); err != nil {
		return err
	}
	if len(source.marks) == 0 {
		return fmt.Errorf("%w: the store has no scope %s: yore scopes lists those it has", ErrNotFound, m.from)
	}
	m.Episodes = len(source.episodes)
	for _, id := range slices.Sorted(maps.Keys(source.episodes)) {
		if other, clash := target.episodes[id]; clash && other == source.episodes[id] {
			m.Joined++
		} else if clash {
			m.Renamed[id] = freeID(id, source, target)
			target.episodes[m.Renamed[id]] = source.episodes[id]
		}
	}
	return nil
}

func (h *holding) add(e *entry) {
	for _, mark := range marksOf([]*entry{e}) {
		h.marks[mark] = true
	}
	switch episode := e.episode; {
	case episode == nil:
	case episode.Origin != "" && len(episode.Turns) > 0 && episode.Dating == DateStated:
		// An exchange is the same one however far it had grown.
		h.episodes[episode.ID] = Digest(episode.Origin + episode.At.UTC().String())
	default:
		h.episodes[episode.ID] = e.revision()
	}
}

// freeID returns id with the first suffix that neither scope has.
func freeID(id string, source, target *holding) string {
	for n := 2; ; n++ {
		if free := fmt.Sprint(id, "~", n); source.episodes[free] == "" && target.episodes[free] == "" {
			return free
		}
	}
}

// keep returns e as it stands after the move.
func (m *mover) keep(e *entry) (*entry, error) {
	if e.Type == TypeMoveOut || e.Scope != m.from && (e.Scope != m.to || e.tombstone == nil) {
		return e, nil
	}
	record := e.Record
	record.Scope = m.to
	if body := m.newBody(e); body != nil {
		var err error
		if record.Body, err = compactJSON(body); err != nil {
			return nil, err
		}
	}
	moved, err := decode(record)
	if err == nil && e.episode != nil && moved.revision() != e.revision() {
		m.revisions[e.revision()] = moved.revision()
	}
	return moved, err
}

// newBody returns nil for a body that stays as it is.
func (m *mover) newBody(e *entry) any {
	renamed := func(id string) bool { return m.Renamed[id] != "" }
	rename := func(id string) string { return cmp.Or(m.Renamed[id], id) }
	switch {
	case e.episode != nil && (renamed(e.episode.ID) || renamed(e.episode.After)):
		episode := *e.episode
		episode.ID, episode.After, episode.Scope = rename(episode.ID), rename(episode.After), ""
		return episode
	case e.reading != nil && m.revisions[e.reading.Revision] != "":
		reading := *e.reading
		reading.Episode, reading.Revision = rename(reading.Episode), m.revisions[reading.Revision]
		return reading
	case e.verdict != nil && slices.ContainsFunc(e.episodeIDs(), renamed):
		targets := slices.Clone(e.verdict.Targets)
		for i := range targets {
			targets[i].Episode = rename(targets[i].Episode)
		}
		return verdict{Targets: targets, Cause: e.verdict.Cause}
	case e.tombstone != nil:
		return m.sparing(e)
	}
	return nil
}

// sparing returns a tombstone without the marks that would bury what the other scope brings.
func (m *mover) sparing(tomb *entry) tombstone {
	other := m.holdings[m.from]
	if tomb.Scope == m.from {
		other = m.holdings[m.to]
	}
	return tombstone{slices.DeleteFunc(slices.Clone(tomb.tombstone.Marks), func(text string) bool {
		mark, _ := parseID(text)
		return other.marks[mark]
	})}
}
