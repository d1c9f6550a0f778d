package extract

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

const maxNameWords = 8

// verify holds a model's claim against its quote. Whatever could retire a fact must be said there in words.
func (k *checker) verify(c graph.Claim, at place) ([]graph.Claim, error) {
	if err := k.checkNames(c); err != nil {
		return nil, err
	}
	trimObject(&c)
	if err := restateChange(&c); err != nil {
		return nil, err
	}
	s, err := newStatement(c, at)
	if err != nil {
		return nil, err
	}
	if err := checkSubstance(c); err != nil {
		return nil, err
	}
	if err := s.checkMood(); err != nil {
		return nil, err
	}
	if err := s.checkPolarity(c); err != nil {
		return nil, err
	}
	s.keepStatedQualifiers(&c)
	k.date(&c, s)
	confidence, err := s.support(c)
	if err != nil {
		return nil, err
	}
	c.Confidence, c.Doubtful, c.Importance = &confidence, confidence == doubtful, nil
	return s.withPredecessor(c)
}

func (k *checker) checkNames(c graph.Claim) error {
	for _, name := range []string{c.Subject, c.Object} {
		switch {
		case name == "":
			return errors.New("a subject or an object is missing")
		case name == strings.ToLower(name) && functionWords.has(name):
			return fmt.Errorf("%q is no name", name)
		case len(strings.Fields(name)) > maxNameWords:
			return fmt.Errorf("%q is too long for a name: over %d words", name, maxNameWords)
		}
	}
	if !k.wasShown(c.Subject) {
		return fmt.Errorf("%q is not in the source", c.Subject)
	}
	return nil
}

// trimObject makes "runs on" of the predicate "runs on Nomad", whose object is Nomad.
func trimObject(c *graph.Claim) {
	p := split(c.Predicate)
	if r := p.find(c.Object); r.lo > 0 && r.hi == len(p) && len(relationStems(p[:r.lo].join(" "))) > 0 {
		c.Predicate = p[:r.lo].join("_")
	}
}

// restateChange rewrites a predicate that names an event, which would stay current for ever, as a state that starts
// or ends.
func restateChange(c *graph.Claim) error {
	p := split(c.Predicate)
	for len(p) > 1 && auxiliaries.has(p[0].text) {
		p = p[1:]
	}
	switch past := p.at(0, pastWords); {
	case p.hasAny(unrealWords + questionWords + "plan|"):
		return fmt.Errorf("%q is a plan or a question, not a fact", c.Predicate)
	case past > 0 && past < len(p):
		c.Predicate, c.Ended = p[past:].join("_"), true
	case p.at(0, "|replaced by|replaced with|superseded by|") > 0:
		c.Subject, c.Predicate, c.Replaces = "", "uses", c.Subject
	case len(p) == 1 && p.hasAny("|replaced|replaces|superseded|supersedes|") && c.Subject != graph.Project:
		c.Subject, c.Predicate, c.Object, c.Replaces = "", "uses", c.Subject, c.Object
	case p.at(0, swapVerbs) > 0:
		c.Predicate, c.Ended = "uses", p.hasAny("|from|off|")
	case p.at(0, goneWords) > 0 && len(p) == 1:
		c.Predicate, c.Ended = "uses", true
	case p.at(0, moveVerbs) > 0 && !vocab.Lookup(c.Predicate).Known:
		return fmt.Errorf("%q names a change, not what holds after it", c.Predicate)
	}
	return nil
}

// checkPolarity has the claim and the sentence agree on whether a thing is so, is not so, or has ended.
func (s statement) checkPolarity(c graph.Claim) error {
	predicate := split(c.Predicate)
	switch negated, ended := s.negated(), s.saysEnded(); {
	case negated && (c.Ended || !predicate.hasAny(refusals)):
		return errors.New("the quote is negated and the claim is not")
	case !negated && predicate.hasAny(negations):
		return errors.New("the claim is negated and the quote is not")
	case c.Ended && !ended:
		return errors.New("the quote does not say that this ended")
	case !c.Ended && ended:
		return errors.New("the quote says that this ended")
	}
	return nil
}

func (s statement) keepStatedQualifiers(c *graph.Claim) {
	c.Exclusive = c.Exclusive && s.in(s.clause).hasAny(onlyWords)
	role := s.words.find(c.Role)
	if !s.apart(role) || !s.isRole(role) || !vocab.Lookup(c.Predicate).Use {
		c.Role = ""
	}
	context := s.words.find(c.Context)
	if !s.apart(context) || s.words.at(s.before(context), "|in|on|for|") == 0 {
		c.Context = ""
	}
}

// isRole recognises "X as our R", "X is the R" and "our R is X". A role displaces its last holder, so "X for R", of
// which there can be many, is none.
func (s statement) isRole(r run) bool {
	link := s.before(r)
	return link == s.object.hi && s.words.at(link, "|as|is|") > 0 ||
		s.words.at(r.hi, "|is|are|") > 0 && s.afterAuxiliaries(r.hi) == s.object.lo
}

// apart reports whether r is in the sentence, and shares no word with the claim's names.
func (s statement) apart(r run) bool {
	return r.found() && !r.overlaps(s.subject) && !r.overlaps(s.object)
}

// date takes the claim's dates from the phrases of its clause, never from the model's arithmetic.
func (k *checker) date(c *graph.Claim, s statement) {
	c.From, c.Since, c.Until = temporal.Date{}, temporal.Date{}, temporal.Date{}
	changed := s.in(s.clause).hasAny(changeWords)
	for _, p := range temporal.FindPhrases(s.text, k.in.Episode.At) {
		r := run{s.indexAt(p.Start), s.indexAt(p.End)}
		switch {
		case !s.apart(r) || r.hi <= s.clause.lo || s.startsAnotherClause(r):
		case p.Cue == temporal.Before || p.Cue == temporal.After:
		case !p.Through.IsZero():
			c.From, c.Until = p.Date, p.Through
		case p.Cue == temporal.Until:
			c.Until = p.Date
		case p.Cue == temporal.Since || changed:
			c.Since = p.Date
		default:
			c.From = p.Date
		}
	}
	if !c.Since.IsZero() {
		c.From = temporal.Date{}
	}
}

// startsAnotherClause reports whether a new clause opens between the claim's own and r.
func (s statement) startsAnotherClause(r run) bool {
	return r.lo > s.clause.hi && s.words[s.clause.hi:r.lo].hasAny(clauseOpeners+"and|which|who|")
}

// withPredecessor stores a change as a change: the old value ends where the new one starts.
func (s statement) withPredecessor(c graph.Claim) ([]graph.Claim, error) {
	old := s.predecessor(c.Replaces)
	c.Replaces = ""
	switch {
	case old == "" && c.Subject == "":
		return nil, errors.New("the quote does not say what was replaced")
	case old == "" || c.Ended:
		return []graph.Claim{c}, nil
	case c.Subject == "":
		c.Replaces = old
	}
	ended := c
	ended.Object, ended.Replaces, ended.Ended, ended.Exclusive, ended.Until = old, "", true, false, temporal.Date{}
	return []graph.Claim{ended, c}, nil
}
