package derive

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// restate turns the difference in what episodes claim into edits of timelines. A new ruling changes how old episodes
// read, so those that mention its name or predicate are restated too.
func (d *Deriver) restate(entries []*Entry, changes []*change) error {
	before := NewIdentity(d.Scope, d.row.Rulings, graph.Latest)
	after := before
	if d.rule(entries, changes) {
		after = NewIdentity(d.Scope, d.row.Rulings, graph.Latest)
		affected, err := d.mentioning(after.changedSince(before), changes)
		if err != nil {
			return err
		}
		changes = slices.Concat(changes, affected)
	}
	k := kin{Deriver: d, changes: changes}
	if err := k.addFollowers(); err != nil {
		return err
	}
	for _, c := range k.changes {
		was, err := c.before.resolve(before, &c.row, k.before)
		if err != nil {
			return err
		}
		is, err := c.after.resolve(after, &c.row, k.after)
		if err != nil {
			return err
		}
		d.differ(was, is)
	}
	return nil
}

// rule updates the scope's rulings, and reports whether any changed.
func (d *Deriver) rule(entries []*Entry, changes []*change) (changed bool) {
	add := func(r graph.Ruling) {
		r.Known = from(d.Now)
		d.row.Rulings, changed = append(d.row.Rulings, r), true
	}
	for _, e := range entries {
		if r := e.Ruling; r != nil {
			add(graph.Ruling{Type: e.Type, Name: r.Name, Into: r.Into, Single: r.Single, Stamp: e.Stamp})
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

func (d *Deriver) withdraw(statedAlias graph.ClaimRef) {
	for i := range d.row.Rulings {
		if r := &d.row.Rulings[i]; r.Claim == statedAlias && r.Known.Open() {
			r.Known.Until = d.Now
		}
	}
}

// aliases returns the other names that the episode gives to entities.
func (d *EpisodeState) aliases() []graph.Ruling {
	var stated []graph.Ruling
	for _, u := range d.sourcedClaims() {
		stands := !u.Ended && (!u.Doubtful || u.confirmed) && u.cutOff == temporal.Forever && !graph.Blank(u.Subject)
		if p := vocab.Lookup(u.Predicate); p.Alias && stands {
			name, into := u.Object, u.Subject
			if p.Reversed {
				name, into = into, name
			}
			stated = append(stated, graph.Ruling{Type: graph.TypeReading, Name: name, Into: into, Claim: u.ref})
		}
	}
	for _, e := range d.InForce(graph.SameEntity) {
		stated = append(stated, graph.Ruling{
			Type: graph.TypeReading, Name: e.Verdict.Later.Name, Into: e.Verdict.Earlier.Name, Claim: graph.ClaimRef{Record: e.Seq},
		})
	}
	return stated
}

// mentioning returns the episodes with a record that carries one of the tags, apart from those already changing.
func (d *Deriver) mentioning(tags []graph.Key, changing []*change) ([]*change, error) {
	ids, err := episodesTagged(d.Store, d.Log, d.Scope, tags)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, c := range changing {
		taken[c.row.ID] = true
	}
	return loadChanges(d.Store, d.Log, d.Scope, slices.DeleteFunc(ids, func(id string) bool { return taken[id] }))
}

func episodesTagged(store graph.Reader, log *LogCache, scope graph.Scope, tags []graph.Key) ([]string, error) {
	tagged, err := store.Tagged(scope, tags)
	if err != nil {
		return nil, err
	}
	entries, err := log.Load(slices.Concat(tagged...)...)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.EpisodeIDs()...)
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// differ queues the edits that turn one list of claims into another.
func (d *Deriver) differ(before, after []graph.ResolvedClaim) {
	var stays map[graph.ResolvedClaim]bool
	if len(before) > 0 {
		stays = make(map[graph.ResolvedClaim]bool, len(before))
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

// queue files an edit under each timeline that holds its claim.
func (d *Deriver) queue(e edit) {
	if e.Link.Subject == 0 {
		d.row.Unowned = true
		d.queueOn(graph.Unowned, e)
		return
	}
	d.queueOn(graph.SubjectSide, e)
	if e.Flags.Has(mirrored) {
		d.queueOn(graph.ObjectSide, e)
	}
}

func (d *Deriver) queueOn(side graph.Side, e edit) {
	if d.edits[side] == nil {
		d.edits[side] = map[graph.TimelineKey][]edit{}
	}
	key := timelineOf(e.ResolvedClaim, side)
	d.edits[side][key] = append(d.edits[side][key], e)
}

// takeEdits returns the edits that are queued on one side, and forgets them.
func (d *Deriver) takeEdits(side graph.Side) map[graph.TimelineKey][]edit {
	edits := d.edits[side]
	d.edits[side] = nil
	return edits
}
