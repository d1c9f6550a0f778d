package yore

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph/write"
)

// An Input is something that [Memory.Ingest] reads episodes from. Its format is detected.
type Input struct {
	items func(context.Context) iter.Seq[source.Item]
	size  int64 // in bytes; 0 if unknown

	captured bool // all of it is what a coding agent kept
}

// FromPath is the file at path, or the files in the folder there.
func FromPath(path string) Input {
	return Input{
		items: func(ctx context.Context) iter.Seq[source.Item] { return source.ReadPath(ctx, path) },
		size:  source.Size(path),
	}
}

// FromFS is the file or folder at root in fsys.
func FromFS(fsys fs.FS, root string) Input {
	return Input{items: func(ctx context.Context) iter.Seq[source.Item] { return source.ReadFS(ctx, fsys, root) }}
}

// FromReader is the content of r. Messages call it name.
func FromReader(r io.Reader, name string) Input {
	return Input{items: func(ctx context.Context) iter.Seq[source.Item] { return source.Read(ctx, r, name) }}
}

// Ingest saves the episodes of inputs, and then reads facts out of their text. Episodes that the store already has
// change nothing. A bad line or file is not an error: it goes to the observer's Warn and counts as Skipped, and the
// rest is kept. An exported log is taken as it is, and no extractor reads it. Unless opts has a scope, a
// transcript goes to the [ScopeOf] its working directory, or at a server to the private scope beside that.
func (m *Memory) Ingest(ctx context.Context, opts WriteOptions, inputs ...Input) (Receipt, error) {
	var total int64
	for _, input := range inputs {
		total += input.size
	}
	w := m.newWriter(opts.Observer)
	if opts.ApplyPurges {
		if err := m.emptyInbox(ctx); err != nil {
			return Receipt{}, err
		}
	}
	w.takeInbox(ctx)
	log := logImport{writer: w, purge: opts.ApplyPurges}
	routes := &router{fallback: cmp.Or(opts.Unplaced, m.opts.Scope), keep: m.captureScope, scopes: map[string]Scope{}}
	batches := batcher[arrival]{weigh: arrival.weight, linger: lingerTime}
	if m.server != nil {
		batches.least = minRequestWeight
	}
	err := batches.run(ctx, m.admitted(ctx, inputs, opts.Scope, routes), func(items []arrival) error {
		if err := log.add(ctx, items); err != nil {
			return err
		}
		if err := w.saveItems(ctx, items); err != nil {
			return err
		}
		w.observer.Progress(Progress{Stage: Saving, Done: items[len(items)-1].Offset, Total: total})
		return nil
	})
	if err == nil {
		routes.explain(w.observer.Notice)
		err = log.commit(ctx, len(log.held))
	}
	if err == nil && w.receipt.Records > 0 {
		w.scopes, err = m.Scopes(ctx)
	}
	if err == nil {
		err = w.embed(ctx, w.scopes, math.MaxInt)
	}
	if err == nil {
		err = w.readSaved(ctx)
	}
	return w.receipt, err
}

// An arrival is an item of input that is ready for its commit.
type arrival struct {
	*source.Item
	prepared write.Prepared // of an episode that is to be saved
}

// admitted yields the items of all inputs, each admitted or else with an error, and with offsets that run on.
func (m *Memory) admitted(ctx context.Context, inputs []Input, only Scope, routes *router) iter.Seq[arrival] {
	return func(yield func(arrival) bool) {
		var base int64
		for _, input := range inputs {
			for item := range input.items(ctx) {
				item.Offset += base
				next := arrival{Item: &item}
				if input.captured && only == "" {
					item.Episode.Scope = m.captureScope(cmp.Or(item.Episode.Scope, m.opts.Scope))
				}
				if item.Record != nil {
					item.Err = locate(within(item.Record.Scope, only), item)
				} else if item.Err == nil {
					item.Err = locate(m.admitItem(&next, only, routes), item)
				}
				if !yield(next) {
					return
				}
			}
			base += input.size
		}
	}
}

func (m *Memory) admitItem(item *arrival, only Scope, routes *router) (err error) {
	if only == "" && item.Dir != "" {
		if item.Episode.Scope, err = routes.scope(item.Dir); err != nil {
			return err
		}
	}
	if err := m.admit(&item.Episode, only); err != nil || isEmpty(item.Episode) {
		return err
	}
	item.prepared, err = m.graph.Prepare(item.Episode)
	return err
}

func locate(err error, item source.Item) error {
	switch {
	case err == nil:
		return nil
	case item.Line > 0:
		return fmt.Errorf("%s, line %d: %w", item.File, item.Line, err)
	}
	return fmt.Errorf("%s: %w", item.File, err)
}

func (w *writer) saveItems(ctx context.Context, items []arrival) error {
	episodes := make([]write.Prepared, 0, len(items))
	for _, item := range items {
		if item.Err == nil && item.prepared != (write.Prepared{}) {
			episodes = append(episodes, item.prepared)
		} else if item.Err != nil && ctx.Err() == nil {
			w.receipt.Skipped++
			w.observer.Warn(item.Err)
		}
	}
	_, err := w.savePrepared(ctx, episodes)
	return err
}

func (item arrival) weight() int {
	if item.Record != nil {
		return recordWeight + len(item.Record.Body)
	}
	return weighEpisode(&item.Episode)
}

func weighEpisode(episode *Episode) int {
	weight := recordWeight*(1+len(episode.Facts)) + len(episode.Text)
	for _, turn := range episode.Turns {
		weight += recordWeight + len(turn.Text)
	}
	return weight
}
