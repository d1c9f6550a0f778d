package text

import (
	"hash/crc32"
	"slices"
	"strings"
)

// Picks name some sentences of a text. Each is a sum of its first words, too short to give them away.
type Picks []uint16

func pickOf(sentence string) (pick uint16, ok bool) {
	const opening = 4
	terms := Terms(sentence)
	return uint16(crc32.ChecksumIEEE([]byte(strings.Join(terms[:min(len(terms), opening)], " ")))), len(terms) > 0
}

// Pick names the sentences of an excerpt that start within its first limit bytes. It leaves out headings.
func Pick(excerpt string, limit int) (picks Picks) {
	for _, span := range Sentences(excerpt) {
		sentence := excerpt[span.Start:span.End]
		if pick, ok := pickOf(sentence); ok && span.Start < limit && !isHeading(sentence) {
			picks = append(picks, pick)
		}
	}
	return picks
}

// From returns the sentences of s that p names.
func (p Picks) From(s string) string {
	var found []string
	for _, span := range Sentences(s) {
		if pick, ok := pickOf(s[span.Start:span.End]); ok && slices.Contains(p, pick) {
			found = append(found, s[span.Start:span.End])
		}
	}
	return strings.Join(found, " ")
}
