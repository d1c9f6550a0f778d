package rules

import "strings"

// A chunk is a noun phrase, a verb group, or else a single token.
type chunk struct {
	*token
	noun *noun
	verb *verbGroup
}

// A verbGroup is a verb with its auxiliaries: "has not been replaced".
type verbGroup struct {
	lemma, written string
	form           form // of its first word
	tense          tense
	passive        bool
	progressive    bool
	bare           bool  // it has no auxiliary
	reduced        bool  // a participle that describes the noun before it: "a tool written in Go"
	marks          class // of the adverbs in and around it
}

type tense uint8

const (
	present tense = iota
	preterite
	perfect
	future
	imperative
	decided // settled, though perhaps not yet done
	unreal  // wished, tried, supposed or asked for
)

// A chunker cuts a sentence into chunks. Its hard task is to tell "builds" the verb from "builds" the noun.
type chunker struct {
	tokens []token
	chunks []chunk
	wanted int // how many finite verbs the open clauses still lack
}

var nothing token

func (c *chunker) at(i int) *token {
	if i < 0 || i >= len(c.tokens) {
		return &nothing
	}
	return &c.tokens[i]
}

// skip returns the index of the first token from i on, in the given direction, that is no adverb or date.
func (c *chunker) skip(i, step int) int {
	for c.at(i).is(marker | date) {
		i += step
	}
	return i
}

func chunksOf(tokens []token) []chunk {
	tokens = dropNaming(tokens)
	c := chunker{tokens: tokens, chunks: make([]chunk, 0, len(tokens)), wanted: 1}
	c.settle()
	c.guessNames()
	for i := 0; i < len(tokens); {
		t := &tokens[i]
		switch {
		case c.startsVerb(i):
			i = c.verbGroup(i)
		case !t.is(closed) || t.is(determiner|quantifier|possessive|pronoun):
			i = c.nounPhrase(i)
		default:
			if t.is(relative) {
				c.wanted++
			} else if t.is(boundary) {
				c.wanted = max(c.wanted, 1)
			}
			c.chunks, i = append(c.chunks, chunk{token: t}), i+1
		}
	}
	return c.chunks
}

func (c *chunker) startsVerb(i int) bool {
	t := c.at(i)
	if t.is(modal) || t.isAuxiliary() {
		return true
	}
	if t.is(closed | literal | number) {
		return false
	}
	j := c.skip(i-1, -1)
	before, after := c.at(j), c.at(c.skip(i+1, 1))
	if t.lemma == "" && !c.guessVerb(t, before, after) {
		return false
	}
	switch {
	case before.is(pronoun|relative) && (!before.is(determiner|possessive) || t.form&(third|past) != 0):
		return true
	case before.is(determiner | quantifier | possessive | genitive):
		return false
	case before.lower == "to":
		return t.form&base != 0 && after != &nothing && !after.is(number) && !t.is(tech) ||
			t.form&gerund != 0 && !t.is(purpose|component)
	case t.form&gerund != 0:
		governed := before.lemma != "" && c.afterVerb() || before.is(boundary|preposition|particle) || j < 0 ||
			after.is(indefinite|possessive) || after.lower == "the" // "a shop selling the maps"
		return governed && !t.is(purpose|environment|component) && after != &nothing && !after.isAuxiliary()
	case before.is(preposition) || c.afterVerb():
		return false
	case j < 0 || before.is(boundary):
		return c.opensClause(i)
	case c.wanted == 0:
		return t.form&participle != 0 && t.form&base == 0 && after.is(preposition)
	case t.form&(past|participle) != 0 && t.form&base == 0:
		return true
	}
	agrees := t.form&(third|past) != 0 || strings.HasSuffix(before.lower, "s") || c.at(j-1).is(conjunction) ||
		c.at(j-1).is(determiner) && c.at(j-2).is(conjunction) && after.is(named) ||
		before.is(group|ourselves)
	return agrees && after != &nothing && after.lower != "of" && !c.surelyVerb(i+1)
}

// guessVerb takes an unlisted word for a verb where little else could stand.
func (c *chunker) guessVerb(t, before, after *token) bool {
	subject := before.is(pronoun) && strings.Contains(" i we he she they ", " "+before.lower+" ")
	switch {
	case t.class&^(capital|common) != 0 || t.is(capital) && before != &nothing:
		return false
	case len(t.lower) > 4 && strings.HasSuffix(t.lower, "ed"):
		t.form = past | participle
	case len(t.lower) > 5 && strings.HasSuffix(t.lower, "ing") && after.is(determiner|possessive):
		t.form = gerund
	case subject, strings.HasSuffix(t.lower, "s") && before != &nothing && after.is(determiner|possessive):
		t.form = third
	case (before.lower == "to" || before == &nothing) && after.is(determiner|possessive) && !t.is(capital):
		t.form = base
	default:
		return false
	}
	t.lemma = t.lower
	return true
}

func (c *chunker) afterVerb() bool {
	return len(c.chunks) > 0 && c.chunks[len(c.chunks)-1].verb != nil
}

