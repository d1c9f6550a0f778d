// Package reading has an extractor read the episodes that are pending, and commits what it finds.
package reading

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
)

// A Run is one call that reads episodes. A failure of the extractor is no error: the episode stays pending, the
// observer is warned, and the receipt counts it.
type Run struct {
	Graph    *write.Graph
	Settings ops.Settings
	Observer ops.Observer // with no nil function
	Receipt  *ops.Receipt
	// QuietSince, if set, keeps a model from a captured session that has spoken since then.
	QuietSince time.Time
}

// A Choice says which episodes to read besides those that are simply pending.
type Choice struct {
	Redo   bool // all that were read before, or given up on
	Failed bool // those that were given up on
}

// Pending reads the pending episodes of some scopes and those that are chosen, and returns how many it read.
func (w Run) Pending(ctx context.Context, scopes []graph.Scope, also Choice) (_ int, err error) {
	if w.Settings.Extractor == ops.None {
		return 0, nil // and spare counting what will wait for good
	}
	todo := job{scopes: scopes, redo: also.Redo, retry: also.Redo || also.Failed, last: math.MaxUint64}
	if todo.total, err = w.countUnread(ctx, todo); err != nil {
		return 0, err
	}
	return w.read(ctx, todo)
}

// countUnread returns how many episodes there are in the scopes of a job for it to read.
func (w Run) countUnread(ctx context.Context, todo job) (int, error) {
	if todo.redo {
		stats, err := w.Graph.Stats(ctx, w.Settings.Resolve(ops.View{Scopes: todo.scopes}))
		return stats.Episodes, err
	}
	backlog, err := w.Graph.Pending(ctx, todo.scopes)
	if todo.retry {
		return backlog.Pending, err
	}
	return backlog.Pending - backlog.GivenUp, err
}

// A job says which episodes to read.
type job struct {
	scopes      []graph.Scope
	redo        bool
	retry       bool     // those too that were given up on
	after, last uint64   // the stretch of the log to look in
	only        *Backlog // if set, no others
	total       int      // how many are expected
}

// Saved reads the episodes that a write saved.
func (w Run) Saved(ctx context.Context, saved *Backlog) error {
	read, err := w.read(ctx, job{after: saved.first - 1, last: saved.last, only: saved, total: saved.Len()})
	w.Receipt.Pending -= read
	return err
}

// read runs the extractor over a job, never holding the store while it works, and returns how many episodes it read.
func (w Run) read(ctx context.Context, todo job) (read int, err error) {
	if todo.total == 0 || w.Settings.Extractor == ops.None {
		return 0, nil
	}
	r := &reader{Run: w, job: todo, progress: ops.Progress{Stage: ops.Reading, Total: int64(todo.total)}}
	x, err := models.Choice(w.Settings.Options).NewExtractor(ctx, w.Observer.Notice)
	if err != nil {
		w.Receipt.Failed++
		w.Observer.Warn(fmt.Errorf("extractor %s cannot start: %w", w.Settings.Extractor, err))
	}
	w.Observer.Progress(r.progress)
	if model, ok := x.(extract.Model); ok || err != nil {
		err = (&modelReader{reader: r, model: model}).run(ctx)
	} else {
		err = r.byRules(ctx, x)
	}
	if err == nil && r.doubter != nil && todo.only != nil && todo.total == 1 { // for more, it would slow an import
		w.Receipt.Doubts, err = review.RaisedBy(ctx, w.Graph.Graph, *r.doubter)
	}
	return r.done, err
}

// pages yields the episodes of a job, in the order of the log. No page is empty.
func (w Run) pages(ctx context.Context, todo job) iter.Seq2[[]graph.Unread, error] {
	const pageSize = 256
	return func(yield func([]graph.Unread, error) bool) {
		for after := todo.after; after < todo.last; {
			page, err := w.Graph.Unread(ctx, todo.scopes, after, int(min(pageSize, todo.last-after)), todo.redo)
			if err != nil {
				yield(nil, err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			after = page[len(page)-1].Seq
			page = slices.DeleteFunc(page, func(u graph.Unread) bool {
				return u.Seq > todo.last || todo.only != nil && !todo.only.has(u) || u.Tries >= graph.MaxTries && !todo.retry
			})
			if len(page) > 0 && !yield(page, nil) {
				return
			}
		}
	}
}

func (w Run) eachPage(ctx context.Context, todo job, do func([]graph.Unread) error) error {
	for page, err := range w.pages(ctx, todo) {
		if err == nil {
			err = do(page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// turnsBefore returns the exchange that came before episode in its conversation, if the store has it.
func (w Run) turnsBefore(ctx context.Context, episode *graph.Episode) ([]graph.Turn, error) {
	if episode.After == "" {
		return nil, nil
	}
	before, err := w.Graph.Episode(ctx, w.Settings.Resolve(ops.View{Scopes: []graph.Scope{episode.Scope}, All: true}), episode.After)
	if errors.Is(err, graph.ErrNotFound) {
		return nil, nil
	}
	return before.Turns, err
}
