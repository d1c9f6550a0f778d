package rules

import (
	"slices"
	"strings"

	"github.com/yore/yore/internal/text"
)

// maxNameWords is the length past which a phrase is a description, not a name.
const maxNameWords = 7

// A noun is a noun phrase. The nil noun is one that the text left out.
type noun struct {
	name     string // without determiner or owner
	head     string // its last word, in lower case
	class    class  // of its head, and named, tech, host and place if any word is
	pronoun  string // until it is resolved
	owner    *noun  // from "Ana's", "my" or "of the API"
	genitive bool   // the owner was written before it
	definite bool
	title    string // "sister" in "my sister Ana"
	age      string // "legacy" in "the legacy worker"
	words    []token
}

func (n *noun) is(c class) bool { return n != nil && n.class&c != 0 }

func newNoun(tokens []token) *noun {
	n := &noun{}
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.is(genitive) }); i > 0 {
		n.owner, n.genitive, tokens = newNoun(tokens[:i]), true, tokens[i+1:]
	}
	for len(tokens) > 0 && (tokens[0].is(closed) || len(tokens) > 1 && tokens[0].is(filler) && !tokens[0].is(capital)) {
		switch t := &tokens[0]; {
		case t.is(possessive):
			n.owner = &noun{pronoun: t.lower, class: t.class & ourselves}
		case t.is(determiner) && !t.is(indefinite):
			n.definite = true
		}
		n.class |= tokens[0].class & (quantifier | indefinite | formerly | additive | nowadays | briefly)
		switch tokens[0].lower {
		case "new":
			n.class, n.age = n.class|nowadays, "new"
		case "old", "former", "previous":
			n.class, n.age = n.class|formerly, tokens[0].lower
		case "legacy":
			n.age = "legacy"
		}
		tokens = tokens[1:]
	}
	if i := titleEnd(tokens); i > 0 {
		title := &tokens[i-1]
		n.title, n.class, tokens = title.lower, n.class&^indefinite|title.class&pet, tokens[i:]
		if title.is(kin | job) {
			n.class |= person
		}
	}
	n.setWords(tokens)
	n.settleAge()
	return n
}

// settleAge keeps the age where it tells one system from another. "The new timeout" is still the timeout.
func (n *noun) settleAge() {
	const ageless = setting | person | kin | job | pet | ourselves | vague | indefinite
	switch {
	case n.age == "":
	case n.is(ageless) || !n.is(component) && n.is(named) || !n.definite && n.owner == nil:
		n.age = ""
	case n.age != "new":
		n.class &^= toolRole | purpose // "the legacy database" is not the project's database
	}
}

// titleEnd returns where the name starts in "sister Ana" or "tabby cat Miso", or 0.
func titleEnd(tokens []token) int {
	for i := 1; i < len(tokens); i++ {
		if title := &tokens[i-1]; title.is(kin|job|pet|descriptor) && !title.is(capital) && tokens[i].is(capital) {
			return i
		}
	}
	return 0
}

// stages are counted parts of the work, which look like a product with its version: "Phase 2".
var stages = strings.Fields("phase step sprint milestone session day week task iteration round")

func (n *noun) setWords(tokens []token) {
	n.words = tokens
	if len(tokens) == 0 || len(tokens) > maxNameWords {
		n.class |= vague
		return
	}
	var name strings.Builder
	for i := range tokens {
		t := &tokens[i]
		if i > 0 {
			name.WriteByte(' ')
		}
		name.WriteString(t.text)
		// "API" and "CI" are no names.
		if !t.is(component|purpose|setting|toolRole) || t.text != strings.ToUpper(t.text) {
			n.class |= t.class & (named | host | place | runtime | language)
		}
	}
	last := &tokens[len(tokens)-1]
	n.name, n.head = text.Squeeze(name.String()), last.lower
	n.class |= last.class & (wrapper | environment | component | purpose | toolRole | setting | group | kin | job |
		transition | pet | common | codePart | weekly)
	if slices.ContainsFunc(tokens, func(t token) bool { return t.is(impending) }) {
		n.class |= impending
	}
	if len(tokens) == 1 {
		n.class |= last.class & (vague | ourselves)
	}
	isStage := len(tokens) == 2 && last.is(number) && slices.Contains(stages, tokens[0].lower)
	if n.name == "" || strings.Count(n.name, " ") >= maxNameWords || isStage {
		n.class |= vague
	}
	if tokens[0].is(number) && (len(tokens) == 1 || tokens[1].is(unit) || strings.Contains(n.name, " per ") ||
		strings.Contains(tokens[1].text, "/")) {
		n.class |= number
	}
	if tokens[0].start == 0 && n.class&(literal|tech) == 0 && len(tokens) > 1 && !last.is(capital) ||
		len(tokens) == 1 && last.start == 0 &&
			last.is(component|purpose|toolRole|setting|environment|vague|kin|common) {
		n.class &^= capital // it only opens the sentence
	}
}

