package extract

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
)

// Confidence in a model's claim. The figures rank claims; they are no odds.
const (
	stated   = 0.9 // both names, with the relation's words between them
	implied  = 0.7 // a subject that the sentence leaves to its context, or a change that entails the relation
	doubtful = 0.4 // held back for review
)

const (
	copulas wordList = "|is|are|am|was|were|m|"
	haves   wordList = "|has|have|had|got|"

	functionWords = auxiliaries + determiners + negations + "am|be|do|does|did|of|by|to|in|on|at|as|for|from|with|"
	// Between a verb and a name, these show that the name belongs to another verb.
	subordinators = clauseOpeners + "that|which|who|how|when|where|about|after|before|"
	// Changes that say what is used.
	adoptionVerbs = swapVerbs + goneWords + "moved|replaces|ditched|adopted|installed|introduced|rolled back|rewrote|"
	handovers     = handoverVerbs + "took over|taken over|takes over|"
)

// entailing returns words that say what holds under a predicate without naming it.
func entailing(p vocab.Predicate) wordList {
	switch p.Name {
	case "lives_in", "based_in", "located_in", "headquartered_in":
		return "|moved to|moved from|moved back|moved away|relocated to|relocated from|settled in|based in|"
	case "works_at", "member_of":
		return "|joined|hired|job|left|quit|resigned|started at|"
	case "owns", "leads", "maintains", "manages", "responsible_for":
		return handovers
	case "has_pet":
		return "|adopted|dog|cat|puppy|kitten|"
	case "likes", "prefers":
		return "|love|loves|enjoy|enjoys|favourite|favorite|fan of|"
	}
	if p.Use {
		return adoptionVerbs
	}
	return ""
}

// support grades how far the sentence says the claim's relation, between these names and in this direction.
func (s statement) support(c graph.Claim) (float64, error) {
	p := vocab.Lookup(c.Predicate)
	worded, swapped := false, false
	for _, w := range wordingsOf(c.Predicate, p) {
		for _, cue := range s.cues(w) {
			switch worded = true; s.fit(c, w, cue) {
			case fits:
				return stated, nil
			case fitsContext:
				return implied, nil
			case fitsSwapped:
				swapped = true
			}
		}
	}
	switch {
	case swapped:
		return 0, errors.New("the quote has subject and object the other way round")
	case s.entails(c, p):
		return implied, nil
	case worded || s.subject.found() && s.isProper(s.object):
		return doubtful, nil
	}
	return 0, fmt.Errorf("the quote does not say %q", c.Predicate)
}

// A wording is one way to say a predicate.
type wording struct {
	name     string
	reversed bool // it has the claim's object as its subject
}

func wordingsOf(written string, p vocab.Predicate) []wording {
	all := []wording{{split(written).join("_"), false}}
	if !p.Known {
		return append(all, wording{p.Name, false})
	}
	for _, e := range vocab.All() {
		if e.Name != p.Name && (p.Name != "uses" || !e.Use) { // to run on a thing is to use it
			continue
		}
		for _, name := range append([]string{e.Name}, e.Synonyms...) {
			all = append(all, wording{name, p.Reversed})
		}
		for _, name := range e.Inverses {
			all = append(all, wording{name, !p.Reversed})
		}
	}
	return all
}

// relationStems returns the stems of the words that carry a predicate's meaning.
func relationStems(predicate string) (stems []string) {
	for _, w := range split(predicate) {
		if !functionWords.has(w.text) {
			stems = append(stems, stem(w.text))
		}
	}
	return stems
}

func stem(word string) string {
	if terms := text.Terms(word); len(terms) > 0 {
		return terms[0]
	}
	return word
}

// cues returns where the sentence has the words of w, outside the claim's names.
func (s statement) cues(w wording) (found []run) {
	stems := relationStems(w.name)
	if len(stems) == 0 {
		return s.bareCue(w)
	}
	for lo := range s.words {
		hi, matched := lo, 0
		for ; hi < len(s.words) && matched < len(stems); hi++ {
			if s.stems[hi] == stems[matched] {
				matched++
			} else if matched == 0 || !functionWords.has(s.words[hi].text) {
				break
			}
		}
		if r := (run{lo, hi}); matched == len(stems) && s.apart(r) {
			found = append(found, r)
		}
	}
	return found
}

// bareCue finds a relation such as "is" or "has", which is said only by standing right before the object.
func (s statement) bareCue(w wording) []run {
	i, written := s.before(s.object), split(w.name)
	for _, l := range []wordList{copulas, haves, wordList("|" + written.join("|") + "|")} {
		if len(written) > 0 && written.at(len(written.content())-1, l) > 0 && s.words.at(i, l) > 0 {
			return []run{{i, i + 1}}
		}
	}
	return nil
}

