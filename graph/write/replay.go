package write

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// replayBatch is about how many records one transaction of a rebuild takes.
const replayBatch = 4096

// A replay copies a log into another store.
type replay struct {
	keep func(*derive.Entry) (*derive.Entry, error)
	only []graph.Scope // if set, no others are copied, and records keep their numbers, since the rest of the log stays
	seen read.Births   // of those

	sparse bool // not every number has a record

	through       uint64 // the number of the last record read
	read, dropped uint64
	head          graph.Head // of the old store, when the replay last caught up with it
}

type readLog = func(graph.Reader, graph.Cut) error

// follow copies from a store that stays in use.
func (r *replay) follow(ctx context.Context, old, fresh graph.Store) error {
	return r.run(ctx, func(use readLog) error { return graph.ViewLog(ctx, old, r.only, use) }, fresh)
}

// run copies the records that it has not copied yet.
func (r *replay) run(ctx context.Context, view func(readLog) error, fresh graph.Store) error {
	for {
		var records []graph.Record
		if err := view(func(old graph.Reader, cut graph.Cut) (err error) {
			records, err = r.next(old, cut)
			return err
		}); err != nil {
			return err
		}
		if err := fresh.Update(ctx, func(w graph.Writer) error {
			return r.copy(w, records)
		}); err != nil || len(records) == 0 {
			return err
		}
		graph.Step{Task: graph.Replaying, Done: int64(r.through), Total: int64(r.head.Seq)}.Report(ctx)
	}
}

// next returns the next batch of the log, and checks that nothing is missing before its end.
func (r *replay) next(old graph.Reader, cut graph.Cut) ([]graph.Record, error) {
	head, err := read.CurrentHead(old)
	if err != nil && (r.only != nil || !errors.Is(err, read.ErrOldRules)) {
		return nil, err
	}
	// Were another rewrite overlooked, what was copied before a purge would come back.
	if r.only == nil && r.read > 0 && head.Generation != r.head.Generation {
		return nil, read.ErrReplaced
	}
	if err := r.seen.Check(old, r.only); err != nil {
		return nil, err
	}
	records, err := r.wholeCommits(old)
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(record graph.Record) bool { return record.Seq > cut.Seq })
	head.Seq, head.Known = cut.Seq, cut.Known
	before, end := r.through, head.Seq
	if len(records) > 0 {
		end = records[len(records)-1].Seq
		r.through = end
	}
	if r.head, r.read = head, r.read+uint64(len(records)); !r.sparse && end > r.read {
		return nil, fmt.Errorf("%w: its log lacks a record after number %d", graph.ErrCorrupt, before)
	}
	return records, nil
}

// wholeCommits returns a batch that ends where a commit did, since deriving half of one would add beliefs that the
// store never held.
func (r *replay) wholeCommits(old graph.Reader) ([]graph.Record, error) {
	records, err := read.LogOf(old, r.only, r.through, replayBatch)
	for err == nil && len(records) > 0 {
		last := records[len(records)-1]
		var more []graph.Record
		if more, err = read.LogOf(old, r.only, last.Seq, replayBatch); len(more) == 0 {
			break
		}
		if end := slices.IndexFunc(more, func(r graph.Record) bool { return r.Known != last.Known }); end >= 0 {
			return append(records, more[:end]...), nil
		}
		records = append(records, more...)
	}
	return records, err
}

// copy enters what is kept of records. With none, it makes the head follow on from the old one.
func (r *replay) copy(w graph.Writer, records []graph.Record) error {
	head := r.head
	head.Generation, head.Rules = head.Generation+1, graph.RulesVersion
	var entries []*derive.Entry
	for _, record := range records {
		e, err := derive.Decode(record)
		if err == nil {
			e, err = r.keep(e)
		}
		switch {
		case err != nil:
			return err
		case e == nil:
			r.dropped++
		default:
			e.Seq = r.renumbered(record.Seq)
			entries = append(entries, e)
		}
	}
	c := Commit{store: w, Log: derive.NewLogCache(w), head: head}
	if err := c.enterAsKnown(entries); err != nil || len(records) > 0 {
		return err
	}
	head.Seq = r.renumbered(head.Seq)
	return w.PutHead(head)
}

func (r *replay) renumbered(seq uint64) uint64 {
	if r.only != nil {
		return seq
	}
	return seq - r.dropped
}

// enterAsKnown enters numbered entries at the knowledge times that they carry, which must not run backwards.
func (c *Commit) enterAsKnown(entries []*derive.Entry) error {
	for len(entries) > 0 {
		known, n := entries[0].Known, 1
		for n < len(entries) && entries[n].Known == known {
			n++
		}
		if err := c.enter(entries[:n], known); err != nil {
			return err
		}
		entries = entries[n:]
	}
	return nil
}
