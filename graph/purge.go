package graph

import (
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/temporal"
)

// A Selection chooses what to purge in some scopes. Exactly one of Episodes, Entity and All is set.
type Selection struct {
	Scopes   []Scope
	Episodes []string // each in the narrowest scope that has it
	Entity   string   // every episode and ruling that mentions it, by any of its names
	All      bool
}

// Validate refuses a selection that names nothing, or more than one kind of thing.
func (s Selection) Validate() error {
	byID, byEntity := len(s.Episodes) > 0, !blank(s.Entity)
	if len(s.Scopes) == 0 || byID && byEntity || s.All == (byID || byEntity) {
		return invalidf("say what to purge: episodes, an entity or a whole scope")
	}
	return nil
}

// A Purge says what was erased, or would be.
type Purge struct {
	Episodes []Purged `json:"episodes"`
	Rulings  int      `json:"rulings"` // merges, splits and the like
}

// Purged names one erased episode.
type Purged struct {
	Scope Scope  `json:"scope"`
	ID    string `json:"id"`
}

// Purge erases episodes, with all that came of them, from the store's bytes and from its history. It leaves a
// tombstone that holds only hashes. A preview only lists them.
func (g *Graph) Purge(ctx context.Context, selection Selection, preview bool) (Purge, error) {
	p, err := g.planPurge(ctx, selection)
	if err != nil {
		return Purge{}, err
	}
	if preview {
		return p.result, nil
	}
	var tombs []*entry
	for _, scope := range slices.Sorted(maps.Keys(p.marks)) {
		var t tombstone
		for _, mark := range slices.Compact(slices.Sorted(slices.Values(p.marks[scope]))) {
			t.Marks = append(t.Marks, formatID(mark))
		}
		tomb, err := newEntry(TypePurge, scope, t)
		if err != nil {
			return Purge{}, err
		}
		tombs = append(tombs, tomb)
	}
	// They are stamped last, so they also bury what is written about these episodes while the store is rewritten.
	return p.result, g.erase(ctx, tombs, func(c *commit) error { return c.write(tombs...) })
}

// erase rewrites the store without what the tombstones bury, and has record add them, all in one step.
func (g *Graph) erase(ctx context.Context, tombs []*entry, record func(*commit) error) error {
	if len(tombs) == 0 {
		return nil
	}
	yard, scopes := graveyard{}, []Scope{}
	for _, tomb := range tombs {
		stamp := tomb.Stamp
		if stamp == (Stamp{}) {
			stamp.Clock = temporal.Forever
		}
		yard.add(tomb, stamp)
		scopes = append(scopes, tomb.Scope)
	}
	var erased []Purged
	err := g.rewrite(ctx, scopes, func(e *entry) (*entry, error) {
		left, err := yard.survivor(e)
		if left == nil && e.episode != nil {
			erased = append(erased, Purged{e.Scope, e.episode.ID})
		}
		return left, err
	}, record)
	if err != nil || g.Erased == nil {
		return err
	}
	return g.Erased(ctx, erased)
}

// erasing returns the new tombstones among entries that bury something in the store.
func (g *Graph) erasing(ctx context.Context, entries []*entry) (tombs []*entry, err error) {
	candidates := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.tombstone == nil })
	if len(candidates) == 0 {
		return nil, nil
	}
	if err := g.view(ctx, func(r Reader) (err error) {
		candidates, err = unseen(r, candidates)
		return err
	}); err != nil || len(candidates) == 0 {
		return nil, err
	}
	yard, scopes, hit := graveyard{}, []Scope{}, map[Scope]bool{}
	for _, tomb := range candidates {
		yard.add(tomb, tomb.Stamp)
		scopes = append(scopes, tomb.Scope)
	}
	err = g.eachEntry(ctx, scopes, func(e *entry) error {
		left, err := yard.survivor(e)
		hit[e.Scope] = hit[e.Scope] || left != e
		return err
	})
	return slices.DeleteFunc(candidates, func(tomb *entry) bool { return !hit[tomb.Scope] }), err
}

