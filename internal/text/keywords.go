package text

import "slices"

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
