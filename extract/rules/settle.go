package rules

import (
	"slices"
	"strings"
)

// longSentence is the number of tokens past which an unlisted lower-case word is no longer taken for a product.
const longSentence = 22

// settle fixes the class of the words that their neighbours decide.
func (c *chunker) settle() {
	for i := range c.tokens {
		t, before, after := &c.tokens[i], c.at(i-1), c.at(i+1)
		opens := i == 0 || before.is(colon|subordinator)
		switch {
		case t.is(genitive) && (after.is(preposition|particle|determiner|marker) || after.lower == "been" ||
			after.lower == "gone" || after.form&(gerund|participle) != 0 && c.at(i+2).is(preposition|named)):
			t.word = word{lemma: "be", form: third} // "billing's on Postgres"
			next := c.at(i + 2).lower
			if after.lower == "been" || after.form&participle != 0 && next != "in" && next != "by" {
				t.lemma = "have"
			}
		case t.lower == "since" && before.lemma == "have":
			t.class = adverb
		case t.lower == "=" && c.at(i-2).lemma == "set":
			t.class, t.lower = preposition, "to"
		case before.lower == "(" && (t.lower == "was" || t.is(formerly)):
			t.word, t.lower = word{class: preposition}, "instead_of" // "45 seconds (was 30)"
		case t.is(capital) && !opens && (t.lemma != "" ||
			t.is(closed&^determiner)) && t.text != strings.ToUpper(t.text):
			t.word = word{class: t.class &^ closed} // "Make", "Will"
		case t.lower == "that" && before.is(capital|date) && after.is(pronoun|possessive):
			t.class = subordinator // "told Ana that she"
		case t.lower == "that" && before.lemma == "" && i > 0 && !before.is(closed):
			t.class = relative
		case t.lower == "that" && before.is(pronoun|comma), t.lower == "that" && before.lemma != "" &&
			after != &nothing:
			t.class = subordinator
		case t.is(preposition) && t.lemma != "" && c.takesVerb(c.at(c.skip(i-1, -1)), t):
			t.class = 0
		case t.is(marker|particle) && before.is(determiner|possessive) && !before.is(pronoun):
			t.class &^= closed // "the back end"
		case t.is(tech) && t.lemma != "" && !t.is(capital) && !before.is(preposition):
			t.class &^= tech
		}
	}
}

// takesVerb reports whether t, which is "like" or "using", is a verb after the word before it.
func (c *chunker) takesVerb(before, t *token) bool {
	if t.form == gerund {
		return before.lemma == "be" || before.lower == "to" || before.is(offering) ||
			loadLexicon().controls[before.lemma] != intends
	}
	return before.lower == "i" || before.lower == "we" || before.lemma == "do"
}

// townEndings are how the names of towns end, and those of products seldom do.
var townEndings = []string{
	"burg", "bourg", "burgh", "borough", "bury", "ville", "ford", "field", "mouth", "chester", "caster", "ham", "polis",
	"stadt", "dorf", "heim", "hausen", "ington", "town", "haven", "abad", "pur", "grad", "sk",
}

// guessNames decides what unlisted words are: towns in talk of home, and ordinary words in a long sentence.
func (c *chunker) guessNames() {
	atHome := slices.ContainsFunc(c.tokens, func(t token) bool { return t.is(domestic | kin) })
	for i := range c.tokens {
		t, link := &c.tokens[i], c.at(i-1).lower
		switch {
		case t.class == capital && (link == "to" || link == "in" || link == "from"):
			endsIn := func(ending string) bool { return strings.HasSuffix(t.lower, ending) }
			if atHome && (link == "in" || c.at(i-2).lemma == "move") || slices.ContainsFunc(townEndings, endsIn) {
				t.class |= place
			}
		case len(c.tokens) > longSentence && t.lemma == "" && t.class&^literal == 0 &&
			t.text == strings.ToLower(t.text):
			t.class |= common
		}
	}
}

// dropNaming reads "a cat named Miso" as "a cat Miso".
func dropNaming(tokens []token) []token {
	for i := 1; i < len(tokens)-1; i++ {
		if w := tokens[i].lower; (w == "named" || w == "called") && tokens[i-1].is(pet|kin|descriptor) {
			return slices.Delete(tokens, i, i+1)
		}
	}
	return tokens
}
