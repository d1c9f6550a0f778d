package derive

import (
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A Tombstone says by hashes what was purged, so that other stores erase it too and it does not come back.
type Tombstone struct {
	Marks []string `json:"marks"`
	Seal  Seal     `json:"seal,omitzero"` // of those that are for a [Trace]
}

// anyTombstone tags every tombstone, which also carries each of its marks as a tag.
var anyTombstone = graph.KeyOf("tombstone")

// EpisodeMark buries the records about an episode that are older than the tombstone. The id is free afterwards.
func EpisodeMark(id string) graph.Key { return graph.KeyOf("purged episode", id) }

// revisionTrace buries a revision and its readings, whenever they were made.
func revisionTrace(id string, revision graph.Digest) Trace {
	return Trace{graph.KeyOf("purged revision of", id), graph.KeyOf("purged revision", string(revision))}
}

// RecordMark buries one record.
func RecordMark(stamp graph.Stamp) graph.Key {
	return graph.KeyOf("purged record", graph.KeyBytes(StampTag(stamp)))
}

// contentTrace keeps the same words from being added again, under any id and date. Facts without words may be stated
// anew, so there the date counts too.
func contentTrace(e *graph.Episode) Trace {
	parts := []string{"purged content", e.Text}
	for _, turn := range e.Turns {
		parts = append(parts, turn.Text)
	}
	if !e.HasText() {
		parts = append(parts, graph.KeyBytes(temporal.At(e.At)))
		for i := range e.Facts {
			parts = append(parts, graph.KeyBytes(TripleKey(e.Facts[i].Triple())))
		}
	}
	return Trace{graph.KeyOf("purged content of", shape(strings.Join(parts[1:], " "))), graph.KeyOf(parts...)}
}

func (t *Tombstone) tags() []graph.Key {
	tags := []graph.Key{anyTombstone}
	for _, text := range t.Marks {
		if mark, ok := graph.ParseID(text); ok {
			tags = append(tags, mark)
		}
	}
	return tags
}

// Marks returns those that a tombstone for e bears as they are.
func (e *Entry) Marks() (marks []graph.Key) {
	for _, id := range e.EpisodeIDs() {
		marks = append(marks, EpisodeMark(id))
	}
	if e.Episode == nil && (e.Reading == nil || e.Reading.Model) { // a model's may go alone, for retelling another episode
		marks = append(marks, RecordMark(e.Stamp))
	}
	return marks
}

// Traces returns those that a tombstone for e bears, but for those of its sentences.
func (e *Entry) Traces() []Trace {
	if e.Episode != nil {
		return append(e.ownTraces(), contentTrace(e.Episode))
	}
	return e.ownTraces()
}

// ownTraces returns those that bury e whatever its stamp.
func (e *Entry) ownTraces() []Trace {
	switch {
	case e.Episode != nil:
		return []Trace{revisionTrace(e.Episode.ID, e.Revision())}
	case e.Reading != nil:
		return []Trace{revisionTrace(e.Reading.Episode, e.Reading.Revision)}
	}
	return nil
}

// A TombstoneSet holds the marks of some tombstones.
type TombstoneSet map[ScopedKey]bearers

// bearers are the tombstones that have one mark.
type bearers struct {
	latest graph.Stamp
	seals  []Seal
}

// A ScopedKey is a mark or a name in one scope.
type ScopedKey struct {
	Scope graph.Scope
	Key   graph.Key
}

// Add takes in the marks of a tombstone, as of the given stamp.
func (y TombstoneSet) Add(tomb *Entry, stamp graph.Stamp) {
	for _, mark := range tomb.Tombstone.tags() {
		at := ScopedKey{tomb.Scope, mark}
		b := y[at]
		if stamp.Compare(b.latest) > 0 {
			b.latest = stamp
		}
		if !slices.Contains(b.seals, tomb.Tombstone.Seal) {
			b.seals = append(b.seals, tomb.Tombstone.Seal)
		}
		y[at] = b
	}
}

// Has reports whether a tombstone in scope bears any of the marks.
func (y TombstoneSet) Has(scope graph.Scope, marks ...graph.Key) bool {
	return slices.ContainsFunc(marks, func(mark graph.Key) bool { return y[ScopedKey{scope, mark}].latest != graph.Stamp{} })
}

// Survivor returns what the tombstones leave of e, or nil.
func (y TombstoneSet) Survivor(e *Entry) (*Entry, error) {
	if len(y) == 0 || e.Tombstone != nil {
		return e, nil
	}
	buried := func(id string) bool { return e.Stamp.Compare(y[ScopedKey{e.Scope, EpisodeMark(id)}].latest) < 0 }
	switch byID := slices.ContainsFunc(e.EpisodeIDs(), buried); {
	case byID && e.Judgement == nil, y.Has(e.Scope, RecordMark(e.Stamp)), y.bears(e.Scope, e.ownTraces()...):
		return nil, nil
	case !byID:
		return e, nil
	}
	// A judgement on several episodes stays in force on the others.
	targets := slices.DeleteFunc(slices.Clone(e.Judgement.Targets), func(t Target) bool { return buried(t.Episode) })
	if len(targets) == 0 {
		return nil, nil
	}
	record := e.Record
	var err error
	if record.Body, err = graph.CompactJSON(Judgement{Targets: targets, Cause: e.Judgement.Cause}); err != nil {
		return nil, err
	}
	return Decode(record)
}

// Survivors returns what the tombstones leave of entries.
func (y TombstoneSet) Survivors(entries []*Entry) ([]*Entry, error) {
	var left []*Entry
	for _, e := range entries {
		if e, err := y.Survivor(e); err != nil {
			return nil, err
		} else if e != nil {
			left = append(left, e)
		}
	}
	return left, nil
}

// LoadTombstones returns the tombstones among entries, and the stored ones that bear any of the entries' marks.
func LoadTombstones(
	store graph.Reader, log *LogCache, entries []*Entry, marksOf func([]*Entry) []graph.Key,
) (TombstoneSet, error) {
	purges, byScope := TombstoneSet{}, map[graph.Scope][]*Entry{}
	for _, e := range entries {
		if byScope[e.Scope] = append(byScope[e.Scope], e); e.Tombstone != nil {
			purges.Add(e, e.Stamp)
		}
	}
	for scope, entries := range byScope {
		tagged, err := TombstonesBearing(store, scope, func() []graph.Key { return marksOf(entries) })
		if err != nil {
			return nil, err
		}
		tombs, err := log.Load(slices.Compact(slices.Sorted(slices.Values(slices.Concat(tagged...))))...)
		if err != nil {
			return nil, err
		}
		for _, tomb := range tombs {
			purges.Add(tomb, tomb.Stamp)
		}
	}
	return purges, nil
}

// TombstonesBearing returns the numbers of the tombstones that bear each mark. It does not ask for the marks in a scope
// that has none.
func TombstonesBearing(store graph.Reader, scope graph.Scope, marks func() []graph.Key) ([][]uint64, error) {
	if tagged, err := store.Tagged(scope, []graph.Key{anyTombstone}); err != nil || len(tagged[0]) == 0 {
		return nil, err
	}
	return store.Tagged(scope, marks())
}

// MarksOf returns the marks by which to find every tombstone that concerns entries.
func MarksOf(entries []*Entry) []graph.Key {
	var marks []graph.Key
	for _, e := range entries {
		marks = append(append(marks, e.Marks()...), keysOf(e.Traces())...)
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}
