package dream

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
)

const (
	recurs          = 3  // episodes that make a pattern
	maxObservations = 50 // in a scope
	maxEvidence     = 20 // sources cited by one observation or lesson: the latest
)

// observations notes the facts that the most episodes state.
func observations(facts []graph.Fact) (found []graph.Episode) {
	type pattern struct {
		*graph.Fact
		episodes []string
	}
	var patterns []pattern
	for i := range facts {
		if f := &facts[i]; f.Status == graph.Current && len(f.Sources) >= recurs {
			if episodes := episodesOf(f); len(episodes) >= recurs {
				patterns = append(patterns, pattern{f, episodes})
			}
		}
	}
	slices.SortFunc(patterns, func(a, b pattern) int {
		return cmp.Or(cmp.Compare(len(b.episodes), len(a.episodes)), cmp.Compare(a.ID, b.ID))
	})
	for _, p := range patterns[:min(len(patterns), maxObservations)] {
		found = append(found, graph.Episode{
			ID: derivedID("observation", p.ID), Cites: append([]string{p.ID}, latest(p.episodes)...),
			Text: fmt.Sprintf("Seen in %d episodes, last on %s: %s.",
				len(p.episodes), p.Said.Day(), p.Text()),
		})
	}
	return found
}

func episodesOf(f *graph.Fact) (ids []string) {
	seen := map[string]bool{}
	for _, source := range f.Sources {
		if !seen[source.Episode] {
			ids, seen[source.Episode] = append(ids, source.Episode), true
		}
	}
	return ids
}

func latest[T any](evidence []T) []T { return evidence[max(len(evidence)-maxEvidence, 0):] }
