package query

import (
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// These ask a database early for what later stages will want, on round trips that are made anyway. They change no
// result: see [read.Snapshot.Ahead].

// expectSuccessors reads what took the place of the retired facts of the passages that are best so far.
func (s *search) expectSuccessors() error {
	facts, err := s.factsToCheck(s.passages.best(s.poolSize()))
	if err != nil {
		return err
	}
	successors, err := s.latestSuccessors(slices.Collect(maps.Values(facts)))
	if err != nil {
		return err
	}
	slices.SortFunc(successors, func(a, b graph.Fact) int { return strings.Compare(a.ID, b.ID) })
	return s.snapshot.Cite(slices.CompactFunc(successors, func(a, b graph.Fact) bool { return a.Ref == b.Ref }))
}

// expectOrigins reads the passages to which facts will lend.
func (s *search) expectOrigins() error {
	var refs []graph.Ref
	for _, c := range s.facts {
		refs = append(refs, Origins(c.fact)...)
	}
	_, err := s.newPassages(refs)
	return err
}

// expectChecks reads what may outdate the passages in the pool.
func (s *search) expectChecks() error {
	pooled := s.pooledPassages()
	return s.snapshot.Together(
		func() error { _, err := s.factsToCheck(pooled); return err },
		func() error { _, err := s.snapshot.Heirs(passagesOf(pooled)); return err },
	)
}
