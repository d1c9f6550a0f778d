package query

import "github.com/yore/yore/graph"

// passageDepth is how many hits beyond the shortlist are read: a weak hit may rise by its context.
const passageDepth = 120

// matchKeywords scores facts and passages by BM25. Both kinds share one scale, on which the best hit has 1.
func (s *search) matchKeywords() error {
	q := s.question
	if !q.isFamiliar() {
		return nil
	}
	terms := q.terms[:q.known]
	facts, err := s.slice.Match(graph.KindFact, terms, s.shortlist())
	if err != nil {
		return err
	}
	var passages []graph.Hit
	if s.wants(KindPassage) {
		if passages, err = s.slice.Match(graph.KindPassage, terms, s.shortlist()+passageDepth); err != nil {
			return err
		}
	}
	bestPassage := q.bestScore(graph.KindPassage, passages)
	best := max(bestPassage, q.bestScore(graph.KindFact, facts))
	for _, hit := range facts {
		s.facts.at(hit.Ref).add(Keywords, bm25(terms, hit, q.meanLength[graph.KindFact])/best)
	}
	if len(passages) == 0 {
		return nil
	}
	return s.scoreInContext(passages, bestPassage/best)
}

func (q *question) bestScore(kind graph.Kind, hits []graph.Hit) float64 {
	best := 0.0
	for _, hit := range hits {
		best = max(best, bm25(q.terms, hit, q.meanLength[kind]))
	}
	return best
}

func bm25(terms []graph.Term, hit graph.Hit, meanLength float64) float64 {
	score := 0.0
	for i, count := range hit.Counts {
		if count > 0 {
			score += terms[i].Weight * graph.Saturate(count, hit.Length, meanLength)
		}
	}
	return score
}

func termsOf(hit graph.Hit) termSet {
	var set termSet
	for i, count := range hit.Counts {
		if count > 0 {
			set |= 1 << i
		}
	}
	return set
}
