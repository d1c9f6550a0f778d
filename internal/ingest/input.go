package ingest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/batch"
	"github.com/yore/yore/internal/notes"
	"github.com/yore/yore/internal/ops"
)

// An Input is something that episodes are read from. Its format is detected.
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

// FromItems is what items yields.
func FromItems(items func(context.Context) iter.Seq[source.Item]) Input { return Input{items: items} }

// Captured marks an input as what a coding agent kept.
func Captured(input Input) Input {
	input.captured = true
	return input
}

// Filter leaves out the items that keep refuses. It may alter the others.
func Filter(input Input, keep func(context.Context, *source.Item) bool) Input {
	items := input.items
	input.items = func(ctx context.Context) iter.Seq[source.Item] {
		return func(yield func(source.Item) bool) {
			for item := range items(ctx) {
				if keep(ctx, &item) && !yield(item) {
					return
				}
			}
		}
	}
	return input
}

// SaveInputs saves the episodes of inputs in batches. A bad line or file is not an error: the observer is warned, it
// counts as Skipped, and the rest is kept.
func (w *Write) SaveInputs(ctx context.Context, opts ops.WriteOptions, inputs []Input, reviser *notes.Reviser) error {
	var total int64
	for _, input := range inputs {
		total += input.size
	}
	log := logImport{write: w, purge: opts.ApplyPurges}
	batches := batch.Batcher[arrival]{Weigh: arrival.weight, Linger: batch.LingerTime}
	if w.settings.AtServer {
		batches.Least = batch.MinRequestWeight
	}
	err := batches.Run(ctx, w.admitted(ctx, inputs, opts.Scope, reviser), func(items []arrival) error {
		if err := log.add(ctx, items); err != nil {
			return err
		}
		if err := w.saveItems(ctx, items); err != nil {
			return err
		}
		w.Observer.Progress(ops.Progress{Stage: ops.Saving, Done: items[len(items)-1].Offset, Total: total})
		return nil
	})
	if err == nil {
		err = reviser.Finish(ctx, w.Receipt.Blocked > 0)
	}
	if err != nil {
		return err
	}
	w.Receipt.Redacted += len(w.scrubber.Episodes)
	return log.commit(ctx, len(log.held))
}

// An arrival is an item of input that is ready for its commit.
type arrival struct {
	*source.Item
	prepared write.Prepared // of an episode that is to be saved
}

// admitted yields the items of all inputs, each admitted or else with an error, and with offsets that run on.
func (w *Write) admitted(
	ctx context.Context, inputs []Input, only graph.Scope, reviser *notes.Reviser,
) iter.Seq[arrival] {
	return func(yield func(arrival) bool) {
		var base int64
		for _, input := range inputs {
			scoped := Filter(input, func(_ context.Context, item *source.Item) bool {
				item.Episode.Scope = w.scopeOf(input, *item, only)
				w.scrubber.Tally.Add(item.Redacted)
				return true
			})
			for item := range reviser.Revise(ctx, scoped.items(ctx)) {
				item.Offset += base
				next := arrival{Item: &item}
				if item.Record != nil {
					item.Err = Locate(cmp.Or(within(item.Record.Scope, only), w.scrubber.record(item.Record)), item)
				} else if item.Err == nil && !IsEmpty(item.Episode) {
					item.Err = Locate(w.admitItem(&next, only), item)
				}
				if !yield(next) {
					return
				}
			}
			base += input.size
		}
	}
}

// scopeOf returns where an item goes. One that has a directory is placed already.
func (w *Write) scopeOf(input Input, item source.Item, only graph.Scope) graph.Scope {
	scope := cmp.Or(item.Episode.Scope, only, w.settings.Scope)
	switch {
	case only != "":
		return scope
	case item.Personal && item.Dir == "":
		return graph.User
	case input.captured:
		return w.settings.CaptureScope(scope)
	}
	return scope
}

func (w *Write) admitItem(item *arrival, only graph.Scope) (err error) {
	if err := w.Admit(&item.Episode, only); err != nil || IsEmpty(item.Episode) {
		return err
	}
	item.prepared, err = w.sink.Prepare(item.Episode)
	return err
}

// Locate says in which file and line an error is.
func Locate(err error, item source.Item) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", item.Position(), err)
}

func (w *Write) saveItems(ctx context.Context, items []arrival) error {
	episodes := make([]write.Prepared, 0, len(items))
	for _, item := range items {
		if item.Notice != "" {
			w.Observer.Notice(w.settings.Redaction().Text(item.Notice))
		}
		if item.Err == nil && item.prepared != (write.Prepared{}) {
			episodes = append(episodes, item.prepared)
		} else if item.Err != nil && ctx.Err() == nil {
			w.Receipt.Skipped++
			w.Observer.Warn(item.Err)
		}
	}
	_, err := w.savePrepared(ctx, episodes)
	return err
}

func (item arrival) weight() int {
	if item.Record != nil {
		return batch.RecordWeight + len(item.Record.Body)
	}
	return batch.WeighEpisode(&item.Episode)
}
