package rules

import (
	"cmp"
	"slices"
	"strings"
)

// change says that x went from olds to news. What that means depends on what kinds of thing they are.
func (s *statement) change(x *noun, olds, news []*noun) {
	var old *noun
	if len(olds) > 0 {
		old = olds[0]
	}
	if x.is(transition) {
		x = x.concerned()
	}
	if thing, _ := x.version(); thing != "" && old == nil && x.is(tech) && len(news) == 1 {
		x, old = nil, x // "upgraded Node 18 to 22"
	}
	if x.is(tech) && old == nil && len(news) == 1 && news[0].is(tech) && strings.HasPrefix(news[0].name, x.name) {
		x, old = nil, x
	}
	for _, to := range news {
		_, isPort := to.port()
		thing, version := to.version()
		switch {
		case x.is(setting) || isPort:
			s.assign(displaces, x, to)
		case x != nil && x.owner != nil && s.lex.relations[x.head] != "":
			s.say(displaces, triple{x.owner, s.lex.relations[x.head], to})
		case version != "" && thing == "":
			s.renumber(x, old, to)
		case to.is(number):
			s.assign(displaces, x, to)
		case to.is(place) && !to.is(tech):
			s.say(displaces, triple{x, "located_in", to})
		case old != nil && old.isPerson() && to.isPerson() && s.lemma == "transfer":
			s.say(displaces, triple{x, "owned_by", to})
		case to.isThing() && (old != nil || to.is(tech) || version != "" || x.is(toolRole) ||
			s.changesTools() && to.is(named)):
			s.swap(x, olds, to, old)
		}
	}
}

// changesTools reports whether the verb takes a system to a tool, where "move" may take anything anywhere.
func (s *statement) changesTools() bool {
	return s.lemma == "migrate" || s.lemma == "switch" || s.lemma == "cut"
}

// isSureSwap reports whether x went from one tool to another, as "the cursor moved from A1 to B2" does not.
func (c *clause) isSureSwap(x, old, to *noun) bool {
	switch {
	case x.is(vague) || x == nil && len(c.subject) > 0 && c.subject[0].is(vague):
		return false
	case to.is(tech) && (to.is(capital|literal) || old.is(tech) || x == nil || x.is(system|named)),
		x.is(component|purpose|toolRole) && (old.is(named) || old.isThing()):
		return true
	case slices.Contains([]string{"move", "go", "change", "shift", "jump", "hop", "return"}, c.lemma):
		return old.is(tech) && (to.is(named) || x == nil || x.is(ourselves))
	}
	return old.is(tech) || old.unwrapped().isName() && !c.bySelf
}

// swap says that x uses one tool in the place of others.
func (s *statement) swap(x *noun, olds []*noun, to, old *noun) {
	user, inner := x, *s
	if x.is(toolRole) && !x.is(named) {
		user, inner.role = cmp.Or(x.owner, project), strings.ToLower(x.name)
		if len(x.words) > 1 && x.words[0].is(component) && !x.words[0].is(purpose) && x.is(component) {
			user, inner.role = x.concerned(), x.head // "the billing database"
		}
	}
	if old != nil {
		if !s.isSureSwap(x, old, to) {
			return
		}
		inner.replaces, inner.swapping = old.unwrapped().name, true
	}
	switch {
	case to.is(host) && (inner.role == "" || x.is(component)):
		inner.say(displaces, triple{x, "hosted_on", to})
	default:
		inner.say(starts, triple{user, useOf(to), to})
	}
	for _, old := range append(olds[:len(olds):len(olds)], s.displaced()...) {
		s.say(ends, triple{x, "uses", old})
		if user != x && !user.is(ourselves) {
			s.say(ends, triple{user, "uses", old})
		}
	}
}

// useOf returns the predicate for using a thing: a system runs on "Java 21" or "Debian", and uses anything else.
func useOf(thing *noun) string {
	if _, version := thing.version(); thing.is(runtime) && (version != "" || !thing.is(language)) {
		return "runs_on"
	}
	return "uses"
}

// renumber handles a new version that is written without its name: "React from 17 to 18", "from Go 1.21 to 1.22".
func (s *statement) renumber(x, old, to *noun) {
	_, version := to.version()
	thing, _ := old.version()
	if thing == "" && old.is(tech) {
		thing = old.name
	}
	if thing == "" && (x.is(tech) || x.isThing() && (x.isName() || len(x.words) == 1) && strings.Contains(version, ".")) {
		thing, x = x.name, nil
	}
	if thing == "" {
		s.assign(displaces, x, to)
		return
	}
	kind := literal | s.lex.words[strings.ToLower(thing)].class&runtime
	versioned := func(number string) *noun { return &noun{name: thing + " " + number, class: kind} }
	inner := *s
	inner.replaces = thing
	if _, was := old.version(); was != "" {
		inner.replaces = versioned(was).name
		s.say(ends, triple{x, "uses", versioned(was)})
	}
	inner.say(starts, triple{x, useOf(versioned(version)), versioned(version)})
}

