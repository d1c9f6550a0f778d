package rules

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// The operators of an effect.
const (
	holds     = "="
	starts    = "+"
	displaces = "!"
	ends      = "-"
	happened  = "*"
	stands    = "&"
	over      = "~"
)

// A statement is a clause on its way to claims.
type statement struct {
	*reader
	*clause
	context, role, replaces string
	swapping                bool // one tool surely took the place of another
}

// A triple is what an effect says. A nil subject is one that the text does not name.
type triple struct {
	subject   *noun
	predicate string
	object    *noun
}

var project = &noun{name: graph.Project, class: ourselves}

// apply carries out one effect of a frame.
func (s *statement) apply(effect []string, b binding) {
	switch {
	case len(effect) == 0:
	case effect[0] == "change":
		s.change(b.first(effect[1]), b[effect[2]], b[effect[3]])
	case effect[0] == "equate":
		s.equate(b.first(effect[1]), b[effect[2]])
	case effect[0] == "appoint":
		if s.marks&(negation|formerly|briefly) == 0 && (s.tense == preterite || s.tense == perfect) {
			s.tense, s.marks = present, s.marks|nowadays
		}
		s.equate(b.first(effect[1]), b[effect[2]])
	case effect[0] == "unseat":
		if s.marks&(negation|formerly|briefly) == 0 && s.tense <= perfect && !s.progressive {
			s.marks |= ceased
			s.equate(b.first(effect[1]), b[effect[2]])
		}
	case effect[0] == stands, effect[0] == over:
		s.presuppose(effect, b)
	default:
		subjects := b[effect[1]]
		if subjects == nil {
			subjects = []*noun{nil}
		}
		for _, subject := range subjects {
			for _, object := range b[effect[3]] {
				s.say(effect[0], triple{subject, effect[2], object})
			}
			if effect[0] != ends && effect[0] != happened && s.marks&negation == 0 && b[effect[3]] != nil {
				s.displace(subject, effect[2])
			}
		}
	}
}

// presuppose carries out an effect that is about the present, whatever the tense of its verb.
func (s *statement) presuppose(effect []string, b binding) {
	if s.marks&negation != 0 || effect[0] == over && (s.marks&ceased != 0 || s.tense > perfect) {
		return
	}
	inner := *s
	inner.clause = new(*s.clause)
	if s.tense <= perfect {
		inner.tense = present
	}
	if effect[0] == over {
		inner.marks |= ceased
	}
	inner.apply(append([]string{holds}, effect[1:]...), b)
}

// displace ends what the clause names after "instead of".
func (s *statement) displace(subject *noun, predicate string) {
	if s.tense == imperative && s.marks&nowadays == 0 || s.tense == decided {
		return
	}
	if s.arg("for") != nil && s.marks&nowadays == 0 && s.tense == present {
		return // "X for sessions rather than Y" leaves Y its other uses
	}
	ending := *s
	ending.clause = &clause{verbGroup: s.verbGroup, when: s.when}
	if s.tense != future && s.tense != unreal {
		ending.tense, ending.progressive = preterite, false
	}
	for _, old := range s.displaced() {
		ending.say(ends, triple{subject, predicate, old})
	}
}

// displaced returns what is named after "instead of". A way of working, such as "polling the queue", is left out.
func (s *statement) displaced() []*noun {
	return slices.DeleteFunc(slices.Clone(s.arg(insteadLink)), func(n *noun) bool {
		return !n.is(named|number) && (len(n.words) != 1 || n.is(common) || strings.HasSuffix(n.head, "ing"))
	})
}

// say decides, by tense and polarity, what the clause claims of t.
func (s *statement) say(operator string, t triple) {
	use, denied := vocab.Lookup(t.predicate).Use, s.marks&negation != 0
	if use {
		t = s.settleUse(t)
	}
	switch {
	case s.tense == unreal, s.tense == future && !s.scheduled(), t.object.is(vague), use && s.isIdentifier(t.object):
	case s.tense == imperative:
		s.instruct(operator, t, use)
	case operator == happened:
		if !denied && s.tense <= perfect && s.marks&(ceased|briefly) == 0 && !s.upcoming() {
			s.record(t, graph.Claim{From: s.date()})
		}
	case operator == holds:
		s.state(t, use)
	case denied, s.progressive && !s.upcoming(), s.marks&(ceased|formerly|briefly) != 0:
	case s.tense == present && !s.passive && s.when == nil && s.marks&nowadays == 0 && s.lemma != "replace":
	case s.tense == decided && !s.upcoming():
		if operator != ends && use && (s.accepted || s.lex.controls[s.lemma] == decides) {
			s.record(t, graph.Claim{})
		}
	case operator == ends:
		s.end(t, use)
	default:
		s.record(t, s.dated(graph.Claim{Exclusive: operator == displaces}))
	}
}

// isIdentifier reports whether n, which is no known tool, is spoken of together with a part of a program.
func (s *statement) isIdentifier(n *noun) bool {
	inCode := func(other *noun) bool {
		return other.is(codePart) && !other.is(purpose) || other.is(literal) && other.is(common)
	}
	return !n.is(tech) && (slices.ContainsFunc(s.subject, inCode) ||
		slices.ContainsFunc(s.arg("from"), inCode) || slices.ContainsFunc(s.arg("in"), inCode))
}

