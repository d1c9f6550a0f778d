package write

import (
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// A Selection chooses what to purge in some scopes. Exactly one of Episodes, Entity and All is set.
type Selection struct {
	Scopes   []graph.Scope
	Episodes []string // each in the narrowest scope that has it
	Entity   string   // every episode and ruling that mentions it, by any of its names
	All      bool
}

// Validate refuses a selection that names nothing, or more than one kind of thing.
func (s Selection) Validate() error {
	byID, byEntity := len(s.Episodes) > 0, !graph.Blank(s.Entity)
	if len(s.Scopes) == 0 || byID && byEntity || s.All == (byID || byEntity) {
		return graph.Invalidf("say what to purge: episodes, an entity or a whole scope")
	}
	return nil
}

// A Purge says what was erased, or would be.
type Purge struct {
	Episodes []graph.Purged `json:"episodes"`
	Rulings  int            `json:"rulings"` // merges, splits and the like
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
	var tombs []*derive.Entry
	for _, scope := range slices.Sorted(maps.Keys(p.marks)) {
		var t derive.Tombstone
		for _, mark := range slices.Compact(slices.Sorted(slices.Values(p.marks[scope]))) {
			t.Marks = append(t.Marks, graph.FormatID(mark))
		}
		tomb, err := derive.NewEntry(graph.TypePurge, scope, t)
		if err != nil {
			return Purge{}, err
		}
		tombs = append(tombs, tomb)
	}
	// They are stamped last, so they also bury what is written about these episodes while the store is rewritten.
	return p.result, g.erase(ctx, tombs, func(c *Commit) error { return c.write(tombs...) })
}

// erase rewrites the store without what the tombstones bury, and has record add them, all in one step.
func (g *Graph) erase(ctx context.Context, tombs []*derive.Entry, record func(*Commit) error) error {
	if len(tombs) == 0 {
		return nil
	}
	purges, scopes := derive.TombstoneSet{}, []graph.Scope{}
	for _, tomb := range tombs {
		stamp := tomb.Stamp
		if stamp == (graph.Stamp{}) {
			stamp.Clock = temporal.Forever
		}
		purges.Add(tomb, stamp)
		scopes = append(scopes, tomb.Scope)
	}
	var erased []graph.Purged
	err := g.rewrite(ctx, scopes, func(e *derive.Entry) (*derive.Entry, error) {
		left, err := purges.Survivor(e)
		if left == nil && e.Episode != nil {
			erased = append(erased, graph.Purged{Scope: e.Scope, ID: e.Episode.ID})
		}
		return left, err
	}, record)
	if err != nil || g.Erased == nil {
		return err
	}
	return g.Erased(ctx, erased)
}

// erasing returns the new tombstones among entries that bury something in the store.
func (g *Graph) erasing(ctx context.Context, entries []*derive.Entry) (tombs []*derive.Entry, err error) {
	candidates := slices.DeleteFunc(slices.Clone(entries), func(e *derive.Entry) bool { return e.Tombstone == nil })
	if len(candidates) == 0 {
		return nil, nil
	}
	if err := g.View(ctx, func(r graph.Reader) (err error) {
		candidates, err = unseen(r, candidates)
		return err
	}); err != nil || len(candidates) == 0 {
		return nil, err
	}
	purges, scopes, hit := derive.TombstoneSet{}, []graph.Scope{}, map[graph.Scope]bool{}
	for _, tomb := range candidates {
		purges.Add(tomb, tomb.Stamp)
		scopes = append(scopes, tomb.Scope)
	}
	err = g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		left, err := purges.Survivor(e)
		hit[e.Scope] = hit[e.Scope] || left != e
		return err
	})
	return slices.DeleteFunc(candidates, func(tomb *derive.Entry) bool { return !hit[tomb.Scope] }), err
}

// A purgePlan is what a purge will erase.
type purgePlan struct {
	episodes map[derive.EpisodeName]bool
	marks    map[graph.Scope][]graph.Key
	result   Purge
}