func (g *Graph) eachEntry(ctx context.Context, scopes []Scope, visit func(*entry) error) error {
	for record, err := range g.Log(ctx, scopes, temporal.Forever) {
		if err != nil {
			return err
		}
		e, err := decode(record)
		if err == nil {
			err = visit(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A purgePlan is what a purge will erase.
type purgePlan struct {
	episodes map[episodeName]bool
	marks    map[Scope][]Key
	result   Purge
}

func (g *Graph) planPurge(ctx context.Context, selection Selection) (*purgePlan, error) {
	p := &purgePlan{episodes: map[episodeName]bool{}, marks: map[Scope][]Key{}, result: Purge{Episodes: []Purged{}}}
	chosen, err := g.chooser(ctx, selection)
	if err != nil {
		return nil, err
	}
	// One record decides for all of its episode's, which may come before it. So read the log twice.
	if err := g.eachEntry(ctx, selection.Scopes, func(e *entry) error {
		if (e.episode != nil || e.reading != nil) && !p.episodes[e.name()] && chosen(e) {
			p.episodes[e.name()] = true
			p.result.Episodes = append(p.result.Episodes, Purged{e.Scope, e.name().id})
		}
		return nil
	}); err != nil {
		return nil, err
	}
	scopes, err := g.purgeDerived(ctx, p, selection.Scopes)
	if err != nil {
		return nil, err
	}
	selected := func(e *entry) bool { return slices.Contains(selection.Scopes, e.Scope) && chosen(e) }
	return p, g.markForPurge(ctx, scopes, selected, p)
}

// markForPurge marks the records of the plan's episodes, the rulings that were chosen, and those about names that
// only these episodes knew.
func (g *Graph) markForPurge(ctx context.Context, scopes []Scope, chosen func(*entry) bool, p *purgePlan) error {
	var others []*entry
	lost, kept := map[grave]bool{}, map[grave]bool{}
	if err := g.eachEntry(ctx, scopes, func(e *entry) error {
		if e.episode == nil && e.reading == nil {
			if e.tombstone == nil && e.verdict == nil {
				others = append(others, e)
			}
			return nil
		}
		named := kept
		if p.episodes[e.name()] {
			named, p.marks[e.Scope] = lost, append(p.marks[e.Scope], marksOf([]*entry{e})...)
		}
		for _, claim := range e.claims() {
			named[grave{e.Scope, optionalKey(claim.Subject)}], named[grave{e.Scope, optionalKey(claim.Object)}] = true, true
		}
		return nil
	}); err != nil {
		return err
	}
	for _, e := range others {
		orphaned := func(name string) bool { at := grave{e.Scope, spelling(name)}; return lost[at] && !kept[at] }
		if chosen(e) || e.ruling != nil && (orphaned(e.ruling.Name) || orphaned(e.ruling.Into)) {
			p.marks[e.Scope] = append(p.marks[e.Scope], recordMark(e.Stamp))
			p.result.Rulings++
		}
	}
	return nil
}

// chooser returns the test for the records that a selection names.
func (g *Graph) chooser(ctx context.Context, selection Selection) (func(*entry) bool, error) {
	switch err := selection.Validate(); {
	case err != nil:
		return nil, err
	case !blank(selection.Entity):
		return g.mentions(ctx, selection.Scopes, selection.Entity)
	case selection.All:
		return func(*entry) bool { return true }, nil
	}
	named := map[episodeName]bool{}
	for _, id := range selection.Episodes {
		found, err := g.Find(ctx, selection.Scopes, id)
		if err != nil {
			return nil, err
		}
		if found.Fact != nil {
			return nil, invalidf("%s is a fact: purge its episode, %s, or retract it", id, found.Fact.Sources[0].Episode)
		}
		named[episodeName{found.Scope, found.Episode}] = true
	}
	return func(e *entry) bool { return e.episode != nil && named[e.name()] }, nil
}
