package write

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A Move says what came of moving one scope into another.
type Move struct {
	Episodes int               `json:"episodes"`
	Joined   int               `json:"joined"`  // those of them that both scopes had, and that are now one
	Renamed  map[string]string `json:"renamed"` // the new ids of those whose id another episode had
}

// Move rewrites the store with every record of from in to, at the same knowledge times. A preview only counts.
func (g *Graph) Move(ctx context.Context, from, to graph.Scope, preview bool) (Move, error) {
	for _, scope := range []graph.Scope{from, to} {
		if _, err := graph.ParseScope(string(scope)); err != nil {
			return Move{}, err
		}
	}
	if from == to {
		return Move{}, graph.Invalidf("%s cannot move to itself: name another scope", from)
	}
	return g.move(ctx, mover{from: from, to: to}, preview)
}

func (g *Graph) move(ctx context.Context, m mover, preview bool) (Move, error) {
	from, to := m.from, m.to
	m.revisions = map[graph.Digest]graph.Digest{}
	if err := m.plan(ctx, g); err != nil || preview {
		return m.Move, err
	}
	// A reading may precede its episode in an imported log, so learn the new digests first.
	if err := g.EachEntry(ctx, []graph.Scope{from}, func(e *derive.Entry) error {
		_, err := m.keep(e)
		return err
	}); err != nil {
		return Move{}, err
	}
	return m.Move, g.rewrite(ctx, []graph.Scope{from, to}, m.keep, func(c *Commit) error {
		body := moveBody{from, m.follows}
		if g.IsShared() && from.IsPersonal() { // its name means another scope to each person
			body.From = ""
		}
		note, err := derive.NewEntry(graph.TypeMove, to, body)
		if err != nil {
			return err
		} else if !g.IsShared() || from.IsPersonal() {
			return c.write(note)
		}
		// Those who shared the scope may not be able to read where it went, and must still see who emptied it.
		trace, err := derive.NewEntry(graph.TypeMoveOut, from, struct{}{})
		if err != nil {
			return err
		}
		return c.write(trace, note)
	})
}

// A mover turns the records of one scope into those of another.
type mover struct {
	Move
	from, to  graph.Scope
	holdings  map[graph.Scope]*holding
	revisions map[graph.Digest]graph.Digest // of the episodes that a new id changed

	follows     *graph.Stamp // of the move that it repeats, if any
	onlyEarlier bool         // than that
}

// passesOver reports whether e has no part in the move.
func (m *mover) passesOver(e *derive.Entry) bool {
	return e.Type == graph.TypeMoveOut || m.onlyEarlier && e.Scope == m.from && e.Stamp.Compare(*m.follows) > 0
}

// A holding is what a scope has, as far as it can clash with another's.
type holding struct {
	episodes map[string]graph.Digest      // tells two episodes with one id apart
	marks    map[graph.Key]bool           // those by which a tombstone would bury something here
	traces   map[graph.Key][]derive.Trace // likewise, by their gates
}

func (m *mover) plan(ctx context.Context, g *Graph) error {
	source, target := newHolding(), newHolding()
	m.holdings, m.Renamed = map[graph.Scope]*holding{m.from: source, m.to: target}, map[string]string{}
	if err := g.EachEntry(ctx, []graph.Scope{m.from, m.to}, func(e *derive.Entry) error {
		if !m.passesOver(e) {
			m.holdings[e.Scope].add(e)
		}
		return nil
	}); err != nil {
		return err
	}
	if len(source.marks) == 0 {
		return fmt.Errorf("%w: the store has no scope %s: yore scopes lists those it has", graph.ErrNotFound, m.from)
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

func newHolding() *holding {
	return &holding{map[string]graph.Digest{}, map[graph.Key]bool{}, map[graph.Key][]derive.Trace{}}
}

func (h *holding) add(e *derive.Entry) {
	for _, mark := range e.Marks() {
		h.marks[mark] = true
	}
	for _, t := range e.Traces() {
		if !h.marks[t.Mark] {
			h.marks[t.Mark], h.traces[t.Gate] = true, append(h.traces[t.Gate], t)
		}
	}
	switch episode := e.Episode; {
	case episode == nil:
	case episode.IsExchange() && episode.Dating == graph.DateStated:
		// An exchange is the same one however far it had grown.
		h.episodes[episode.ID] = graph.Digest(episode.Origin + episode.At.UTC().String())
	default:
		h.episodes[episode.ID] = e.Revision()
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
func (m *mover) keep(e *derive.Entry) (*derive.Entry, error) {
	if m.passesOver(e) || e.Scope != m.from && (e.Scope != m.to || e.Tombstone == nil) {
		return e, nil
	}
	record := e.Record
	record.Scope = m.to
	if body := m.newBody(e); body != nil {
		var err error
		if record.Body, err = graph.CompactJSON(body); err != nil {
			return nil, err
		}
	}
	moved, err := derive.Decode(record)
	if err == nil && e.Episode != nil && moved.Revision() != e.Revision() {
		m.revisions[e.Revision()] = moved.Revision()
	}
	return moved, err
}

// newBody returns nil for a body that stays as it is.
func (m *mover) newBody(e *derive.Entry) any {
	renamed := func(id string) bool { return m.Renamed[id] != "" }
	rename := func(id string) string { return cmp.Or(m.Renamed[id], id) }
	switch {
	case e.Episode != nil && (renamed(e.Episode.ID) || renamed(e.Episode.After)):
		episode := *e.Episode
		episode.ID, episode.After, episode.Scope = rename(episode.ID), rename(episode.After), ""
		return episode
	case e.Reading != nil && m.revisions[e.Reading.Revision] != "":
		reading := *e.Reading
		reading.Episode, reading.Revision = rename(reading.Episode), m.revisions[reading.Revision]
		return reading
	case e.Judgement != nil && slices.ContainsFunc(e.EpisodeIDs(), renamed):
		targets := slices.Clone(e.Judgement.Targets)
		for i := range targets {
			targets[i].Episode = rename(targets[i].Episode)
		}
		return derive.Judgement{Targets: targets, Cause: e.Judgement.Cause}
	case e.Verdict != nil && slices.ContainsFunc(e.EpisodeIDs(), renamed):
		v := *e.Verdict
		v.Later.Episode, v.Earlier.Episode = rename(v.Later.Episode), rename(v.Earlier.Episode)
		return v
	case e.Settlement != nil && renamed(e.Settlement.Episode):
		return graph.Settlement{Episode: rename(e.Settlement.Episode), Answered: e.Settlement.Answered}
	case e.Tombstone != nil:
		return m.sparing(e)
	}
	return nil
}

// sparing returns a tombstone without the marks that would bury what the other scope brings.
func (m *mover) sparing(tomb *derive.Entry) derive.Tombstone {
	other := m.holdings[m.from]
	if tomb.Scope == m.from {
		other = m.holdings[m.to]
	}
	spared, sealed := *tomb.Tombstone, map[graph.Key]bool{}
	for _, text := range spared.Marks {
		gate, _ := graph.ParseID(text)
		for _, t := range other.traces[gate] {
			sealed[spared.Seal.Of(t)] = true
		}
	}
	spared.Marks = slices.DeleteFunc(slices.Clone(spared.Marks), func(text string) bool {
		mark, _ := graph.ParseID(text)
		return other.marks[mark] || sealed[mark]
	})
	return spared
}
