package query

import (
	"math"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

const (
	lentShare = 0.3  // of a fact's score, for the passages that it was read from
	tailShare = 0.1  // of the best score, below which a candidate is noise
	crowding  = 0.93 // of its score that a passage keeps for each better one from its episode
)

// lendToPassages gives each passage a share of the best fact that was read from it.
func (s *search) lendToPassages() error {
	if !s.wants(KindPassage) {
		return nil
	}
	loans := map[graph.Ref]float64{}
	var refs []graph.Ref
	for _, c := range s.facts {
		for _, ref := range origins(c.fact) {
			loans[ref], refs = max(loans[ref], c.score), append(refs, ref)
		}
	}
	if err := s.loadPassages(refs); err != nil {
		return err
	}
	for ref, loan := range loans {
		if c := s.passages[ref]; c != nil {
			c.add(Facts, lentShare*loan)
		}
	}
	return nil
}

// spread keeps one episode from filling the results.
func (s *search) spread() error {
	better := map[graph.Ref]float64{}
	for _, c := range s.passages.best(len(s.passages)) {
		episode := episodeOf(c.passage)
		c.add(Variety, c.score*(math.Pow(crowding, better[episode])-1))
		better[episode]++
	}
	return nil
}

// choose ranks both kinds together and takes the best that do not repeat each other.
func (s *search) choose() error {
	pool := s.passages.best(s.shortlist())
	if s.wants(KindFact) {
		pool = append(pool, s.facts.best(len(s.facts))...)
	}
	slices.SortFunc(pool, byScore)
	for _, c := range pool {
		if len(s.ranked) == s.Limit || c.score <= 0 || c.chain == nil && c.score < tailShare*pool[0].score {
			continue
		}
		if !slices.ContainsFunc(s.ranked, c.repeats) {
			s.ranked = append(s.ranked, c)
		}
	}
	return nil
}

// repeats reports whether c adds nothing to a better result: it is a fact whose passage is shown, or a passage that
// says little more than a fact that is.
func (c *candidate) repeats(shown *candidate) bool {
	switch {
	case c.fact != nil && shown.passage != nil:
		return !shown.outdated && slices.Contains(origins(c.fact), shown.ref)
	case c.passage != nil && shown.fact != nil:
		return slices.Contains(origins(shown.fact), c.ref) && c.passage.Length <= 2*len(text.Terms(shown.fact.Text()))
	}
	return false
}