// settleUse finds who uses the object in "we use X for the gateway", and gives hosts their own predicate.
func (s *statement) settleUse(t triple) triple {
	t.object = t.object.unwrapped()
	if t.object.is(host) && (t.predicate == "runs_on" || t.predicate == "deployed_to") {
		t.predicate = "hosted_on"
	}
	if t.subject != nil && !t.subject.is(ourselves|person) {
		return t
	}
	for _, link := range []string{"in", "from", "for", "on", "to", "across"} {
		for _, n := range s.arg(link) {
			user := n.definite || n.is(component) || n.is(named) && (link == "in" || link == "for")
			role := n.is(toolRole) && (link != "in" || !n.is(component)) // "for the cache", but "in the gateway"
			if user && !role && n != t.object && !n.is(environment|vague|tech|purpose) && n.name != t.object.name {
				t.subject = n
				return t
			}
		}
	}
	return t
}

// state handles the verbs that describe rather than change.
func (s *statement) state(t triple, use bool) {
	denied, lasting := s.marks&negation != 0, s.tense == present || s.tense == perfect && (s.progressive ||
		s.when != nil)
	switch {
	case s.marks&briefly != 0:
	case s.marks&ceased != 0:
		s.end(t, use)
		if use && t.subject == nil && s.form == gerund && s.speaker != "" { // "Stop using X" takes back "Use X"
			s.end(triple{s.self(), "prefers", t.object}, false)
		}
	case denied:
		if s.isFlatDenial() && t.subject != nil {
			s.end(t, use)
		}
		if opposite := opposites[t.predicate]; opposite != "" && s.marks&additive == 0 && s.isFlatDenial() {
			t.predicate = opposite
			s.record(t, graph.Claim{})
		}
	case s.tense == preterite && s.when != nil && !s.when.Through.IsZero():
		s.record(t, graph.Claim{From: s.when.Date, Until: s.when.Through})
	case s.tense == preterite && s.when != nil && s.when.Cue == temporal.Until:
		s.record(t, graph.Claim{Ended: true, Until: s.when.Date})
	case s.marks&formerly != 0 || t.subject.is(formerly) && t.subject.age == "":
		usedTo := use && s.bare && s.form&base != 0 && t.subject != nil && t.subject.definite
		if s.tense == preterite && s.when == nil && len(s.args) == 1 && (t.subject.is(person) || usedTo) {
			s.end(t, use)
		}
	case s.tense == decided:
		if use {
			s.record(t, graph.Claim{})
		}
	case s.when != nil && s.when.Cue == temporal.Until && lasting:
		s.record(t, graph.Claim{Until: s.when.Date})
	case s.upcoming() || lasting && (s.when != nil || s.marks&nowadays != 0):
		s.record(t, s.dated(graph.Claim{Exclusive: s.isNewSoleValue(t)}))
	case lasting:
		s.record(t, graph.Claim{})
	}
}

// isFlatDenial reports whether the clause denies all of a thing: not "for sessions", not "only", not "last year".
func (s *statement) isFlatDenial() bool {
	return (s.tense == present || s.tense == perfect && s.marks&habitual != 0) && len(s.args) == 1 && s.when == nil &&
		!s.errand && !prose.WordsOf(s.quote).Has(degrees)
}

var degrees = prose.NewCues(`only|just|always|usually|often|directly|fully|much|yet|everywhere|alone|itself|correctly|
	properly|when|where`)

var opposites = map[string]string{
	"uses": "does_not_use", "depends_on": "does_not_use", "supports": "does_not_support", "likes": "dislikes",
	"eats": "does_not_eat",
}

// isNewSoleValue reports whether "now" means that t took the place of another value, as with a host or an owner.
func (s *statement) isNewSoleValue(t triple) bool {
	sole := strings.HasSuffix(t.predicate, "_by") || strings.Contains(
		" hosted_on written_in located_in works_at reports_to assigned_to costs scheduled_for ", " "+t.predicate+" ")
	return sole && s.marks&(nowadays|additive) == nowadays && !s.plural()
}

// plural reports whether the clause lists several subjects or objects.
func (s *statement) plural() bool {
	for _, a := range s.args {
		if len(a.nouns) > 1 {
			return true
		}
	}
	return len(s.subject) > 1
}

// instruct reads "use X" and "never use X" as the speaker's preference. Any other order is a task, not a fact.
func (s *statement) instruct(operator string, t triple, use bool) {
	standing := s.lemma == "use" || s.lemma == "stick" || s.prefers(t) || s.marks&habitual != 0
	if s.speaker == graph.SpeakerAssistant || operator != holds || !standing ||
		t.object.is(common) && len(t.object.words) == 1 {
		return
	}
	if t.subject = project; s.speaker != "" {
		t.subject = s.self()
	}
	if s.marks&(negation|ceased) != 0 {
		if t.predicate == "avoids" {
			return
		}
		t.predicate = "avoids"
	} else if use {
		t.predicate = "prefers"
		for _, old := range s.displaced() {
			s.end(triple{t.subject, t.predicate, old}, false)
		}
	}
	s.record(t, graph.Claim{})
}

func (s *statement) prefers(t triple) bool {
	return t.predicate == "prefers" || t.predicate == "avoids"
}
