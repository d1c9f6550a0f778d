package graph

import (
	"context"
	"slices"
)

// A Rejected is a claim that a check refused, with the reading that it is part of.
type Rejected struct {
	Scope     Scope  `json:"scope"`
	Episode   string `json:"episode"`
	Extractor string `json:"extractor"`
	Rejection
}

// Rejected returns up to limit rejections of active readings in the order of the log: those of one episode, or of all
// in view if id is empty.
func (g *Graph) Rejected(ctx context.Context, view View, id string, limit int) ([]Rejected, error) {
	all := []Rejected{}
	if id != "" {
		err := g.Read(ctx, view, func(s *Slice) error {
			r, err := s.revision(id)
			if err == nil && r.reading != nil {
				all = appendRejected(all, r.reading)
			}
			return err
		})
		return all[:min(len(all), limit)], err
	}
	// The log is read in batches, so that writers get their turn.
	for after, more := uint64(0), true; more && len(all) < limit; {
		more = false
		err := g.Read(ctx, view, func(s *Slice) error {
			records, err := logOf(s.store, view.Scopes, after, scanBatch)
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

func (s *Slice) appendActiveRejected(all []Rejected, records []Record) ([]Rejected, error) {
	for _, record := range records {
		if record.Type != TypeReading || !slices.Contains(s.view.Scopes, record.Scope) {
			continue
		}
		e, err := decode(record)
		if err != nil {
			return nil, err
		}
		if e.reading == nil || len(e.reading.Rejected) == 0 {
			continue
		}
		entries, err := s.episodeEntries(e.Scope, e.reading.Episode)
		if err != nil {
			return nil, err
		}
		d := newDossier(e.reading.Episode, entries)
		if r := d.current(); r != nil && !d.retracted && r.reading != nil && r.reading.Seq == e.Seq {
			all = appendRejected(all, e)
		}
	}
	return all, nil
}

func appendRejected(all []Rejected, e *entry) []Rejected {
	for _, r := range e.reading.Rejected {
		all = append(all, Rejected{e.Scope, e.reading.Episode, e.reading.Extractor, r})
	}
	return all
}
