package graph

import (
	"bytes"
	"context"
	"slices"
	"time"
)

// Add stores episodes in one commit, and derives their passages and their given facts. It dates an episode that has
// no date, and names one that has no id. If one is invalid, it stores none.
func (g *Graph) Add(ctx context.Context, episodes []Episode) (Outcome, error) {
	prepared := make([]Prepared, len(episodes))
	for i, episode := range episodes {
		var err error
		if prepared[i], err = g.Prepare(episode); err != nil {
			return Outcome{}, err
		}
	}
	return g.AddPrepared(ctx, prepared)
}

// A Prepared is an episode that is checked, encoded and cut into terms. It can be added once.
type Prepared struct{ entry *entry }

// Episode returns the episode with its date and its id. The caller must not change it.
func (p Prepared) Episode() *Episode { return p.entry.episode }

// Prepare does the part of [Graph.Add] that needs no store, so that a bulk write can do it beside its commits.
func (g *Graph) Prepare(episode Episode) (Prepared, error) {
	e, err := g.prepare(episode)
	return Prepared{e}, err
}

// AddPrepared does the rest of [Graph.Add].
func (g *Graph) AddPrepared(ctx context.Context, episodes []Prepared) (Outcome, error) {
	if len(episodes) == 0 {
		return Outcome{}, nil
	}
	entries, ids := make([]*entry, len(episodes)), make([]string, len(episodes))
	for i, p := range episodes {
		entries[i], ids[i] = p.entry, p.entry.episode.ID
	}
	return g.commit(ctx, func(c *commit) error {
		c.outcome.IDs = ids
		return c.add(entries)
	})
}

// prepare does all that can be done for an episode without holding the store.
func (g *Graph) prepare(episode Episode) (*entry, error) {
	scope, err := ParseScope(string(episode.Scope))
	if err != nil {
		return nil, err
	}
	if err := episode.Validate(); err != nil {
		return nil, err
	}
	episode.Scope = "" // the record has it
	if episode.At.IsZero() {
		episode.At, episode.Dating = g.Clock(), DateOfClock
	}
	episode.At = episode.At.Truncate(time.Microsecond)
	if episode.ID == "" {
		if episode.ID, err = episode.contentID(); err != nil {
			return nil, err
		}
	}
	body, err := compactJSON(&episode)
	if err != nil {
		return nil, invalidf("cannot store the episode %.80q: %v", episode.ID, err)
	}
	episode.Scope = scope
	e := &entry{Record: Record{Version: LogVersion, Type: TypeEpisode, Scope: scope, Body: body}, episode: &episode}
	if bytes.Contains(body, []byte(`\ufffd`)) {
		// Encoding mended text that was not UTF-8. Derive from what is stored, as a rebuild will.
		if e, err = decode(e.Record); err != nil {
			return nil, err
		}
	}
	e.revision()
	e.analyse()
	return e, nil
}

// contentID names an episode by its content and its date. A file's date is left out, since appending a line to the
// file would otherwise rename all the others.
func (e *Episode) contentID() (string, error) {
	content := *e
	if content.At = content.At.UTC(); content.Dating == DateOfFile {
		content.At = time.Time{}
	}
	body, err := compactJSON(&content)
	if err != nil {
		return "", invalidf("cannot store the episode: %v", err)
	}
	return "e-" + string(digestOf(body)[:12]), nil
}

// add appends those of the entries that say something new.
func (c *commit) add(entries []*entry) error {
	entries, err := c.unblocked(entries)
	if err != nil {
		return err
	}
	stored, err := dossiers(c.store, c.log, namesOf(entries))
	if err != nil {
		return err
	}
	last := make(map[episodeName]*entry, len(entries))
	for _, e := range entries {
		last[e.name()] = e
	}
	var fresh []*entry
	latest := make(map[episodeName]*entry, len(entries))
	for _, e := range entries {
		name := e.name()
		current := stored[name].current()
		// If a batch ends on the revision that is current, the revisions before it have all been seen as well.
		settled := current != nil && current.revision() == last[name].revision()
		if settled || latest[name] != nil && latest[name].revision() == e.revision() {
			c.outcome.Unchanged++
			continue
		}
		fresh, latest[name] = append(fresh, e), e
	}
	c.outcome.Episodes = len(fresh)
	if err := c.write(fresh...); err != nil {
		return err
	}
	c.outcome.Unread = slices.Grow(c.outcome.Unread, len(last))
	for _, e := range entries {
		if name := e.name(); last[name] == e {
			c.noteUnread(stored[name], latest[name])
		}
	}
	return nil
}

// unblocked leaves out the episodes that were purged.
func (c *commit) unblocked(entries []*entry) ([]*entry, error) {
	yard, err := c.graveyard(entries)
	if len(yard) == 0 {
		return entries, err
	}
	left := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		return yard.has(e.Scope, revisionMark(e.revision()), e.episode.contentMark())
	})
	c.outcome.Blocked = len(entries) - len(left)
	return left, nil
}

// noteUnread reports an episode that awaits a reading, given its dossier before the commit and its new revision.
func (c *commit) noteUnread(before *dossier, revised *entry) {
	switch {
	case revised == nil && before.unread() != 0:
		c.outcome.Unread = append(c.outcome.Unread, before.current().unread())
	case revised != nil && !before.retracted && revised.episode.readable() &&
		!slices.Contains(before.everRead, revised.revision()):
		c.outcome.Unread = append(c.outcome.Unread, revised.unread())
	}
}
