package temporal

import (
	"iter"
	"slices"
	"sort"
)

// An arena is a set of claims that compete: a slot, a family of versions or a role. It is named by the rule by which
// a later claim ends an earlier one there.
type arena struct {
	rule Rule
	key  Key
}

// arenas yields each arena that c is in, and whether c contests it.
func (c *Claim) arenas() iter.Seq2[arena, bool] {
	return func(yield func(arena, bool) bool) {
		_ = yield(arena{Displaced, c.Slot}, c.Exclusive && !c.Unconfirmed) &&
			(c.Family == 0 || yield(arena{Upgraded, c.Family}, !c.Unconfirmed)) &&
			(c.Role == 0 || yield(arena{Recast, c.Role}, !c.Unconfirmed))
	}
}

// opposes reports whether a and b, both in the arena, cannot hold together.
func (in arena) opposes(a, b *Claim) bool {
	namedTogether := in.rule == Upgraded && a.Episode == b.Episode
	return a.Thing != b.Thing && !namedTogether
}

// defeats reports whether a, which contests the arena, may end b.
func (in arena) defeats(a, b *Claim) bool { return in.opposes(a, b) && outranks(a, b) }

func outranks(a, b *Claim) bool { return !a.Weak || b.Weak }

// saidAfter reports whether a is known to have been said later than b.
func saidAfter(a, b *Claim) bool {
	return a.Said > b.Said || a.Said == b.Said && a.Episode == b.Episode && a.Position > b.Position
}

// A lineup is an ordered list of claims in which a run of one thing is passed over in one step, so that a value
// restated ten thousand times costs a search nothing.
type lineup struct {
	claims  []Claim
	members []int
	runEnd  []int
}

func newLineup(claims []Claim, members []int) lineup {
	runEnd := make([]int, len(members))
	for at := len(members) - 1; at >= 0; at-- {
		runEnd[at] = at + 1
		if at+1 < len(members) && claims[members[at+1]].Thing == claims[members[at]].Thing {
			runEnd[at] = runEnd[at+1]
		}
	}
	return lineup{claims, members, runEnd}
}

// others yields the members from the given place on that are not about thing.
func (l lineup) others(thing Key, from int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := from; at < len(l.members); {
			if l.claims[l.members[at]].Thing == thing {
				at = l.runEnd[at]
			} else if yield(l.members[at]) {
				at++
			} else {
				return
			}
		}
	}
}

// startingAt returns the place of the first of members, which are in order, that starts at t or later.
func startingAt(claims []Claim, members []int, t Instant) int {
	return sort.Search(len(members), func(at int) bool { return claims[members[at]].Start >= t })
}

// sameStart yields the runs of members, which are in order, that share a start.
func sameStart(claims []Claim, members []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for len(members) > 0 {
			n := startingAt(claims, members, claims[members[0]].Start+1)
			if n > 1 && !yield(slices.Clone(members[:n])) {
				return
			}
			members = members[n:]
		}
	}
}
