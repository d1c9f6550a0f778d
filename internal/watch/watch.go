// Package watch keeps a memory in step with a folder of notes.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/notes"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

// A Memory is what a watch keeps in step.
type Memory struct {
	Scope     graph.Scope // unless the options give one
	StatePath string      // what the paths of its own files begin with; empty if it keeps none
	Ingest    func(context.Context, ops.WriteOptions, ...ingest.Input) (ops.Receipt, error)
}

// Options apply to Watch.
type Options struct {
	ops.WriteOptions
	Interval time.Duration     // between looks at the folder; 0 to look once and return
	Saved    func(ops.Receipt) // told of the first look, and of each later one that found a change
}

// Watch keeps memory in step with the notes in and below dir until ctx ends. An edit is a revision, dated when it was
// made: what it removes ends then, and stays in history. So does all that a deleted note or section said.
func (m Memory) Watch(ctx context.Context, dir string, opts Options) error {
	folder, err := source.OpenFolder(dir)
	if err != nil {
		return fmt.Errorf("%q is not a folder that can be read: %w", dir, cmp.Or(errors.Unwrap(err), err))
	}
	known, err := notes.Below(statedir.Dir(m.StatePath), folder.Path)
	if err != nil {
		return err
	}
	old := m.ledger(cmp.Or(opts.Scope, m.Scope), folder.Path)
	w := &watcher{Memory: m, folder: folder, options: opts, seen: folder.Survey(), saved: map[string]source.Stamp{}}
	for _, path := range append(known, old.paths()...) {
		w.saved[path] = source.Stamp{}
	}
	for first := true; ; first = false {
		err := w.look(ctx, first)
		if first && err == nil {
			err = old.remove()
		}
		if opts.Interval <= 0 || err != nil && !errors.Is(err, graph.ErrBusy) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(opts.Interval):
		}
	}
}

type watcher struct {
	Memory
	folder  source.Folder
	options Options
	seen    map[string]source.Stamp // at the last look
	saved   map[string]source.Stamp // zero for a file that an earlier run saved
}

// look saves the files that have settled in a new state. It leaves the store alone if there are none.
func (w *watcher) look(ctx context.Context, first bool) error {
	changed, gone := w.settled()
	if len(changed)+len(gone) == 0 && !first {
		return nil
	}
	receipt, err := w.Ingest(ctx, w.options.WriteOptions, ingest.FromItems(w.items(changed, gone)))
	if err != nil {
		return err
	}
	if w.options.Saved != nil && (first || receipt.Episodes+receipt.Records+receipt.Skipped+receipt.Blocked > 0) {
		w.options.Saved(receipt)
	}
	for _, path := range changed {
		w.saved[path] = w.seen[path]
	}
	for _, path := range gone {
		delete(w.saved, path)
	}
	return nil
}

// settled returns the files that changed or went, and have been so for two looks: a save in several steps is one edit.
func (w *watcher) settled() (changed, gone []string) {
	before := w.seen
	w.seen = w.folder.Survey()
	for path, stamp := range w.seen {
		if stamp == before[path] && stamp != w.saved[path] {
			changed = append(changed, path)
		}
	}
	for path := range w.saved {
		_, was := before[path]
		if _, is := w.seen[path]; !was && !is && w.folder.Lacks(path) {
			gone = append(gone, path)
		}
	}
	slices.Sort(changed)
	slices.Sort(gone)
	return changed, gone
}

// items reads the files that changed, and then gives those that went as empty notes, by when it is known which of them
// were only moved.
func (w *watcher) items(changed, gone []string) func(context.Context) iter.Seq[source.Item] {
	return func(ctx context.Context) iter.Seq[source.Item] {
		return func(yield func(source.Item) bool) {
			for _, path := range changed {
				for item := range w.folder.Read(ctx, path) {
					if item.Note != nil {
						item.Edited = cmp.Or(item.Edited, item.Note.Stamp.Modified) // even for the record of a day
					}
					if !yield(item) {
						return
					}
				}
			}
			for _, path := range gone {
				if !yield(source.Item{Note: w.folder.Note(path), File: path}) {
					return
				}
			}
		}
	}
}
