// Package watch keeps a memory in step with a folder of notes.
package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

// A Memory is what a watch keeps in step.
type Memory struct {
	Settings  ops.Settings
	Graph     *read.Graph
	StatePath string // what the paths of its ledgers begin with; empty if it keeps none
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
	w := &watcher{Memory: m, folder: folder, options: opts, scope: cmp.Or(opts.Scope, m.Settings.Scope)}
	if w.files, err = w.ledger(w.scope, folder.Path).read(); err != nil {
		return err
	}
	w.seen, _ = folder.Survey()
	for first := true; ; first = false {
		err := w.look(ctx, first)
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
	scope   graph.Scope
	seen    map[string]source.Stamp // at the last look
	files   map[string]followed
}

// followed is what was last saved of a file.
type followed struct {
	stamp    source.Stamp
	Episodes []string `json:"episodes"`
}

// look saves the files that have settled in a new state. It leaves the store alone if there are none.
func (w *watcher) look(ctx context.Context, first bool) error {
	paths := w.settled()
	if len(paths) == 0 && !first {
		return nil
	}
	var inputs []ingest.Input
	files := maps.Clone(w.files)
	for _, path := range paths {
		changes, now, err := w.changes(ctx, path)
		if err != nil {
			return err
		}
		items := func(context.Context) iter.Seq[source.Item] { return slices.Values(changes) }
		files[path] = now
		if _, exists := w.seen[path]; !exists {
			delete(files, path)
		} else if !source.IsNote(path) {
			items = func(ctx context.Context) iter.Seq[source.Item] { return w.folder.Read(ctx, path) }
		}
		inputs = append(inputs, ingest.FromItems(items))
	}
	receipt, err := w.Ingest(ctx, w.options.WriteOptions, inputs...)
	if err != nil {
		return err
	}
	if w.options.Saved != nil && (first || receipt.Episodes+receipt.Records+receipt.Skipped+receipt.Blocked > 0) {
		w.options.Saved(receipt)
	}
	w.files = files
	return w.record(ctx, paths, receipt.Blocked > 0)
}

// record writes only the given paths to the ledger, so that a name that a purge took from it meanwhile stays out.
func (w *watcher) record(ctx context.Context, paths []string, blocked bool) error {
	list := w.ledger(w.scope, w.folder.Path)
	files, err := list.read()
	if err != nil {
		return err
	}
	for _, path := range paths {
		files[path] = w.files[path]
	}
	if blocked {
		held, err := w.Graph.EpisodeIDs(ctx)
		if err != nil {
			return err
		}
		keepHeld(files, held)
	}
	return list.write(files)
}

// settled returns the files that changed or went, and have been so for two looks: a save in several steps is one edit.
func (w *watcher) settled() (paths []string) {
	before := w.seen
	var unreadable []string
	w.seen, unreadable = w.folder.Survey()
	for path, stamp := range w.seen {
		if stamp == before[path] && stamp != w.files[path].stamp {
			paths = append(paths, path)
		}
	}
	for path := range w.files {
		_, was := before[path]
		_, is := w.seen[path]
		hides := func(dir string) bool { return dir == "." || strings.HasPrefix(path+"/", dir+"/") }
		if !was && !is && !slices.ContainsFunc(unreadable, hides) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// changes returns the revisions that bring the store in step with a note, which may be gone.
func (w *watcher) changes(ctx context.Context, path string) (items []source.Item, now followed, err error) {
	stamp, exists := w.seen[path]
	now.stamp = stamp
	if exists && source.IsNote(path) {
		items = slices.Collect(w.folder.Read(ctx, path))
	}
	whole := true
	for _, item := range items {
		if whole = whole && item.Err == nil; item.Episode.ID != "" {
			now.Episodes = append(now.Episodes, item.Episode.ID)
		}
	}
	for _, id := range w.files[path].Episodes {
		switch {
		case slices.Contains(now.Episodes, id):
		case whole:
			items = append(items, source.Item{Episode: read.Removal(id, time.Time{}), File: path})
		default:
			now.Episodes = append(now.Episodes, id) // what cannot be read was not deleted
		}
	}
	var revisions []source.Item
	for _, item := range items {
		stored, err := w.revise(ctx, &item.Episode, stamp.Modified)
		if err != nil {
			return nil, now, err
		}
		if id := item.Episode.ID; stored || id == "" || slices.Contains(now.Episodes, id) {
			revisions = append(revisions, item)
		}
	}
	return revisions, now, ctx.Err()
}

// revise dates an episode at its edit if the store has another revision of it, and reports whether it has any.
func (w *watcher) revise(ctx context.Context, e *graph.Episode, edited time.Time) (bool, error) {
	view := graph.View{Scopes: []graph.Scope{w.scope}, AsOf: temporal.Forever - 1, KnownAt: temporal.Forever}
	stored, err := w.Graph.Episode(ctx, view, e.ID)
	if errors.Is(err, graph.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	w.Settings.Redaction().Episode(e)
	switch now := time.Now(); {
	case e.Text == stored.Text && e.Title == stored.Title && e.Kind == stored.Kind && slices.Equal(e.Paths, stored.Paths):
		e.At, e.Dating = stored.At, stored.Dating
	case edited.Truncate(time.Microsecond).After(stored.At) && !edited.After(now):
		e.At = edited
	default: // deleted, or put back from an older copy
		e.At = now
	}
	return true, nil
}
