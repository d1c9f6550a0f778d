package notes

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
)

// An edit is the difference between a note's file and what is stored of it.
type edit struct {
	file
	id     string                   // the note's, which is not its path's if it was moved
	stored map[string]read.NotePart // by id
	taken  map[string]bool          // the ids that the file's parts have
	now    time.Time
}

func newEdit(f file, id string, stored []read.NotePart, now time.Time) *edit {
	ed := &edit{file: f, id: id, stored: map[string]read.NotePart{}, taken: map[string]bool{}, now: now}
	for _, part := range stored {
		ed.stored[part.Episode.ID] = part
	}
	return ed
}

// revisions returns all the note's parts as they are to be stored, and the removals of those that it has lost.
func (ed *edit) revisions() (items []source.Item) {
	ed.match()
	var parts []source.Item
	for _, item := range ed.items {
		if item.Err != nil {
			items = append(items, item)
		} else if item.Episode.Text != "" {
			pieces := ed.pieces(item)
			ed.allowForPurge(&pieces[0])
			parts = append(parts, pieces...)
		}
	}
	if len(items) == 0 { // what cannot be read was not deleted
		items = ed.removals(parts)
	}
	return append(parts, items...)
}

// match gives each part that is unchanged the id that it is stored under, since ids that count entries shift when one
// is put in between.
func (ed *edit) match() {
	byText := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(ed.stored)) {
		if text := ed.stored[id].Episode.Text; !isAddition(id) {
			byText[text] = append(byText[text], id)
		}
	}
	var changed []*graph.Episode
	for i := range ed.items {
		e := &ed.items[i].Episode
		if ids := byText[e.Text]; len(ids) > 0 {
			at := max(slices.Index(ids, e.ID), 0)
			e.ID, ed.taken[ids[at]] = ids[at], true
			byText[e.Text] = slices.Delete(ids, at, at+1)
		} else if e.Text != "" {
			changed = append(changed, e)
		}
	}
	var displaced []*graph.Episode
	for _, e := range changed {
		if ed.taken[e.ID] {
			displaced = append(displaced, e)
		}
		ed.taken[e.ID] = true
	}
	for _, e := range displaced {
		e.ID = ed.take(ed.below(e.ID))
	}
}

// below returns what the ids that derive from a part's begin with. All of a note's have one "#", after its own.
func (ed *edit) below(id string) string {
	if id == ed.id {
		return id + "#"
	}
	return id + "."
}

// take returns a new id, which is the prefix and a number.
func (ed *edit) take(prefix string) string {
	for n := 1; ; n++ {
		if id := fmt.Sprint(prefix, n); !ed.taken[id] && ed.stored[id].Episode.ID == "" {
			ed.taken[id] = true
			return id
		}
	}
}

// dated returns a part with the date of its revision. That is the stored one if it says the same, else that of the edit,
// so that what it said before stays in history. The record of a day keeps its day: an edit corrects it.
func (ed *edit) dated(item source.Item) source.Item {
	e := &item.Episode
	part, known := ed.stored[e.ID]
	stored := part.Episode
	stated := e.Dating == graph.DateStated
	sinceEdited := part.Revised && !part.Removed && e.At.Before(stored.At) && !stored.At.After(ed.now)
	switch {
	case !known:
	case e.Text == stored.Text && reflect.DeepEqual(e.Facts, stored.Facts):
		if !stated || sinceEdited || sameClock(e.At, stored.At) {
			e.At, e.Dating = stored.At, stored.Dating
		}
	case stated && e.At.After(stored.At) && !sameClock(e.At, stored.At):
	case !part.Removed && sameClock(ed.Stamp.Modified, stored.At): // no edit: what is stored lacks some purged words
		e.At = stored.At
	case !item.Edited.IsZero() || sinceEdited:
		e.At = ed.after(stored.At, item.Edited)
	case sameClock(e.At, stored.At):
		e.At = stored.At
	}
	return item
}

// allowForPurge prepares a part that seems new, and was edited after its date, for having been purged.
func (ed *edit) allowForPurge(item *source.Item) {
	e := &item.Episode
	if _, known := ed.stored[e.ID]; !known && !item.Edited.IsZero() && ed.Stamp.Modified.After(e.At) {
		id := ed.take(ed.below(e.ID) + additionMark)
		e.Addition = &graph.Addition{Suffix: id[len(e.ID):], At: ed.after(e.At, item.Edited)}
	}
}

// sameClock reports whether a and b are one date, which may have been read in two zones by someone who travels.
func sameClock(a, b time.Time) bool {
	const layout = "2006-01-02 15:04:05.000000"
	return a.UnixMicro() == b.UnixMicro() || a.Format(layout) == b.Format(layout)
}

// after returns when a part of the given date was edited: when the note says, or the file, or else now, as for a file
// that was deleted or put back from an older copy.
func (ed *edit) after(stored, said time.Time) time.Time {
	for _, at := range []time.Time{said, ed.Stamp.Modified} {
		if at.Truncate(time.Microsecond).After(stored) && !at.After(ed.now) {
			return at
		}
	}
	return ed.now
}

// removals ends the stored parts that the file has lost. An entry that is there under another date is withdrawn instead.
// The oldest entries of a journal that goes on were only cleared away, and stand.
func (ed *edit) removals(parts []source.Item) (items []source.Item) {
	var (
		entries   []string // that are new or changed
		clearedTo time.Time
		oldest    *graph.Episode
	)
	for i, item := range parts {
		if e := &parts[i].Episode; item.Edited.IsZero() {
			if e.Text != ed.stored[e.ID].Episode.Text {
				entries = append(entries, e.Text)
			}
			if oldest == nil || e.At.Before(oldest.At) {
				oldest = e
			}
		}
	}
	if oldest != nil && oldest.Text == ed.stored[oldest.ID].Episode.Text {
		clearedTo = oldest.At
	}
	lines := lineSet(entries...)
	for _, id := range slices.Sorted(maps.Keys(ed.stored)) {
		lost := ed.stored[id].Episode
		at := ed.after(lost.At, time.Time{})
		switch isEntry := lost.Dating == graph.DateStated; {
		case ed.taken[id] || ed.stored[id].Removed:
			continue
		case isEntry && !isAddition(id) && lines.holds(lost.Text) > 0.5:
			at = lost.At
		case isEntry && lost.At.Before(clearedTo):
			continue
		}
		removal := ed.items[len(ed.items)-1] // for its file
		removal.Episode = read.Removal(id, at)
		removal.Episode.Scope = ed.items[0].Episode.Scope
		items = append(items, removal)
	}
	return items
}
