package query

import (
	"slices"

	"github.com/yore/yore/graph"
)

const (
	outdatedShare  = 0.85 // of its score that an outdated passage keeps
	factsChecked   = 64   // for each passage
	maxSuccessions = 16   // followed in search of the value that holds now
)

// markOutdated keeps the shortlist of passages and marks those whose facts have since been retired. What took the
// place of such a fact rises to the passage's score, and the passage sinks below it.
func (s *search) markOutdated() error {
	shortlist := s.passages.best(s.shortlist())
	read, err := s.slice.FactsFrom(refsOf(shortlist))
	if err != nil {
		return err
	}
	s.passages = candidates{}
	for _, c := range shortlist {
		s.passages[c.ref] = c
		if err := s.checkPassage(c, read[c.ref]); err != nil {
			return err
		}
	}
	for _, c := range shortlist {
		if c.successor != nil {
			if err := s.promote(c.successor, c.score); err != nil {
				return err
			}
		}
		if c.outdated {
			c.add(Time, (outdatedShare-1)*c.score)
		}
	}
	return nil
}

// checkPassage sets c.outdated, and c.successor from the retired fact that is closest to the question.
func (s *search) checkPassage(c *candidate, read []graph.Ref) error {
	facts, err := s.slice.WithAll().Facts(read[:min(len(read), factsChecked)])
	if err != nil {
		return err
	}
	closest := -1.0
	for _, f := range facts {
		if f.Status != graph.Deprecated {
			continue
		}
		next, err := s.latestSuccessor(f)
		if err != nil {
			return err
		}
		if next != nil && (next.Text() == f.Text() || slices.Contains(read, next.Ref)) {
			continue // it holds again, or the passage tells of the change itself
		}
		// A passage that spoke of something already over is history, and as true as it was.
		if f.Valid.Until <= c.passage.At && (next == nil || next.Said < c.passage.At) {
			continue
		}
		c.outdated = true
		if closeness := s.question.weight(s.question.in(f.Text())); next != nil && closeness > closest {
			c.successor, closest = next, closeness
		}
	}
	return nil
}

// latestSuccessor returns the fact that now holds in the place of f, or nil.
func (s *search) latestSuccessor(f graph.Fact) (*graph.Fact, error) {
	for range maxSuccessions {
		next, ok, err := s.slice.WithAll().Successor(f)
		if err != nil || !ok || next.Status == graph.Upcoming {
			return nil, err
		}
		if f = next; f.Status != graph.Deprecated {
			return &f, nil
		}
	}
	return nil, nil
}

// promote raises a successor to at least the given score: the fact, or if only passages are wanted, its passage.
func (s *search) promote(successor *graph.Fact, score float64) error {
	c := s.facts.at(successor.Ref)
	c.fact = successor
	if refs := origins(successor); !s.wants(KindFact) && len(refs) > 0 {
		latest := refs[len(refs)-1]
		if err := s.loadPassages([]graph.Ref{latest}); err != nil {
			return err
		}
		c = s.passages[latest]
	}
	if c != nil {
		c.add(Time, max(score-c.score, 0))
	}
	return nil
}
