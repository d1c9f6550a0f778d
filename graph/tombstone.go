package graph

import (
	"slices"

	"github.com/yore/yore/temporal"
)

// A tombstone says by hashes what was purged, so that other stores erase it too and it does not come back.
type tombstone struct {
	Marks []string `json:"marks"`
}

// anyTombstone tags every tombstone, which also carries each of its marks as a tag.
var anyTombstone = keyOf("tombstone")

// An episodeMark buries the records about an episode that are older than the tombstone. The id is free afterwards.
func episodeMark(id string) Key { return keyOf("purged episode", id) }

// A revisionMark buries a revision and its readings, whenever they were made.
func revisionMark(revision Digest) Key { return keyOf("purged revision", string(revision)) }

// A recordMark buries one record.
func recordMark(stamp Stamp) Key { return keyOf("purged record", keyBytes(stampTag(stamp))) }

// contentMark keeps the same words from being added again, under any id and date. Facts without words may be stated
// anew, so there the date counts too.
func (e *Episode) contentMark() Key {
	parts := []string{"purged content", e.Text}
	for _, turn := range e.Turns {
		parts = append(parts, turn.Text)
	}
	if !e.hasText() {
		parts = append(parts, keyBytes(temporal.At(e.At)))
		for i := range e.Facts {
			parts = append(parts, keyBytes(e.Facts[i].triple().key()))
		}
	}
	return keyOf(parts...)
}

func (t *tombstone) tags() []Key {
	tags := []Key{anyTombstone}
	for _, text := range t.Marks {
		if mark, ok := parseID(text); ok {
			tags = append(tags, mark)
		}
	}
	return tags
}

// ownMarks returns the marks that bury e whatever its stamp.
func (e *entry) ownMarks() []Key {
	switch {
	case e.episode != nil:
		return []Key{revisionMark(e.revision())}
	case e.reading != nil:
		return []Key{revisionMark(e.reading.Revision)}
	}
	return []Key{recordMark(e.Stamp)}
}

// A graveyard holds, for each mark in a scope, the highest stamp of a tombstone that bears it.
type graveyard map[grave]Stamp

type grave struct {
	scope Scope
	mark  Key
}

func (y graveyard) add(tomb *entry, stamp Stamp) {
	for _, mark := range tomb.tombstone.tags() {
		if at := (grave{tomb.Scope, mark}); stamp.Compare(y[at]) > 0 {
			y[at] = stamp
		}
	}
}

func (y graveyard) has(scope Scope, marks ...Key) bool {
	return slices.ContainsFunc(marks, func(mark Key) bool { return y[grave{scope, mark}] != Stamp{} })
}

// survivor returns what the tombstones leave of e, or nil.
func (y graveyard) survivor(e *entry) (*entry, error) {
	if len(y) == 0 || e.tombstone != nil {
		return e, nil
	}
	buried := func(id string) bool { return e.Stamp.Compare(y[grave{e.Scope, episodeMark(id)}]) < 0 }
	switch {
	case y.has(e.Scope, e.ownMarks()...):
		return nil, nil
	case !slices.ContainsFunc(e.episodeIDs(), buried):
		return e, nil
	case e.verdict == nil:
		return nil, nil
	}
	// A verdict on several episodes stays in force on the others.
	targets := slices.DeleteFunc(slices.Clone(e.verdict.Targets), func(t target) bool { return buried(t.Episode) })
	if len(targets) == 0 {
		return nil, nil
	}
	record := e.Record
	var err error
	if record.Body, err = compactJSON(verdict{Targets: targets, Cause: e.verdict.Cause}); err != nil {
		return nil, err
	}
	return decode(record)
}

func (y graveyard) survivors(entries []*entry) ([]*entry, error) {
	var left []*entry
	for _, e := range entries {
		if e, err := y.survivor(e); err != nil {
			return nil, err
		} else if e != nil {
			left = append(left, e)
		}
	}
	return left, nil
}

// graveyard returns the stored tombstones that bear on entries, with those that are among them.
func (c *commit) graveyard(entries []*entry) (graveyard, error) {
	yard, byScope := graveyard{}, map[Scope][]*entry{}
	for _, e := range entries {
		if byScope[e.Scope] = append(byScope[e.Scope], e); e.tombstone != nil {
			yard.add(e, e.Stamp)
		}
	}
	for scope, entries := range byScope {
		tagged, err := c.store.Tagged(scope, []Key{anyTombstone})
		if err == nil && len(tagged[0]) > 0 {
			tagged, err = c.store.Tagged(scope, marksOf(entries))
		}
		if err != nil {
			return nil, err
		}
		tombs, err := c.log.load(slices.Compact(slices.Sorted(slices.Values(slices.Concat(tagged...))))...)
		if err != nil {
			return nil, err
		}
		for _, tomb := range tombs {
			yard.add(tomb, tomb.Stamp)
		}
	}
	return yard, nil
}

// marksOf returns every mark that concerns entries, which is also what a tombstone for them bears.
func marksOf(entries []*entry) []Key {
	var marks []Key
	for _, e := range entries {
		marks = append(marks, e.ownMarks()...)
		for _, id := range e.episodeIDs() {
			marks = append(marks, episodeMark(id))
		}
		if e.episode != nil {
			marks = append(marks, e.episode.contentMark())
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}
