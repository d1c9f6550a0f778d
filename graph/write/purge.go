package write

import (
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// A Selection chooses what to purge in some scopes. Exactly one of Episodes, Entity and All is set.
type Selection struct {
	Scopes   []graph.Scope
	Episodes []string // ids of episodes, passages, facts, verdicts or batches, each in the narrowest scope that has it
	Session  bool     // with Episodes, the whole conversations that they are part of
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

	SessionLeft int `json:"session_left,omitempty"` // the other exchanges of their conversations, which stay

	// For an entity:
	Names     []string            `json:"names,omitempty"`     // all of its own, folded
	Longer    []string            `json:"longer,omitempty"`    // some that only hold one of those, and stay
	Elsewhere map[graph.Scope]int `json:"elsewhere,omitempty"` // how many episodes of other scopes have it, and stay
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
	tombs, err := p.tombstones()
	if err != nil {
		return Purge{}, err
	}
	bridges, err := g.bridges(ctx, p)
	if err != nil {
		return Purge{}, err
	}
	return p.result, g.bury(ctx, tombs, bridges...)
}

// bury erases by new tombstones. They are stamped last, so they also bury what is written about their episodes while
// the store is rewritten.
func (g *Graph) bury(ctx context.Context, tombs []*derive.Entry, bridges ...bridge) error {
	none := func(*derive.Entry) (bool, error) { return false, nil }
	return g.erase(ctx, tombs, none, func(c *Commit) error {
		err := c.write(tombs...)
		for i := 0; i < len(bridges) && err == nil; i++ {
			err = c.rule(bridges[i].scope, bridges[i].Verdict)
		}
		return err
	})
}

// erase rewrites the store without what the tombstones bury, and has record add them, all in one step. rescue sees each
// record that is buried, and says whether record will write it again.
func (g *Graph) erase(
	ctx context.Context, tombs []*derive.Entry, rescue func(*derive.Entry) (bool, error), record func(*Commit) error,
) error {
	if len(tombs) == 0 {
		return nil
	}
	purges, scopes := setOf(tombs)
	var erased []graph.Purged
	err := g.rewrite(ctx, scopes, func(e *derive.Entry) (*derive.Entry, error) {
		left, err := purges.Survivor(e)
		if err != nil || left == e {
			return left, err
		}
		rescued, err := rescue(e)
		if !rescued && e.Episode != nil {
			erased = append(erased, graph.Purged{Scope: e.Scope, ID: e.Episode.ID})
		}
		return left, err
	}, record)
	if err != nil || g.Erased == nil {
		return err
	}
	return g.Erased(ctx, erased)
}

// setOf returns the marks of tombstones, and their scopes. One that is yet to be stamped counts as the latest.
func setOf(tombs []*derive.Entry) (purges derive.TombstoneSet, scopes []graph.Scope) {
	purges = derive.TombstoneSet{}
	for _, tomb := range tombs {
		stamp := tomb.Stamp
		if stamp == (graph.Stamp{}) {
			stamp.Clock = temporal.Forever
		}
		purges.Add(tomb, stamp)
		scopes = append(scopes, tomb.Scope)
	}
	return purges, scopes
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
	purges, scopes := setOf(candidates)
	hit := map[graph.Scope]bool{}
	err = g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		left, err := purges.Survivor(e)
		hit[e.Scope] = hit[e.Scope] || left != e
		return err
	})
	return slices.DeleteFunc(candidates, func(tomb *derive.Entry) bool { return !hit[tomb.Scope] }), err
}
