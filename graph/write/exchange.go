package write

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Tombstones apply purges to records that are kept outside a store.
type Tombstones struct {
	set   derive.TombstoneSet
	moves Moves
}

// TombstonesIn collects the tombstones among records. They follow the moves, as do the records that they bury.
func TombstonesIn(records []graph.Record, moves Moves) (Tombstones, error) {
	purges := derive.TombstoneSet{}
	for _, record := range records {
		if record.Type != graph.TypePurge {
			continue
		}
		record.Scope = moves.ScopeOf(record)
		if e, err := derive.Decode(record); err != nil {
			return Tombstones{}, err
		} else if e.Tombstone != nil {
			purges.Add(e, e.Stamp)
		}
	}
	return Tombstones{purges, moves}, nil
}

// Spare returns what the purges leave of records, and whether they erased anything.
func (t Tombstones) Spare(records []graph.Record) (left []graph.Record, erased bool, _ error) {
	if len(t.set) == 0 {
		return records, false, nil
	}
	for _, record := range records {
		e, err := derive.Decode(record)
		if err != nil {
			return nil, false, err
		}
		e.Scope = t.moves.ScopeOf(record)
		survivor, err := t.set.Survivor(e)
		if err != nil {
			return nil, false, err
		}
		if erased = erased || survivor != e; survivor != nil {
			record.Body = survivor.Body
			left = append(left, record)
		}
	}
	return left, erased, nil
}

// Unsettling reports whether records from outside would do more than add to the store: one is a purge or a move that
// it lacks, or holds what it has purged. It looks only at what bears on them.
func (g *Graph) Unsettling(ctx context.Context, records []graph.Record, moves Moves) (unsettling bool, err error) {
	entries := make([]*derive.Entry, len(records))
	for i, record := range records {
		record.Scope = moves.ScopeOf(record)
		if entries[i], err = derive.Decode(record); err != nil {
			return false, err
		}
	}
	err = g.View(ctx, func(r graph.Reader) error {
		fresh, err := unseen(r, entries)
		if unsettling = slices.ContainsFunc(fresh, func(e *derive.Entry) bool { return Rewrites(e.Record) }); err != nil {
			return err
		}
		purges, err := derive.LoadTombstones(r, derive.NewLogCache(r), entries, derive.MarksOf)
		if err != nil {
			return err
		}
		left, err := purges.Survivors(entries)
		unsettling = unsettling || !slices.Equal(left, entries)
		return err
	})
	return unsettling, err
}

// Rewrites reports whether a record changes earlier ones.
func Rewrites(r graph.Record) bool { return r.Type == graph.TypePurge || r.Type == graph.TypeMove }

// PurgeOrphans erases the judgements that this store gave on episodes which another had already purged, and reports
// whether there were any. They quote the episodes' facts, and are too new for that purge to bury them.
//
// It leaves other stores' judgements to those stores, since here their episodes may only be late.
func (g *Graph) PurgeOrphans(ctx context.Context, scopes []graph.Scope) (bool, error) {
	var head graph.Head
	if err := g.View(ctx, func(r graph.Reader) (err error) {
		head, err = r.Head()
		return err
	}); err != nil {
		return false, err
	}
	var judgements []*derive.Entry
	purges := derive.TombstoneSet{}
	if err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		switch {
		case e.Tombstone != nil:
			purges.Add(e, e.Stamp)
		case e.Judgement != nil && e.Stamp.Store == head.Store:
			judgements = append(judgements, e)
		}
		return nil
	}); err != nil {
		return false, err
	}
	judgements = slices.DeleteFunc(judgements, func(e *derive.Entry) bool {
		return slices.ContainsFunc(e.EpisodeIDs(), func(id string) bool {
			return !purges.Has(e.Scope, derive.EpisodeMark(id))
		})
	})
	if len(judgements) == 0 {
		return false, nil
	}
	savedAgain := map[derive.EpisodeName]bool{}
	if err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode != nil && purges.Has(e.Scope, derive.EpisodeMark(e.Episode.ID)) {
			savedAgain[e.Name()] = true
		}
		return nil
	}); err != nil {
		return false, err
	}
	var tombs []*derive.Entry
	for _, e := range judgements {
		spared := func(id string) bool { return savedAgain[derive.EpisodeName{Scope: e.Scope, ID: id}] }
		if slices.ContainsFunc(e.EpisodeIDs(), spared) {
			continue
		}
		tomb, err := derive.NewEntry(graph.TypePurge, e.Scope, derive.Tombstone{
			Marks: []string{graph.FormatID(derive.RecordMark(e.Stamp))},
		})
		if err != nil {
			return false, err
		}
		tombs = append(tombs, tomb)
	}
	return len(tombs) > 0, g.bury(ctx, tombs)
}
