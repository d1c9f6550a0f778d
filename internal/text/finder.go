package text

import "strings"

// A Finder looks for a few terms in much text. It stems only the words that start as one of them does.
type Finder struct {
	places  map[string]int
	starts  map[string]bool
	foreign bool
}

const startBytes = 2 // that a word shares with its stem

// NewFinder returns a finder of the given terms. Several may have one place.
func NewFinder(places map[string]int) *Finder {
	f := &Finder{places: places, starts: map[string]bool{}}
	for term := range places {
		stem, foreign := strings.CutPrefix(term, foreignMark)
		f.starts[startOf(stem)], f.foreign = true, f.foreign || foreign
	}
	return f
}

func startOf(word string) string { return word[:min(len(word), startBytes)] }

// Find calls found with the place of each term that it meets in s, and returns how many [Terms] s has.
func (f *Finder) Find(s string, found func(place int)) (length int) {
	terms := stemmer(f.stem).terms(s)
	for _, term := range terms {
		if place, ok := f.places[term]; ok {
			found(place)
		}
	}
	if f.foreign {
		for word := range words(s) {
			if !f.starts[startOf(strings.ToLower(foldAccents(word)))] {
				continue
			}
			for _, term := range ForeignStems(word) {
				if place, ok := f.places[term]; ok {
					found(place)
					break
				}
			}
		}
	}
	return len(terms)
}

func (f *Finder) stem(word string) string {
	lower := strings.ToLower(word)
	if base, ok := baseForms()[lower]; ok {
		lower = base
	}
	if !f.starts[startOf(lower)] && !strings.HasSuffix(lower, "ying") {
		return lower
	}
	return English.stem(word)
}
