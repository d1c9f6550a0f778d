package graph

import (
	"bytes"
	"context"
	"slices"
)

// An Unread is a revision of an episode for an extractor to read.
type Unread struct {
	Episode  Episode
	Revision Digest
	Seq      uint64
	Failure  string // why the last attempt failed, if one did
}

// A ScopedReading is a reading with the scope of its episode.
type ScopedReading struct {
	Scope Scope
	Reading
}

func (e *entry) unread() Unread {
	return Unread{Episode: *e.episode, Revision: e.revision(), Seq: e.Seq}
}

// Unread returns up to limit episodes that await a reading, in the order of the log, from the one after the Seq
// given. With redo it returns those that were read as well. No scopes means all.
func (g *Graph) Unread(ctx context.Context, scopes []Scope, after uint64, limit int, redo bool) ([]Unread, error) {
	if redo {
		return g.readable(ctx, scopes, after, limit)
	}
	var unread []Unread
	err := g.view(ctx, func(r Reader) error {
		rows, err := r.Pending(scopes, after, limit)
		if err != nil {
			return err
		}
		seqs := make([]uint64, len(rows))
		for i, row := range rows {
			seqs[i] = row.Seq
		}
		entries, err := newLogCache(r).load(seqs...)
		for i, e := range entries {
			unread = append(unread, e.unread())
			unread[i].Failure = rows[i].Failure
		}
		return err
	})
	return unread, err
}

// readable returns the current revisions that have text.
func (g *Graph) readable(ctx context.Context, scopes []Scope, after uint64, limit int) ([]Unread, error) {
	var unread []Unread
	for more := true; more && len(unread) < limit; {
		err := g.view(ctx, func(r Reader) error {
			records, err := logOf(r, scopes, after, scanBatch)
			if more = len(records) > 0; err != nil || !more {
				return err
			}
			after = records[len(records)-1].Seq
			current, err := currentRevisions(r, slices.DeleteFunc(records, func(record Record) bool {
				return record.Type != TypeEpisode || len(scopes) > 0 && !slices.Contains(scopes, record.Scope)
			}))
			for _, e := range current {
				if e.episode.readable() {
					unread = append(unread, e.unread())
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
func currentRevisions(r Reader, records []Record) ([]*entry, error) {
	log := newLogCache(r)
	var entries []*entry
	for _, record := range records {
		e, err := decode(record)
		if err != nil {
			return nil, err
		}
		if log.entries[e.Seq] = e; e.episode != nil {
			entries = append(entries, e)
		}
	}
	stored, err := dossiers(r, log, namesOf(entries))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		d := stored[e.name()]
		return d.retracted || d.current() == nil || d.current().Seq != e.Seq
	}), nil
}

// AddReadings stores readings in one commit. It drops one that would change nothing, and one whose episode was purged
// or revised while it was being read.
func (g *Graph) AddReadings(ctx context.Context, readings []ScopedReading) (Outcome, error) {
	if len(readings) == 0 {
		return Outcome{}, nil
	}
	entries := make([]*entry, len(readings))
	for i, r := range readings {
		var err error
		if entries[i], err = newEntry(TypeReading, r.Scope, r.withoutInvalid()); err != nil {
			return Outcome{}, err
		}
	}
	return g.commit(ctx, func(c *commit) error {
		stored, err := dossiers(c.store, c.log, namesOf(entries))
		if err != nil {
			return err
		}
		return c.write(slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !stored[e.name()].wants(e) })...)
	})
}

// withoutInvalid rejects the claims that cannot be stored, so that one does not sink the rest.
func (r Reading) withoutInvalid() Reading {
	valid := make([]Claim, 0, len(r.Claims))
	for _, c := range r.Claims {
		if err := c.Validate(); err != nil {
			c.Confidence, c.Importance = nil, nil
			r.Rejected = append(slices.Clip(r.Rejected), Rejection{c, err.Error()})
		} else {
			valid = append(valid, c)
		}
	}
	r.Claims = valid
	return r
}

// wants reports whether a new reading would become active and differs from the one that is.
func (d *dossier) wants(e *entry) bool {
	return slices.ContainsFunc(d.revisions, func(r revision) bool {
		return r.revision() == e.reading.Revision && r.yieldsTo(e.reading) &&
			(r.reading == nil || !bytes.Equal(r.reading.Body, e.Body))
	})
}

// NoteFailure records why an extractor could not read u, which stays pending.
func (g *Graph) NoteFailure(ctx context.Context, u Unread, cause error) error {
	_, err := g.commit(ctx, func(c *commit) error {
		name := episodeName{u.Episode.Scope, u.Episode.ID}
		stored, err := dossiers(c.store, c.log, []episodeName{name})
		if err != nil || stored[name].unread() == 0 {
			return err
		}
		return c.store.PutPending([]PendingRow{{stored[name].unread(), name.scope, cause.Error()}}, nil)
	})
	return err
}
