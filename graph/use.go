package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/temporal"
)

// MaxUses is how many things' uses are kept. Those unopened for longest give way.
const MaxUses = 1000

// A Use says how often something was opened on this machine.
type Use struct {
	Count   int              `json:"n"`
	Last    temporal.Instant `json:"at"`
	Episode Key              `json:"in"` // whose purge takes the use along
}

// Uses are a local cache, no part of the log. They hold only hashes, of ids that a rebuild keeps.
type Uses map[Key]Use

// EpisodeKey is a hash of an episode's scope and id.
func EpisodeKey(scope Scope, id string) Key { return KeyOf("episode", string(scope.Own()), id) }

// factUseKey names a fact by its id.
func factUseKey(scope Scope, id string) Key { return KeyOf("use", string(scope.Own()), id) }

// Open counts one opening of what an excerpt shows: of a fact, or of the passages in focus.
func (u Uses) Open(x Excerpt, now temporal.Instant) {
	home := EpisodeKey(x.Scope, x.Episode)
	count := func(key Key) { u[key] = Use{u[key].Count + 1, now, home} }
	if x.Fact != nil {
		count(factUseKey(x.Scope, x.Fact.ID))
	} else if _, place, _ := ParsePassageID(x.ID); x.Kind == "passage" {
		count(passageUseKey(home, place))
	} else {
		count(home)
	}
	if len(u) > MaxUses {
		byLast := func(a, b Key) int { return cmp.Compare(u[a].Last, u[b].Last) }
		delete(u, slices.MinFunc(slices.Collect(maps.Keys(u)), byLast))
	}
}

func passageUseKey(episode Key, place uint32) Key {
	return KeyOf(KeyBytes(episode), KeyBytes(uint64(place)))
}

// Forget removes the uses of all that came of some episodes.
func (u Uses) Forget(episodes []Purged) {
	gone := map[Key]bool{}
	for _, e := range episodes {
		gone[EpisodeKey(e.Scope, e.ID)] = true
	}
	maps.DeleteFunc(u, func(_ Key, use Use) bool { return gone[use.Episode] })
}

// OfFact returns the use of f.
func (u Uses) OfFact(f *Fact) Use {
	if len(u) == 0 {
		return Use{}
	}
	return u[factUseKey(f.Scope, f.ID)]
}

// OfPassage returns the use of p, alone and as part of its episode. It needs no [read.Snapshot.Quote].
func (u Uses) OfPassage(p *Passage) Use {
	if len(u) == 0 {
		return Use{}
	}
	whole, part := u[p.Row.Episode], u[passageUseKey(p.Row.Episode, p.Ref.Num-p.First+1)]
	return Use{Count: whole.Count + part.Count, Last: max(whole.Last, part.Last)}
}
