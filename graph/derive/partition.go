package derive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// pageClaims is how many claims a page holds before it ends at the next break in its timeline.
const pageClaims = 16

// An edit changes one claim of a timeline.
type edit struct {
	op editOp
	*graph.ResolvedClaim
}

type editOp uint8

// The operations, in the order in which they apply.
const (
	remove editOp = iota
	put
	limit // set the Limit of the claim that is there
)

// A partitionUpdate is the edits of one partition, with the pages that they can affect.
type partitionUpdate struct {
	query graph.PageQuery
	edits []edit

	pages         []graph.Page // to be replaced
	next          *graph.Page  // read only for how it ends what is in pages
	before, after timeline
}

// updatePartitions applies edits to their timelines, and returns the timelines around them, before and after.
func (d *Deriver) updatePartitions(edits map[graph.TimelineKey][]edit) ([]*partitionUpdate, error) {
	updates, err := d.plan(edits)
	if err != nil {
		return nil, err
	}
	for open := updates; len(open) > 0; {
		if open, err = d.attempt(open); err != nil {
			return nil, err
		}
	}
	var stale, fresh []graph.Page
	for _, u := range updates {
		stale, fresh = append(stale, u.pages...), append(fresh, u.repage()...)
	}
	return updates, d.Store.PutPages(d.Scope, stale, fresh)
}

// plan sorts edits into partitions.
func (d *Deriver) plan(edits map[graph.TimelineKey][]edit) ([]*partitionUpdate, error) {
	keys := slices.SortedFunc(maps.Keys(edits), compareTimelines)
	shared, err := d.Store.Shared(d.Scope, keys)
	if err != nil {
		return nil, err
	}
	var updates []*partitionUpdate
	for i, key := range keys {
		contests := func(e edit) bool { return partitionOf(e.ResolvedClaim, key.Side) == 0 }
		if shared[i] || slices.ContainsFunc(edits[key], contests) {
			u := newPartitionUpdate(key, 0, edits[key])
			u.query.Whole = !shared[i] // its partitions become one
			updates = append(updates, u)
			continue
		}
		rest := edits[key]
		slices.SortStableFunc(rest, func(a, b edit) int {
			return cmp.Compare(partitionOf(a.ResolvedClaim, key.Side), partitionOf(b.ResolvedClaim, key.Side))
		})
		for len(rest) > 0 {
			partition, n := partitionOf(rest[0].ResolvedClaim, key.Side), 1
			for n < len(rest) && partitionOf(rest[n].ResolvedClaim, key.Side) == partition {
				n++
			}
			updates, rest = append(updates, newPartitionUpdate(key, partition, rest[:n])), rest[n:]
		}
	}
	return updates, nil
}

func compareTimelines(a, b graph.TimelineKey) int {
	return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Predicate, b.Predicate), cmp.Compare(a.Context, b.Context))
}

func newPartitionUpdate(key graph.TimelineKey, partition graph.Key, edits []edit) *partitionUpdate {
	u := &partitionUpdate{
		query: graph.PageQuery{
			Timeline: key, Partition: partition, From: temporal.Forever, Through: temporal.Dawn,
		}, edits: edits,
	}
	for _, e := range edits {
		reach := reachOf(e.ResolvedClaim)
		u.query.From, u.query.Through = min(u.query.From, e.Start), max(u.query.Through, reach)
		if e.Flags.Has(weak) {
			u.query.From = temporal.Dawn // it answers to all that came before
		}
	}
	return u
}

// attempt reads the pages of each update and applies its edits. It returns the updates whose effect reaches further
// than the pages that they read, widened.
func (d *Deriver) attempt(updates []*partitionUpdate) (again []*partitionUpdate, err error) {
	queries := make([]graph.PageQuery, len(updates))
	for i, u := range updates {
		queries[i] = u.query
	}
	found, err := d.Store.Pages(d.Scope, queries)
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
func (u *partitionUpdate) apply(pages []graph.Page) bool {
	u.pages, u.next = pages, nil
	if last := len(pages) - 1; last >= 0 && !u.query.Whole && pages[last].Start > u.query.Through {
		u.pages, u.next = pages[:last], &pages[last]
	}
	var resolved []graph.ResolvedClaim
	for _, page := range pages {
		resolved = append(resolved, page.Claims...)
	}
	if u.query.Whole {
		slices.SortFunc(resolved, compareClaims)
	}
	side := u.query.Timeline.Side
	u.before, u.after = newTimeline(side, resolved), newTimeline(side, edited(resolved, u.edits))
	return u.next == nil || u.owned() == 0 || slices.Contains(temporal.Breaks(u.after.claims, u.after.facts), u.owned())
}

// owned returns how many claims, after the edits, come before the next page.
func (u *partitionUpdate) owned() int {
	if u.next == nil {
		return len(u.after.resolved)
	}
	return len(u.after.resolved) - len(u.next.Claims)
}

// edited returns claims with the edits applied, in order.
func edited(resolved []graph.ResolvedClaim, edits []edit) []graph.ResolvedClaim {
	gone, limits := map[graph.ClaimRef]bool{}, map[graph.ClaimRef]graph.Limit{}
	result := make([]graph.ResolvedClaim, 0, len(resolved)+len(edits))
	for _, e := range edits {
		switch e.op {
		case remove:
			gone[e.Claim] = true
		case put:
			result = append(result, *e.ResolvedClaim)
		case limit:
			limits[e.Claim] = e.Limit
		}
	}
	for i := range resolved {
		if !gone[resolved[i].Claim] {
			result = append(result, resolved[i])
		}
	}
	for i := range result {
		if limit, ok := limits[result[i].Claim]; ok {
			result[i].Limit = limit
		}
	}
	slices.SortFunc(result, compareClaims)
	return result
}

// repage cuts the edited claims into pages.
func (u *partitionUpdate) repage() []graph.Page {
	var pages []graph.Page
	resolved, start := u.after.resolved[:u.owned()], 0
	cutAt := func(end int) {
		pages = append(pages, graph.Page{
			Timeline: u.query.Timeline, Partition: u.query.Partition, Start: resolved[start].Start, Claims: resolved[start:end],
		})
		start = end
	}
	if len(resolved) >= 2*pageClaims {
		for _, i := range temporal.Breaks(u.after.claims, u.after.facts) {
			if i-start >= pageClaims && len(resolved)-i >= pageClaims {
				cutAt(i)
			}
		}
	}
	if start < len(resolved) {
		cutAt(len(resolved))
	}
	return pages
}