// opensClause reports whether the first word of a clause is its verb ("Use tabs") or its subject ("Builds use Nix").
func (c *chunker) opensClause(i int) bool {
	t, after := c.at(i), c.at(i+1)
	if t.form&past != 0 && !t.is(tech) {
		return true
	}
	if after == &nothing || after.is(boundary|genitive) || after.lower == "of" || t.is(tech) && after.is(number) {
		return false
	}
	if c.at(i+2).is(colon) && after.is(setting|toolRole) { // "Default branch:"
		return false
	}
	for j := i + 1; j < i+4 && !c.at(j).is(closed&^(modal|marker)); j++ {
		if c.surelyVerb(j) || j == i+1 && after.form&base != 0 && !after.is(named) && t.form&third != 0 {
			return false
		}
	}
	return true
}

// surelyVerb reports whether token i would be a finite verb after any noun.
func (c *chunker) surelyVerb(i int) bool {
	t, after := c.at(i), c.at(i+1)
	if t.is(modal) || t.isAuxiliary() {
		return true
	}
	if t.form&third != 0 {
		return after.is(named|number|determiner) || after.is(preposition) && c.at(i+2).is(named|number|setting)
	}
	return t.form&past != 0 && t.form&base == 0 && after.is(named|determiner|preposition|particle) ||
		t.form&base != 0 && strings.HasSuffix(c.at(i-1).lower, "s") && after.is(named)
}

// verbGroup reads the group that starts at token i, and returns the index after it.
func (c *chunker) verbGroup(i int) int {
	first := c.at(i)
	v := &verbGroup{form: first.form, bare: true}
	switch {
	case first.lower == "will" || first.lower == "shall" || first.lower == "going_to":
		v.tense = future
	case first.is(modal):
		v.tense = unreal
	case first.form&past != 0 || first.form == participle:
		v.tense = preterite
	}
	before := c.at(c.skip(i-1, -1))
	for {
		next := c.skip(i+1, 1)
		if !v.extend(c.at(i), c.at(next)) {
			break
		}
		for i++; i < next; i++ {
			c.chunks = append(c.chunks, chunk{token: c.at(i)})
		}
	}
	v.lemma, v.written = c.at(i).lemma, c.at(i).lower
	v.reduced = v.bare && v.form&participle != 0 && c.at(i+1).is(preposition) && len(c.chunks) > 0 &&
		(c.wanted == 0 && !before.is(closed) || c.at(i+1).lower == "by" && !before.is(conjunction) ||
			v.form == participle)
	if !v.reduced && v.form != gerund && before.lower != "to" {
		c.wanted = max(c.wanted-1, 0)
	}
	if loadLexicon().words[v.lemma].class&(reporting|doubting) != 0 {
		c.wanted++
	}
	c.chunks = append(c.chunks, chunk{token: first, verb: v})
	return i + 1
}

// extend reports whether t is an auxiliary of next, and notes what the pair means.
func (v *verbGroup) extend(t, next *token) bool {
	if next.lemma == "" && next.class&^common == 0 && len(next.lower) > 4 && strings.HasSuffix(next.lower, "ed") {
		next.lemma, next.form = next.lower, past|participle
	}
	switch {
	case t.lemma == "be" && next.lower == "going_to":
		v.tense = max(v.tense, future)
	case t.is(modal) && next != &nothing && !next.is(closed), t.lemma == "do" && next.form&base != 0:
	case t.lemma == "get" && next.lemma == "rid":
	case t.lemma == "have" && next.form&participle != 0:
		if v.tense == present {
			v.tense = perfect
		}
	case (t.lemma == "be" || t.lemma == "get") && next.form&participle != 0:
		v.passive = true
	case t.lemma == "be" && next.form&gerund != 0:
		v.progressive = true
	default:
		return false
	}
	v.bare = false
	return true
}

// nounPhrase reads the phrase that starts at token i, and returns the index after it.
func (c *chunker) nounPhrase(i int) int {
	start := i
	if t := c.at(i); t.is(pronoun) && (!t.is(determiner|possessive) || c.at(i+1).is(closed) || c.startsVerb(i+1) ||
		i+1 == len(c.tokens)) {
		c.chunks = append(c.chunks, chunk{token: t, noun: &noun{pronoun: t.lower, class: t.class & ourselves}})
		return i + 1
	}
	c.chunks = append(c.chunks, chunk{token: c.at(i)})
	for c.at(i).is(determiner|quantifier|possessive) || i > start && c.at(i).lower == "of" {
		i++
	}
	for ; i < len(c.tokens); i++ {
		t := c.at(i)
		ofName := t.lower == "of" && i > start+1 && c.at(i-1).is(capital) && c.at(i+1).is(capital) ||
			c.at(i-1).is(group) && c.at(i-1).is(capital) &&
				(t.lower == "of" || t.lower == "for" && c.at(i+1).is(capital))
		if i > start && c.at(start).is(number) && c.isRate(i) {
			i++
		} else if !ofName && !t.is(genitive) && i > start && (t.is(closed) || c.startsVerb(i)) {
			break
		}
	}
	c.chunks[len(c.chunks)-1].noun = newNoun(c.tokens[start:i])
	return i
}

// isRate reports whether token i and the next go on with the unit of a value: "per user", "a minute", "every hour".
func (c *chunker) isRate(i int) bool {
	link, next := c.at(i), c.at(i+1)
	return link.lower == "per" && next != &nothing && !next.is(closed) ||
		link.is(indefinite|quantifier) && next.is(unit)
}
