package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/temporal"
)

// adopt finds subjects for the statements that name none, wherever they are new or the facts about their anchor have
// changed. Their page keeps each one as it now stands in a subject's slot, or with no subject if it stands in none.
func (d *deriver) adopt() error {
	edits := d.takeEdits(Unowned)
	for slot := range edits {
		d.touched[slot.Entity] = true
	}
	var queries []PageQuery
	for _, anchor := range slices.Sorted(maps.Keys(d.touched)) {
		queries = append(queries, PageQuery{Slot: Slot{Entity: anchor, Side: Unowned}, Whole: true})
	}
	clear(d.touched)
	found, err := d.store.Pages(d.scope, queries)
	if err != nil {
		return err
	}
	var stale, fresh []Page
	for i, pages := range found {
		slot := queries[i].Slot
		var before []Statement
		if len(pages) > 0 {
			before = pages[0].Statements
		}
		after := edited(before, edits[slot])
		if err := d.bind(slot.Entity, after); err != nil {
			return err
		}
		if slices.Equal(before, after) {
			continue
		}
		d.differ(adopted(before), adopted(after))
		if stale = append(stale, pages...); len(after) > 0 {
			fresh = append(fresh, Page{Slot: slot, Start: after[0].Start, Statements: after})
		}
	}
	return d.store.PutPages(d.scope, stale, fresh)
}

// adopted returns those of the statements that have found a subject, as they stand in its slot.
func adopted(statements []Statement) []Statement {
	var bound []Statement
	for _, s := range statements {
		if s.Owner.Key == 0 {
			continue
		}
		s.Link.Subject, s.Names.Subject = s.Owner.Key, s.Owner.Name
		if !s.Flags.has(ended) {
			s.Predicate = s.Owner.Predicate
			s.Flags = s.Flags&^mirrored | s.Owner.Flags
		} else if s.Next.Object != 0 && s.Next.Subject == 0 {
			s.Next.Subject, s.Next.Predicate = s.Owner.Key, s.Owner.Predicate
		}
		s.Owner = Owner{}
		bound = append(bound, s)
	}
	return bound
}

// bind gives each statement the one subject that has the anchor when the statement takes effect. Failing that, a new
// value goes to the project, and an end waits in the review queue. A new version also looks at who has a
// version of the anchor.
func (d *deriver) bind(anchor Key, statements []Statement) error {
	if len(statements) == 0 {
		return nil
	}
	holders, err := holdersOf(d.store, d.scope, anchor)
	if err != nil {
		return err
	}
	versions, err := d.versionsOf(anchor)
	if err != nil {
		return err
	}
	withVersions := append(versions, holders...)
	id := newIdentity(d.scope, d.row.Rulings, Latest)
	for i := range statements {
		s, candidates := &statements[i], holders
		if s.Family != 0 && !s.Flags.has(ended) {
			candidates = withVersions
		}
		s.Owner = Owner{}
		if owners := s.owners(id, candidates); len(owners) == 1 {
			s.Owner = owners[0]
		} else if !s.Flags.has(ended) {
			s.Owner = Owner{Predicate: s.Predicate, Flags: s.Flags & mirrored}
			s.Owner.Key, s.Owner.Name = id.entity(Project)
		}
	}
	return nil
}

// familyAnchor returns the key of "Node" for "Node 18", and 0 for a name that is no version.
func familyAnchor(name string) Key {
	if family, versioned := names.Family(name); versioned {
		return spelling(family)
	}
	return 0
}

// versionsTag is carried by each fact whose object is a version of the family.
func versionsTag(family Key) Key { return keyOf("versions", keyBytes(family)) }

// versionsOf returns the facts, at any time, whose object is a version of the given entity.
func (d *deriver) versionsOf(family Key) ([]FactRow, error) {
	if err := d.store.Tag(d.scope, d.tags); err != nil { // the facts of this very commit count too
		return nil, err
	}
	d.tags = nil
	tagged, err := d.store.Tagged(d.scope, []Key{versionsTag(family)})
	if err != nil {
		return nil, err
	}
	nums := make([]uint32, len(tagged[0]))
	for i, num := range tagged[0] {
		nums[i] = uint32(num)
	}
	rows, err := d.store.Facts(d.scope, nums)
	return slices.DeleteFunc(rows, func(f FactRow) bool { return f.Version(Latest) == nil }), err
}

// holdersOf returns the facts, at any time, whose object is the given entity.
func holdersOf(store Reader, scope Scope, object Key) ([]FactRow, error) {
	edges, err := store.Edges(scope, Latest, EdgeQuery{Entities: []Key{object}, Direction: In})
	if err != nil {
		return nil, err
	}
	nums := make([]uint32, len(edges))
	for i, e := range edges {
		nums[i] = e.Fact.Num
	}
	return store.Facts(scope, nums)
}

// owners returns the subjects that s may be about. A fact that s itself has ended still counts, so that the answer
// does not depend on whether s is in force.
func (s *Statement) owners(id identity, holders []FactRow) []Owner {
	latest := s.reach()
	if !s.Flags.has(ended) {
		latest = s.Start - 1 // or replacements that start together could vouch for each other, or for themselves
	}
	var owners []Owner
	for i := range holders {
		f, version := &holders[i], holders[i].Version(Latest)
		p := id.predicate(f.Predicate)
		related := p.Name == s.Predicate || p.Use && s.Flags.has(ofUse)
		counts := version.Rule != temporal.Doubted && optionalKey(version.Context) == optionalKey(s.Context)
		if related && counts && f.Start <= latest && version.Until >= s.Start {
			owners = append(owners, Owner{f.Subject, version.Subject, p.Name, flagIf(p.Inverse != "", mirrored)})
		}
	}
	slices.SortStableFunc(owners, func(a, b Owner) int { return cmp.Compare(a.Key, b.Key) })
	return slices.CompactFunc(owners, func(a, b Owner) bool { return a.Key == b.Key })
}