type fit int

const (
	fitsNot fit = iota
	fits
	fitsContext // the subject is not in the sentence, and nothing there contradicts it
	fitsSwapped
)

// fit says how the claim's names stand around the words of its relation.
func (s statement) fit(c graph.Claim, w wording, cue run) fit {
	if !s.subject.found() {
		if cue.hi <= s.object.lo && s.governs(cue, s.object) && s.standsIn(c, cue) {
			return fitsContext
		}
		return fitsNot
	}
	first, second, reversed := s.subject, s.object, w.reversed
	if second.lo < first.lo {
		first, second, reversed = second, first, !reversed
	}
	turned := strings.HasSuffix(w.name, "_by") || strings.HasSuffix(w.name, "_of")
	switch {
	case cue.hi <= first.lo && s.before(first) == cue.hi && s.words.at(cue.hi, "|of|") > 0 &&
		s.words.at(s.before(second), auxiliaries) > 0: // "the owner of X is Y" reads as "X owner Y"
		reversed = reversed != turned
	case cue.lo < first.hi || cue.hi > second.lo || !s.governs(cue, second) || s.hasOtherSubject(first, cue):
		return fitsNot
	default:
		reversed = reversed != (turned != s.isTurned(w, cue, second))
	}
	if reversed {
		return fitsSwapped
	}
	return fits
}

// isTurned reports whether the sentence says a relation from its other end: "is owned by", "is the owner of".
func (s statement) isTurned(w wording, cue, second run) bool {
	takesOf := strings.HasSuffix(w.name, "_of") || // "is_a_citizen" and "consists" mean the same with an "of"
		split(w.name).at(0, copulas) == 0 && s.words.at(cue.lo-1, determiners+auxiliaries) > 0
	return takesOf && s.words.at(cue.hi, "|of|") > 0 || s.words[cue.hi:second.lo].hasAny("|by|") ||
		s.words[cue.lo].text == "used" && !strings.HasPrefix(w.name, "used_") && s.words.at(cue.hi, "|in|for|") > 0
}

// governs reports whether name is the object of the verb at cue, or one of a list of them.
func (s statement) governs(cue, name run) bool {
	const reach, listReach = 4, 12
	gap := s.words[cue.hi:name.lo]
	listed := s.words.at(s.before(name), "|,|and|by|to|") > 0
	return !gap.hasAny(subordinators) && (len(gap) <= reach || listed && len(gap) <= listReach)
}

// hasOtherSubject recognises the Bo of "Ines said that Bo owns it", and not that of "Ines and Bo own it".
func (s statement) hasOtherSubject(name, cue run) bool {
	i := cue.lo - 1
	for s.words.at(i, auxiliaries+"now|also|still|") > 0 {
		i--
	}
	return i >= name.hi && s.words.at(name.hi, "|and|,|(|") == 0 && s.isProper(run{i, i + 1})
}

// standsIn reports whether a subject that the sentence does not name can be that of the verb at cue.
func (s statement) standsIn(c graph.Claim, cue run) bool {
	ahead := s.words[min(s.clause.lo, cue.lo):cue.lo]
	return c.Subject == "" || len(ahead) == 0 || ahead.hasAny("|he|she|it|they|his|her|its|their|") ||
		c.Subject == graph.Project && !s.hasOtherSubject(run{}, cue)
}

// entails reports whether the clause tells of a change, or gives a role, from which the relation follows.
func (s statement) entails(c graph.Claim, p vocab.Predicate) bool {
	if !s.subject.found() && c.Subject != "" && c.Subject != graph.Project && !s.words.hasAny(otherPronouns) {
		return false
	}
	if p.Use && c.Role == "" && !s.isProper(s.object) && !s.words.hasAny(swapVerbs+goneWords) {
		return false
	}
	if p.Use && c.Role != "" {
		return true
	}
	for i := s.clause.lo; i < s.clause.hi; i++ {
		// Anyone may change what a system uses, but a person's move or job is their own.
		cue := run{i, i + s.words.at(i, entailing(p))}
		if cue.hi > i && (p.Use || !s.hasOtherSubject(s.subject, cue) || s.subject.lo > i) {
			return true
		}
	}
	return false
}

// isProper reports whether r is written as a name or a number, or in a script without case.
func (s statement) isProper(r run) bool {
	return strings.ContainsFunc(s.text[s.words[r.lo].start:s.words[r.hi-1].end], func(c rune) bool {
		return unicode.IsDigit(c) || unicode.IsLetter(c) && !unicode.IsLower(c)
	}) && !slices.ContainsFunc(s.in(r), func(w word) bool { return otherPronouns.has(w.text) })
}
