package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// end claims that t stopped holding. Where no subject is named, the graph finds the one that has the object.
func (s *statement) end(t triple, use bool) {
	if t.subject.is(quantifier|indefinite|vague) || t.object.is(quantifier|indefinite) || use && t.object.is(number) {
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
	if unnamed && t.predicate == "supports" {
		s.record(triple{&noun{}, t.predicate, t.object}, claim)
	}
	if !use || !unnamed {
		s.record(t, claim)
	}
}

// partLeft returns Y of "removed X from Y", which says nothing about the rest of the project.
func (s *statement) partLeft(object *noun) *noun {
	for _, link := range []string{"from", "in"} {
		nouns := s.arg(link)
		if nouns == nil || link == "from" && s.arg("to") != nil || nouns[0].is(ourselves|number) ||
			nouns[0].is(environment) && (link == "in" || strings.HasPrefix(nouns[0].head, "prod")) ||
			nouns[0].head == "stack" {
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

// scheduled reports whether a future clause has a date to keep. "Next year" is only a plan.
func (s *statement) scheduled() bool {
	const longest = 31 * 24 * time.Hour
	return s.upcoming() && s.when.Date.End() <= s.when.Date.Start().Add(longest)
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
	if t.subject == nil || t.subject.is(vague|quantifier|indefinite) || t.object.is(vague) ||
		use && (t.object.is(quantifier) || !c.Ended && !s.isSureUse(t)) ||
		use && len(t.subject.words) > 2 && !t.subject.is(system|named|group) {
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
	if !strings.EqualFold(c.Subject, c.Object) && c.Validate() == nil {
		s.claims, s.quoted = append(s.claims, c), s.quoted+len(c.Quote)
	}
}

// isSureUse reports whether t is a system or a person with a tool. Anything can "depend on" anything, so the tool must
// be spelled as a name, and one of the three be known for what it is.
func (s *statement) isSureUse(t triple) bool {
	user, tool := t.subject, t.object
	known := user.is(system|environment|group|tech) || user.name == "" || s.swapping
	plainly := len(user.words) <= 2 && slices.Contains([]string{"use", "run", "rely"}, s.lemma)
	if !tool.isName() {
		return len(tool.words) == 1 && (known || plainly)
	}
	_, version := tool.version()
	return known || plainly || user.is(named|person) || version != "" ||
		tool.is(tech) && (tool.is(capital|literal) || len(user.words) < 2)
}

func (s *statement) statedRole() string {
	if as := s.arg("as"); as != nil && !as[0].is(indefinite|vague) {
		return strings.ToLower(as[0].name)
	}
	return ""
}
