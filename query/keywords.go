package query

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
)

// passageDepth is how many hits beyond the shortlist are read: a weak hit may rise by its context.
const passageDepth = 120

// match scores facts by BM25, and passages by BM25 and meaning. Both kinds share one scale, on which the best has 1.
func (s *search) match() error {
	q := s.question
	var facts, passages, dated []graph.Hit
	var nearest []graph.Similar
	if err := s.snapshot.Together(
		func() (err error) { facts, err = s.matchKeywords(graph.KindFact, s.shortlist()); return err },
		func() (err error) {
			passages, err = s.matchKeywords(graph.KindPassage, s.shortlist()+passageDepth)
			return err
		},
		func() (err error) { dated, err = s.matchDates(); return err },
		func() (err error) { nearest, err = s.nearest(); return err },
	); err != nil {
		return err
	}
	passages = append(passages, slices.DeleteFunc(dated, func(hit graph.Hit) bool {
		return slices.ContainsFunc(passages, func(other graph.Hit) bool { return other.Ref == hit.Ref })
	})...)
	near, err := s.matchVectors(nearest)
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
	if best == 0 && len(dated) > 0 {
		top = 1
	}
	return s.scoreInContext(passages, near, top)
}

func (s *search) matchKeywords(kind graph.Kind, limit int) ([]graph.Hit, error) {
	q, snapshot := s.question, s.snapshot
	if kind == graph.KindFact {
		snapshot = s.factSnapshot()
	}
	if !s.uses(Keywords) || !q.isFamiliar() || s.when.browsing || kind == graph.KindPassage && !s.wants(KindPassage) {
		return nil, nil
	}
	hits, err := snapshot.Match(kind, q.forms, limit)
	return q.fold(hits), err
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

// exactCoverage is how much of a question an identifier must be to decide the order.
const exactCoverage = 0.5

// raiseExact puts first what has an identifier of the question, such as a path, exactly as it was asked for.
func (s *search) raiseExact() {
	if len(s.pool) == 0 || !s.uses(Keywords) {
		return
	}
	wanted := slices.DeleteFunc(spelledWords(s.Query), func(word string) bool {
		return !isIdentifier(word) || s.question.coverage(s.question.in(word)) < exactCoverage
	})
	if len(wanted) == 0 {
		return
	}
	top := slices.MinFunc(s.pool, byScore).score
	for _, c := range s.pool {
		if slices.ContainsFunc(spelledWords(c.text()), func(word string) bool {
			return slices.ContainsFunc(wanted, func(id string) bool { return spells(word, id) })
		}) {
			c.add(Exact, top)
		}
	}
}

// spells reports whether word is the identifier, alone or as the end of a longer path.
func spells(word, id string) bool {
	word, id = strings.ToLower(word), strings.ToLower(id)
	return word == id || strings.HasSuffix(word, "/"+id) || strings.HasPrefix(word, id+":")
}

// spelledWords returns the words of s with the punctuation that is part of them.
func spelledWords(s string) []string {
	words := strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’()[]{}<>,;?!*", r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".:")
	}
	return words
}

func isIdentifier(word string) bool {
	rest := strings.TrimLeftFunc(word, unicode.IsUpper)
	camel := strings.ContainsFunc(rest, unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
	coded := strings.ContainsFunc(word, unicode.IsDigit) && strings.Contains(word, "-")
	return strings.ContainsFunc(word, unicode.IsLetter) && (camel || coded || strings.ContainsAny(word, `/\._+#:@`))
}
