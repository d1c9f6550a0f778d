package rules

import (
	"cmp"
	"slices"
	"strings"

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
)

// A statement is a clause on its way to claims.
type statement struct {
	*reader
	*clause
	context, role, replaces string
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

// displace ends what the clause names after "instead of".
func (s *statement) displace(subject *noun, predicate string) {
	if s.tense == imperative && s.marks&nowadays == 0 || s.tense == decided {
		return
	}
	ending := *s
	ending.clause = &clause{verbGroup: s.verbGroup, when: s.when}
	if s.tense != future && s.tense != unreal {
		ending.tense, ending.progressive = preterite, false
	}
	for _, old := range s.arg(insteadLink) {
		ending.say(ends, triple{subject, predicate, old})
	}
}

// say decides, by tense and polarity, what the clause claims of t.
func (s *statement) say(operator string, t triple) {
	use, denied := vocab.Lookup(t.predicate).Use, s.marks&negation != 0
	if use {
		t = s.settleUse(t)
	}
	switch {
	case s.tense == unreal, s.tense == future && !s.upcoming(), t.object.is(vague):
	case s.tense == imperative:
		s.instruct(operator, t, use)
	case operator == happened:
		if !denied && s.tense <= perfect && s.marks&ceased == 0 {
			s.record(t, graph.Claim{From: s.date()})
		}
	case operator == holds:
		s.state(t, use)
	case denied, s.progressive && !s.upcoming(), s.marks&(ceased|formerly|briefly) != 0:
	case s.tense == present && !s.passive && s.when == nil && s.marks&nowadays == 0 && s.lemma != "replace":
	case s.tense == decided && !s.upcoming():
		if operator == starts && use && s.lex.controls[s.lemma] == decides {
			s.record(t, graph.Claim{})
		}
	case operator == ends:
		s.end(t, use)
	default:
		s.record(t, s.dated(graph.Claim{Exclusive: operator == displaces}))
	}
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
			system := n.definite || n.is(component) || n.is(named) && (link == "in" || link == "for")
			if system && n != t.object && !n.is(environment|vague|tech|toolRole|purpose) && n.name != t.object.name {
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
	case denied:
		if opposite := opposites[t.predicate]; opposite != "" && s.tense == present && s.marks&additive == 0 {
			t.predicate = opposite
			s.record(t, graph.Claim{})
		}
	case s.tense == preterite && s.when != nil && !s.when.Through.IsZero():
		s.record(t, graph.Claim{From: s.when.Date, Until: s.when.Through})
	case s.tense == preterite && s.when != nil && s.when.Cue == temporal.Until:
		s.record(t, graph.Claim{Ended: true, Until: s.when.Date})
	case s.marks&formerly != 0 || t.subject.is(formerly):
		if s.tense == preterite && s.when == nil && len(s.args) == 1 && t.subject.is(person) {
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

var opposites = map[string]string{
	"uses": "does_not_use", "depends_on": "does_not_use", "supports": "does_not_support", "likes": "dislikes",
	"eats": "does_not_eat",
}

// isNewSoleValue reports whether "now" means that t took the place of another value, as with a host or an owner.
func (s *statement) isNewSoleValue(t triple) bool {
	sole := strings.HasSuffix(t.predicate, "_by") || strings.Contains(
		" hosted_on written_in located_in works_at reports_to ", " "+t.predicate+" ")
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
	standing := s.lemma == "use" || s.prefers(t) || s.marks&habitual != 0
	if s.speaker == graph.SpeakerAssistant || operator != holds || !standing {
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
	}
	s.record(t, graph.Claim{})
}

func (s *statement) prefers(t triple) bool {
	return t.predicate == "prefers" || t.predicate == "avoids"
}

// end claims that t stopped holding. Where no subject is named, the graph finds the one that has the object.
func (s *statement) end(t triple, use bool) {
	if t.object.is(quantifier|indefinite) || use && t.object.is(number) {
		return
	}
	claim := s.dated(graph.Claim{Ended: true})
	unnamed := t.subject == nil || t.subject.is(ourselves)
	if part := s.partLeft(t.object); use && unnamed && part != nil {
		t.subject, unnamed = part, false
	}
	if use && (unnamed || t.subject.is(purpose|toolRole)) {
		s.record(triple{project, t.predicate, t.object}, claim)
		if unnamed || t.subject.is(toolRole) && (len(t.subject.words) == 1 || !t.subject.is(component)) {
			s.record(triple{&noun{}, t.predicate, t.object}, claim)
		}
	}
	if !use || !unnamed {
		s.record(t, claim)
	}
}

// partLeft returns Y of "removed X from Y", which says nothing about the rest of the project.
func (s *statement) partLeft(object *noun) *noun {
	for _, link := range []string{"from", "in"} {
		nouns := s.arg(link)
		if nouns == nil || link == "from" && s.arg("to") != nil || nouns[0].is(environment|ourselves|number) {
			continue
		}
		if !slices.ContainsFunc(nouns, func(n *noun) bool { return n.unwrapped().name == object.name }) {
			return nouns[0]
		}
	}
	return nil
}

func (s *statement) date() temporal.Date {
	if s.when == nil {
		return temporal.Date{}
	}
	return s.when.Date
}

func (s *statement) upcoming() bool {
	return s.when != nil && s.when.Cue != temporal.Until && s.when.Date.Time().After(s.said)
}

// dated gives a change its start. One of years ago is history, which must not overrule what was said after it.
func (s *statement) dated(c graph.Claim) graph.Claim {
	switch {
	case s.when == nil || s.when.Cue == temporal.Before:
		c.Since = temporal.Exactly(s.said)
	case s.when.Cue == temporal.Until:
		c.Until = s.when.Date
	case s.upcoming(), s.when.Cue != temporal.Since && s.when.Date.Time().Before(s.said.AddDate(-2, 0, 0)):
		c.From = s.when.Date
	default:
		c.Since = s.when.Date
	}
	return c
}

// record completes c with t and keeps it.
func (s *statement) record(t triple, c graph.Claim) {
	use := vocab.Lookup(t.predicate).Use
	if t.subject == nil && use && s.replaces != "" {
		t.subject, c.Replaces = &noun{}, s.replaces
	} else if t.subject == nil && (use || s.prefers(t)) {
		t.subject = project
	}
	if t.subject == nil || t.subject.is(vague|quantifier|indefinite) || t.object.is(vague) {
		return
	}
	c.Subject, c.Predicate, c.Object = t.subject.label(), t.predicate, t.object.label()
	if port, ok := t.object.port(); ok {
		c.Object = port
	}
	c.Exclusive = c.Exclusive && s.marks&additive == 0 && !s.plural()
	c.Context, c.Quote, c.Turn = s.context, s.quote, s.turn
	if use && !c.Ended && s.marks&additive == 0 && !s.plural() {
		c.Role = cmp.Or(s.role, s.statedRole())
	}
	if !strings.EqualFold(c.Subject, c.Object) && len(s.claims) < maxClaims && c.Validate() == nil {
		s.claims = append(s.claims, c)
	}
}

func (s *statement) statedRole() string {
	if as := s.arg("as"); as != nil && !as[0].is(indefinite|vague) {
		return strings.ToLower(as[0].name)
	}
	return ""
}
