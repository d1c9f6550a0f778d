package rules

import (
	_ "embed"
	"slices"
	"strings"
)

//go:embed frames.txt
var framesFile string

// A frame is one way to use a verb, and what it then says. frames.txt explains the notation.
type frame struct {
	particle string
	slots    []slot
	effects  [][]string // each an operator and its operands
}

// A slot is an argument that a frame takes.
type slot struct {
	name     string
	links    []string
	kinds    []string // the noun must be of one of these kinds, or end in one of these words
	optional bool
}

// A binding holds the nouns that fill the slots of a frame.
type binding map[string][]*noun

func (b binding) first(name string) *noun { return first(b[name]) }

func (lex *lexicon) addFrames(file string) {
	var verbs []string
	for line := range entries(file) {
		pattern, effects, ok := strings.Cut(line, "=>")
		if !ok {
			verbs = strings.Fields(line)
			continue
		}
		var f frame
		for field := range strings.FieldsSeq(pattern) {
			f.slots = append(f.slots, parseSlot(field))
		}
		for effect := range strings.SplitSeq(effects, ";") {
			f.effects = append(f.effects, strings.Fields(effect))
		}
		for _, verb := range verbs {
			verb, f.particle, _ = strings.Cut(verb, "+")
			if lex.frames[verb] == nil {
				lex.addVerb(verb)
			}
			lex.frames[verb] = append(lex.frames[verb], f)
		}
	}
}

func parseSlot(field string) slot {
	var s slot
	field, s.optional = strings.CutSuffix(field, "?")
	field, kinds, restricted := strings.Cut(field, ":")
	links, name, linked := strings.Cut(field, "=")
	if s.name, s.links = links, strings.Split(links, "/"); linked {
		s.name = name
	}
	if restricted {
		s.kinds = strings.Split(kinds, "/")
	}
	return s
}

// match binds the arguments of c to the slots of f.
func (f *frame) match(c *clause) (binding, bool) {
	idle := c.particle == "over" || c.particle == "back" || c.particle == "away" || c.particle == "across"
	if c.particle != f.particle && (f.particle != "" || !idle) {
		return nil, false
	}
	b := binding{}
	for _, s := range f.slots {
		var given []*noun
		for _, link := range s.links {
			if given = c.arg(link); given != nil {
				break
			}
		}
		for _, n := range given {
			if s.accepts(n) {
				b[s.name] = append(b[s.name], n)
				if n.owner != nil {
					b[s.name+"'"] = []*noun{n.owner}
				}
			}
		}
		// A subject or an object that does not fit makes it another sentence; a phrase may be left aside.
		core := given != nil && (s.links[0] == subjectLink || s.links[0] == objectLink)
		if b[s.name] == nil && (!s.optional || core) {
			return nil, false
		}
	}
	return b, true
}

func (s *slot) accepts(n *noun) bool {
	if n.is(impending) {
		return false
	}
	return s.kinds == nil || slices.ContainsFunc(s.kinds, func(kind string) bool {
		switch kind {
		case "thing":
			return n.isThing()
		case "product":
			return n.isProduct()
		case "person":
			return n.isPerson()
		case "proper":
			return n.is(capital|place) && !n.is(tech|component|environment|toolRole|setting|ourselves)
		case "port":
			_, ok := n.port()
			return ok
		case "definite":
			return n.definite
		case "generic": // "horses", but not "the colours" or "your idea"
			return n.owner == nil && (!n.definite || n.is(capital)) &&
				(len(n.words) < 2 || n.words[0].form&third == 0)
		case "versioned":
			_, version := n.version()
			return version != ""
		case "none":
			return false
		}
		if c, ok := classNames[kind]; ok {
			return n.is(c)
		}
		return n.head == kind
	})
}
