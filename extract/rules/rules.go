// Package rules reads facts out of English text with no model.
//
// Text is cut into sentences, tokens, phrases and clauses. Each clause is matched against the frames of its verb, and
// its tense and polarity decide whether the frame's effects become claims. Words and frames are data: see words.txt
// and frames.txt. Where the grammar is unsure it says nothing, for the text stays searchable anyway.
package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// maxClaims is the most claims that one episode gives.
const maxClaims = 10_000

// New returns the extractor, which is safe for concurrent use.
func New() extract.Extractor { return extractor{} }

type extractor struct{}

func (extractor) Name() string  { return "rules" }
func (extractor) IsModel() bool { return false }

func (extractor) Propose(ctx context.Context, in extract.Input) ([]graph.Claim, error) {
	r := reader{lex: loadLexicon(), said: in.Episode.At}
	for _, turn := range append([]graph.Turn{{Text: in.Episode.Text}}, in.Episode.Turns...) {
		if turn.Speaker == graph.SpeakerTool {
			continue
		}
		r.speaker, r.turn, r.topic, r.someone = turn.Speaker, turn.ID, nil, nil
		for sentence := range r.lex.sentences(turn.Text) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			r.read(sentence)
		}
	}
	return r.claims, nil
}

// A reader goes through one episode.
type reader struct {
	lex                  *lexicon
	said                 time.Time
	speaker, turn, quote string
	topic, someone       *noun // what "it" and "she" stand for
	claims               []graph.Claim
}

func (r *reader) read(sentence string) {
	r.quote = sentence
	tokens := r.lex.tokenize(make([]token, 0, len(sentence)/4+1), sentence)
	if len(tokens) == 0 || isSupposed(tokens) {
		return
	}
	chunks := chunksOf(joinDates(tokens, temporal.FindPhrases(sentence, r.said)))
	clauses := r.lex.parse(chunks)
	if len(clauses) == 0 {
		clauses = labelled(chunks)
	}
	for _, c := range clauses {
		r.resolve(c)
		r.interpret(c)
	}
}

// isSupposed reports whether a sentence is a condition, a plan, a question or a change that was undone.
func isSupposed(tokens []token) bool {
	label := slices.IndexFunc(tokens, func(t token) bool { return t.is(colon) })
	for i := range tokens {
		t := &tokens[i]
		if t.is(hedge) || t.is(proposal) && i < label || t.is(setback) && i > 3 {
			return true
		}
	}
	return len(tokens) > 1 && tokens[0].isAuxiliary() && tokens[1].is(pronoun|determiner)
}

// labelled reads a line with no verb: "cache: Redis -> Valkey", "Package manager: pnpm".
func labelled(chunks []chunk) []*clause {
	c := &clause{verbGroup: verbGroup{lemma: "be"}}
	if i := slices.IndexFunc(chunks, func(ch chunk) bool { return ch.is(colon) }); i >= 0 {
		c.front(chunks[:i])
		chunks = chunks[i+1:]
	}
	c.attach(chunks)
	if slices.ContainsFunc(chunks, func(ch chunk) bool { return ch.is(arrow) }) {
		if len(c.args) < 2 || c.args[0].link != objectLink || c.subject == nil && !c.args[0].nouns[0].is(tech) {
			return nil
		}
		c.lemma, c.tense, c.args[0].link = "switch", preterite, "from"
	}
	return []*clause{c}
}

// self is who "I" is. An assistant speaks for the project that it works on.
func (r *reader) self() *noun {
	if r.speaker == graph.SpeakerAssistant {
		return project
	}
	return &noun{name: cmp.Or(r.speaker, graph.SpeakerUser), class: person}
}

// resolve replaces the pronouns of c, and remembers its subject for those to come.
func (r *reader) resolve(c *clause) {
	for _, n := range c.subject {
		r.refer(n)
	}
	if len(c.subject) > 1 {
		r.topic, r.someone = nil, nil
	} else if len(c.subject) == 1 && !c.aside {
		switch n := c.subject[0]; {
		case n.isPerson() && n.name != r.self().name:
			r.someone = n
			if !n.is(person) {
				r.topic = n
			}
		case !n.is(person | ourselves | vague):
			r.topic = n
		}
	}
	for _, a := range c.args {
		for _, n := range a.nouns {
			r.refer(n)
		}
	}
	if object := c.arg(objectLink); len(object) == 1 && (c.subject == nil || c.subject[0].is(person|ourselves)) {
		r.topic = object[0]
	}
}

func (r *reader) refer(n *noun) {
	if n.owner != nil {
		r.refer(n.owner)
	}
	var referent *noun
	switch n.pronoun {
	case "":
		if n.is(ourselves) && !n.is(indefinite) {
			referent = project
		} else if strings.EqualFold(n.name, graph.SpeakerUser) {
			referent = &noun{name: graph.SpeakerUser, class: person}
		} else {
			return
		}
	case "i", "me", "my":
		referent = r.self()
	case "we", "us", "our":
		referent = project
	case "he", "she", "him", "his", "her":
		referent = r.someone
	case "it", "its":
		referent = r.topic
	}
	if referent == nil || referent.owner == n {
		referent = &noun{class: vague}
	}
	owner := referent.owner
	if *n = *referent; owner != nil {
		n.owner = &noun{name: owner.name, class: owner.class} // a copy, so that owners never form a ring
	}
}

// interpret applies the first frame of its verb that fits c.
func (r *reader) interpret(c *clause) {
	if c.tense == unreal || r.lex.frames[c.lemma] == nil {
		return
	}
	active := *c
	if c.passive {
		active.subject = c.arg("by")
		active.args = []argument{{objectLink, c.subject}}
		for _, a := range c.args {
			if a.link == objectLink {
				a.link = secondLink
			}
			if a.link != "by" {
				active.args = append(active.args, a)
			}
		}
		if c.subject == nil {
			active.args = active.args[1:]
		}
	}
	for _, f := range r.lex.frames[c.lemma] {
		if b, ok := f.match(&active); ok {
			s := statement{reader: r, clause: &active, context: contextOf(c)}
			for _, effect := range f.effects {
				s.apply(effect, b)
			}
			return
		}
	}
}

// contextOf returns the environment that c is confined to.
func contextOf(c *clause) string {
	for _, a := range c.args {
		switch a.link {
		case "in", "on", "for", "at", "during":
			if a.nouns[0].is(environment) {
				return strings.ToLower(a.nouns[0].name)
			}
		}
	}
	if c.marks&environment != 0 {
		return "local"
	}
	return ""
}
