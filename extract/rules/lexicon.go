package rules

import (
	_ "embed"
	"iter"
	"strings"
	"sync"
)

//go:embed words.txt
var wordsFile string

// A class is a set of the things that a word can be. words.txt explains each.
type class uint64

const (
	determiner class = 1 << iota
	quantifier
	possessive
	pronoun
	preposition
	particle
	conjunction
	subordinator
	relative
	modal
	adverb
	negation
	setback
	nowadays
	ceased
	formerly
	additive
	habitual
	briefly
	filler
	wrapper
	vague
	ourselves
	tech
	host
	place
	environment
	component
	purpose
	toolRole
	setting
	unit
	group
	kin
	job
	transition
	reporting
	doubting
	runtime
	language
	impending
	pet
	domestic
	descriptor
	offering
	assent
	common
	codePart
	weekly
	removing
	moving

	// The rest come from a word's shape, not from the list.
	comma
	colon
	arrow
	genitive
	date
	capital
	number
	literal // quoted, or spelled as only a name is
	person
	indefinite

	marker   = adverb | negation | nowadays | ceased | formerly | additive | habitual | briefly
	boundary = conjunction | subordinator | relative | comma | colon
	closed   = determiner | quantifier | possessive | pronoun | preposition | particle | modal | marker | boundary |
		arrow | genitive | date
	named  = capital | literal | tech
	system = component | purpose | toolRole | ourselves
)

var classNames = map[string]class{
	"determiner": determiner, "quantifier": quantifier, "possessive": possessive, "pronoun": pronoun,
	"preposition": preposition, "particle": particle, "conjunction": conjunction, "subordinator": subordinator,
	"relative": relative, "modal": modal, "adverb": adverb, "negation": negation, "setback": setback,
	"nowadays": nowadays, "ceased": ceased, "formerly": formerly, "additive": additive, "habitual": habitual,
	"briefly": briefly, "filler": filler, "wrapper": wrapper,
	"vague": vague, "ourselves": ourselves, "tech": tech, "host": host | tech, "place": place,
	"environment": environment, "component": component, "purpose": purpose, "tool_role": toolRole, "setting": setting,
	"unit": unit, "group": group, "kin": kin, "occupation": job, "reporting": reporting, "doubting": doubting,
	"number": number, "person": person, "named": named, "indefinite": indefinite, "transition": transition,
	"runtime": runtime | tech, "pet": pet, "domestic": domestic, "descriptor": descriptor, "offering": offering,
	"assent": assent, "common": common, "language": language, "impending": impending,
	"code_part": codePart, "weekly": weekly, "removing": removing, "moving": moving,
}

// A form is a set of the inflections that a spelling can be.
type form uint8

const (
	base form = 1 << iota
	third
	past
	participle
	gerund
)

// A word is what the lexicon knows of one spelling.
type word struct {
	class class
	lemma string // if it can be a verb
	form  form
}

// The lexicon is words.txt and frames.txt, parsed.
type lexicon struct {
	words     map[string]word // by lower-case spelling; the words of an idiom are joined by "_"
	opens     map[string]int  // the length of the longest idiom that starts with a word
	irregular map[string][]string
	idioms    map[string]string  // a verb and its words -> the verb that means the same
	relations map[string]string  // noun of office -> predicate from its holder
	controls  map[string]control // verb -> what it makes of the verb that it governs
	frames    map[string][]frame // by lemma, in order of preference
}

var loadLexicon = sync.OnceValue(func() *lexicon {
	lex := &lexicon{
		words: map[string]word{}, opens: map[string]int{}, irregular: map[string][]string{},
		relations: map[string]string{}, controls: map[string]control{}, frames: map[string][]frame{},
		idioms: map[string]string{},
	}
	for line := range entries(wordsFile) {
		heading, list, _ := strings.Cut(line, ":")
		kind, value, _ := strings.Cut(heading, " ")
		for spelling := range strings.FieldsSeq(list) {
			lex.add(kind, value, spelling)
		}
	}
	lex.addFrames(framesFile)
	return lex
})

// entries yields the entries of a data file. An indented line continues the one above.
func entries(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(strings.ReplaceAll(file, "\n  ", " ")) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' && !yield(line) {
				return
			}
		}
	}
}

func (lex *lexicon) add(kind, value, spelling string) {
	switch kind {
	case "irregular":
		forms := strings.Split(spelling, "/")
		lex.irregular[forms[0]] = forms[1:]
		lex.addVerb(forms[0])
	case "verb":
		lex.addVerb(spelling)
	case "control":
		lex.controls[spelling] = mustFind(controlNames, value)
		lex.addVerb(spelling)
	case "idiom":
		verb, _, _ := strings.Cut(spelling, "_")
		lex.addVerb(verb)
		lex.idioms[spelling] = value
		lex.noteIdiom(spelling)
	case "relation":
		lex.relations[spelling] = value
	default:
		w := lex.words[spelling]
		w.class |= mustFind(classNames, kind)
		lex.words[spelling] = w
		lex.noteIdiom(spelling)
		if w.class&(reporting|doubting|removing|moving) != 0 {
			lex.addVerb(spelling)
		}
	}
}

func (lex *lexicon) noteIdiom(spelling string) {
	if first, _, ok := strings.Cut(spelling, "_"); ok {
		lex.opens[first] = max(lex.opens[first], strings.Count(spelling, "_")+1)
	}
}

// mustFind looks up a name that an embedded file uses; any test of the package finds a misspelling.
func mustFind[T any](table map[string]T, name string) T {
	value, ok := table[name]
	if !ok {
		panic("rules: unknown name in the lexicon: " + name)
	}
	return value
}

// addVerb enters every inflection of lemma. It enters a few non-words too ("openned"), which cost nothing.
func (lex *lexicon) addVerb(lemma string) {
	enter := func(spelling string, f form) {
		if w := lex.words[spelling]; w.lemma == "" || w.lemma == lemma {
			w.lemma, w.form = lemma, w.form|f
			lex.words[spelling] = w
		}
	}
	enter(lemma, base)
	if lemma == "be" || lemma == "have" {
		for spelling, f := range auxiliaries[lemma] {
			enter(spelling, f)
		}
		return
	}
	n := len(lemma) - 1
	stems := []string{lemma, lemma + lemma[n:]}
	switch {
	case lemma[n] == 'e':
		stems = []string{lemma[:n]}
		enter(lemma+"ing", gerund)
	case lemma[n] == 'y':
		stems = []string{lemma, lemma[:n] + "i"}
		enter(lemma[:n]+"ies", third)
	case strings.ContainsRune("hsxo", rune(lemma[n])):
		enter(lemma+"es", third)
	}
	enter(lemma+"s", third)
	for _, stem := range stems {
		enter(stem+"ing", gerund)
		enter(stem+"ed", past|participle)
	}
	if forms := lex.irregular[lemma]; forms != nil {
		enter(forms[0], past)
		enter(forms[len(forms)-1], participle)
	}
}

var auxiliaries = map[string]map[string]form{
	"be":   {"am": third, "is": third, "are": third, "was": past, "were": past, "been": participle, "being": gerund},
	"have": {"has": third, "had": past | participle, "having": gerund},
}
