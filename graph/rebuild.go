package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// replayBatch is about how many records one transaction of a rebuild takes.
const replayBatch = 4096

var errOldRules = errors.New("the store was derived under older rules")

// underCurrentRules runs do, after a rebuild if do finds that one is due.
func (g *Graph) underCurrentRules(ctx context.Context, do func() error) error {
	if err := do(); !errors.Is(err, errOldRules) {
		return err
	}
	if err := g.Rebuild(ctx); err != nil {
		return err
	}
	return do()
}

// Rebuild derives everything from the log again, with the same knowledge times and no model. The store stays in use
// meanwhile, and an interrupted rebuild leaves it as it was.
func (g *Graph) Rebuild(ctx context.Context) error {
	return g.rewrite(ctx, keepAll, func(*commit) error { return nil })
}

func keepAll(e *entry) (*entry, error) { return e, nil }

// rewrite replaces the store with a replay of its log, in which keep may change an entry, or drop it by returning nil.
// The last commit before the new store takes over is last.
func (g *Graph) rewrite(ctx context.Context, keep func(*entry) (*entry, error), last func(*commit) error) error {
	r := replay{keep: keep}
	return g.store.Replace(ctx,
		func(fresh Store) error {
			if err := r.run(ctx, func(read func(Reader) error) error { return g.store.View(ctx, read) }, fresh); err != nil {
				return err
			}
			return carryVectors(ctx, g.store, fresh)
		},
		func(old Reader, fresh Store) error {
			if err := r.run(ctx, func(read func(Reader) error) error { return read(old) }, fresh); err != nil {
				return err
			}
			_, err := (&Graph{Author: g.Author, Clock: g.Clock, store: fresh}).commit(ctx, last)
			return err
		})
}

// A replay copies a log into another store.
type replay struct {
	keep    func(*entry) (*entry, error)
	through uint64
	head    Head // of the old store, when the replay last caught up with it
}

// run copies the records that it has not copied yet.
func (r *replay) run(ctx context.Context, view func(func(Reader) error) error, fresh Store) error {
	for {
		var head Head
		var records []Record
		err := view(func(old Reader) (err error) {
			if head, err = currentHead(old); err == nil || errors.Is(err, errOldRules) {
				records, err = wholeCommits(old, r.through)
			}
			return err
		})
		if err == nil {
			err = r.gapless(head, records)
		}
		if err != nil {
			return err
		}
		if err := fresh.Update(ctx, func(w Writer) error { return r.copy(w, head, records) }); err != nil {
			return err
		}
		if r.head = head; len(records) == 0 {
			return nil
		}
		r.through += uint64(len(records))
		Step{Replaying, int64(r.through), int64(head.Seq)}.Report(ctx)
	}
}

// wholeCommits returns the next batch of the log. It ends where a commit did, since deriving half of one would add
// beliefs that the store never held.
func wholeCommits(old Reader, after uint64) ([]Record, error) {
	records, err := old.Log(after, replayBatch)
	for err == nil && len(records) > 0 {
		last := records[len(records)-1]
		var more []Record
		if more, err = old.Log(last.Seq, replayBatch); len(more) == 0 {
			break
		}
		if end := slices.IndexFunc(more, func(r Record) bool { return r.Known != last.Known }); end >= 0 {
			return append(records, more[:end]...), nil
		}
		records = append(records, more...)
	}
	return records, err
}

// gapless checks that records are the ones that come next.
func (r *replay) gapless(head Head, records []Record) error {
	if n := uint64(len(records)); n == 0 && r.through != head.Seq || n > 0 && records[n-1].Seq != r.through+n {
		return fmt.Errorf("%w: its log lacks a record after number %d", ErrCorrupt, r.through)
	}
	return nil
}

func (r *replay) copy(w Writer, old Head, records []Record) error {
	head, err := w.Head()
	if err != nil {
		return err
	}
	head.Store, head.Generation, head.Rules, head.Written = old.Store, old.Generation+1, RulesVersion, old.Written
	c := commit{store: w, log: newLogCache(w), head: head}
	var entries []*entry
	for _, record := range records {
		e, err := decode(record)
		if err == nil {
			e, err = r.keep(e)
		}
		if err != nil {
			return err
		}
		if e != nil {
			entries = append(entries, e)
		}
	}
	if err := c.appendAsKnown(entries); err != nil {
		return err
	}
	if len(records) == 0 {
		c.head.Clock, c.head.Known = old.Clock, old.Known
	}
	return w.PutHead(c.head)
}

// appendAsKnown appends entries at the knowledge times that they carry, which must not run backwards.
func (c *commit) appendAsKnown(entries []*entry) error {
	for len(entries) > 0 {
		known, n := entries[0].Known, 1
		for n < len(entries) && entries[n].Known == known {
			n++
		}
		if err := c.append(entries[:n], known); err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}
