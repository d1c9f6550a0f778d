package graph

import (
	"cmp"
	"slices"

	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// settle applies the queued edits and updates the facts that they change.
//
// A statement without a subject takes one from the facts, and then changes them, so this goes round until nothing
// moves. Each round settles at least one more link of a chain of replacements.
func (d *deriver) settle() error {
	const mostRounds = 64
	for round := 0; ; round++ {
		if err := d.settleObjects(); err != nil {
			return err
		}
		if err := d.settleSubjects(); err != nil {
			return err
		}
		if round == mostRounds {
			return nil
		}
		if err := d.adopt(); err != nil || d.edits[SubjectSide] == nil {
			return err
		}
	}
}

// settleObjects lets subjects contest their objects, and passes the outcome on to the subjects' side.
func (d *deriver) settleObjects() error {
	updates, err := d.updateLanes(d.takeEdits(ObjectSide))
	for _, u := range updates {
		if u.query.Lane != 0 {
			continue // nothing is contested
		}
		before, after := u.before.limits(), u.after.limits()
		for _, e := range u.edits {
			delete(before, e.Claim) // it is put afresh on the subject's side too
		}
		for _, s := range u.after.statements {
			if s.Limit = after[s.Claim]; s.Limit != before[s.Claim] {
				d.queueOn(SubjectSide, edit{limit, &s})
			}
		}
	}
	return err
}

// A factChange is a fact before and after the edits; nil where it does not exist.
type factChange struct{ before, after *draft }

func (c factChange) key() FactKey { return cmp.Or(c.after, c.before).FactKey }

func (d *deriver) settleSubjects() error {
	updates, err := d.updateLanes(d.takeEdits(SubjectSide))
	if err != nil {
		return err
	}
	var changes []factChange
	for _, u := range updates {
		differing := differingFacts(u.before.drafts(d.scope, u.query.Slot), u.after.drafts(d.scope, u.query.Slot))
		d.count(differing)
		changes = append(changes, differing...)
	}
	return d.record(changes)
}

func differingFacts(before, after []draft) []factChange {
	var changes []factChange
	old := make(map[Key]*draft, len(before))
	for i := range before {
		old[before[i].ID] = &before[i]
	}
	for i := range after {
		is, was := &after[i], old[after[i].ID]
		delete(old, is.ID)
		if was == nil || was.content() != is.content() || !slices.Equal(was.supports, is.supports) {
			changes = append(changes, factChange{was, is})
		}
	}
	for i := range before {
		if old[before[i].ID] != nil {
			changes = append(changes, factChange{before: &before[i]})
		}
	}
	return changes
}

// count adds to the outcome the new facts of one lane, and those that another claim has cut short.
func (d *deriver) count(changes []factChange) {
	for _, c := range changes {
		if c.after == nil {
			continue
		}
		if c.before == nil {
			d.outcome.Facts++
		}
		overturned := c.after.By != (ClaimRef{}) && c.after.Rule != temporal.Overruled
		if overturned && (c.before == nil || c.before.By == (ClaimRef{})) {
			d.outcome.Retired++
		}
	}
}

// record writes the changes to the rows of their facts, which keep what they said before.
func (d *deriver) record(changes []factChange) error {
	rows, err := d.factRows(changes)
	if err != nil {
		return err
	}
	var documents []Document
	read := map[uint32][]uint32{}
	for i, c := range changes {
		row := &rows[i]
		if row.Num == 0 {
			d.row.Facts++
			row.Num, row.FactKey = d.row.Facts, c.key()
			d.tags = append(d.tags, Tag{row.ID, uint64(row.Num)})
			if family := familyAnchor(c.after.FactVersion.Object); family != 0 {
				d.tags = append(d.tags, Tag{versionsTag(family), uint64(row.Num)})
			}
			documents = append(documents, Document{row.Num, text.Terms(c.after.sentence(row.Predicate))})
		}
		for _, added := range row.revise(d.now, c.after) {
			d.noteFact(row.Num, added.Support)
			if added.Claim.Passage != 0 {
				read[added.Claim.Passage] = append(read[added.Claim.Passage], row.Num)
			}
		}
		if d.changed != nil {
			d.changed[Ref{d.scope, row.Num}] = true
		}
		if d.row.Unowned {
			d.touched[row.Object] = true
			if family := familyAnchor(cmp.Or(c.after, c.before).FactVersion.Object); family != 0 {
				d.touched[family] = true
			}
		}
	}
	return cmp.Or(d.store.Index(d.scope, KindFact, documents), d.store.PutFacts(d.scope, rows), d.credit(read))
}

// factRows returns the row of each change; an empty one for a fact that never existed.
func (d *deriver) factRows(changes []factChange) ([]FactRow, error) {
	keys := make([]FactKey, len(changes))
	for i, c := range changes {
		keys[i] = c.key()
	}
	nums, err := d.store.FindFacts(d.scope, keys)
	if err != nil {
		return nil, err
	}
	stored, err := d.store.Facts(d.scope, slices.DeleteFunc(slices.Clone(nums), func(num uint32) bool { return num == 0 }))
	if err != nil {
		return nil, err
	}
	rows := make([]FactRow, len(changes))
	for i, num := range nums {
		switch {
		case len(stored) > 0 && stored[0].Num == num:
			rows[i], stored = stored[0], stored[1:]
		case num != 0 || changes[i].after == nil:
			return nil, kindError{ErrCorrupt, "the store is damaged: the fact " + formatID(keys[i].ID) + " is missing"}
		}
	}
	return rows, nil
}

// revise makes next what r says from now on; nothing, if next is nil. It returns the sources that are new.
func (r *FactRow) revise(now temporal.Instant, next *draft) (added []FactSource) {
	var versions []FactVersion
	var sources []FactSource
	if next != nil {
		versions = append(versions, next.FactVersion)
		for _, support := range next.supports {
			sources = append(sources, FactSource{Support: support})
		}
	}
	r.Versions, _ = believe(r.Versions, now, versions, func(v *FactVersion) (*temporal.Interval, versionContent) {
		return &v.Known, v.content()
	})
	r.Sources, added = believe(r.Sources, now, sources, func(s *FactSource) (*temporal.Interval, Support) {
		return &s.Known, s.Support
	})
	return added
}

// credit notes in each passage the facts that were read from it.
func (d *deriver) credit(read map[uint32][]uint32) error {
	nums := make([]uint32, 0, len(read))
	for num := range read {
		nums = append(nums, num)
	}
	if err := d.loadPassages(nums); err != nil {
		return err
	}
	for num, facts := range read {
		if p := d.passages[num]; p != nil {
			p.Facts = append(p.Facts, facts...)
			slices.Sort(p.Facts)
			p.Facts = slices.Compact(p.Facts)
		}
	}
	return nil
}
