package notes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
)

const (
	// longBytes is the length from which what is added to a part is stored apart from it, so that a running note costs
	// what was added and each addition has its own date.
	longBytes = 4 << 10
	// maxAdditions is how many places an edit may add to before it counts as a rewrite.
	maxAdditions = 8
	digits       = "0123456789"
	additionMark = "more"
)

func isAddition(id string) bool {
	return strings.HasSuffix(strings.TrimRight(id, digits), additionMark)
}

// pieces returns a part as the episodes that hold it: itself, and the additions that were made to it since it grew long.
func (ed *edit) pieces(item source.Item) []source.Item {
	id, stored := item.Episode.ID, ed.stored[item.Episode.ID].Episode
	earlier := ed.additions(id)
	if len(earlier) == 0 && (len(stored.Text) < longBytes || stored.Text == item.Episode.Text) {
		return []source.Item{ed.dated(item)}
	}
	lines, before := linesOf(item.Episode.Text), linesOf(stored.Text)
	added, rest := standing(item, earlier, lines)
	runs, grew := insertions(before, rest)
	if grew = grew && len(before) > 0; (!grew || len(runs) > 0) && holdsOnly(lines, before, earlier) {
		added, runs, grew = nil, nil, true // a repeated line was looked for in the wrong place
		for _, e := range earlier {
			kept := item
			kept.Episode = e
			kept.Episode.Scope = item.Episode.Scope
			added = append(added, kept)
		}
	}
	for _, kept := range added {
		ed.taken[kept.Episode.ID] = true
	}
	main, left := item, rest
	if !grew {
		runs, left = amongChanges(before, rest)
	}
	switch e := &main.Episode; {
	case len(runs) > maxAdditions:
		e.Text, runs = join(rest), nil
	case !grew:
		e.Text = join(left)
	case e.At.After(stored.At): // a date that has moved on is that of the additions
		e.Text, e.At = stored.Text, stored.At
	default:
		e.Text = stored.Text
	}
	for _, run := range runs {
		fresh := ed.dated(addition(item, id, run))
		fresh.Episode.ID = ed.additionID(id, fresh.Episode, earlier)
		added = append(added, ed.dated(fresh))
	}
	return append([]source.Item{ed.dated(main)}, added...)
}

// standing returns the earlier additions that a part still has, and its other lines.
func standing(part source.Item, earlier []graph.Episode, lines []line) (kept []source.Item, rest []line) {
	rest = slices.Clone(lines)
	for _, e := range slices.Backward(earlier) {
		run := linesOf(e.Text)
		at := lastIndex(rest, run, func(l line) bool { return titleAt(l, part.Episode.Title) == e.Title })
		if at < 0 {
			at = lastIndex(rest, run, func(line) bool { return true })
		}
		if at >= 0 && len(run) < len(rest) {
			item := addition(part, e.ID, rest[at:at+1])
			item.Episode.Text, item.Episode.At, item.Episode.Dating = e.Text, e.At, e.Dating
			kept, rest = append(kept, item), slices.Delete(rest, at, at+len(run))
		}
	}
	slices.Reverse(kept)
	return kept, rest
}

// holdsOnly reports whether lines are those of a part in their order, and those of its additions anywhere among them.
func holdsOnly(lines, part []line, additions []graph.Episode) bool {
	runs, ok := insertions(part, lines)
	count := map[string]int{}
	for _, l := range slices.Concat(runs...) {
		count[l.words]++
	}
	for _, e := range additions {
		for _, l := range linesOf(e.Text) {
			count[l.words]--
		}
	}
	maps.DeleteFunc(count, func(_ string, n int) bool { return n == 0 })
	return ok && len(part) > 0 && len(count) == 0
}

// additionID returns the id of the earlier addition that a fresh one is a revision of, or else a new one.
func (ed *edit) additionID(part string, fresh graph.Episode, earlier []graph.Episode) string {
	lines := lineSet(fresh.Text)
	for _, e := range earlier {
		if !ed.taken[e.ID] && (lines.holds(e.Text) > 0 || sameClock(e.At, fresh.At)) {
			ed.taken[e.ID] = true
			return e.ID
		}
	}
	return ed.take(ed.below(part) + additionMark)
}

// additions returns those that stand of a part, oldest first.
func (ed *edit) additions(id string) (found []graph.Episode) {
	for other, part := range ed.stored {
		if !part.Removed && isAddition(other) && strings.TrimRight(other, digits) == ed.below(id)+additionMark {
			found = append(found, part.Episode)
		}
	}
	slices.SortFunc(found, func(a, b graph.Episode) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return found
}

// addition returns some lines of a part as an episode.
func addition(part source.Item, id string, lines []line) source.Item {
	e := &part.Episode
	e.ID, e.Title, e.Text, e.Facts = id, titleAt(lines[0], e.Title), join(lines), nil
	return part
}

// titleAt adds to a part's title where in it a line stands.
func titleAt(l line, title string) string {
	if strings.HasPrefix(title, l.heading) {
		return title
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", l.heading, title), " ()")
}
