package query

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
)

const (
	outdatedShare  = 0.85 // of its score that an outdated passage keeps
	factsChecked   = 64   // for each passage
	maxSuccessions = 16   // followed in search of the value that holds now
)

// markOutdated marks the passages in the pool whose facts have since been retired, and adds what took the place
// of those that the question touches.
func (s *search) markOutdated() error {
	passages := s.pooledPassages()
	facts, err := s.factsToCheck(passages)
	if err != nil {
		return err
	}
	if err := s.each(passages, func(c *candidate) error { return s.checkPassage(c, readFrom(c), facts) }); err != nil {
		return err
	}
	for _, c := range passages {
		if c.rewound, err = s.snapshot.IsRewound(*c.passage); err != nil {
			return err
		} else if c.rewound {
			c.outdated, c.contested = true, true
		} else if c.successor != nil && c.contested {
			if c.heir, err = s.poolSuccessor(c.successor); err != nil {
				return err
			}
		}
	}
	return s.markReplaced(passages)
}

// markRetracted marks the quoted passages whose words were retracted as a fact.
func (s *search) markRetracted() error {
	lost := slices.DeleteFunc(s.pooledPassages(), func(c *candidate) bool { return !c.lostFact })
	return s.each(lost, func(c *candidate) (err error) {
		c.retracted, err = s.snapshot.RetractedIn(c.passage)
		c.outdated = c.outdated || len(c.retracted) > 0
		return err
	})
}

// markReplaced marks the passages that a person or an agent said were replaced, and adds the text that replaced them.
func (s *search) markReplaced(passages []*candidate) error {
	heirs, err := s.snapshot.Heirs(passagesOf(passages))
	if err != nil || len(heirs) == 0 {
		return err
	}
	if err := s.loadPassages(slices.Collect(maps.Values(heirs))); err != nil {
		return err
	}
	for _, c := range passages {
		if heir, replaced := heirs[c.ref]; replaced {
			c.outdated, c.contested, c.heir = true, true, cmp.Or(c.heir, s.passages[heir])
			if c.heir != nil && !slices.Contains(s.pool, c.heir) {
				s.pool = append(s.pool, c.heir)
			}
		}
	}
	return nil
}

// sinkOutdated raises the heir of a contested passage to its score, and sinks the passage below that. It comes after
// all else that scores.
func (s *search) sinkOutdated() {
	passages := s.pooledPassages()
	// The oldest first, since an heir may itself be outdated.
	slices.SortStableFunc(passages, func(a, b *candidate) int { return cmp.Compare(a.passage.At, b.passage.At) })
	for _, c := range passages {
		if c.heir != nil {
			c.heir.add(Time, max(c.score-c.heir.score, 0))
			c.heir.relevance = max(c.heir.relevance, c.relevance)
		}
		if c.contested {
			c.add(Time, (outdatedShare-1)*c.score)
		}
	}
	for _, c := range slices.Backward(passages) {
		if c.heir != nil && c.score >= c.heir.score {
			c.add(Time, outdatedShare*c.heir.score-c.score)
		}
	}
}

// readFrom returns the facts that were ever read from a passage.
func readFrom(c *candidate) (facts []graph.Ref) {
	for _, num := range c.passage.Row.Facts {
		facts = append(facts, graph.Ref{Scope: c.ref.Scope, Num: num})
	}
	return facts
}

// factsToCheck loads the first few facts of every passage in one batch.
func (s *search) factsToCheck(passages []*candidate) (map[graph.Ref]graph.Fact, error) {
	var refs []graph.Ref
	for _, c := range passages {
		own := readFrom(c)
		refs = append(refs, own[:min(len(own), factsChecked)]...)
	}
	facts, err := s.snapshot.WithAll().Facts(refs)
	byRef := make(map[graph.Ref]graph.Fact, len(facts))
	for _, f := range facts {
		byRef[f.Ref] = f
	}
	return byRef, err
}

