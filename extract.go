package yore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/yore/yore/graph"
)

// ExtractOptions apply to one call of [Memory.Extract].
type ExtractOptions struct {
	Scopes []Scope // every scope by default
	Redo   bool    // read again the episodes that were read before
	Observer
}

// Extract embeds the passages that lack a vector, and reads facts out of the episodes that are pending. One that the
// extractor fails on stays pending: that is no error, but goes to the observer's Warn and counts as Failed.
func (m *Memory) Extract(ctx context.Context, opts ExtractOptions) (Receipt, error) {
	if m.server != nil {
		return Receipt{}, needsStore("extract, which a server does by itself,", m.name)
	}
	w := m.newWriter(opts.Observer)
	w.takeInbox(ctx)
	scopes, err := m.orEveryScope(ctx, opts.Scopes)
	if err != nil {
		return Receipt{}, err
	}
	todo := job{scopes: scopes, redo: opts.Redo, last: math.MaxUint64}
	if todo.total, err = m.countUnread(ctx, todo); err != nil {
		return Receipt{}, err
	}
	if err = w.embed(ctx, scopes, math.MaxInt); err == nil {
		w.receipt.Episodes, err = w.read(ctx, todo)
	}
	pending, _, countErr := m.graph.Pending(context.WithoutCancel(ctx), scopes)
	w.receipt.Pending = pending
	return w.receipt, cmp.Or(err, countErr)
}

// orEveryScope returns the given scopes, or all in the store if there are none.
func (m *Memory) orEveryScope(ctx context.Context, scopes []Scope) ([]Scope, error) {
	if len(scopes) == 0 {
		return m.Scopes(ctx)
	}
	return scopes, nil
}

// countUnread returns how many episodes there are in the scopes of a job for it to read.
func (m *Memory) countUnread(ctx context.Context, todo job) (int, error) {
	if todo.redo {
		stats, err := m.Stats(ctx, View{Scopes: todo.scopes})
		return stats.Episodes, err
	}
	pending, _, err := m.graph.Pending(ctx, todo.scopes)
	return pending, err
}

// A job says which episodes to read.
type job struct {
	scopes      []Scope
	redo        bool
	after, last uint64   // the stretch of the log to look in
	only        *backlog // if set, no others
	total       int      // how many are expected
}

// readSaved reads the episodes that this write saved.
func (w *writer) readSaved(ctx context.Context) error {
	saved := &w.saved
	read, err := w.read(ctx, job{after: saved.first - 1, last: saved.last, only: saved, total: saved.len()})
	w.receipt.Pending -= read
	return err
}

// read runs the extractor over a job, never holding the store while it works, and returns how many episodes it read.
func (w *writer) read(ctx context.Context, todo job) (read int, err error) {
	if todo.total == 0 || w.opts.Extractor == None {
		return 0, nil
	}
	x, err := w.extractor(ctx, w.observer.Notice)
	if err != nil {
		w.receipt.Failed++
		w.observer.Warn(fmt.Errorf("extractor %s cannot start: %w", w.opts.Extractor, err))
		return 0, nil
	}
	r := reader{writer: w, Extractor: x, progress: Progress{Stage: Reading, Total: int64(todo.total)}}
	w.observer.Progress(r.progress)
	if w.graph.IsShared() && !todo.redo {
		err = r.readShare(ctx, w.unread(ctx, todo))
	} else {
		err = r.readAll(ctx, w.unread(ctx, todo))
	}
	return r.done, err
}

// unread pages through the episodes of a job.
func (m *Memory) unread(ctx context.Context, todo job) iter.Seq2[graph.Unread, error] {
	const pageSize = 256
	return func(yield func(graph.Unread, error) bool) {
		for after := todo.after; after < todo.last; {
			page, err := m.graph.Unread(ctx, todo.scopes, after, int(min(pageSize, todo.last-after)), todo.redo)
			if err != nil {
				yield(graph.Unread{}, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, unread := range page {
				after = unread.Seq
				if (todo.only == nil || todo.only.has(unread)) && !yield(unread, nil) {
					return
				}
			}
		}
	}
}

// turnsBefore returns the exchange that came before episode in its conversation, if the store has it.
func (m *Memory) turnsBefore(ctx context.Context, episode *Episode) ([]Turn, error) {
	if episode.After == "" {
		return nil, nil
	}
	before, err := m.graph.Episode(ctx, m.resolve(View{Scopes: []Scope{episode.Scope}, All: true}), episode.After)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return before.Turns, err
}
