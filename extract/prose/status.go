package prose

import "slices"

var (
	statusTitles = NewCues(`^ status $`)
	recordTitles = NewCues(`^ decision $|^ decision outcome $`)
	// lapsed is how the status starts of a record that no longer holds, or does not yet.
	lapsed = NewCues(`^ superseded|^ replaced by|^ deprecated|^ obsolete|^ reversed|^ reverted|^ withdrawn|^ rejected|
		^ proposed`)
	undoing = NewCues(`^ reverted the|^ reverted a|^ reverted my|^ reverted to|^ reversed the|^ deprecated the|
		^ rejected the|^ proposed a|^ proposed the`)
	// waiting is said of a row alone. In an entry, it may be the status of the work.
	waiting = NewCues(`^ pending|^ open|^ draft`)
)

// inForce leaves out the records of decisions whose status says that they do not hold. Each section may be a record. So
// may the whole text, where its decision has a section of its own.
func inForce(sentences []Sentence) []Sentence {
	inDecision := func(s Sentence) bool { return len(s.Heading) < maxLabel && WordsOf(s.Heading).Has(recordTitles) }
	if isLapsed(sentences) && slices.ContainsFunc(sentences, inDecision) {
		return nil
	}
	kept := sentences[:0]
	for rest := sentences; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(s Sentence) bool { return s.section != rest[0].section })
		if end < 0 {
			end = len(rest)
		}
		if !isLapsed(rest[:end]) {
			kept = append(kept, rest[:end]...)
		}
		rest = rest[end:]
	}
	return kept
}

// isLapsed reports whether the sentences are one record, which is not in force.
func isLapsed(sentences []Sentence) bool {
	statuses := fields(sentences, statusTitles)
	return len(statuses) == 1 && hasLapsed(statuses[0]) && len(fields(sentences, recordTitles)) == 1
}

// hasLapsed tells the status of a record from that of the work: "Reverted the cache change".
func hasLapsed(status string) bool {
	words := WordsOf(status)
	return words.Has(lapsed) && !words.Has(undoing)
}

// fields returns the first sentence of each field that has one of the titles as its label or its heading.
func fields(sentences []Sentence, titles Cues) (values []string) {
	for i, s := range sentences {
		label, rest := s.Label()
		opens := i == 0 || sentences[i-1].section != s.section
		if label != "" && WordsOf(label).Has(titles) || opens && WordsOf(s.Heading).Has(titles) {
			values = append(values, rest)
		}
	}
	return values
}

func isStatus(title string) bool { return WordsOf(title).Has(statusTitles) }

// holds reports whether a row with this status is in force.
func holds(status string) bool {
	words := WordsOf(status)
	return !words.Has(lapsed) && !words.Has(waiting)
}
