package derive

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// reviseBeliefs returns b with valid as the belief from now on; with none if valid is empty.
func reviseBeliefs(b graph.Beliefs, now temporal.Instant, valid temporal.Interval) graph.Beliefs {
	var wanted []graph.Belief
	if !valid.Empty() {
		wanted = []graph.Belief{{Valid: valid}}
	}
	b, _ = believe(b, now, wanted, func(b *graph.Belief) (*temporal.Interval, temporal.Interval) {
		return &b.Known, b.Valid
	})
	return b
}

// believe returns a history in which just the wanted items are believed from now on, and those of them that are new.
// split gives an item's knowledge time and its content. The result is the same in however many steps it is reached at
// one knowledge time.
func believe[S ~[]T, T any, C comparable](
	history S, now temporal.Instant, wanted []T, split func(*T) (*temporal.Interval, C),
) (revised S, added []T) {
	var missing map[C]bool
	if len(history) > 0 {
		missing = make(map[C]bool, len(wanted))
		for i := range wanted {
			_, content := split(&wanted[i])
			missing[content] = true
		}
	}
	revised = history[:0]
	for i := range history {
		known, content := split(&history[i])
		if known.Until >= now {
			if known.Until = now; missing[content] {
				known.Until = temporal.Forever
				delete(missing, content)
			}
		}
		if !known.Empty() {
			revised = append(revised, history[i])
		}
	}
	for i := range wanted {
		if known, content := split(&wanted[i]); missing == nil || missing[content] {
			*known = from(now)
			added = append(added, wanted[i])
		}
	}
	return append(revised, added...), added
}

func from(t temporal.Instant) temporal.Interval {
	return temporal.Interval{From: t, Until: temporal.Forever}
}
