package write

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Add stores episodes in one commit, and derives their passages and their given facts. It dates an episode that has
// no date, and names one that has no id. If one is invalid, it stores none.
func (g *Graph) Add(ctx context.Context, episodes []graph.Episode) (graph.Outcome, error) {
	prepared := make([]Prepared, len(episodes))
	for i, episode := range episodes {
		var err error
		if prepared[i], err = g.Prepare(episode); err != nil {
			return graph.Outcome{}, err
		}
	}
	return g.AddPrepared(ctx, prepared)
}

// A Prepared is an episode that is checked, encoded and cut into terms. It can be added once.
type Prepared struct{ entry *derive.Entry }

// Episode returns the episode with its date and its id. The caller must not change it.
func (p Prepared) Episode() *graph.Episode { return p.entry.Episode }

// Prepare does the part of [Graph.Add] that needs no store, so that a bulk write can do it beside its commits.
func (g *Graph) Prepare(episode graph.Episode) (Prepared, error) {
	return Prepare(episode, g.Clock)
}

// Prepare is [Graph.Prepare] for an episode that goes to a store elsewhere.
func Prepare(episode graph.Episode, clock func() time.Time) (Prepared, error) {
	e, err := prepare(episode, clock)
	return Prepared{e}, err
}

// AddPrepared does the rest of [Graph.Add].
func (g *Graph) AddPrepared(ctx context.Context, episodes []Prepared) (graph.Outcome, error) {
	if len(episodes) == 0 {
		return graph.Outcome{}, nil
	}
	entries, ids := make([]*derive.Entry, len(episodes)), make([]string, len(episodes))
	for i, p := range episodes {
		entries[i], ids[i] = p.entry, p.entry.Episode.ID
	}
	return g.Commit(ctx, scopesOf(entries), func(c *Commit) error {
		c.outcome.IDs = ids
		entries, err := g.unpurged(c, entries)
		if err != nil {
			return err
		}
		return c.add(entries)
	})
}

// prepare does all that can be done for an episode without holding the store.
func prepare(episode graph.Episode, clock func() time.Time) (*derive.Entry, error) {
	scope, err := graph.ParseScope(string(episode.Scope))
	if err != nil {
		return nil, err
	}
	if err := episode.Validate(); err != nil {
		return nil, err
	}
	addition := episode.Addition
	episode.Scope, episode.Addition = "", nil // the record has the scope
	if episode.At.IsZero() {
		episode.At, episode.Dating = clock(), graph.DateOfClock
	}
	episode.At = episode.At.Truncate(time.Microsecond)
	if episode.ID == "" {
		if episode.ID, err = contentID(&episode); err != nil {
			return nil, err
		}
	}
	body, err := graph.CompactJSON(&episode)
	if err != nil {
		return nil, graph.Invalidf("cannot store the episode %.80q: %v", episode.ID, err)
	}
	episode.Scope = scope
	e := &derive.Entry{
		Record: graph.Record{
			Version: graph.LogVersion, Type: graph.TypeEpisode, Scope: scope, Body: body,
		}, Episode: &episode,
	}
	if bytes.Contains(body, []byte(`\ufffd`)) {
		// Encoding mended text that was not UTF-8. Derive from what is stored, as a rebuild will.
		if e, err = derive.Decode(e.Record); err != nil {
			return nil, err
		}
	}
	e.Episode.Addition = addition
	e.Revision()
	e.Analyse()
	return e, nil
}

// contentID names an episode by its content and its date. A file's date is left out, since appending a line to the
// file would otherwise rename all the others.
func contentID(e *graph.Episode) (string, error) {
	content := *e
	if content.At = content.At.UTC(); content.Dating == graph.DateOfFile {
		content.At = time.Time{}
	}
	body, err := graph.CompactJSON(&content)
	if err != nil {
		return "", graph.Invalidf("cannot store the episode: %v", err)
	}
	return "e-" + string(graph.DigestOf(body)[:12]), nil
}

// add appends those of the entries that say something new.
func (c *Commit) add(entries []*derive.Entry) error {
	stored, err := derive.LoadStates(c.store, c.Log, derive.NamesOf(entries))
	if err != nil {
		return err
	}
	last := make(map[derive.EpisodeName]*derive.Entry, len(entries))
	for _, e := range entries {
		last[e.Name()] = e
	}
	var fresh []*derive.Entry
	latest := make(map[derive.EpisodeName]*derive.Entry, len(entries))
	for _, e := range entries {
		name := e.Name()
		current := stored[name].Current()
		// If a batch ends on the revision that is current, the revisions before it have all been seen as well.
		settled := current != nil && current.Revision() == last[name].Revision()
		if settled || latest[name] != nil && latest[name].Revision() == e.Revision() {
			c.outcome.Unchanged++
			continue
		}
		fresh, latest[name] = append(fresh, e), e
	}
	c.outcome.Episodes = len(fresh)
	if err := c.write(fresh...); err != nil {
		return err
	}
	for _, e := range fresh {
		if e.Episode.Replaces != "" {
			if err := c.replace(e.Episode); err != nil {
				return err
			}
		}
	}
	c.outcome.Unread = slices.Grow(c.outcome.Unread, len(last))
	for _, e := range entries {
		if name := e.Name(); last[name] == e {
			c.noteUnread(stored[name], latest[name])
		}
	}
	return nil
}

// noteUnread reports an episode that awaits a reading, given its state before the commit and its new revision.
func (c *Commit) noteUnread(before *derive.EpisodeState, revised *derive.Entry) {
	switch {
	case revised == nil && before.Unread() != 0:
		c.outcome.Unread = append(c.outcome.Unread, before.Current().Unread())
	case revised != nil && !before.Retracted && revised.Episode.Readable() &&
		!slices.Contains(before.EverRead, revised.Revision()):
		c.outcome.Unread = append(c.outcome.Unread, revised.Unread())
	}
}
