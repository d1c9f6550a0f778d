package rules

import (
	"slices"

	"github.com/yore/yore/temporal"
)

// note takes the adverbs and the date among chunks.
func (c *clause) note(chunks []chunk) {
	for _, ch := range chunks {
		if ch.noun == nil {
			if ch.is(marker) {
				c.marks |= ch.class & (marker | environment)
			}
			if ch.when != nil && (c.when == nil || c.when.Cue == temporal.On && ch.when.Cue != temporal.On) {
				c.when = ch.when
			}
		}
	}
}

// front reads what stands before the verb: opening phrases, then the subject and what describes it.
func (c *clause) front(chunks []chunk) {
	c.note(chunks)
	if c.marks&nowadays != 0 {
		c.marks &^= formerly // "the app, formerly on Heroku, now runs"
	}
	for i, ch := range slices.Backward(chunks) {
		closesAside := ch.is(comma) && !slices.ContainsFunc(chunks[i:], isNoun)
		if ch.noun == nil && ch.is(colon|subordinator) && slices.ContainsFunc(chunks[i:], isNoun) {
			chunks = chunks[i+1:]
			break
		} else if ch.is(colon) && i > 0 && isHeading(chunks[i-1].noun) {
			return
		} else if closesAside { // "Ana, our designer, lives"
			if j := slices.IndexFunc(chunks[:i], func(ch chunk) bool { return ch.is(comma) }); j > 0 {
				chunks = chunks[:j]
				break
			}
		}
	}
	for _, a := range arguments(chunks, nil) {
		switch {
		case c.subject != nil && c.subject[0].is(capital) && a.link == objectLink && a.nouns[0].is(place):
			// "Amarillo, Texas"
		case a.link == objectLink || a.link == secondLink:
			c.subject = a.nouns
		case c.subject != nil && a.link == "for" && c.subject[0].is(setting|toolRole|job):
			c.subject[0].owner = a.nouns[0]
		case c.subject == nil:
			c.args, c.opening = append(c.args, a), append(c.opening, a.nouns...)
		case c.subject[0].is(transition) || a.nouns[0].is(environment):
			c.args = append(c.args, a)
		}
	}
}

// isHeading reports whether the label before a colon, such as "Summary", is no subject for the verb after it.
func isHeading(label *noun) bool {
	return label != nil && len(label.words) > 0 && label.words[len(label.words)-1].is(vague)
}

// attach reads what stands after the verb, as far as the first word that opens another clause.
func (c *clause) attach(chunks []chunk) {
	for i, ch := range chunks {
		if ch.noun == nil && ch.is(subordinator|relative|colon) && (i+1 == len(chunks) || !chunks[i+1].is(negation)) {
			chunks = chunks[:i]
			break
		}
	}
	negated := c.marks & negation
	c.note(chunks)
	if first := slices.IndexFunc(chunks, isNoun); first >= 0 && !slices.ContainsFunc(chunks[:first], isNegation) {
		c.marks = c.marks&^negation | negated // a later "not" denies a noun only
	}
	c.args = append(arguments(chunks, &c.particle), c.args...)
}

func isNegation(ch chunk) bool { return ch.noun == nil && ch.is(negation) }

// arguments groups noun phrases into lists, each under the word that introduces it.
func arguments(chunks []chunk, verbParticle *string) []argument {
	var args []argument
	link, listing := objectLink, false
	bracketed := -1 // how many arguments there were when the open bracket came
	for i, ch := range chunks {
		n := len(args)
		switch ch.lower {
		case "(":
			bracketed = n
		case ")":
			bracketed = -1
		}
		switch {
		case ch.noun == nil && ch.is(particle) && i > 0 && chunks[i-1].is(comma): // "45, up from 30"
		case ch.noun == nil && ch.is(particle) && verbParticle != nil &&
			(n == 0 || i+1 == len(chunks) || chunks[i+1].noun == nil):
			*verbParticle = ch.lower
		case ch.lower == "instead_of", ch.lower == "rather_than", ch.lower == "in_place_of", isNegation(ch) && n > 0:
			link, listing = insteadLink, false
		case ch.noun == nil && ch.is(preposition|particle):
			if link != insteadLink {
				link, listing = ch.lower, false
			}
		case ch.noun == nil && ch.is(conjunction|comma):
			listing = n > 0 && n != bracketed && link == "" && !turnsAway(args[n-1], chunks[i+1:]) && inList(chunks[i:]) &&
				(verbParticle != nil || args[n-1].link == objectLink)
			if link = ""; !listing && verbParticle == nil {
				link = objectLink
			}
		case ch.noun == nil:
		case link == "of" && n > 0:
			last := args[n-1].nouns[len(args[n-1].nouns)-1]
			if link = ""; last.head == "use" || last.head == "usage" { // "the use of X"
				*last = *ch.noun
			} else {
				last.owner, last.genitive = ch.noun, false
			}
		case listing:
			args[n-1].nouns, listing = append(args[n-1].nouns, ch.noun), false
		case link != "":
			args, link = append(args, argument{link, []*noun{ch.noun}}), ""
		case !chunks[i-1].is(comma|conjunction) || chunks[i-1].noun != nil:
			args = append(args, argument{secondLink, []*noun{ch.noun}})
		}
	}
	return args
}

// turnsAway reports whether the chunks after a conjunction start a new phrase rather than go on with the list in a:
// "her love for art and her wish to help", "a trip to Italy and knowledge of German".
func turnsAway(a argument, chunks []chunk) bool {
	if a.link == objectLink || len(chunks) == 0 || chunks[0].noun == nil || chunks[0].is(named) {
		return a.link != objectLink && a.nouns[len(a.nouns)-1].owner != nil
	}
	return chunks[0].is(possessive) || a.nouns[0].is(named) && !chunks[0].noun.is(named) && !chunks[0].noun.isThing() ||
		len(chunks) > 1 && (chunks[1].lower == "of" || chunks[1].lower == "for")
}

// ungap returns the second half of "replaced A with B and C with D" as a clause of its own, or nil.
func (c *clause) ungap() *clause {
	if len(c.args) < 3 || c.args[0].link != objectLink || c.args[1].link != c.args[2].link ||
		len(c.args[1].nouns) != 2 {
		return nil
	}
	second, pair := *c, c.args[1].nouns
	second.args = append([]argument{{objectLink, pair[1:]}}, c.args[2:]...)
	c.args[1].nouns = pair[:1]
	return &second
}

// inList reports whether chunks go on as a list does, with "and" before its last noun or with several commas.
func inList(chunks []chunk) bool {
	if chunks[0].lower == "(" || chunks[0].lower == ")" {
		return false
	}
	for _, ch := range chunks {
		if ch.noun == nil && ch.is(conjunction) {
			return ch.lower != "but" && ch.lower != "or"
		}
		if ch.noun == nil && !ch.is(comma) {
			return false
		}
	}
	return len(chunks) > 1 && chunks[1].is(tech)
}