func (g *Graph) planPurge(ctx context.Context, selection Selection) (*purgePlan, error) {
	p := &purgePlan{
		episodes: map[derive.EpisodeName]bool{}, marks: map[graph.Scope][]graph.Key{}, result: Purge{
			Episodes: []graph.Purged{},
		},
	}
	chosen, err := g.chooser(ctx, selection)
	if err != nil {
		return nil, err
	}
	// One record decides for all of its episode's, which may come before it. So read the log twice.
	if err := g.EachEntry(ctx, selection.Scopes, func(e *derive.Entry) error {
		if (e.Episode != nil || e.Reading != nil) && !p.episodes[e.Name()] && chosen(e) {
			p.episodes[e.Name()] = true
			p.result.Episodes = append(p.result.Episodes, graph.Purged{Scope: e.Scope, ID: e.Name().ID})
		}
		return nil
	}); err != nil {
		return nil, err
	}
	scopes, err := g.purgeDerived(ctx, p, selection.Scopes)
	if err != nil {
		return nil, err
	}
	selected := func(e *derive.Entry) bool { return slices.Contains(selection.Scopes, e.Scope) && chosen(e) }
	return p, g.markForPurge(ctx, scopes, selected, p)
}

// markForPurge marks the records of the plan's episodes, the rulings that were chosen, and those about names that
// only these episodes knew.
func (g *Graph) markForPurge(
	ctx context.Context, scopes []graph.Scope, chosen func(*derive.Entry) bool, p *purgePlan,
) error {
	var others []*derive.Entry
	lost, kept := map[derive.ScopedKey]bool{}, map[derive.ScopedKey]bool{}
	if err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode == nil && e.Reading == nil {
			if e.Tombstone == nil && len(e.EpisodeIDs()) == 0 {
				others = append(others, e)
			}
			return nil
		}
		named := kept
		if p.episodes[e.Name()] {
			named, p.marks[e.Scope] = lost, append(p.marks[e.Scope], derive.MarksOf([]*derive.Entry{e})...)
		}
		for _, claim := range e.Claims() {
			named[derive.ScopedKey{
				Scope: e.Scope, Key: derive.OptionalKey(claim.Subject),
			}], named[derive.ScopedKey{Scope: e.Scope, Key: derive.OptionalKey(claim.Object)}] = true, true
		}
		return nil
	}); err != nil {
		return err
	}
	for _, e := range others {
		orphaned := func(name string) bool {
			at := derive.ScopedKey{Scope: e.Scope, Key: derive.Spelling(name)}
			return lost[at] && !kept[at]
		}
		if chosen(e) || e.Ruling != nil && (orphaned(e.Ruling.Name) || orphaned(e.Ruling.Into)) {
			p.marks[e.Scope] = append(p.marks[e.Scope], derive.RecordMark(e.Stamp))
			p.result.Rulings++
		}
	}
	return nil
}

// chooser returns the test for the records that a selection names.
func (g *Graph) chooser(ctx context.Context, selection Selection) (func(*derive.Entry) bool, error) {
	switch err := selection.Validate(); {
	case err != nil:
		return nil, err
	case !graph.Blank(selection.Entity):
		return g.Mentions(ctx, selection.Scopes, selection.Entity)
	case selection.All:
		return func(*derive.Entry) bool { return true }, nil
	}
	named := map[derive.EpisodeName]bool{}
	for _, id := range selection.Episodes {
		found, err := g.Find(ctx, selection.Scopes, id)
		if err != nil {
			return nil, err
		}
		if found.Verdict != "" {
			return nil, graph.Invalidf("%s is a verdict: retract it, or purge one of its episodes", id)
		}
		if found.Fact != nil {
			return nil, graph.Invalidf("%s is a fact: purge its episode, %s, or retract it", id, found.Fact.Sources[0].Episode)
		}
		named[derive.EpisodeName{Scope: found.Scope, ID: found.Episode}] = true
	}
	return func(e *derive.Entry) bool { return e.Episode != nil && named[e.Name()] }, nil
}

// purgeDerived adds to a plan the derived episodes, in any scope, that ever cited what it erases. It returns the scopes
// that the plan then touches.
func (g *Graph) purgeDerived(ctx context.Context, p *purgePlan, scopes []graph.Scope) ([]graph.Scope, error) {
	touched := map[graph.Scope]bool{}
	err := g.EachCiting(ctx, p.episodes, func(name derive.EpisodeName) {
		p.episodes[name], touched[name.Scope] = true, true
		p.result.Episodes = append(p.result.Episodes, graph.Purged{Scope: name.Scope, ID: name.ID})
	})
	return slices.AppendSeq(slices.Clone(scopes), maps.Keys(touched)), err
}