// checkPassage sets c.outdated and c.contested, and c.successor from the retired fact that is closest to the question.
func (s *search) checkPassage(c *candidate, read []graph.Ref, facts map[graph.Ref]graph.Fact) error {
	closest, stated := -1.0, 0
	for _, ref := range read[:min(len(read), factsChecked)] {
		f, inView := facts[ref]
		if !inView {
			c.lostFact = true
			continue
		}
		stated += len(text.Terms(f.Text()))
		c.read, c.terse = read, c.passage.Length <= stated+1
		if f.Status != graph.Deprecated {
			c.holds = true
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
		switch touched := s.touches(f, next, c) && !s.when.then.overlap(f.Valid); {
		case touched && !c.contested: // a fact that is asked about comes before all that are not
			c.contested, c.successor, closest = true, nil, -1
		case !touched && c.contested:
			continue
		}
		if closeness := s.question.weight(s.question.in(f.Text())); next != nil && closeness > closest {
			c.successor, closest = next, closeness
		}
	}
	return nil
}

// touches reports whether the question is about a retired fact that was read from c, or about its successor.
func (s *search) touches(retired graph.Fact, successor *graph.Fact, c *candidate) bool {
	q := s.question
	if c.terms == 0 && c.closeness >= fullCloseness/2 {
		return true // a paraphrase does not show which part of the passage it is after
	}
	terms := q.in(retired.Text()) | q.in(strings.Join(vocab.Cues(retired.Predicate), " "))
	if successor != nil {
		terms |= q.in(successor.Text())
	}
	// The subject alone counts unless the passage was found mostly for other words.
	return terms&^q.in(retired.Subject) != 0 || terms != 0 && q.weight(terms) >= q.weight(c.terms&^terms)
}

// latestSuccessor returns the fact that now holds in the place of f, or nil.
func (s *search) latestSuccessor(f graph.Fact) (*graph.Fact, error) {
	for range maxSuccessions {
		next, ok, err := s.snapshot.WithAll().Successor(f)
		if err != nil || !ok || next.Status == graph.Upcoming {
			return nil, err
		}
		if f = next; f.Status != graph.Deprecated {
			return &f, nil
		}
	}
	return nil, nil
}

// latestSuccessors returns, in order, what holds in the place of those of some facts that are retired.
func (s *search) latestSuccessors(facts []graph.Fact) ([]graph.Fact, error) {
	retired := slices.DeleteFunc(facts, func(f graph.Fact) bool { return f.Status != graph.Deprecated })
	return read.Gather(s.snapshot, retired, func(f graph.Fact) ([]graph.Fact, error) {
		next, err := s.latestSuccessor(f)
		if next == nil {
			return nil, err
		}
		return []graph.Fact{*next}, err
	})
}

// poolSuccessor puts a successor in the pool: the fact, or if only passages are wanted, its passage if it has one.
func (s *search) poolSuccessor(successor *graph.Fact) (*candidate, error) {
	c := s.facts.at(successor.Ref)
	c.fact = successor
	if !s.wants(KindFact) {
		refs := Origins(successor)
		if len(refs) == 0 {
			return nil, nil
		}
		latest := refs[len(refs)-1]
		if err := s.loadPassages([]graph.Ref{latest}); err != nil {
			return nil, err
		}
		c = s.passages[latest]
	}
	if c != nil && !slices.Contains(s.pool, c) {
		s.pool = append(s.pool, c)
	}
	return c, nil
}

// derivedShare is the part of its score that the best derived passage keeps. The next keeps that part of it, and so on.
const derivedShare = 0.5

// dropStale takes out of the pool the derived passages whose sources have fallen, and notes the others.
func (s *search) dropStale() error {
	pooled := s.pooledPassages()
	if err := s.snapshot.Preload(passagesOf(pooled)); err != nil {
		return err
	}
	return s.each(pooled, func(c *candidate) error {
		derived, stale, err := s.snapshot.Provenance(*c.passage)
		if stale {
			s.pool = slices.DeleteFunc(s.pool, func(other *candidate) bool { return other == c })
		} else if derived {
			s.derived = append(s.derived, c)
		}
		return err
	})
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
