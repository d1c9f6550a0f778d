package temporal

import "slices"

// admit settles the weak claims against the strong ones, whose spans are final.
//
// A weak claim that repeats what holds lasts as long as that does. One that would displace or revive something is
// overruled. The rest compete among themselves, and give way to whatever strong rival starts later.
func (r *resolver) admit(weak, strong []int) {
	var about map[Key][]int
	for _, i := range strong {
		about = appendAt(about, r.claims[i].Thing, i)
	}
	members, contenders := r.field(strong)

	var admitted []int
	for _, i := range weak {
		c := &r.claims[i]
		if j := r.longestHolding(about[c.Thing], c.Start); j != Nobody {
			r.spans[i] = ownSpan(c)
			if repeated := r.spans[j]; !repeated.Open() {
				r.cut(i, repeated.Until, repeated.Rule, repeated.By)
			}
		} else if j, found := r.objection(c, about[c.Thing], members, contenders); found {
			r.void(i, Overruled, j)
		} else {
			admitted = append(admitted, i)
		}
	}
	r.contest(admitted)

	everyone := slices.Concat(strong, admitted)
	slices.Sort(everyone)
	r.displace(r.without(r.without(everyone, Corrected), Outvoted))
	for _, i := range admitted { // a strong claim may have ended either side of a dispute
		r.spans[i].DisputedUntil = r.spans[i].From
	}
	r.dispute(r.without(r.without(admitted, Corrected), Outvoted))
}

// longestHolding returns the one of the candidates that holds at t and for longest, or Nobody.
func (r *resolver) longestHolding(candidates []int, t Instant) int {
	longest := Nobody
	for _, i := range candidates {
		if r.spans[i].Contains(t) && (longest == Nobody || r.spans[i].Until > r.spans[longest].Until) {
			longest = i
		}
	}
	return longest
}

// objection finds a strong claim that stands against the weak claim c: a rival that holds at its start, or what ended
// its value before. The expiry of a passing state is no objection, since restating is how such a state goes on.
func (r *resolver) objection(c *Claim, same []int, members, contenders map[arena][]int) (by int, found bool) {
	for in, contests := range c.arenas() {
		rivals := contenders[in]
		if contests {
			rivals = members[in]
		}
		for _, j := range slices.Backward(rivals[:startingAt(r.claims, rivals, c.Start+1)]) {
			if r.spans[j].Contains(c.Start) && in.opposes(&r.claims[j], c) {
				return j, true
			}
		}
	}
	for _, j := range slices.Backward(r.ends[c.Thing]) {
		if e := &r.claims[j]; !e.Weak && e.Start <= c.Start {
			return j, true
		}
	}
	for _, j := range slices.Backward(same) {
		if span := r.spans[j]; span.Until <= c.Start && span.Rule != Expired {
			return span.By, true
		}
	}
	return Nobody, false
}
