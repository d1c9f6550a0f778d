// Package browse answers a person who looks around a memory without a question: its sessions, what is in force, the
// names that it knows, and a part of its graph that is small enough to draw.
package browse

import "github.com/yore/yore/graph"

// MaxLimit is the most things that one call returns.
const MaxLimit = 10_000

// limitOr checks a limit, and gives the usual one for 0.
func limitOr(limit, usual int) (int, error) {
	if limit < 0 || limit > MaxLimit {
		return 0, graph.Invalidf("limit is %d; give 1 to %d", limit, MaxLimit)
	} else if limit == 0 {
		return usual, nil
	}
	return limit, nil
}
