package rules

import (
	"slices"

	"github.com/yore/yore/temporal"
)

// The links of the arguments that no preposition introduces.
const (
	subjectLink = "S"
	objectLink  = "O"
	secondLink  = "O2"      // "made Ana the owner"
	insteadLink = "instead" // "instead of X", "rather than X", ", not X"
)

// An argument is a list of noun phrases and its link to the verb.
type argument struct {
	link  string
	nouns []*noun
}

// A clause is one verb and what goes with it.
type clause struct {
	verbGroup
	subject  []*noun
	args     []argument
	particle string
	when     *temporal.Phrase
	opening  []*noun // of the phrases before its subject

	aside      bool // a relative clause, which the main clause goes on after
	infinitive bool
	errand     bool // an infinitive gives its purpose
	bySelf     bool // "I" do it, to nothing else: "I switched from one to another"
}

func (c *clause) arg(link string) []*noun {
	if link == subjectLink {
		return c.subject
	}
	for _, a := range c.args {
		if a.link == link {
			return a.nouns
		}
	}
	return nil
}

// A control is what a verb makes of the verb that it governs: "stopped using", "decided to use".
type control uint8

const (
	intends control = iota // any verb that is not listed
	begins
	ceases
	completes
	continues
	decides
)

var controlNames = map[string]control{
	"begins": begins, "ceases": ceases, "completes": completes, "continues": continues, "decides": decides,
}

// A parser groups the chunks of a sentence into clauses.
type parser struct {
	lex     *lexicon
	clauses []*clause
	main    *clause // the last clause that is no aside
	waiting []*noun // a subject whose verb comes after an aside
	doubted bool    // the rest of the sentence is what somebody thinks, wants or asks
	hearsay bool    // it is what somebody else says, who is believed only about themselves
}

func (lex *lexicon) parse(chunks []chunk) []*clause {
	p := parser{lex: lex}
	from := 0
	for i, ch := range chunks {
		if ch.verb != nil {
			p.open(ch.verb, chunks[from:i])
			from = i + 1
		}
	}
	if len(p.clauses) > 0 {
		p.last().attach(chunks[from:])
		if second := p.last().ungap(); second != nil {
			p.clauses = append(p.clauses, second)
		}
	}
	return p.clauses
}

func (p *parser) last() *clause {
	if len(p.clauses) == 0 {
		return nil
	}
	return p.clauses[len(p.clauses)-1]
}

// open starts the clause of v, sharing the chunks before it between that clause and the one before.
func (p *parser) open(v *verbGroup, gap []chunk) {
	c, previous := &clause{verbGroup: *v}, p.last()
	end := len(gap)
	for end > 0 && gap[end-1].noun == nil && gap[end-1].is(marker|date) {
		end--
	}
	lead := chunk{token: &nothing}
	if end > 0 {
		lead = gap[end-1]
	}
	cut := end
	switch {
	case lead.is(relative) || v.reduced || lead.is(comma) && previous == nil && p.describes(v, gap):
		p.openAside(c, gap[:end], !lead.is(relative))
	case v.bare && (lead.lower == "to" || v.form == gerund && !lead.is(conjunction)):
		p.govern(c, previous, gap[:end], lead)
	case previous == nil:
		cut = 0
	case lead.noun != nil && (p.waiting == nil || slices.ContainsFunc(gap, isBoundary)):
		cut = subjectStart(gap[:end])
		if cut > 0 && !isBoundary(gap[cut-1]) && !p.says(previous, reporting) &&
			(previous.form != gerund || len(p.clauses) > 1 || !lead.is(pronoun)) {
			c.tense = unreal // "the tool that we picked", "made it use"
		}
	default:
		p.share(c, lead)
	}
	if previous != nil {
		previous.attach(gap[:cut])
	}
	c.front(gap[cut:])
	if c.subject == nil && c.tense == present && c.form&base != 0 && c.lemma != "have" {
		c.tense = imperative
	}
	if c.tense != preterite && slices.ContainsFunc(gap, isTemporal) { // "when we have dropped X"
		c.tense = unreal
	}
	if p.doubted = p.doubted && !slices.ContainsFunc(gap, isContrast); p.doubted {
		c.tense = unreal
	}
	if p.hearsay && (len(c.subject) != 1 || !slices.Contains([]string{"he", "she", "they"}, c.subject[0].pronoun)) {
		c.tense = unreal
	}
	p.hearsay = p.hearsay || p.says(c, reporting) && c.lemma != "add" && len(c.subject) > 0 && !c.subject[0].isWriter()
	p.doubted = p.doubted || p.says(c, doubting) || p.says(c, reporting) && c.marks&negation != 0
	if p.clauses = append(p.clauses, c); !c.aside {
		p.main = c
	}
}

func (p *parser) says(c *clause, kind class) bool { return p.lex.words[c.lemma].class&kind != 0 }

