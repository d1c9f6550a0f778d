package query

import "github.com/yore/yore/graph"

// passageDepth is how many hits beyond the shortlist are read: a weak hit may rise by its context.
const passageDepth = 120

// match scores facts by BM25, and passages by BM25 and meaning. Both kinds share one scale, on which the best has 1.
func (s *search) match() error {
	q := s.question
	facts, err := s.matchKeywords(graph.KindFact, s.shortlist())
	if err != nil {
		return err
	}
	passages, err := s.matchKeywords(graph.KindPassage, s.shortlist()+passageDepth)
	if err != nil {
		return err
	}
	near, err := s.matchVectors()
	if err != nil {
		return err
	}
	bestPassage := q.bestScore(graph.KindPassage, passages)
	best := max(bestPassage, q.bestScore(graph.KindFact, facts))
	for _, hit := range facts {
		s.facts.at(hit.Ref).add(Keywords, bm25(q.terms, hit, q.meanLength[graph.KindFact])/best)
	}
	top := 0.0
	for ref := range near {
		top = max(top, min(s.passages[ref].closeness/fullCloseness, 1))
	}
	if bestPassage > 0 {
		top = max(top, bestPassage/best)
	}
	return s.scoreInContext(passages, near, top)
}

func (s *search) matchKeywords(kind graph.Kind, limit int) ([]graph.Hit, error) {
	q := s.question
	if !s.uses(Keywords) || !q.isFamiliar() || kind == graph.KindPassage && !s.wants(KindPassage) {
		return nil, nil
	}
	return s.snapshot.Match(kind, q.terms[:q.known], limit)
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

func refsOfHits(hits []graph.Hit) []graph.Ref {
	refs := make([]graph.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return refs
}
