package extract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// A statement is a claim laid over the sentence that it quotes. The whole sentence counts, since a quote can leave
// out the "might" or the "not".
type statement struct {
	text            string
	words           words
	stems           []string // of words
	subject, object run      // the subject may be absent
	clause          run      // around the object
}

func newStatement(c graph.Claim, at place) (statement, error) {
	whole := at.widen()
	s := statement{text: whole.text(), words: split(whole.text())}
	quoted := run{s.indexAt(at.start - whole.start), s.indexAt(at.end - whole.start)}
	s.subject, s.object = s.locate(c.Subject, at.speaker(), quoted), s.locate(c.Object, at.speaker(), quoted)
	if !s.object.found() {
		return s, fmt.Errorf("%q is not in the quoted sentence", c.Object)
	}
	if s.subject.overlaps(s.object) && !s.separate(c) {
		return s, fmt.Errorf("%q and %q are the same words of the quote", c.Subject, c.Object)
	}
	for _, w := range s.words {
		s.stems = append(s.stems, stem(w.text))
	}
	s.maskNames()
	s.clause = s.object
	for s.clause.lo > 0 && s.words.at(s.clause.lo-1, clauseOpeners) == 0 {
		s.clause.lo--
	}
	s.clause.hi = max(s.object.hi, s.subject.hi)
	for s.clause.hi < len(s.words) && s.words.at(s.clause.hi, clauseClosers) == 0 {
		s.clause.hi++
	}
	return s, nil
}

// separate moves one of two overlapping names to its next mention, as in "the kiosk team owns the kiosk".
func (s *statement) separate(c graph.Claim) bool {
	from := max(s.subject.hi, s.object.hi)
	if r := s.words[from:].find(c.Object); r.found() {
		s.object = run{from + r.lo, from + r.hi}
	} else if r := s.words[from:].find(c.Subject); r.found() {
		s.subject = run{from + r.lo, from + r.hi}
	}
	return !s.subject.overlaps(s.object)
}

// indexAt returns the number of words that start before a byte offset.
func (s statement) indexAt(offset int) int {
	i, _ := slices.BinarySearchFunc(s.words, offset, func(w word, offset int) int { return w.start - offset })
	return i
}

// locate finds a name, or the "I" or "we" that stands for it, in the quoted words if it can.
func (s statement) locate(name, speaker string, quoted run) run {
	for _, within := range []run{quoted, {0, len(s.words)}} {
		ws := s.words[within.lo:within.hi]
		if r := ws.find(name); r.found() {
			return run{within.lo + r.lo, within.lo + r.hi}
		}
		if i := slices.IndexFunc(ws, func(w word) bool {
			return strings.EqualFold(name, speaker) && selfWords.has(w.text) ||
				name == graph.Project && groupWords.has(w.text)
		}); i >= 0 {
			return run{within.lo + i, within.lo + i + 1}
		}
	}
	return run{}
}

// maskNames restores the capital of May, Will and Hope where they are names, so that they set no mood.
func (s statement) maskNames() {
	for i, w := range s.words {
		written := s.text[w.start:w.end]
		isName := i > 0 && !clauseOpeners.has(s.words[i-1].text) || s.subject.lo <= i && i < s.subject.hi
		if isName && wordList("|May|Will|Hope|").has(written) {
			s.words[i].text = written
		}
	}
}

func (s statement) in(r run) words { return s.words[r.lo:r.hi] }

// checkMood refuses questions, hypotheses and plans.
func (s statement) checkMood() error {
	rest := s.words[s.object.hi:]
	if rest.first("|.|!|?|") == "?" || s.in(s.clause).hasAny(questionWords) {
		return fmt.Errorf("the quote is a question: %q", s.text)
	}
	if w := s.words.first(conditionWords); w != "" {
		return fmt.Errorf("the quote is a hypothesis: it says %q", w)
	}
	if w := s.in(s.clause).first(unrealWords); w != "" {
		return fmt.Errorf("the quote is a plan or a possibility: it says %q", w)
	}
	return nil
}

// negated reports whether the clause denies its object. "No longer" and "not any more" end a thing instead.
func (s statement) negated() bool {
	clause := s.in(s.clause)
	if clause.hasAny(anymoreWords) {
		return false
	}
	for i := range clause {
		denials := negations
		if s.clause.lo+i < s.object.lo {
			denials = refusals
		}
		if clause.at(i, denials) > 0 && clause.at(i, pastWords+"not only|not just|") == 0 {
			return true
		}
	}
	return false
}

// saysEnded reports whether the sentence puts the subject, the object or their relation in the past.
func (s statement) saysEnded() bool {
	return s.leftBehind(s.object) || s.in(s.clause).hasAny(anymoreWords) || s.inThePast() ||
		s.subject.found() && (s.words.at(s.afterAuxiliaries(s.subject.hi), handoverVerbs) > 0 || s.movedFrom(s.subject))
}

// inThePast looks for "no longer" and its like before the object, as far back as a verb phrase reaches.
func (s statement) inThePast() bool {
	const reach = 5
	for i := s.object.lo - 1; i >= max(s.clause.lo, s.object.lo-reach); i-- {
		if s.words.at(i, "|,|and|now|") > 0 {
			break
		}
		if passive := s.words.at(i, "|used to|") > 0 && s.words.at(i-1, auxiliaries) > 0; !passive &&
			s.words.at(i, pastWords) > 0 {
			return true
		}
	}
	return false
}

// leftBehind recognises "dropped X", "X was replaced" and "moved from X".
func (s statement) leftBehind(name run) bool {
	verb := s.afterAuxiliaries(name.hi)
	return s.words.at(s.before(name), dropVerbs) > 0 || s.movedFrom(name) ||
		verb > name.hi && s.words.at(verb, goneWords) > 0
}

func (s statement) movedFrom(name run) bool {
	return s.words.at(s.before(name), "|from|off|") > 0 && s.words[:name.lo].hasAny(moveVerbs)
}

// before returns the index of the word before a name and its determiners.
func (s statement) before(name run) int {
	i := name.lo - 1
	for s.words.at(i, determiners+"old|legacy|") > 0 {
		i--
	}
	return i
}

func (s statement) afterAuxiliaries(i int) int {
	for s.words.at(i, auxiliaries) > 0 {
		i++
	}
	return i
}

// predecessor returns what the object took the place of: the name proposed, if the sentence bears that out, or else
// the X of "moved from X to" the object.
func (s statement) predecessor(proposed string) string {
	if r := s.words.find(proposed); r.found() && r != s.object && r != s.subject && s.leftBehind(r) {
		return proposed
	}
	const reach = 3
	to := s.before(s.object)
	if s.words.at(to, "|to|") == 0 {
		return ""
	}
	for lo := to - 1; lo > 0 && lo >= to-reach; lo-- {
		if r := (run{lo, to}); s.movedFrom(r) {
			return s.text[s.words[lo].start:s.words[to-1].end]
		}
	}
	return ""
}