func isBoundary(ch chunk) bool { return ch.noun == nil && ch.is(boundary) }
func isContrast(ch chunk) bool { return ch.lower == "but" || ch.lower == ";" || ch.lower == "so" }
func isTemporal(ch chunk) bool {
	return ch.lower == "when" || ch.lower == "until" || ch.lower == "before"
}
func isNoun(ch chunk) bool { return ch.noun != nil }

// describes reports whether v is the participle of "The museum, located in Oslo, ...".
func (p *parser) describes(v *verbGroup, gap []chunk) bool {
	first := slices.IndexFunc(gap, func(ch chunk) bool { return ch.is(comma) })
	closesAside := slices.ContainsFunc(gap[first+1:], func(ch chunk) bool { return ch.is(comma) }) &&
		gap[0].noun.isPerson() // "Ana, for her part, shared"
	return v.bare && v.form&participle != 0 && gap[0].noun != nil && gap[0].is(named|determiner) && !closesAside
}

// openAside makes c a clause about the last noun before it.
func (p *parser) openAside(c *clause, gap []chunk, reduced bool) {
	c.aside = true
	if reduced {
		c.passive, c.tense = true, present
	}
	for _, ch := range slices.Backward(gap) {
		if ch.noun != nil {
			c.subject = []*noun{ch.noun}
			break
		}
	}
	previous := p.last()
	if previous == nil {
		var head clause
		head.front(gap)
		p.waiting = head.subject
		return
	}
	if previous.lemma == "be" && len(c.subject) == 1 && c.subject[0].is(indefinite) {
		c.subject = previous.subject // "Kestrel is a proxy written in Go"
	}
	if previous.tense >= future {
		c.tense = unreal
	}
}

// govern gives an infinitive or a gerund the subject and the tense that the clause before it implies.
func (p *parser) govern(c, governor *clause, gap []chunk, lead chunk) {
	c.tense, c.infinitive = unreal, lead.lower == "to"
	if lead.lower == "after" && (governor == nil || governor.tense <= perfect) {
		c.tense, c.aside = preterite, true
	}
	if governor == nil {
		return
	}
	c.subject = governor.subject
	if slices.ContainsFunc(gap, isNoun) || slices.ContainsFunc(gap, isBoundary) {
		if c.lemma == "replace" && lead.is(comma) { // ", replacing X"
			c.tense, c.subject = governor.tense, lastNouns(gap)
		}
		return
	}
	governor.note(gap)
	if governor.marks&negation != 0 || lead.lower == "against" || lead.lower == "instead_of" {
		return
	}
	c.when, c.marks = governor.when, c.marks|governor.marks
	switch control := p.lex.controls[governor.lemma]; {
	case governor.written == "used" && governor.bare && lead.lower == "to":
		c.tense, c.marks = preterite, c.marks|formerly
	case governor.written == "had" && lead.lower == "to":
		c.tense = preterite
	case control == intends || governor.progressive:
		if governor.passive && governor.tense == present {
			c.tense = future // "is scheduled to move on 1 May"
		}
	case control == decides && governor.tense <= perfect:
		c.tense = decided
	case control == completes, governor.tense >= future && control != ceases:
		c.tense = governor.tense
	case control == ceases:
		c.tense, c.marks = present, c.marks|ceased
		if governor.tense == future || governor.tense > imperative {
			c.tense = governor.tense
		}
	case control == begins:
		c.tense, c.progressive, c.marks = present, true, c.marks|nowadays
	case control == continues:
		c.tense, c.progressive = present, true
	}
}

func lastNouns(gap []chunk) []*noun {
	for _, ch := range slices.Backward(gap) {
		if ch.noun != nil {
			return []*noun{ch.noun}
		}
	}
	return nil
}

// share gives a verb with no subject of its own that of the main clause: "left Acme and joined Initrode".
func (p *parser) share(c *clause, lead chunk) {
	if p.waiting != nil && !lead.is(conjunction) {
		c.subject, p.waiting = p.waiting, nil
		return
	}
	with := p.main
	if p.waiting != nil || with == nil {
		with, c.aside = p.last(), true
	}
	if !lead.is(conjunction | comma) {
		return
	}
	c.subject = with.subject
	switch {
	case !c.bare:
	case c.form == gerund && !with.progressive, c.form == base && with.tense == unreal,
		c.form == base && with.tense == preterite && with.subject != nil &&
			with.subject[0].isPerson():
		c.tense = unreal
	case c.form == gerund, c.form&base != 0 && with.tense >= future:
		c.tense, c.progressive = with.tense, with.progressive
		c.marks |= with.marks & negation
	case c.form&participle != 0 && (with.passive || with.lemma == "be") && with.tense != preterite:
		c.tense, c.passive = with.tense, true
	case c.form&participle != 0 && with.tense == unreal && !with.bare:
		c.tense = unreal
	}
}

// subjectStart returns where the next clause begins in the chunks between two verbs.
func subjectStart(gap []chunk) int {
	for i, ch := range slices.Backward(gap) {
		if isBoundary(ch) {
			return i + 1
		}
	}
	return len(gap) - 1
}
