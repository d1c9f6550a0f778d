package read

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A Rejected is a claim that a check refused, with the reading that it is part of.
type Rejected struct {
	Scope     graph.Scope `json:"scope"`
	Episode   string      `json:"episode"`
	Extractor string      `json:"extractor"`
	graph.Rejection
}

// Rejected returns up to limit rejections of active readings in the order of the log: those of one episode, or of all
// in view if id is empty.
func (g *Graph) Rejected(ctx context.Context, view graph.View, id string, limit int) ([]Rejected, error) {
	all := []Rejected{}
	if id != "" {
		err := g.Read(ctx, view, func(s *Snapshot) error {
			r, err := s.revision(id)
			if err == nil && r.Reading != nil {
				all = appendRejected(all, r.Reading)
			}
			return err
		})
		return all[:min(len(all), limit)], err
	}
	// The log is read in batches, so that writers get their turn.
	sc := scan{graph: g, view: view}
	for after, more := uint64(0), true; more && len(all) < limit; {
		more = false
		err := sc.read(ctx, func(s *Snapshot) error {
			records, err := LogOf(s.Store, view.Scopes, after, BatchSize)
			records = slices.DeleteFunc(records, func(r graph.Record) bool { return r.Seq > sc.head.Seq })
			if more = len(records) > 0; err != nil || !more {
				return err
			}
			after = records[len(records)-1].Seq
			all, err = s.appendActiveRejected(all, records)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all[:min(len(all), limit)], nil
}

func (s *Snapshot) appendActiveRejected(all []Rejected, records []graph.Record) ([]Rejected, error) {
	for _, record := range records {
		if record.Type != graph.TypeReading || !slices.Contains(s.view.Scopes, record.Scope) {
			continue
		}
		e, err := derive.Decode(record)
		if err != nil {
			return nil, err
		}
		if e.Reading == nil || len(e.Reading.Rejected) == 0 {
			continue
		}
		entries, err := s.episodeEntries(e.Scope, e.Reading.Episode)
		if err != nil {
			return nil, err
		}
		d := derive.NewEpisodeState(e.Reading.Episode, entries)
		if r := d.Current(); r != nil && !d.Retracted && r.Reading != nil && r.Reading.Seq == e.Seq {
			all = appendRejected(all, e)
		}
	}
	return all, nil
}

func appendRejected(all []Rejected, e *derive.Entry) []Rejected {
	for _, r := range e.Reading.Rejected {
		all = append(all, Rejected{e.Scope, e.Reading.Episode, e.Reading.Extractor, r})
	}
	return all
}
