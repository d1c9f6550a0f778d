package temporal

import (
	"cmp"
	"slices"
)

// Resolve returns the span of each claim. The claims must be ordered by Start, Said, Episode and Position.
// The span of an Ended claim is empty.
func Resolve(claims []Claim) []Span {
	r := resolver{claims: claims, spans: make([]Span, len(claims))}
	var strong, weak []int
	for i := range claims {
		switch c := &claims[i]; {
		case c.Doubtful:
			r.void(i, Doubted, Nobody)
		case c.Ended:
			r.void(i, Ended, Nobody)
			r.ends = appendAt(r.ends, c.Thing, i)
		case c.Weak:
			weak = append(weak, i)
		default:
			strong = append(strong, i)
		}
	}
	r.contest(strong)
	if len(weak) > 0 {
		r.admit(weak, strong)
	}
	return r.spans
}

type resolver struct {
	claims []Claim
	spans  []Span
	ends   map[Key][]int // the Ended claims of each thing
}

// contest settles the spans of the given claims among themselves.
func (r *resolver) contest(standing []int) {
	for _, i := range standing {
		r.spans[i] = ownSpan(&r.claims[i])
	}
	if len(standing) > 1 {
		r.correct(standing)
		standing = r.without(standing, Corrected)
		r.breakTies(standing)
		standing = r.without(standing, Outvoted)
		r.displace(standing)
	}
	r.end(standing)
	if len(standing) > 1 {
		r.dispute(standing)
	}
}

func ownSpan(c *Claim) Span {
	span := Span{Interval: Interval{c.Start, max(c.Start, c.Until)}, By: Nobody, DisputedUntil: c.Start}
	if c.Passing {
		span.Rule = Expired
	} else if !span.Open() {
		span.Rule = Stated
	}
	return span
}

// correct lets each "since" claim empty the rivals that were said before it and start in the time that it vouches
// for. The last word goes first, because an emptied claim corrects nothing.
func (r *resolver) correct(standing []int) {
	correctors := slices.DeleteFunc(slices.Clone(standing), func(i int) bool { return !r.claims[i].Since })
	if len(correctors) == 0 {
		return
	}
	slices.SortStableFunc(correctors, func(a, b int) int { return cmp.Compare(r.claims[b].Said, r.claims[a].Said) })
	members, _ := r.field(standing)
	for _, i := range correctors {
		c := &r.claims[i]
		for in, contests := range c.arenas() {
			if !contests || r.spans[i].Rule == Corrected {
				continue
			}
			rivals := members[in]
			for _, j := range rivals[startingAt(r.claims, rivals, c.Start):] {
				rival := &r.claims[j]
				if rival.Start > c.Said {
					break
				}
				if rival.Said < c.Said && r.spans[j].Rule != Corrected && in.defeats(c, rival) {
					r.void(j, Corrected, i)
				}
			}
		}
	}
}

// breakTies empties each claim that has a rival with the same start that was said later.
func (r *resolver) breakTies(standing []int) {
	_, contenders := r.field(standing)
	winners := map[int]int{}
	for in, all := range contenders {
		for tied := range sameStart(r.claims, all) {
			slices.Reverse(tied)
			lastFirst, ownEpisode := newLineup(r.claims, tied), 0
			for at, i := range tied {
				c := &r.claims[i]
				if c.Episode != r.claims[tied[ownEpisode]].Episode {
					ownEpisode = at
				}
				// Whatever was said later stands at the very front, or at the front of c's own episode.
				for _, front := range []int{0, ownEpisode} {
					for j := range lastFirst.others(c.Thing, front) {
						if !saidAfter(&r.claims[j], c) {
							break
						}
						if in.defeats(&r.claims[j], c) {
							winners[i] = max(winners[i], j)
							break
						}
					}
				}
			}
		}
	}
	for loser, winner := range winners {
		r.void(loser, Outvoted, winner)
	}
}

// displace ends each claim where the first rival that contests one of its arenas starts.
func (r *resolver) displace(standing []int) {
	_, contenders := r.field(standing)
	lineups := make(map[arena]lineup, len(contenders))
	for in, members := range contenders {
		lineups[in] = newLineup(r.claims, members)
	}
	for _, i := range standing {
		c := &r.claims[i]
		for in := range c.arenas() {
			rivals := lineups[in]
			for j := range rivals.others(c.Thing, startingAt(r.claims, rivals.members, c.Start+1)) {
				if in.defeats(&r.claims[j], c) {
					r.cut(i, r.claims[j].Start, in.rule, j)
					break
				}
			}
		}
	}
}

// end applies the Ended claims. One with Since ("we dropped it today") also covers what was said earlier that day.
func (r *resolver) end(standing []int) {
	for _, i := range standing {
		c := &r.claims[i]
		for _, j := range r.ends[c.Thing] {
			e := &r.claims[j]
			applies := e.Start > c.Start ||
				e.Start == c.Start && !saidAfter(c, e) ||
				e.Reach() >= c.Start && c.Said < e.Said
			if applies && outranks(e, c) {
				r.cut(i, max(e.Start, c.Start), Ended, j)
				break
			}
		}
	}
}

// dispute marks the time for which rivals with the same start both hold.
func (r *resolver) dispute(standing []int) {
	_, contenders := r.field(standing)
	for in, all := range contenders {
		for tied := range sameStart(r.claims, all) {
			slices.SortFunc(tied, func(a, b int) int { return cmp.Compare(r.spans[b].Until, r.spans[a].Until) })
			longestFirst := newLineup(r.claims, tied)
			for _, i := range tied {
				span := &r.spans[i]
				for j := range longestFirst.others(r.claims[i].Thing, 0) {
					if in.opposes(&r.claims[j], &r.claims[i]) {
						span.DisputedUntil = max(span.DisputedUntil, min(span.Until, r.spans[j].Until))
						break
					}
				}
			}
		}
	}
}

// field returns the claims in each arena, and those of them that contest it.
func (r *resolver) field(standing []int) (members, contenders map[arena][]int) {
	for _, i := range standing {
		for in, contests := range r.claims[i].arenas() {
			members = appendAt(members, in, i)
			if contests {
				contenders = appendAt(contenders, in, i)
			}
		}
	}
	return members, contenders
}

// cut ends claim i at t, unless it is over by then. Another claim makes a better reason than the claim's own until.
func (r *resolver) cut(i int, t Instant, rule Rule, by int) {
	if span := &r.spans[i]; t < span.Until || t == span.Until && span.By == Nobody {
		span.Until, span.Rule, span.By = t, rule, by
	}
}

func (r *resolver) void(i int, rule Rule, by int) {
	start := r.claims[i].Start
	r.spans[i] = Span{Interval: Interval{start, start}, Rule: rule, By: by, DisputedUntil: start}
}

func (r *resolver) without(standing []int, rule Rule) []int {
	return slices.DeleteFunc(slices.Clone(standing), func(i int) bool { return r.spans[i].Rule == rule })
}

func appendAt[K comparable](lists map[K][]int, key K, i int) map[K][]int {
	if lists == nil {
		lists = map[K][]int{}
	}
	lists[key] = append(lists[key], i)
	return lists
}
