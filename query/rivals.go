package query

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/internal/text"
)

const (
	rivalsCompared = 24  // of the best candidates
	rivalCoverage  = 0.5 // of the question that a sentence must hold to be an answer to it
	minFrame       = 3   // words that two sentences must share for one to be marked
	maxValue       = 6   // words in which they may differ
)

var (
	asksCount    = pattern(`\b(?:how many|number of) (\w+(?: \w+)?)`)
	asksAnything = pattern(`[?？]|\b(who|what|which|where|how)\b`)
	denies       = pattern(`\b(not|never|no longer|cannot|\w+n['’]t)\b`)
	total        = pattern(`\b(total|all|now|pass(es|ed|ing)?|suite|ha(s|ve)|there are|contains|up to|grew)\b`)
	increase     = pattern(`^\W*(new|more|extra|additional|add(ed|s|ing)?|wrote|removed|deleted|updated|failing)\W*$`)
	asksList     = pattern(`\b(list|all|every|(what|which|who) (\w+ )?(are|were))\b`)
)

// A statement is the sentence of a candidate that has most of the question.
type statement struct {
	*candidate
	words []string
	terms termSet
	total bool // it gives the count that the question asks for
}

// settleRivals puts the later of two answers first, where they are the same sentence with another value. That retires
// nothing, and a question about the past is left alone.
func (s *search) settleRivals() {
	if s.when.tense == past || s.when.browsing || !s.uses(Recent) {
		return
	}
	slices.SortFunc(s.pool, byScore)
	var statements []statement
	for _, c := range s.pool[:min(len(s.pool), rivalsCompared)] {
		if said := s.statementOf(c); said.total || s.question.coverage(said.terms) >= rivalCoverage {
			statements = append(statements, said)
		}
	}
	slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(a.said(), b.said()) })
	for i, old := range statements {
		for _, later := range slices.Backward(statements[i+1:]) {
			rival, surely := s.rivalry(old, later)
			if !rival {
				continue
			}
			later.add(Recent, max(old.score-later.score, 0))
			later.relevance = max(later.relevance, old.relevance)
			old.add(Recent, (outdatedShare-1)*old.score)
			// Where both gave facts that stand, the graph knows that there can be several values.
			bothHold := old.standing() && later.standing()
			if surely && old.passage != nil && !old.outdated && !bothHold {
				old.outdated, old.overtakenBy = true, later.candidate
			}
			break
		}
	}
}

func (s *search) statementOf(c *candidate) statement {
	said := "" // a fact that was given outright has only the rules of time
	if c.passage != nil {
		said = c.textOf(c.bestUnit())
	} else if sources := c.fact.Sources; len(sources) > 0 {
		said = sources[len(sources)-1].Quote
	}
	best := statement{candidate: c}
	for _, span := range text.Sentences(said) {
		sentence := said[span.Start:span.End]
		if terms := s.question.in(sentence); s.question.weight(terms) > s.question.weight(best.terms) {
			best.terms, best.words = terms, strings.Fields(WordingOf(strings.TrimLeft(sentence, "-*+ ")))
		}
	}
	best.total = s.givesCount(said)
	return best
}

// rivalry reports whether later gives another answer than old, and whether that is clear enough to say so.
func (s *search) rivalry(old, later statement) (rival, surely bool) {
	if later.said() == old.said() || later.undated() || later.speaker() != old.speaker() && old.byPerson() ||
		later.ref.Scope.Narrowness() < old.ref.Scope.Narrowness() {
		return false, false
	}
	// A few keywords ask for no value, so what is pinned, stressed or much opened may stay ahead.
	if s.when.tense == anyTime && !asksAnything().MatchString(s.Query) && old.weight > later.weight {
		return false, false
	}
	if old.total && later.total && old.terms&^later.terms == 0 {
		return s.when.tense != anyTime, s.when.tense != anyTime && !slices.Equal(old.words, later.words)
	}
	return s.differInValue(old, later)
}

// differInValue is [search.rivalry] for two sentences that open alike: they are rivals if one denies the other, or if
// they have the question's words in common and then name different things.
func (s *search) differInValue(old, later statement) (rival, surely bool) {
	a, b, opening, closing := old.words, later.words, 0, 0
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, opening = a[1:], b[1:], opening+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b, closing = a[:len(a)-1], b[:len(b)-1], closing+1
	}
	was, is := strings.Join(a, " "), strings.Join(b, " ")
	frame := strings.Join(slices.Concat(old.words[:opening], old.words[len(old.words)-closing:]), " ")
	switch {
	case opening == 0 || old.terms&^s.question.in(frame) != 0:
		return false, false
	case denies().MatchString(was) != denies().MatchString(is) &&
		len(text.Terms(denies().ReplaceAllString(was+" "+is, ""))) == 0:
		return true, true
	case len(a) == 0 || len(b) == 0 || closing > opening || min(len(a), len(b)) > maxValue:
		return false, false
	}
	reworded := overlap(text.KeywordsOf(was), text.KeywordsOf(is)) > 0 && !hasDigit(was+is)
	return true, opening+closing >= max(minFrame, len(a), len(b)) && !reworded && !asksList().MatchString(s.Query)
}

// givesCount reports whether the question asks how many there are of something, and said gives a number of them that is
// not just an increase.
func (s *search) givesCount(said string) bool {
	if s.counted == 0 || !total().MatchString(said) {
		return false
	}
	words := strings.Fields(strings.ToLower(said))
	for i, word := range words {
		if !isNumber(word) || i > 0 && increase().MatchString(words[i-1]) {
			continue
		}
		for _, next := range words[i+1 : min(i+3, len(words))] {
			if increase().MatchString(next) || isNumber(next) {
				break
			}
			if s.question.in(next)&s.counted != 0 && !strings.ContainsAny(next, "/_") ||
				strings.HasPrefix(next, "total") && s.question.in(said)&s.counted != 0 {
				return true
			}
		}
	}
	return false
}

func isNumber(word string) bool {
	return hasDigit(word) && strings.Trim(word, "0123456789,/()*~") == ""
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }
