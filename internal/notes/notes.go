// Package notes holds a note as it reads now against what a memory has of it, and works out the revisions that bring
// the memory in step: an edit is dated when it was made, what is gone ends, and a note that was moved keeps its id.
package notes

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

// batchBytes is how much of the notes may wait to be looked up together.
const batchBytes = 1 << 20

// A Reviser serves one write.
type Reviser struct {
	Memory    ops.Service
	Redaction redact.Policy
	State     statedir.Folder

	places  *places                  // nil until a note comes
	unknown map[graph.Scope][]string // the ids of the notes that the memory had nothing of
	err     error
}

// A file is the items of one note.
type file struct {
	*source.Note
	items []source.Item
}

// Revise yields items, which must have their scopes, with those of each note replaced by its revisions. It stops at an
// error, which Finish returns.
func (r *Reviser) Revise(ctx context.Context, items iter.Seq[source.Item]) iter.Seq[source.Item] {
	return func(yield func(source.Item) bool) {
		var (
			batch []file
			size  int64
			scope graph.Scope // of the batch
		)
		flush := func() bool {
			var revised []source.Item
			if len(batch) > 0 && r.err == nil {
				revised, r.err = r.revise(ctx, scope, batch)
			}
			batch, size = nil, 0
			return r.err == nil && !slices.ContainsFunc(revised, func(item source.Item) bool { return !yield(item) })
		}
		for item := range items {
			switch last := len(batch) - 1; {
			case item.Note == nil:
				if !flush() || !yield(item) {
					return
				}
			case last >= 0 && batch[last].Note == item.Note:
				batch[last].items = append(batch[last].items, item)
			case (len(batch) == read.MaxNotes || size > batchBytes || item.Episode.Scope != scope) && !flush():
				return
			default:
				batch, size = append(batch, file{item.Note, []source.Item{item}}), size+item.Note.Stamp.Size
				scope = item.Episode.Scope
			}
		}
		flush()
	}
}

// Finish records where the notes are, once their revisions are saved. If some were blocked as purged, their names must
// not come back either.
func (r *Reviser) Finish(ctx context.Context, blocked bool) error {
	if r.err != nil || r.places == nil {
		return r.err
	}
	if !blocked {
		clear(r.unknown)
	}
	for scope, ids := range r.unknown {
		stored, err := r.stored(ctx, scope, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if len(stored[id]) == 0 {
				delete(r.places.byPath, r.places.pathOf[id])
			}
		}
	}
	return r.places.save(ctx, r.State)
}

func (r *Reviser) revise(ctx context.Context, scope graph.Scope, batch []file) (revised []source.Item, err error) {
	if r.places == nil {
		r.unknown = map[graph.Scope][]string{}
		if r.places, err = readPlaces(r.State); err != nil {
			return nil, err
		}
	}
	var ids []string
	for _, f := range batch {
		ids = append(append(ids, r.places.id(f.Note)), r.places.formerIDs(f.Note)...)
	}
	stored, err := r.stored(ctx, scope, ids)
	if err != nil {
		return nil, err
	}
	for _, f := range batch {
		id := r.identify(f, stored)
		if len(stored[id]) == 0 {
			r.unknown[scope] = append(r.unknown[scope], id)
		}
		for i := range f.items {
			if e := &f.items[i].Episode; e.ID != "" {
				if e.ID = id + strings.TrimPrefix(e.ID, f.ID); len(stored[id]) > 0 {
					r.Redaction.Episode(e) // as what is stored was
				}
			}
		}
		revised = append(revised, newEdit(f, id, stored[id], time.Now()).revisions()...)
	}
	return revised, nil
}

// stored returns what a scope has of some notes, by their ids.
func (r *Reviser) stored(ctx context.Context, scope graph.Scope, ids []string) (map[string][]read.NotePart, error) {
	slices.Sort(ids)
	stored, view := map[string][]read.NotePart{}, ops.View{Scopes: []graph.Scope{scope}}
	for some := range slices.Chunk(slices.Compact(slices.Clone(ids)), read.MaxNotes) {
		parts, err := ops.NoteParts.Call(ctx, r.Memory, view, ops.NotePartsIn{IDs: some})
		if err != nil {
			return nil, err
		}
		for i := range min(len(some), len(parts)) {
			stored[some[i]] = parts[i]
		}
	}
	return stored, nil
}

// identify returns the id of a note. One in a new place is the note that has left another, if it says mostly the same.
func (r *Reviser) identify(f file, stored map[string][]read.NotePart) string {
	id := r.places.id(f.Note)
	var now []string
	for _, item := range f.items {
		now = append(now, item.Episode.Text)
	}
	if former := r.places.formerIDs(f.Note); len(stored[id]) == 0 && len(former) > 0 {
		lines, best := lineSet(now...), 0.5
		for _, other := range former {
			var before []string
			for _, part := range stored[other] {
				if !part.Removed {
					before = append(before, part.Episode.Text)
				}
			}
			if share := lines.holds(before...); share > best {
				id, best = other, share
			}
		}
	}
	if f.items[0].Episode.ID != "" {
		r.places.put(f.Note, id)
	}
	return id
}

// A set has the lines of a text.
type set map[string]bool

func lineSet(texts ...string) set {
	lines := set{}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}

// holds returns the share of the texts' bytes that are in lines of s. Headings do not count, as templates repeat them.
func (s set) holds(texts ...string) float64 {
	var held, all int
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); !isHeading(line) {
			if all += len(line); s[line] {
				held += len(line)
			}
		}
	}
	return float64(held) / float64(max(all, 1))
}

func isHeading(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
}
