package derive

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// settle applies the queued edits and updates the facts that they change.
//
// A claim without a subject takes one from the facts, and then changes them, so this goes round until nothing
// moves. Each round settles at least one more link of a chain of replacements.
func (d *Deriver) settle() error {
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
		if err := d.adopt(); err != nil || d.edits[graph.SubjectSide] == nil {
			return err
		}
	}
}

// settleObjects lets subjects contest their objects, and passes the outcome on to the subjects' side.
func (d *Deriver) settleObjects() error {
	updates, err := d.updatePartitions(d.takeEdits(graph.ObjectSide))
	for _, u := range updates {
		if u.query.Partition != 0 {
			continue // nothing is contested
		}
		before, after := u.before.limits(), u.after.limits()
		for _, e := range u.edits {
			delete(before, e.Claim) // it is put afresh on the subject's side too
		}
		for _, s := range u.after.resolved {
			if s.Limit = after[s.Claim]; s.Limit != before[s.Claim] {
				d.queueOn(graph.SubjectSide, edit{limit, &s})
			}
		}
	}
	return err
}

// A factChange is a fact before and after the edits; nil where it does not exist.
type factChange struct{ before, after *draft }

func (c factChange) key() graph.FactKey { return cmp.Or(c.after, c.before).FactKey }

func (d *Deriver) settleSubjects() error {
	updates, err := d.updatePartitions(d.takeEdits(graph.SubjectSide))
	if err != nil {
		return err
	}
	var changes []factChange
	for _, u := range updates {
		differing := differingFacts(u.before.drafts(d.Scope, u.query.Timeline), u.after.drafts(d.Scope, u.query.Timeline))
		d.count(differing)
		changes = append(changes, differing...)
	}
	return d.record(changes)
}

func differingFacts(before, after []draft) []factChange {
	var changes []factChange
	old := make(map[graph.Key]*draft, len(before))
	for i := range before {
		old[before[i].ID] = &before[i]
	}
	for i := range after {
		is, was := &after[i], old[after[i].ID]
		delete(old, is.ID)
		if was == nil || contentOf(&was.FactVersion) != contentOf(&is.FactVersion) || !slices.Equal(was.supports, is.supports) {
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

// count adds to the outcome the new facts of one partition, and those that another claim has cut short.
func (d *Deriver) count(changes []factChange) {
	for _, c := range changes {
		if c.after == nil {
			continue
		}
		if c.before == nil {
			d.Outcome.Facts++
		}
		overturned := c.after.By != (graph.ClaimRef{}) && c.after.Rule != temporal.Overruled
		if overturned && (c.before == nil || c.before.By == (graph.ClaimRef{})) {
			if d.Outcome.Retired++; len(d.Outcome.Retirements) < graph.MostRetirements {
				d.Outcome.Retirements = append(d.Outcome.Retirements, graph.Retirement{ID: graph.FormatID(c.after.ID), Scope: d.Scope})
			}
		}
	}
}

// record writes the changes to the rows of their facts, which keep what they said before.
func (d *Deriver) record(changes []factChange) error {
	rows, err := d.factRows(changes)
	if err != nil {
		return err
	}
	var documents []graph.Document
	read := map[uint32][]uint32{}
	for i, c := range changes {
		row := &rows[i]
		if row.Num == 0 {
			d.row.Facts++
			row.Num, row.FactKey = d.row.Facts, c.key()
			d.tags = append(d.tags, graph.Tag{Key: row.ID, Num: uint64(row.Num)})
			if family := familyAnchor(c.after.FactVersion.Object); family != 0 {
				d.tags = append(d.tags, graph.Tag{Key: versionsTag(family), Num: uint64(row.Num)})
			}
			documents = append(documents, graph.Document{
				Num: row.Num, Terms: c.after.terms(),
			})
		}
		for _, added := range reviseFact(row, d.Now, c.after) {
			d.noteFact(row.Num, added.Support)
			if added.Claim.Passage != 0 {
				read[added.Claim.Passage] = append(read[added.Claim.Passage], row.Num)
			}
		}
		if d.Changed != nil {
			d.Changed[graph.Ref{Scope: d.Scope, Num: row.Num}] = true
		}
		if d.row.Unowned {
			d.touched[row.Object] = true
			if family := familyAnchor(cmp.Or(c.after, c.before).FactVersion.Object); family != 0 {
				d.touched[family] = true
			}
		}
	}
	return cmp.Or(d.Store.Index(d.Scope, graph.KindFact, documents), d.Store.PutFacts(d.Scope, rows), d.credit(read))
}

// factRows returns the row of each change; an empty one for a fact that never existed.
func (d *Deriver) factRows(changes []factChange) ([]graph.FactRow, error) {
	keys := make([]graph.FactKey, len(changes))
	for i, c := range changes {
		keys[i] = c.key()
	}
	nums, err := d.Store.FindFacts(d.Scope, keys)
	if err != nil {
		return nil, err
	}
	stored, err := d.Store.Facts(d.Scope, slices.DeleteFunc(slices.Clone(nums), func(num uint32) bool {
		return num == 0
	}))
	if err != nil {
		return nil, err
	}
	rows := make([]graph.FactRow, len(changes))
	for i, num := range nums {
		switch {
		case len(stored) > 0 && stored[0].Num == num:
			rows[i], stored = stored[0], stored[1:]
		case num != 0 || changes[i].after == nil:
			return nil, graph.Errorf(graph.ErrCorrupt, "the store is damaged: the fact %s is missing", graph.FormatID(keys[i].ID))
		}
	}
	return rows, nil
}

// reviseFact makes next what r says from now on; nothing, if next is nil. It returns the sources that are new.
func reviseFact(r *graph.FactRow, now temporal.Instant, next *draft) (added []graph.FactSource) {
	var versions []graph.FactVersion
	var sources []graph.FactSource
	if next != nil {
		versions = append(versions, next.FactVersion)
		for _, support := range next.supports {
			sources = append(sources, graph.FactSource{Support: support})
		}
	}
	r.Versions, _ = believe(r.Versions, now, versions, func(v *graph.FactVersion) (*temporal.Interval, versionContent) {
		return &v.Known, contentOf(v)
	})
	r.Sources, added = believe(r.Sources, now, sources, func(s *graph.FactSource) (*temporal.Interval, graph.Support) {
		return &s.Known, s.Support
	})
	return added
}

// credit notes in each passage the facts that were read from it.
func (d *Deriver) credit(read map[uint32][]uint32) error {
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
