package query

import (
	"math"
	"strings"
)

const (
	minRelevance = 0.3 // if no result reaches it, memory has nothing on the question

	fullQuestion  = 3   // rare words: a question that weighs more need not be matched whole
	fullCloseness = 0.8 // the closeness of a paraphrase
	evenOdds      = -2  // the cross-encoder's log odds for a passage that is as often relevant as not
	oddsScale     = 3
)

// weighRelevance says of each candidate in the pool how surely it bears on the question, whatever the others are
// like, and empties the pool if none does.
func (s *search) weighRelevance() {
	names := s.namedTerms()
	found := false
	for _, c := range s.pool {
		c.relevance = s.relevance(c)
		named := c.chain != nil && c.chain.seed().proper || s.termsHeld(c)&names != 0
		found = found || named || max(c.relevance, s.byWords(c)) >= minRelevance
	}
	if !found {
		s.pool = nil
	}
}

func (s *search) relevance(c *candidate) float64 {
	if c.share(Exact) > 0 {
		return 1
	}
	byWords, byMeaning := s.byWords(c), min(c.closeness/fullCloseness, 1)
	if !c.judged {
		return max(byWords, byMeaning)
	}
	// The cross-encoder misses paraphrases that the embedder finds, but is the better judge of shared words.
	byReading := 1 / (1 + math.Exp((evenOdds-c.odds)/oddsScale))
	return max((byWords+byReading)/2, byMeaning)
}

// byWords is the share of the question that c holds. What was said in a period holds the words that name it.
func (s *search) byWords(c *candidate) float64 {
	q := s.question
	held, whole := q.weight(s.termsHeld(c)), q.weight(q.all())
	if c.timely {
		held, whole = q.weight(s.termsHeld(c)|q.all()&^q.in(s.when.timeless))+q.rarest, whole+q.rarest
	}
	if whole == 0 {
		return 0
	}
	return min(held/math.Sqrt(whole*min(whole, fullQuestion*q.rarest)), 1)
}

// termsHeld returns the terms of the question that c accounts for.
func (s *search) termsHeld(c *candidate) termSet {
	if c.passage != nil {
		return c.terms | s.question.in(c.passage.Speaker)
	}
	return c.terms | s.question.in(c.fact.Text())
}

// namedTerms returns the terms that the question writes as names. All that memory holds on a name may be of use.
func (s *search) namedTerms() termSet {
	var set termSet
	words := strings.Fields(s.Query)
	for _, word := range words[min(1, len(words)):min(len(words), maxWordsRead)] {
		if word != strings.ToLower(word) {
			set |= s.question.in(word)
		}
	}
	return set
}
