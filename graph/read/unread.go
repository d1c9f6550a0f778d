package read

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Unread returns up to limit episodes that await a reading, in the order of the log, from the one after the Seq
// given. With redo it returns those that were read as well. No scopes means all.
func (g *Graph) Unread(
	ctx context.Context, scopes []graph.Scope, after uint64, limit int, redo bool,
) ([]graph.Unread, error) {
	if redo {
		return g.readable(ctx, scopes, after, limit)
	}
	var unread []graph.Unread
	err := g.View(ctx, func(r graph.Reader) error {
		rows, err := r.Pending(scopes, after, limit)
		if err != nil {
			return err
		}
		seqs := make([]uint64, len(rows))
		for i, row := range rows {
			seqs[i] = row.Seq
		}
		log := derive.NewLogCache(r)
		entries, err := log.Load(seqs...)
		if err != nil {
			return err
		}
		states, err := derive.LoadStates(r, log, derive.NamesOf(entries))
		if err != nil {
			return err
		}
		for i, e := range entries {
			unread = append(unread, e.Unread())
			u, state := &unread[i], states[e.Name()]
			u.Stage, u.Tries = state.Awaits(), rows[i].Tries
			u.StoodIn = u.Stage == graph.StageRead && state.Current().Reading != nil
		}
		return nil
	})
	return unread, err
}

// readable returns the current revisions that have text.
func (g *Graph) readable(ctx context.Context, scopes []graph.Scope, after uint64, limit int) ([]graph.Unread, error) {
	var unread []graph.Unread
	for more := true; more && len(unread) < limit; {
		err := g.View(ctx, func(r graph.Reader) error {
			records, err := LogOf(r, scopes, after, BatchSize)
			if more = len(records) > 0; err != nil || !more {
				return err
			}
			after = records[len(records)-1].Seq
			current, err := currentRevisions(r, slices.DeleteFunc(records, func(record graph.Record) bool {
				return record.Type != graph.TypeEpisode || len(scopes) > 0 && !slices.Contains(scopes, record.Scope)
			}))
			for _, e := range current {
				if e.Episode.Readable() {
					unread = append(unread, e.Unread())
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return unread[:min(len(unread), limit)], nil
}

// currentRevisions returns those of the episode records that are neither revised nor retracted.
func currentRevisions(r graph.Reader, records []graph.Record) ([]*derive.Entry, error) {
	log := derive.NewLogCache(r)
	var entries []*derive.Entry
	for _, record := range records {
		e, err := derive.Decode(record)
		if err != nil {
			return nil, err
		}
		if log.Put(e); e.Episode != nil {
			entries = append(entries, e)
		}
	}
	stored, err := derive.LoadStates(r, log, derive.NamesOf(entries))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e *derive.Entry) bool {
		d := stored[e.Name()]
		return d.Retracted || d.Current() == nil || d.Current().Seq != e.Seq
	}), nil
}

// EachCurrent visits those of some numbered episodes that are neither revised nor retracted.
func (g *Graph) EachCurrent(ctx context.Context, seqs []uint64, visit func(*graph.Episode)) error {
	for batch := range slices.Chunk(seqs, BatchSize/8) { // episodes can be long
		if err := g.View(ctx, func(r graph.Reader) error {
			records, err := r.Records(batch)
			if err != nil {
				return err
			}
			current, err := currentRevisions(r, records)
			for _, e := range current {
				visit(e.Episode)
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
