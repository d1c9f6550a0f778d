package write

import (
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// unpurged returns the episodes that were not purged, without the sentences that were.
func (g *Graph) unpurged(c *Commit, entries []*derive.Entry) (left []*derive.Entry, _ error) {
	purges, err := derive.LoadTombstones(c.store, c.Log, entries, derive.MarksAgainst)
	if err != nil {
		return nil, err
	}
	exchanges, err := g.purgedExchanges(c, entries)
	if err != nil || len(purges)+len(exchanges) == 0 {
		return entries, err
	}
	for _, e := range entries {
		if exchanges[e.Episode.ID] || purges.Blocks(e) {
			c.outcome.Blocked++
			continue
		}
		episode, trimmed := purges.Trim(*e.Episode)
		switch {
		case !trimmed && episode.Addition == nil:
			left = append(left, e)
			continue
		case trimmed && !episode.HasText() && len(episode.Facts) == 0:
			c.outcome.Blocked++
			continue
		case trimmed:
			c.outcome.Trimmed++
		}
		for _, part := range purges.Redate(episode) {
			if e, err = prepare(part, g.Clock); err != nil {
				return nil, err
			}
			left = append(left, e)
		}
	}
	return left, nil
}

// purgedExchanges returns the ids of the exchanges among entries that were purged in any scope of a person's own store.
func (g *Graph) purgedExchanges(c *Commit, entries []*derive.Entry) (map[string]bool, error) {
	var ids []string
	var marks []graph.Key
	for _, e := range entries {
		if e.Episode.IsExchange() {
			ids, marks = append(ids, e.Episode.ID), append(marks, derive.ExchangeMark(e.Episode.ID))
		}
	}
	if len(ids) == 0 || g.IsShared() {
		return nil, nil
	}
	scopes, err := c.store.Scopes()
	purged := map[string]bool{}
	for i := 0; i < len(scopes) && err == nil; i++ {
		var tagged [][]uint64
		tagged, err = derive.TombstonesBearing(c.store, scopes[i], func() []graph.Key { return marks })
		for j, tombs := range tagged {
			if len(tombs) > 0 {
				purged[ids[j]] = true
			}
		}
	}
	return purged, err
}

// applyPurges erases what other stores' tombstones bury, and adds them.
//
// Two machines may each have used an id, such as pin:goal, for something else. An episode that has only its id in
// common with what was purged is written anew, which puts it after the tombstone on every machine.
func (g *Graph) applyPurges(ctx context.Context, tombs []*derive.Entry) error {
	if len(tombs) == 0 {
		return nil
	}
	purges, scopes := setOf(tombs)
	recognised := map[derive.EpisodeName]bool{}
	if err := g.EachEntry(ctx, scopes, func(e *derive.Entry) error {
		if e.Episode != nil && purges.Has(e.Scope, derive.EpisodeMark(e.Episode.ID)) {
			recognised[e.Name()] = recognised[e.Name()] || purges.Recognises(e)
		}
		return nil
	}); err != nil {
		return err
	}
	meant := maps.Clone(purges)
	for name, same := range recognised {
		if !same {
			delete(meant, derive.ScopedKey{Scope: name.Scope, Key: derive.EpisodeMark(name.ID)})
		}
	}
	var namesakes []*derive.Entry
	return g.erase(ctx, tombs, func(e *derive.Entry) (bool, error) {
		if !slices.ContainsFunc(e.EpisodeIDs(), func(id string) bool {
			same, stored := recognised[derive.EpisodeName{Scope: e.Scope, ID: id}]
			return stored && !same
		}) {
			return false, nil
		}
		left, err := meant.Survivor(e)
		if left != nil {
			namesakes = append(namesakes, left)
		}
		return left != nil, err
	}, func(c *Commit) error {
		if err := c.append(tombs); err != nil {
			return err
		}
		slices.SortFunc(namesakes, func(a, b *derive.Entry) int { return a.Stamp.Compare(b.Stamp) })
		return c.write(namesakes...)
	})
}
