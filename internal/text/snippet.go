package text

import (
	"slices"
	"unicode/utf8"
)

// snippetChars is about four lines.
const snippetChars = 400

// Keywords are the words of a question, as the index has them.
type Keywords []string

// KeywordsOf returns the distinct terms of a question.
func KeywordsOf(question string) Keywords {
	return slices.Compact(slices.Sorted(slices.Values(Terms(question))))
}

// CountIn returns how many of the terms s has.
func (k Keywords) CountIn(s string) (n int) {
	for _, term := range KeywordsOf(s) {
		if _, found := slices.BinarySearch(k, term); found {
			n++
		}
	}
	return n
}

// Snippet returns a short passage whole, and of a long one the run of sentences that has the most terms.
func (k Keywords) Snippet(passage string) string {
	if utf8.RuneCountInString(passage) <= snippetChars {
		return passage
	}
	units := shortSentences(passage)
	best, most := Span{}, -1
	for i, first := range units {
		run := first
		for _, next := range units[i:] {
			if utf8.RuneCountInString(passage[run.Start:next.End]) > snippetChars {
				break
			}
			run.End = next.End
		}
		// Among equals, a run that opens on a match leaves the most room for what follows from it.
		score := 2*k.CountIn(passage[run.Start:run.End]) + min(1, k.CountIn(passage[first.Start:first.End]))
		if score > most {
			best, most = run, score
		}
	}
	for _, unit := range slices.Backward(units) { // what room is left goes to the lead-up
		if unit.Start < best.Start && utf8.RuneCountInString(passage[unit.Start:best.End]) <= snippetChars {
			best.Start = unit.Start
		}
	}
	shown := passage[best.Start:best.End]
	if best.Start > 0 {
		shown = "… " + shown
	}
	if best.End < len(passage) {
		shown += " …"
	}
	return shown
}

// shortSentences cuts s into sentences, and those that would crowd a snippet into parts.
func shortSentences(s string) (units []Span) {
	for _, sentence := range Sentences(s) {
		for _, part := range Passages(s[sentence.Start:sentence.End], snippetChars/2) {
			units = append(units, Span{Start: sentence.Start + part.Start, End: sentence.Start + part.End})
		}
	}
	return units
}
