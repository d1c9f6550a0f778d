package write

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// An Import is the outcome of adding another store's records.
type Import struct {
	graph.Outcome
	Records int // that were new
	Erased  int // tombstones that erased something here
	Purges  int // tombstones that were left out, because they would erase something here
}

// Import adds the records that the store lacks, in one commit. A store with no history of its own keeps their
// knowledge times; any other learns of them now.
//
// A tombstone that would erase something is applied only with purge, and otherwise left out. Without purge, it
// also stops at a transcript that would go from one person's file into a scope that a team shares.
func (g *Graph) Import(ctx context.Context, records []graph.Record, purge bool) (result Import, err error) {
	if len(records) == 0 {
		return result, nil
	}
	if err := g.RefuseFarFuture(records); err != nil {
		return result, err
	}
	moves, err := g.Moves(ctx)
	if err != nil {
		return result, err
	}
	entries := make([]*derive.Entry, len(records))
	for i, record := range records {
		record.Scope = moves.ScopeOf(record)
		if entries[i], err = derive.DecodeForeign(record); err != nil {
			return result, err
		}
		if entries[i].Episode != nil {
			entries[i].Analyse()
		}
	}
	if !purge && g.IsShared() {
		if err := g.refuseToShareTranscripts(ctx, entries); err != nil {
			return result, err
		}
	}
	erasing, err := g.erasing(ctx, entries)
	if err != nil {
		return result, err
	}
	if !purge {
		result.Purges = len(erasing)
	} else {
		if err := g.applyPurges(ctx, erasing); err != nil {
			return result, err
		}
		result.Erased = len(erasing)
	}
	entries = slices.DeleteFunc(entries, func(e *derive.Entry) bool { return slices.Contains(erasing, e) })
	var adopted int
	if result.Outcome, err = g.Commit(ctx, scopesOf(entries), func(c *Commit) (err error) {
		adopted, err = c.adoptNew(entries)
		return err
	}); err == nil {
		result.Records = adopted + result.Erased
	}
	return result, err
}

func (g *Graph) refuseToShareTranscripts(ctx context.Context, entries []*derive.Entry) error {
	shared := slices.DeleteFunc(slices.Clone(entries), func(e *derive.Entry) bool {
		return e.Episode == nil || !e.Episode.IsExchange() || e.Scope.Private() == e.Scope
	})
	return g.View(ctx, func(r graph.Reader) error {
		fresh, err := unseen(r, shared)
		if len(fresh) == 0 {
			return err
		}
		return graph.Invalidf("the log has transcripts in %s, where the team could read them: to share them, add --yes; "+
			"to keep them private, first run yore scopes move %[1]s user:YOU/%s on a copy of their store",
			fresh[0].Scope, fresh[0].Scope.ProjectName())
	})
}

// Salvaged imports records that were recovered from a damaged store, purges included, with the clock set to now. It
// returns how many were new.
func Salvaged(ctx context.Context, into graph.Store, records []graph.Record, now temporal.Instant) (int, error) {
	g := New(into)
	g.Clock = now.Time
	imported, err := g.Import(ctx, records, true)
	return imported.Records, err
}

// adoptNew adopts the entries that the log lacks and no tombstone buries, and counts them.
func (c *Commit) adoptNew(entries []*derive.Entry) (int, error) {
	fresh, err := unseen(c.store, entries)
	if err != nil {
		return 0, err
	}
	purges, err := derive.LoadTombstones(c.store, c.Log, fresh, derive.MarksOf)
	if err != nil {
		return 0, err
	}
	left, err := purges.Survivors(fresh)
	if err != nil {
		return 0, err
	}
	c.outcome.Episodes = countEpisodes(left)
	c.outcome.Blocked = countEpisodes(fresh) - countEpisodes(left)
	c.outcome.Unchanged = countEpisodes(entries) - countEpisodes(fresh)
	return len(left), c.adopt(left)
}

func countEpisodes(entries []*derive.Entry) (n int) {
	for _, e := range entries {
		if e.Episode != nil {
			n++
		}
	}
	return n
}

// unseen returns the entries whose stamps the log lacks, each once.
func unseen(store graph.Reader, entries []*derive.Entry) ([]*derive.Entry, error) {
	tags, seen := map[graph.Scope][]graph.Key{}, map[graph.Key]bool{}
	for _, e := range entries {
		tags[e.Scope] = append(tags[e.Scope], derive.StampTag(e.Stamp))
	}
	for scope, tags := range tags {
		tagged, err := store.Tagged(scope, tags)
		if err != nil {
			return nil, err
		}
		for i, nums := range tagged {
			seen[tags[i]] = len(nums) > 0
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *derive.Entry) bool {
		tag := derive.StampTag(e.Stamp)
		again := seen[tag]
		seen[tag] = true
		return again
	}), nil
}

// adopt appends another store's entries.
func (c *Commit) adopt(entries []*derive.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	inOrder := slices.IsSortedFunc(entries, func(a, b *derive.Entry) int { return cmp.Compare(a.Known, b.Known) })
	first, last := entries[0].Known, entries[len(entries)-1].Known
	if !c.head.Written && inOrder && first >= max(c.head.Known, 1) && !c.isFuture(last) {
		return c.enterAsKnown(c.number(entries))
	}
	return c.append(entries)
}