// unwrapped returns "Redis" for "the Redis dependency".
func (n *noun) unwrapped() *noun {
	if !n.is(wrapper) || len(n.words) < 2 || n.words[len(n.words)-1].is(capital) {
		return n
	}
	inner := &noun{}
	inner.setWords(n.words[:len(n.words)-1])
	if !inner.is(named) {
		return n
	}
	return inner
}

// concerned returns "ledger" for "the ledger migration" and "the migration of the ledger".
func (n *noun) concerned() *noun {
	if len(n.words) > 1 {
		return newNoun(n.words[:len(n.words)-1])
	}
	return n.owner
}

// label is the name of the entity. It keeps an owner that tells it from others: "Ana's laptop", "Ana's sister".
func (n *noun) label() string {
	if n.owner != nil && n.owner.name != "" && !n.owner.is(ourselves) && n.title == "" && (n.genitive || n.is(kin)) {
		return n.owner.name + "'s " + n.name
	}
	if n.age != "" {
		return n.age + " " + n.name
	}
	return n.name
}

// commonEndings mark a lower-case word as an ordinary noun.
var commonEndings = []string{
	"ing", "ed", "ive", "ous", "ful", "able", "ion", "ment", "ness", "ity",
	"es", "ts", "ks", "rs", "ns", "gs", "ds", "ls",
}

// isThing reports whether n could name a tool or a product, as "Redis" and "bcrypt" do and "a loop" does not.
func (n *noun) isThing() bool {
	if n == nil || n.is(vague|number|ourselves|person|common) {
		return false
	}
	if n.is(named) {
		// In "the retry_all helper" and "Redis outage", the name only describes something else.
		headed := len(n.words) == 0 || n.words[len(n.words)-1].is(named|number|wrapper|toolRole|component)
		return headed && (!n.is(indefinite) || n.is(tech)) && !strings.ContainsAny(n.name, "_(")
	}
	return len(n.words) == 1 && n.owner == nil && !n.definite && n.class == 0 && n.words[0].lemma == "" &&
		!slices.ContainsFunc(commonEndings, func(ending string) bool { return strings.HasSuffix(n.head, ending) })
}

// isName reports whether n is a name and no more, but for a version or a word such as "library".
func (n *noun) isName() bool {
	return n.is(named) && (len(n.words) == 0 || n.words[0].is(named)) &&
		!slices.ContainsFunc(n.words, func(t token) bool { return !t.is(named | number | wrapper | toolRole | component) })
}

// isProduct reports whether n is a known tool, or a name that is not known to be anything else.
func (n *noun) isProduct() bool {
	return n.is(tech) || n.is(named) && n.isThing() && !n.is(place|group|environment|component|setting)
}

// isPerson reports whether n is a person or is spelled like one.
func (n *noun) isPerson() bool {
	if n.is(person | kin) {
		return true
	}
	const impersonal = tech | literal | place | component | purpose | toolRole | setting | environment | group | vague |
		ourselves | indefinite
	return n.is(capital) && !n.is(impersonal) && !n.definite && len(n.words) <= 3 &&
		!slices.ContainsFunc(n.words, func(t token) bool { return !t.is(capital) })
}

// isWriter reports whether n is "I", "we" or the user.
func (n *noun) isWriter() bool { return n.pronoun == "i" || n.is(ourselves) || n.head == "user" }

// version splits "Node 18" or "version 18" into the thing, if it is named, and the number.
func (n *noun) version() (thing, version string) {
	if n == nil || len(n.words) == 0 || !n.words[len(n.words)-1].is(number) {
		return "", ""
	}
	version = n.words[len(n.words)-1].text
	if thing = strings.TrimSpace(strings.TrimSuffix(n.name, version)); strings.EqualFold(thing, "version") {
		thing = ""
	}
	return thing, version
}

// port returns the number of "port 8080".
func (n *noun) port() (string, bool) {
	thing, number := n.version()
	return number, strings.EqualFold(thing, "port")
}
