package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yore/yore/temporal"
)

// Position returns a text that changes whenever the log does.
func (g *Graph) Position(ctx context.Context) (position string, err error) {
	err = g.view(ctx, func(r Reader) error {
		head, err := r.Head()
		if head.Seq > 0 {
			position = fmt.Sprint(head.Store, head.Generation, head.Seq, int64(head.Known))
		}
		return err
	})
	return position, err
}

// Tombstones apply purges to records that are kept outside a store.
type Tombstones struct{ yard graveyard }

// TombstonesIn collects the tombstones among records.
func TombstonesIn(records []Record) (Tombstones, error) {
	yard := graveyard{}
	for _, record := range records {
		if record.Type != TypePurge {
			continue
		}
		if e, err := decode(record); err != nil {
			return Tombstones{}, err
		} else if e.tombstone != nil {
			yard.add(e, e.Stamp)
		}
	}
	return Tombstones{yard}, nil
}

// Spare returns what the purges leave of records, and whether they erased anything.
func (t Tombstones) Spare(records []Record) (left []Record, erased bool, _ error) {
	if len(t.yard) == 0 {
		return records, false, nil
	}
	for _, record := range records {
		e, err := decode(record)
		if err != nil {
			return nil, false, err
		}
		survivor, err := t.yard.survivor(e)
		if err != nil {
			return nil, false, err
		}
		if erased = erased || survivor != e; survivor != nil {
			left = append(left, survivor.Record)
		}
	}
	return left, erased, nil
}

// PurgeOrphans erases the verdicts that this store gave on episodes which another had already purged, and reports
// whether there were any. They quote the episodes' facts, and are too new for that purge to bury them.
//
// It leaves other stores' verdicts to those stores, since here their episodes may only be late.
func (g *Graph) PurgeOrphans(ctx context.Context, scopes []Scope) (bool, error) {
	var head Head
	if err := g.view(ctx, func(r Reader) (err error) {
		head, err = r.Head()
		return err
	}); err != nil {
		return false, err
	}
	var verdicts []*entry
	yard := graveyard{}
	if err := g.eachEntry(ctx, scopes, func(e *entry) error {
		switch {
		case e.tombstone != nil:
			yard.add(e, e.Stamp)
		case e.verdict != nil && e.Stamp.Store == head.Store:
			verdicts = append(verdicts, e)
		}
		return nil
	}); err != nil {
		return false, err
	}
	verdicts = slices.DeleteFunc(verdicts, func(e *entry) bool {
		return slices.ContainsFunc(e.episodeIDs(), func(id string) bool { return !yard.has(e.Scope, episodeMark(id)) })
	})
	if len(verdicts) == 0 {
		return false, nil
	}
	savedAgain := map[episodeName]bool{}
	if err := g.eachEntry(ctx, scopes, func(e *entry) error {
		if e.episode != nil && yard.has(e.Scope, episodeMark(e.episode.ID)) {
			savedAgain[e.name()] = true
		}
		return nil
	}); err != nil {
		return false, err
	}
	var tombs []*entry
	for _, e := range verdicts {
		spared := func(id string) bool { return savedAgain[episodeName{e.Scope, id}] }
		if slices.ContainsFunc(e.episodeIDs(), spared) {
			continue
		}
		tomb, err := newEntry(TypePurge, e.Scope, tombstone{Marks: []string{formatID(recordMark(e.Stamp))}})
		if err != nil {
			return false, err
		}
		tombs = append(tombs, tomb)
	}
	return len(tombs) > 0, g.erase(ctx, tombs, func(c *commit) error { return c.write(tombs...) })
}

// FromTranscripts returns the test for the records that come of transcripts: their episodes, the episodes that were
// derived from those, and the readings of and verdicts on either. What cannot be traced counts among them.
func (g *Graph) FromTranscripts(ctx context.Context) (func(Record) (bool, error), error) {
	l := lineage{shareable: map[Key]bool{}}
	if err := g.eachEntry(ctx, nil, l.add); err != nil {
		return nil, err
	}
	// A read for each, so that writers are not kept waiting. Sources come before what was derived from them.
	for _, d := range l.derived {
		if err := g.Read(ctx, everything(l.scopes, temporal.At(g.Clock())), func(s *Slice) error {
			return l.trace(s, d)
		}); err != nil {
			return nil, err
		}
	}
	return l.withholds, nil
}

func (l *lineage) withholds(record Record) (bool, error) {
	e, err := decode(record)
	if err != nil {
		return false, err
	}
	// A verdict that also bears on a shareable episode has to reach it.
	shareable := func(id string) bool { return l.shareable[episodeName{e.Scope, id}.key()] }
	return len(e.episodeIDs()) > 0 && !slices.ContainsFunc(e.episodeIDs(), shareable), nil
}

// key stands for n where all of a store's names would take too much memory.
func (n episodeName) key() Key { return keyOf(string(n.scope), n.id) }

// A lineage works out which episodes owe nothing to a transcript, in any of their revisions.
type lineage struct {
	shareable   map[Key]bool // by [episodeName.key]
	transcripts bool         // there are some
	scopes      []Scope
	derived     []derivedEpisode
}

type derivedEpisode struct {
	name  episodeName
	cites []string
}

func (l *lineage) add(e *entry) error {
	if e.episode == nil {
		return nil
	}
	if !slices.Contains(l.scopes, e.Scope) {
		l.scopes = append(l.scopes, e.Scope)
	}
	if e.episode.Batch != "" || len(e.episode.Cites) > 0 {
		l.derived = append(l.derived, derivedEpisode{e.name(), e.episode.Cites})
	}
	transcript := e.episode.Origin != "" && len(e.episode.Turns) > 0
	before, seen := l.shareable[e.name().key()]
	l.shareable[e.name().key()], l.transcripts = !transcript && (before || !seen), l.transcripts || transcript
	return nil
}

// trace withdraws d from the shareable episodes unless all that it cites is among them.
func (l *lineage) trace(s *Slice, d derivedEpisode) (err error) {
	shareable := l.shareable[d.name.key()] && (len(d.cites) > 0 || !l.transcripts)
	for i := 0; shareable && i < len(d.cites); i++ {
		shareable, err = l.mayCite(s, d.cites[i])
	}
	l.shareable[d.name.key()] = shareable
	return err
}

func (l *lineage) mayCite(s *Slice, id string) (bool, error) {
	found, err := s.find(id)
	switch {
	case errors.Is(err, ErrNotFound) || errors.Is(err, ErrInvalid):
		return false, nil
	case err != nil:
		return false, err
	case found.Fact == nil:
		return l.shareable[episodeName{found.Scope, found.Episode}.key()], nil
	}
	return !slices.ContainsFunc(found.Fact.Sources, func(source Source) bool {
		return !l.shareable[episodeName{found.Fact.Scope, source.Episode}.key()]
	}), nil
}
