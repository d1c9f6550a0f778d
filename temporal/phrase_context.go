package temporal

import "strings"

// How many words are searched for the tense or the topic of a phrase.
const clauseReach = 16

// A tense says on which side of the present to look for a date that has no year, or a weekday.
type tense int8

const (
	tensePast   tense = -1
	tenseNear   tense = 0 // on the nearer side
	tenseFuture tense = 1
)

// tense reads the tense of a date from its cue and its clause.
func (p *prose) tense(l lead) tense {
	if p.lookBack || l.cue == Since {
		return tensePast
	}
	if !l.after.IsZero() {
		return tenseFuture
	}
	verb, found := p.clauseTense(l.at, -1)
	if !found {
		verb, found = p.clauseTense(l.at, +1)
	}
	switch {
	case l.cue == Until && found && verb == tensePast:
		return tenseNear // "was frozen until Friday" may be over or not
	case l.cue == Until:
		return tenseFuture
	case found:
		return verb
	case p.word(l.at) == "by":
		return tenseFuture
	case l.cue == From:
		return tenseNear
	}
	return tensePast
}

// clauseTense returns the tense of the first word that shows one, going from word i in the given direction.
func (p *prose) clauseTense(i, step int) (tense, bool) {
	for n := 1; n <= clauseReach; n++ {
		j := i + n*step
		if j < 0 || j >= len(p.words) || p.words[j].text == "" {
			break
		}
		switch word := p.words[j].text; word {
		case "will", "won't", "shall", "gonna", "scheduled", "upcoming", "expires", "starts", "begins", "ends":
			return tenseFuture, true
		case "plan", "plans", "planned", "planning", "hope", "want", "intend":
			if j+1 < len(p.words) && isOneOf(p.words[j+1].text, "to", "for") {
				return tenseFuture, true
			}
		case "due":
			if j+1 == i {
				return tenseFuture, true
			}
		case "was", "were", "had", "did", "used", "lived", "worked", "ran", "went", "started", "began":
			return tensePast, true
		default:
			if strings.HasSuffix(word, "'ll") || step < 0 && p.isUnderWay(j) {
				return tenseFuture, true
			}
		}
	}
	return tenseNear, false
}

// isUnderWay reports whether word i ends a present continuous, which looks ahead with a date: "we are moving in June".
func (p *prose) isUnderWay(i int) bool {
	return strings.HasSuffix(p.words[i].text, "ing") &&
		isOneOf(p.previous(i), "am", "is", "are", "i'm", "we're", "they're", "you're", "he's", "she's", "it's")
}

// isHabit reports whether the cue at word i follows "every week" or the like, and so points to no one date.
func (p *prose) isHabit(i int) bool {
	return i > 1 && isOneOf(p.previous(i-1), "every", "each") && unitNamed(p.previous(i)) != 0 &&
		isOneOf(p.word(i), "on", "in")
}

// countsSomething reports whether the cue at word i gives a value and not a time: "raised the limit from 2000".
func (p *prose) countsSomething(i int) bool {
	if !isOneOf(p.word(i), "from", "between", "through", "thru") {
		return false
	}
	for j := i - 1; j >= max(0, i-clauseReach/3) && p.words[j].text != ""; j-- {
		switch strings.TrimSuffix(p.words[j].text, "s") {
		case "port", "limit", "timeout", "size", "count", "version", "id", "number", "value", "room", "ticket", "price",
			"cap", "quota", "budget", "threshold", "line", "raised", "lowered", "increased", "decreased", "reduced",
			"bumped", "upgraded", "downgraded", "changed", "grew", "dropped", "range", "ranged", "rose", "fell":
			return true
		}
	}
	return false
}

// isQuantity reports whether the number at word i counts the word after it: "in 2000 ms", "after 2048 requests".
func (p *prose) isQuantity(i int) bool {
	if p.words[i].comma || p.word(i+1) == "" {
		return false
	}
	switch word := p.word(i + 1); word {
	case "s", "sec", "min", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "px", "m", "km", "kg", "hz", "mhz", "rpm",
		"usd", "eur", "gbp", "people", "feet", "%", "ms", "rps", "qps":
		return true
	case "as", "was", "is", "has", "his", "its", "this", "plus", "thus", "us", "does", "thanks", "perhaps", "things",
		"whereas", "unless", "across", "always", "onwards", "afterwards":
		return false
	default:
		opensClause := p.previous(i) == "in" && p.previous(i-1) == "" // "In 2019 engineers left"
		return !opensClause && !p.words[i+1].capital && strings.HasSuffix(word, "s") && !strings.Contains(word, "'")
	}
}