// assign gives a setting its value.
func (s *statement) assign(operator string, x, value *noun) {
	_, isPort := value.port()
	if x == nil || !isPort && !value.is(number|named) && !value.isThing() || value.is(indefinite) ||
		!isPort && !x.is(setting) && (!x.is(literal) || len(x.words) > 1) ||
		len(x.words) > 0 && x.words[0].is(number) {
		return
	}
	switch {
	case isPort && x.head != "port":
		s.say(operator, triple{x, "listens_on", value})
	case x.head == "port" && x.concerned() != nil:
		s.say(operator, triple{x.concerned(), "listens_on", value})
	default:
		whole := *x
		if x.owner != nil && !x.owner.is(ourselves) {
			whole.name, whole.owner = x.owner.name+" "+x.name, nil
		}
		s.say(operator, triple{&whole, "has_value", value})
		s.displace(&whole, "has_value")
	}
}

// equate reads "x is y", where either side may be a role, an office or a setting.
func (s *statement) equate(x *noun, ys []*noun) {
	for _, y := range ys {
		if y.owner == nil && (y.is(toolRole) || s.lex.relations[y.head] != "") {
			if of := append(s.arg("for"), s.arg("on")...); of != nil {
				y.owner = of[0]
			}
		}
		switch {
		case s.fill(x, y), s.fill(y, x):
		case (x.is(component|purpose|ourselves) || x.is(capital) && y.is(indefinite)) && y.is(tech) && len(y.words) > 0:
			s.builtOf(x, y)
		case x.is(setting) || y.is(number) && (len(y.words) > 1 || x.is(literal) && x.is(common)) && !x.isPerson():
			s.assign(holds, x, y)
		case y.is(indefinite) && y.is(job) && x.isPerson() && y.head != "student":
			s.say(holds, triple{x, "works_as", y})
		case y.is(indefinite) && (y.is(job) && x.isPerson() || x.is(capital|tech) && y.is(component|toolRole|group)):
			s.say(holds, triple{x, "is_a", y})
		}
	}
}

// fill says that holder has the role or the office that post names, and reports whether it names one.
func (s *statement) fill(post, holder *noun) bool {
	fits := holder.is(named|person) || holder.isThing()
	if s.lex.relations[post.head] == "works_as" {
		fits = holder.is(job) && post.owner.isPerson()
	}
	if post.is(indefinite|formerly|vague|quantifier) || !fits {
		return false
	}
	inner := *s
	inner.clause = new(*s.clause)
	inner.marks |= post.class & nowadays
	switch predicate := s.lex.relations[post.head]; {
	case post.head == "manager" && len(post.words) == 1 && post.owner.is(person|capital) && holder.isPerson():
		inner.say(holds, triple{post.owner, "reports_to", holder})
	case predicate != "" && post.owner != nil:
		inner.say(holds, triple{post.owner, predicate, holder})
	case predicate != "" && post.name == strings.ToUpper(post.head): // "is CTO"
		inner.say(holds, triple{project, predicate, holder})
	case post.is(job) && !post.is(toolRole) && post.owner.is(person) && holder.isPerson(): // "my dentist"
		post.genitive = true
		inner.say(holds, triple{post, "held_by", holder})
	case predicate != "" && len(post.words) > 1 && !post.words[0].is(tech):
		inner.say(holds, triple{post.concerned(), predicate, holder})
	case post.owner != nil && post.owner.isPerson() && len(post.words) > 1 && strings.HasPrefix(post.name, "favo"):
		post.genitive = true
		inner.say(holds, triple{post, "has_value", holder})
	case post.is(job) && post.definite && holder.isPerson() && len(post.words) > 1 && !post.is(named) &&
		post.words[0].lower != "package":
		inner.say(holds, triple{post, "held_by", holder})
	case post.is(toolRole) && !post.is(named) && holder.isThing() && holder.is(named) && // not "the cache is warm"
		(holder.is(tech) || !post.owner.is(capital)) &&
		(!holder.isPerson() || len(holder.words) == 1 && post.name != "manager"):
		inner.role = strings.ToLower(post.name)
		inner.say(holds, triple{post.owner, "uses", holder})
		inner.displace(post.owner, "uses")
	default:
		return false
	}
	return true
}

// builtOf reads "the parser is Rust" and "the relay is a Go service".
func (s *statement) builtOf(whole, tool *noun) {
	first := slices.IndexFunc(tool.words, func(t token) bool { return t.is(tech) })
	last := len(tool.words) - 1
	if tool.is(indefinite) && tool.is(component|group|toolRole) && 0 <= first && first < last {
		tool = newNoun(tool.words[first:last])
	}
	if tool.isThing() && tool.words[0].is(tech) && !strings.Contains(tool.head, "-") {
		s.say(holds, triple{whole, "uses", tool})
		s.displace(whole, "uses")
	}
}
