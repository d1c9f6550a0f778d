package query

import (
	"slices"

	"github.com/yore/yore/graph"
)

// Derived is the share that a passage gives up because consolidation wrote it.
const Derived Channel = "derived"

// derivedShare is the part of its score that the best derived passage keeps. The next keeps that part of it, and so on.
const derivedShare = 0.5

// dropStale takes out of the pool the derived passages whose sources have fallen, and notes the others.
func (s *search) dropStale() error {
	pooled := s.pooledPassages()
	passages := make([]graph.Passage, len(pooled))
	for i, c := range pooled {
		passages[i] = *c.passage
	}
	if err := s.snapshot.Preload(passages); err != nil {
		return err
	}
	for _, c := range pooled {
		derived, stale, err := s.snapshot.Provenance(*c.passage)
		if err != nil {
			return err
		}
		if stale {
			s.pool = slices.DeleteFunc(s.pool, func(other *candidate) bool { return other == c })
		} else if derived {
			s.derived = append(s.derived, c)
		}
	}
	return nil
}

// sinkDerived keeps summaries, which have the words of many questions, from crowding out the evidence.
func (s *search) sinkDerived() {
	slices.SortFunc(s.derived, byScore)
	share := 1.0
	for _, c := range s.derived {
		share *= derivedShare
		c.add(Derived, max(c.score, 0)*(share-1))
	}
}
