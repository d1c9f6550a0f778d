package query

import (
	"math"
	"slices"

	"github.com/yore/yore/graph"
)

const (
	lentShare    = 0.1  // of a fact's score, for the passages that it was read from
	proxyShare   = 0.5  // the same if only passages are wanted, so that they stand in for it
	tailShare    = 0.1  // of the best score, below which a candidate is noise
	partialShare = 0.9  // of a passage's score, the most for a fact that has only part of what it has
	crowding     = 0.97 // of its score that a passage keeps for each better one from its episode
	noteCrowding = 0.92 // the same for the sections of a note, which all share its title

	poolPerBudget = 12 // the pool holds no more than so many times the text that is wanted
)

// lendToPassages gives each passage a share of the best fact that was read from it.
func (s *search) lendToPassages() error {
	if !s.wants(KindPassage) {
		return nil
	}
	share := lentShare
	if !s.wants(KindFact) {
		share = proxyShare
	}
	loans := map[graph.Ref]float64{}
	var refs []graph.Ref
	for _, c := range s.facts {
		for _, ref := range Origins(c.fact) {
			loans[ref], refs = max(loans[ref], c.score), append(refs, ref)
		}
	}
	if err := s.loadPassages(refs); err != nil {
		return err
	}
	for ref, loan := range loans {
		if c := s.passages[ref]; c != nil {
			c.add(Facts, share*loan)
		}
	}
	return nil
}

// spread keeps one episode from filling the results, or if the question asks what went on, one day.
func (s *search) spread() error {
	if s.when.browsing {
		s.spreadOverTime()
		return nil
	}
	better := map[graph.Ref]float64{}
	for _, c := range s.passages.best(len(s.passages)) {
		episode := episodeOf(c.passage)
		kept := crowding
		if c.passage.Speaker == "" {
			kept = noteCrowding
		}
		c.add(Variety, c.score*(math.Pow(kept, better[episode])-1))
		better[episode]++
	}
	return nil
}

// poolSize is how many candidates of a kind are read in full.
func (s *search) poolSize() int { return 2*s.Limit + 10 }

// fillPool takes the best candidates of the kinds wanted.
func (s *search) fillPool() error {
	size := s.poolSize()
	s.pool = s.passages.best(size)
	for i, bytes := 0, 0; i < len(s.pool) && s.Budget > 0; i++ {
		if bytes += s.pool[i].passage.Row.End - s.pool[i].passage.Row.Start; bytes > poolPerBudget*charsOf(s.Budget) {
			s.pool = s.pool[:min(max(i, 3*DefaultLimit), len(s.pool))]
		}
	}
	s.pool = distinct(append(s.pool, s.newestMatches()...))
	if s.wants(KindFact) {
		s.pool = append(s.pool, s.facts.best(size)...)
	}
	slices.SortFunc(s.pool, byScore)
	if len(s.pool) > 0 {
		floor := tailShare * s.pool[0].score
		s.pool = slices.DeleteFunc(s.pool, func(c *candidate) bool {
			return c.score <= 0 || c.chain == nil && c.score < floor
		})
	}
	return nil
}

// pooledPassages returns the passages in the pool, best first.
func (s *search) pooledPassages() []*candidate {
	passages := slices.DeleteFunc(slices.Clone(s.pool), func(c *candidate) bool { return c.passage == nil })
	slices.SortFunc(passages, byScore)
	return passages
}

// choose ranks both kinds together and takes the best that do not repeat each other.
func (s *search) choose() []*candidate {
	slices.SortFunc(s.pool, byScore)
	var chosen []*candidate
	for _, c := range s.pool {
		if len(chosen) < s.Limit && !slices.ContainsFunc(chosen, c.repeats) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// sinkPartialFacts puts a fact, and the passage that it lifted, below one of the best passages, if a sentence there has
// all that the fact's chain has of the question, and more. A walk from a rare name scores well even where it leads to
// nothing that was asked.
func (s *search) sinkPartialFacts() {
	passages := s.pooledPassages()
	if len(passages) == 0 || !s.wants(KindFact) {
		return
	}
	for _, c := range s.pool {
		held := s.termsHeld(c)
		for _, p := range passages[:min(len(passages), bridgeHeads)] {
			if said := p.bestUnit().terms; held != said && held&^said == 0 {
				if excess := max(c.score-partialShare*p.score, 0); c.fact != nil {
					c.add(Walk, -excess)
				} else {
					c.add(Facts, -min(excess, c.share(Facts)))
				}
				break
			}
		}
	}
}
