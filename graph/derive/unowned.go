package derive

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/temporal"
)

// adopt finds subjects for the claims that name none, wherever they are new or the facts about their anchor have
// changed. Their page keeps each one as it now stands in a subject's timeline, or with no subject if it stands in none.
func (d *Deriver) adopt() error {
	edits := d.takeEdits(graph.Unowned)
	for key := range edits {
		d.touched[key.Entity] = true
	}
	var queries []graph.PageQuery
	for _, anchor := range slices.Sorted(maps.Keys(d.touched)) {
		queries = append(queries, graph.PageQuery{
			Timeline: graph.TimelineKey{Entity: anchor, Side: graph.Unowned}, Whole: true,
		})
	}
	clear(d.touched)
	found, err := d.Store.Pages(d.Scope, queries)
	if err != nil {
		return err
	}
	var stale, fresh []graph.Page
	for i, pages := range found {
		key := queries[i].Timeline
		var before []graph.ResolvedClaim
		if len(pages) > 0 {
			before = pages[0].Claims
		}
		after := edited(before, edits[key])
		if err := d.bind(key.Entity, after); err != nil {
			return err
		}
		if slices.Equal(before, after) {
			continue
		}
		d.differ(adopted(before), adopted(after))
		if stale = append(stale, pages...); len(after) > 0 {
			fresh = append(fresh, graph.Page{Timeline: key, Start: after[0].Start, Claims: after})
		}
	}
	return d.Store.PutPages(d.Scope, stale, fresh)
}

// adopted returns those of the claims that have found a subject, as they stand in its timeline.
func adopted(resolved []graph.ResolvedClaim) []graph.ResolvedClaim {
	var bound []graph.ResolvedClaim
	for _, s := range resolved {
		if s.Owner.Key == 0 {
			continue
		}
		s.Link.Subject, s.Names.Subject = s.Owner.Key, s.Owner.Name
		if !s.Flags.Has(ended) {
			s.Predicate = s.Owner.Predicate
			s.Flags = s.Flags&^mirrored | s.Owner.Flags
		} else if s.Next.Object != 0 && s.Next.Subject == 0 {
			s.Next.Subject, s.Next.Predicate = s.Owner.Key, s.Owner.Predicate
		}
		s.Owner = graph.Owner{}
		bound = append(bound, s)
	}
	return bound
}

// bind gives each claim the one subject that has the anchor when the claim takes effect. Failing that, a new
// value goes to the project, and an end waits in the review queue. A new version also looks at who has a
// version of the anchor.
func (d *Deriver) bind(anchor graph.Key, resolved []graph.ResolvedClaim) error {
	if len(resolved) == 0 {
		return nil
	}
	holders, err := HoldersOf(d.Store, d.Scope, anchor)
	if err != nil {
		return err
	}
	versions, err := d.versionsOf(anchor)
	if err != nil {
		return err
	}
	withVersions := append(versions, holders...)
	id := NewIdentity(d.Scope, d.row.Rulings, graph.Latest)
	for i := range resolved {
		s, candidates := &resolved[i], holders
		if s.Family != 0 && !s.Flags.Has(ended) {
			candidates = withVersions
		}
		s.Owner = graph.Owner{}
		if owners := OwnersOf(s, id, candidates); len(owners) == 1 {
			s.Owner = owners[0]
		} else if !s.Flags.Has(ended) {
			s.Owner = graph.Owner{Predicate: s.Predicate, Flags: s.Flags & mirrored}
			s.Owner.Key, s.Owner.Name = id.Entity(graph.Project)
		}
	}
	return nil
}

// familyAnchor returns the key of "Node" for "Node 18", and 0 for a name that is no version.
func familyAnchor(name string) graph.Key {
	if family, versioned := names.Family(name); versioned {
		return Spelling(family)
	}
	return 0
}

// versionsTag is carried by each fact whose object is a version of the family.
func versionsTag(family graph.Key) graph.Key { return graph.KeyOf("versions", graph.KeyBytes(family)) }

// versionsOf returns the facts, at any time, whose object is a version of the given entity.
func (d *Deriver) versionsOf(family graph.Key) ([]graph.FactRow, error) {
	if err := d.Store.Tag(d.Scope, d.tags); err != nil { // the facts of this very commit count too
		return nil, err
	}
	d.tags = nil
	tagged, err := d.Store.Tagged(d.Scope, []graph.Key{versionsTag(family)})
	if err != nil {
		return nil, err
	}
	nums := make([]uint32, len(tagged[0]))
	for i, num := range tagged[0] {
		nums[i] = uint32(num)
	}
	rows, err := d.Store.Facts(d.Scope, nums)
	return slices.DeleteFunc(rows, func(f graph.FactRow) bool { return f.Version(graph.Latest) == nil }), err
}

// HoldersOf returns the facts, at any time, whose object is the given entity.
func HoldersOf(store graph.Reader, scope graph.Scope, object graph.Key) ([]graph.FactRow, error) {
	edges, err := store.Edges(scope, graph.Latest, graph.EdgeQuery{Entities: []graph.Key{object}, Direction: graph.In})
	if err != nil {
		return nil, err
	}
	nums := make([]uint32, len(edges))
	for i, e := range edges {
		nums[i] = e.Fact.Num
	}
	return store.Facts(scope, nums)
}

// OwnersOf returns the subjects that s may be about. A fact that s itself has ended still counts, so that the answer
// does not depend on whether s is in force.
func OwnersOf(s *graph.ResolvedClaim, id Identity, holders []graph.FactRow) []graph.Owner {
	latest := reachOf(s)
	if !s.Flags.Has(ended) {
		latest = s.Start - 1 // or replacements that start together could vouch for each other, or for themselves
	}
	var owners []graph.Owner
	for i := range holders {
		f, version := &holders[i], holders[i].Version(graph.Latest)
		p := id.Predicate(f.Predicate)
		related := p.Name == s.Predicate || p.Use && s.Flags.Has(ofUse)
		counts := version.Rule != temporal.Doubted && OptionalKey(version.Context) == OptionalKey(s.Context)
		if related && counts && f.Start <= latest && version.Until >= s.Start {
			owners = append(owners, graph.Owner{
				Key: f.Subject, Name: version.Subject, Predicate: p.Name, Flags: flagIf(p.Inverse != "", mirrored),
			})
		}
	}
	slices.SortStableFunc(owners, func(a, b graph.Owner) int { return cmp.Compare(a.Key, b.Key) })
	return slices.CompactFunc(owners, func(a, b graph.Owner) bool { return a.Key == b.Key })
}
