package read

import (
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// Provenance reports whether p is part of a derived episode, and if so whether that is stale: something that it cites
// has been retired, retracted or rewritten. A stale passage must not be served.
func (s *Snapshot) Provenance(p graph.Passage) (derived, stale bool, err error) {
	entries, err := s.Log.Load(p.Row.Seq)
	if err != nil || entries[0].Episode == nil || !entries[0].Episode.Derived() {
		return false, false, err
	}
	stale, err = s.stale(entries[0].Episode, entries[0].Stamp)
	return true, stale, err
}

// IsRewound reports whether the user took back the exchange that p is part of.
func (s *Snapshot) IsRewound(p graph.Passage) (bool, error) {
	entries, err := s.Log.Load(p.Row.Seq)
	return err == nil && entries[0].Episode != nil && entries[0].Episode.Rewound, err
}

// A citer looks up what an episode cites: text in its own scope, and facts in any, since a habit spans projects.
type citer struct {
	home, everywhere *Snapshot
}

func (s *Snapshot) citer(scope graph.Scope) (*citer, error) {
	view := s.view
	view.Scopes, view.All = []graph.Scope{scope}, false
	home, err := NewSnapshot(s.Store, s.Log, view)
	return &citer{home: home}, err
}

func (c *citer) fact(id string, finish finisher) (graph.Fact, error) {
	fact, err := c.home.finishedFact(id, finish)
	if _, isFact := graph.ParseID(id); !isFact || !errors.Is(err, graph.ErrNotFound) {
		return fact, err
	}
	if c.everywhere == nil {
		view := c.home.view
		if view.Scopes, err = c.home.Store.Scopes(); err != nil {
			return graph.Fact{}, err
		}
		if c.everywhere, err = NewSnapshot(c.home.Store, c.home.Log, view); err != nil {
			return graph.Fact{}, err
		}
	}
	return c.everywhere.finishedFact(id, finish)
}

// stale reports whether any of the sources of an episode that was derived at the given stamp has fallen.
func (s *Snapshot) stale(e *graph.Episode, derived graph.Stamp) (bool, error) {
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

func (c *citer) stands(id string, derived graph.Stamp) (bool, error) {
	if fact, err := c.fact(id, asTheyAre); !errors.Is(err, graph.ErrNotFound) {
		return fact.Status == graph.Current || fact.Status == graph.Disputed, err
	}
	episode, place, numbered := graph.ParsePassageID(id)
	r, err := c.home.revision(id)
	if numbered = numbered && errors.Is(err, graph.ErrNotFound); numbered {
		r, err = c.home.revision(episode)
	}
	switch {
	case errors.Is(err, graph.ErrNotFound):
		return false, nil
	case err != nil || r.Stamp.Compare(derived) > 0:
		return false, err
	case !numbered:
		return true, nil
	}
	superseded, err := c.home.superseded(r.Entry, place)
	return !superseded, err
}

// superseded reports whether a fact that was read from a passage of e has given way to another.
func (s *Snapshot) superseded(e *derive.Entry, place uint32) (bool, error) {
	rows, err := s.Store.Episodes(e.Scope, []string{e.Episode.ID})
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(rows[0].Revisions, func(r graph.RevisionRow) bool { return r.Seq == e.Seq })
	if at < 0 || place == 0 || place > rows[0].Revisions[at].Count {
		return true, nil
	}
	ref := graph.Ref{Scope: e.Scope, Num: rows[0].Revisions[at].First + place - 1}
	read, err := s.FactsFrom([]graph.Ref{ref})
	if err != nil {
		return false, err
	}
	facts, err := s.WithAll().Facts(read[ref])
	return slices.ContainsFunc(facts, func(f graph.Fact) bool {
		return f.Status == graph.Deprecated && f.Ending().Next != graph.Link{}
	}), err
}

// cameFrom reports whether what an episode in scope cites as id may have come from one of some episodes. Moving a scope
// renames its facts, so one that cannot be traced may have come from any that the citing episode could draw on.
func (c *citer) cameFrom(scope graph.Scope, id string, episodes map[derive.EpisodeName]bool) (bool, error) {
	if episode, _, _ := graph.ParsePassageID(id); episodes[derive.EpisodeName{
		Scope: scope, ID: id,
	}] || episodes[derive.EpisodeName{
		Scope: scope, ID: episode,
	}] {
		return true, nil
	}
	fact, err := c.fact(id, cited)
	if !errors.Is(err, graph.ErrNotFound) {
		return slices.ContainsFunc(fact.Sources, func(s graph.Source) bool {
			return episodes[derive.EpisodeName{Scope: fact.Scope, ID: s.Episode}]
		}), err
	}
	if _, isFact := graph.ParseID(id); isFact {
		for name := range episodes {
			if name.Scope == scope || scope == graph.User {
				return true, nil
			}
		}
	}
	return false, nil
}
