package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/temporal"
)

// pageStatements is how many statements a page holds before it ends at the next break in its timeline.
const pageStatements = 16

// An edit changes one statement of a slot.
type edit struct {
	op editOp
	*Statement
}

type editOp uint8

// The operations, in the order in which they apply.
const (
	remove editOp = iota
	put
	limit // set the Limit of the statement that is there
)

// A laneUpdate is the edits of one lane, with the pages that they can affect.
type laneUpdate struct {
	query PageQuery
	edits []edit

	pages         []Page // to be replaced
	next          *Page  // read only for how it ends what is in pages
	before, after timeline
}

// updateLanes applies edits to their slots, and returns the timelines around them, before and after.
func (d *deriver) updateLanes(edits map[Slot][]edit) ([]*laneUpdate, error) {
	updates, err := d.plan(edits)
	if err != nil {
		return nil, err
	}
	for open := updates; len(open) > 0; {
		if open, err = d.attempt(open); err != nil {
			return nil, err
		}
	}
	var stale, fresh []Page
	for _, u := range updates {
		stale, fresh = append(stale, u.pages...), append(fresh, u.repage()...)
	}
	return updates, d.store.PutPages(d.scope, stale, fresh)
}

// plan sorts edits into lanes.
func (d *deriver) plan(edits map[Slot][]edit) ([]*laneUpdate, error) {
	slots := slices.SortedFunc(maps.Keys(edits), compareSlots)
	shared, err := d.store.Shared(d.scope, slots)
	if err != nil {
		return nil, err
	}
	var updates []*laneUpdate
	for i, slot := range slots {
		contests := func(e edit) bool { return e.lane(slot.Side) == 0 }
		if shared[i] || slices.ContainsFunc(edits[slot], contests) {
			u := newLaneUpdate(slot, 0, edits[slot])
			u.query.Whole = !shared[i] // its lanes become one
			updates = append(updates, u)
			continue
		}
		rest := edits[slot]
		slices.SortStableFunc(rest, func(a, b edit) int { return cmp.Compare(a.lane(slot.Side), b.lane(slot.Side)) })
		for len(rest) > 0 {
			lane, n := rest[0].lane(slot.Side), 1
			for n < len(rest) && rest[n].lane(slot.Side) == lane {
				n++
			}
			updates, rest = append(updates, newLaneUpdate(slot, lane, rest[:n])), rest[n:]
		}
	}
	return updates, nil
}

func compareSlots(a, b Slot) int {
	return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Predicate, b.Predicate), cmp.Compare(a.Context, b.Context))
}

func newLaneUpdate(slot Slot, lane Key, edits []edit) *laneUpdate {
	u := &laneUpdate{query: PageQuery{Slot: slot, Lane: lane, From: temporal.Forever, Through: temporal.Dawn}, edits: edits}
	for _, e := range edits {
		reach := e.reach()
		u.query.From, u.query.Through = min(u.query.From, e.Start), max(u.query.Through, reach)
		if e.Flags.has(weak) {
			u.query.From = temporal.Dawn // it answers to all that came before
		}
	}
	return u
}

// attempt reads the pages of each update and applies its edits. It returns the updates whose effect reaches further
// than the pages that they read, widened.
func (d *deriver) attempt(updates []*laneUpdate) (again []*laneUpdate, err error) {
	queries := make([]PageQuery, len(updates))
	for i, u := range updates {
		queries[i] = u.query
	}
	found, err := d.store.Pages(d.scope, queries)
	if err != nil {
		return nil, err
	}
	for i, u := range updates {
		if !u.apply(found[i]) {
			u.query.Through = temporal.Forever
			again = append(again, u)
		}
	}
	return again, nil
}

// apply resolves pages with and without the edits, and reports whether what follows them is unaffected.
func (u *laneUpdate) apply(pages []Page) bool {
	u.pages, u.next = pages, nil
	if last := len(pages) - 1; last >= 0 && !u.query.Whole && pages[last].Start > u.query.Through {
		u.pages, u.next = pages[:last], &pages[last]
	}
	var statements []Statement
	for _, page := range pages {
		statements = append(statements, page.Statements...)
	}
	if u.query.Whole {
		slices.SortFunc(statements, compareStatements)
	}
	side := u.query.Slot.Side
	u.before, u.after = newTimeline(side, statements), newTimeline(side, edited(statements, u.edits))
	return u.next == nil || u.owned() == 0 || slices.Contains(temporal.Breaks(u.after.claims, u.after.facts), u.owned())
}

// owned returns how many statements, after the edits, come before the next page.
func (u *laneUpdate) owned() int {
	if u.next == nil {
		return len(u.after.statements)
	}
	return len(u.after.statements) - len(u.next.Statements)
}

// edited returns statements with the edits applied, in order.
func edited(statements []Statement, edits []edit) []Statement {
	gone, limits := map[ClaimRef]bool{}, map[ClaimRef]Limit{}
	result := make([]Statement, 0, len(statements)+len(edits))
	for _, e := range edits {
		switch e.op {
		case remove:
			gone[e.Claim] = true
		case put:
			result = append(result, *e.Statement)
		case limit:
			limits[e.Claim] = e.Limit
		}
	}
	for i := range statements {
		if !gone[statements[i].Claim] {
			result = append(result, statements[i])
		}
	}
	for i := range result {
		if limit, ok := limits[result[i].Claim]; ok {
			result[i].Limit = limit
		}
	}
	slices.SortFunc(result, compareStatements)
	return result
}

// repage cuts the edited statements into pages.
func (u *laneUpdate) repage() []Page {
	var pages []Page
	statements, start := u.after.statements[:u.owned()], 0
	cutAt := func(end int) {
		pages = append(pages, Page{u.query.Slot, u.query.Lane, statements[start].Start, statements[start:end]})
		start = end
	}
	if len(statements) >= 2*pageStatements {
		for _, i := range temporal.Breaks(u.after.claims, u.after.facts) {
			if i-start >= pageStatements && len(statements)-i >= pageStatements {
				cutAt(i)
			}
		}
	}
	if start < len(statements) {
		cutAt(len(statements))
	}
	return pages
}
