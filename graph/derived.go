package graph

import (
	"errors"
	"slices"

	"github.com/yore/yore/internal/text"
)

// OriginDream is the origin of every episode that consolidation derives.
const OriginDream = "dream"

// Derived reports whether consolidation made e. Such an episode is evidence of nothing, so nothing reads facts from it.
func (e *Episode) Derived() bool { return e.Origin == OriginDream }

func (e *Episode) readable() bool { return !e.Derived() && e.hasText() }

// PassageID returns the id of the first passage of one of e's turns, counted from 0.
func (e *Episode) PassageID(turn int) string {
	place := 1
	for before := range turn + 1 {
		place += len(text.Passages(e.part(before).Text, MaxPassageChars))
	}
	return passageID(e.ID, uint32(place))
}

// Provenance reports whether p is part of a derived episode, and if so whether that is stale: something that it cites
// has been retired, retracted or rewritten. A stale passage must not be served.
func (s *Slice) Provenance(p Passage) (derived, stale bool, err error) {
	entries, err := s.log.load(p.row.Seq)
	if err != nil || entries[0].episode == nil || !entries[0].episode.Derived() {
		return false, false, err
	}
	stale, err = s.stale(entries[0].episode, entries[0].Stamp)
	return true, stale, err
}

// A citer looks up what an episode cites: text in its own scope, and facts in any, since a habit spans projects.
type citer struct {
	home, everywhere *Slice
}

func (s *Slice) citer(scope Scope) (*citer, error) {
	view := s.view
	view.Scopes, view.All = []Scope{scope}, false
	home, err := newSlice(s.store, s.log, view)
	return &citer{home: home}, err
}

func (c *citer) fact(id string) (Fact, error) {
	fact, err := c.home.Fact(id)
	if _, isFact := parseID(id); !isFact || !errors.Is(err, ErrNotFound) {
		return fact, err
	}
	if c.everywhere == nil {
		view := c.home.view
		if view.Scopes, err = c.home.store.Scopes(); err != nil {
			return Fact{}, err
		}
		if c.everywhere, err = newSlice(c.home.store, c.home.log, view); err != nil {
			return Fact{}, err
		}
	}
	return c.everywhere.Fact(id)
}

// stale reports whether any of the sources of an episode that was derived at the given stamp has fallen.
func (s *Slice) stale(e *Episode, derived Stamp) (bool, error) {
	c, err := s.citer(e.Scope)
	if err != nil {
		return false, err
	}
	for _, id := range e.Cites {
		if stands, err := c.stands(id, derived); err != nil || !stands {
			return true, err
		}
	}
	return false, nil
}

func (c *citer) stands(id string, derived Stamp) (bool, error) {
	if fact, err := c.fact(id); !errors.Is(err, ErrNotFound) {
		return fact.Status == Current || fact.Status == Disputed, err
	}
	episode, place, numbered := parsePassageID(id)
	r, err := c.home.revision(id)
	if numbered = numbered && errors.Is(err, ErrNotFound); numbered {
		r, err = c.home.revision(episode)
	}
	switch {
	case errors.Is(err, ErrNotFound):
		return false, nil
	case err != nil || r.Stamp.Compare(derived) > 0:
		return false, err
	case !numbered:
		return true, nil
	}
	superseded, err := c.home.superseded(r.entry, place)
	return !superseded, err
}

// superseded reports whether a fact that was read from a passage of e has given way to another.
func (s *Slice) superseded(e *entry, place uint32) (bool, error) {
	rows, err := s.store.Episodes(e.Scope, []string{e.episode.ID})
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(rows[0].Revisions, func(r RevisionRow) bool { return r.Seq == e.Seq })
	if at < 0 || place == 0 || place > rows[0].Revisions[at].Count {
		return true, nil
	}
	ref := Ref{e.Scope, rows[0].Revisions[at].First + place - 1}
	read, err := s.FactsFrom([]Ref{ref})
	if err != nil {
		return false, err
	}
	facts, err := s.WithAll().Facts(read[ref])
	return slices.ContainsFunc(facts, func(f Fact) bool { return f.Status == Deprecated && f.ending.Next != Link{} }), err
}

// cameFrom reports whether what an episode in scope cites as id may have come from one of some episodes. Moving a scope
// renames its facts, so one that cannot be traced may have come from any that the citing episode could draw on.
func (c *citer) cameFrom(scope Scope, id string, episodes map[episodeName]bool) (bool, error) {
	if episode, _, _ := parsePassageID(id); episodes[episodeName{scope, id}] || episodes[episodeName{scope, episode}] {
		return true, nil
	}
	fact, err := c.fact(id)
	if !errors.Is(err, ErrNotFound) {
		return slices.ContainsFunc(fact.Sources, func(s Source) bool {
			return episodes[episodeName{fact.Scope, s.Episode}]
		}), err
	}
	if _, isFact := parseID(id); isFact {
		for name := range episodes {
			if name.scope == scope || scope == User {
				return true, nil
			}
		}
	}
	return false, nil
}
