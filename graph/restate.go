package graph

import (
	"slices"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// restate turns the difference in what episodes claim into edits of slots. A new ruling changes how old episodes
// read, so those that mention its name or predicate are restated too.
func (d *deriver) restate(entries []*entry, changes []*change) error {
	before := newIdentity(d.scope, d.row.Rulings, Latest)
	after := before
	if d.rule(entries, changes) {
		after = newIdentity(d.scope, d.row.Rulings, Latest)
		affected, err := d.mentioning(after.changedSince(before), changes)
		if err != nil {
			return err
		}
		changes = slices.Concat(changes, affected)
	}
	for _, c := range changes {
		d.differ(c.before.statements(before, &c.row), c.after.statements(after, &c.row))
	}
	return nil
}

// rule updates the scope's rulings, and reports whether any changed.
func (d *deriver) rule(entries []*entry, changes []*change) (changed bool) {
	add := func(r Ruling) {
		r.Known = from(d.now)
		d.row.Rulings, changed = append(d.row.Rulings, r), true
	}
	for _, e := range entries {
		if r := e.ruling; r != nil {
			add(Ruling{Type: e.Type, Name: r.Name, Into: r.Into, Single: r.Single, Stamp: e.Stamp})
		}
	}
	for _, c := range changes {
		was, is := c.before.aliases(), c.after.aliases()
		for _, stated := range is {
			if !slices.Contains(was, stated) {
				add(stated)
			}
		}
		for _, stated := range was {
			if !slices.Contains(is, stated) {
				d.withdraw(stated.Claim)
				changed = true
			}
		}
	}
	return changed
}

func (d *deriver) withdraw(statedAlias ClaimRef) {
	for i := range d.row.Rulings {
		if r := &d.row.Rulings[i]; r.Claim == statedAlias && r.Known.Open() {
			r.Known.Until = d.now
		}
	}
}

// aliases returns the other names that the episode gives to entities.
func (d *dossier) aliases() []Ruling {
	var stated []Ruling
	for _, u := range d.utterances() {
		stands := !u.Ended && (!u.Doubtful || u.confirmed) && u.cutOff == temporal.Forever && !blank(u.Subject)
		if p := vocab.Lookup(u.Predicate); p.Alias && stands {
			name, into := u.Object, u.Subject
			if p.Reversed {
				name, into = into, name
			}
			stated = append(stated, Ruling{Type: TypeReading, Name: name, Into: into, Claim: u.ref})
		}
	}
	return stated
}

// mentioning returns the episodes with a record that carries one of the tags, apart from those already changing.
func (d *deriver) mentioning(tags []Key, changing []*change) ([]*change, error) {
	ids, err := episodesTagged(d.store, d.log, d.scope, tags)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, c := range changing {
		taken[c.row.ID] = true
	}
	return loadChanges(d.store, d.log, d.scope, slices.DeleteFunc(ids, func(id string) bool { return taken[id] }))
}

func episodesTagged(store Reader, log *logCache, scope Scope, tags []Key) ([]string, error) {
	tagged, err := store.Tagged(scope, tags)
	if err != nil {
		return nil, err
	}
	entries, err := log.load(slices.Concat(tagged...)...)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.episodeIDs()...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// differ queues the edits that turn one list of statements into another.
func (d *deriver) differ(before, after []Statement) {
	var stays map[Statement]bool
	if len(before) > 0 {
		stays = make(map[Statement]bool, len(before))
		for _, s := range before {
			stays[s] = false
		}
	}
	for i := range after {
		if _, old := stays[after[i]]; old {
			stays[after[i]] = true
		} else {
			d.queue(edit{put, &after[i]})
		}
	}
	for i := range before {
		if !stays[before[i]] {
			d.queue(edit{remove, &before[i]})
		}
	}
}

// queue files an edit under each slot that holds its statement.
func (d *deriver) queue(e edit) {
	if e.Link.Subject == 0 {
		d.row.Unowned = true
		d.queueOn(Unowned, e)
		return
	}
	d.queueOn(SubjectSide, e)
	if e.Flags.has(mirrored) {
		d.queueOn(ObjectSide, e)
	}
}

func (d *deriver) queueOn(side Side, e edit) {
	if d.edits[side] == nil {
		d.edits[side] = map[Slot][]edit{}
	}
	slot := e.slot(side)
	d.edits[side][slot] = append(d.edits[side][slot], e)
}

// takeEdits returns the edits that are queued on one side, and forgets them.
func (d *deriver) takeEdits(side Side) map[Slot][]edit {
	edits := d.edits[side]
	d.edits[side] = nil
	return edits
}
