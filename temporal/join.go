package temporal

// A Fact is a stretch of time for which one value holds without a break.
type Fact struct {
	Interval
	Claims   []int      // the claims that say so, in order
	Last     int        // the one of them whose span gives the end, and the rule for it
	Disputed []Interval // when a rival holds too
}

// Join makes one fact of the claims of a value whose spans overlap or touch. The facts come in order of their start.
func Join(claims []Claim, spans []Span) []Fact {
	type value struct{ slot, thing Key }
	var facts []Fact
	latest := map[value]int{}
	for i, span := range spans {
		if claims[i].Ended {
			continue
		}
		v := value{claims[i].Slot, claims[i].Thing}
		at, seen := latest[v]
		if !seen || span.From > facts[at].Until {
			at = len(facts)
			latest[v] = at
			facts = append(facts, Fact{Interval: span.Interval, Last: i})
		}
		f := &facts[at]
		f.Claims = append(f.Claims, i)
		if outlasts(span, spans[f.Last]) {
			f.Until, f.Last = span.Until, i
		}
		if span.DisputedUntil > span.From {
			f.Disputed = append(f.Disputed, Interval{span.From, span.DisputedUntil})
		}
	}
	return facts
}

// outlasts reports whether a tells the end of a fact better than b does.
func outlasts(a, b Span) bool {
	return a.Until > b.Until || a.Until == b.Until && !a.Empty() && (b.Empty() || b.By == Nobody && a.By != Nobody)
}

// Breaks returns each index i at which the timeline falls apart: the claims from i on resolve alone as they do here,
// and those before i need only the claims that start with claim i. A store that keeps a long timeline in pieces cut at
// breaks can update it without reading it all.
func Breaks(claims []Claim, facts []Fact) []int {
	// reach[i] is the last start on which claim i has a bearing.
	reach := make([]Instant, len(claims))
	lastWeak := Nobody
	for i := range claims {
		reach[i] = claims[i].Reach()
		if claims[i].Weak {
			lastWeak = i // it answers to all that came before
		}
	}
	for _, f := range facts {
		first := f.Claims[0]
		reach[first] = max(reach[first], f.Until-1, claims[f.Claims[len(f.Claims)-1]].Start)
	}
	var breaks []int
	horizon := Dawn
	for i := range claims {
		if i > 0 && i > lastWeak && horizon < claims[i].Start {
			breaks = append(breaks, i)
		}
		horizon = max(horizon, reach[i])
	}
	return breaks
}
