// Package rules reads facts out of English text with no model.
//
// The writer's own sentences are cut into tokens, phrases and clauses. Each clause is matched against the frames of its
// verb, and its tense and polarity decide whether the frame's effects become claims. Words and frames are data: see
// words.txt and frames.txt. Where the grammar is unsure it says nothing, for the text stays searchable anyway, and a
// name that it finds beside a word of removal becomes a doubt. Package marked adds what is kept word for word.
package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/extract/marked"
	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

const (
	// maxSentenceBytes bounds the work on one sentence. A longer one is data, not prose.
	maxSentenceBytes = 800
	// maxQuotedBytes bounds a reading, in which every claim repeats its sentence.
	maxQuotedBytes = 8 * graph.MaxEpisodeBytes
)

// New returns the extractor, which is safe for concurrent use.
func New() extract.Extractor { return extractor{} }

type extractor struct{}

func (extractor) Name() string  { return "rules" }
func (extractor) IsModel() bool { return false }

func (extractor) Propose(ctx context.Context, in extract.Input) (extract.Proposal, error) {
	r := reader{lex: loadLexicon(), said: in.Episode.At}
	r.recallOffer(in.Before)
	turns := prose.Turns(in.Episode)
	for _, turn := range turns {
		if turn.Speaker == graph.SpeakerTool {
			r.readCommands(turn.ID, turn.Text)
			continue
		}
		r.answerOffer(turn)
		r.enter(turn.Turn)
		for i := range turn.Sentences {
			if err := ctx.Err(); err != nil {
				return extract.Proposal{}, err
			}
			if r.read(&turn.Sentences[i]); r.quoted > maxQuotedBytes {
				return extract.Proposal{}, fmt.Errorf("the episode states over %d facts: split it", len(r.claims)-1)
			}
		}
	}
	if in.Episode.Branch != "" {
		r.doubts = nil // what a branch removes is still there on the others
	}
	kept, doubts := marked.Read(in.Episode, turns)
	return extract.Proposal{
		Claims:  withMarked(r.claims, kept),
		Summary: marked.Summary(in.Episode, turns),
		Doubts:  append(r.doubts, doubts...),
	}, nil
}

// withMarked adds the claims that are kept word for word. Where the grammar read the same sentence, its claim takes
// the words, so that they retire together. Advice inside kept words is no preference: it holds only with them.
func withMarked(claims, kept []graph.Claim) []graph.Claim {
	type place struct{ turn, quote string }
	read := map[place]int{}
	for i, c := range slices.Backward(claims) {
		if !c.Ended {
			read[place{c.Turn, c.Quote}] = i
		}
	}
	advice := map[place]bool{}
	for _, k := range kept {
		merged := false
		for n, s := range prose.Sentences(k.Quote) {
			advice[place{k.Turn, s.Text}] = k.Kind == graph.Lesson || n > 0
			if i, ok := read[place{k.Turn, s.Text}]; ok && n == 0 && k.Kind != graph.Lesson && isAbout(claims[i], k.Subject) {
				claims[i].Statement, claims[i].Kind, claims[i].Stance, merged = k.Statement, k.Kind, k.Stance, true
			}
		}
		if !merged {
			claims = append(claims, k)
		}
	}
	return slices.DeleteFunc(claims, func(c graph.Claim) bool {
		return advice[place{c.Turn, c.Quote}] && c.Statement == "" && !c.Ended && (c.Predicate == "prefers" || c.Predicate == "avoids")
	})
}

// isAbout reports whether c has the name that some kept words are about, and is not merely from their reason.
func isAbout(c graph.Claim, name string) bool {
	name = strings.ToLower(name)
	return name == graph.Project || name == graph.SpeakerUser || strings.Contains(strings.ToLower(c.Subject+"\n"+c.Object), name)
}

// A reader goes through one episode.
type reader struct {
	lex                  *lexicon
	said                 time.Time
	speaker, turn, quote string
	topic, someone       *noun // what "it" and "she" stand for
	claims               []graph.Claim
	doubts               []graph.Doubt
	quoted               int // bytes, in all claims
	latest               telling
	offer                offer
	accepted             bool // the sentence is an offer that the user took up
}

func (r *reader) enter(turn graph.Turn) {
	r.speaker, r.turn, r.topic, r.someone, r.latest.age = turn.Speaker, turn.ID, nil, nil, 0
}

func (r *reader) read(s *prose.Sentence) {
	if r.latest.age++; len(s.Text) > maxSentenceBytes {
		return
	}
	r.quote = s.Text
	tokens := r.lex.tokenize(make([]token, 0, len(s.Text)/4+1), s.Text)
	tokens, done := cutDoneMark(tokens)
	if s.IsPlanned() {
		return
	}
	r.noteOffer(tokens)
	if len(tokens) == 0 || r.takesBack(s, tokens) || !isAsserted(s, tokens) {
		return
	}
	before := telling{claims: len(r.claims), doubts: len(r.doubts)}
	opensWithPhrase := tokens[0].is(preposition)
	clauses := r.clauses(tokens)
	if opensWithPhrase && len(clauses) > 1 && clauses[0].subject == nil && clauses[0].form&gerund == 0 {
		return // a noun of the phrase was taken for a verb: "For the unit tests, we"
	}
	for i, c := range clauses {
		if done && c.tense == imperative {
			c.tense = preterite
		}
		c.errand = i+1 < len(clauses) && clauses[i+1].infinitive
		c.bySelf = len(c.subject) == 1 && c.subject[0].pronoun == "i" && (c.arg(objectLink) == nil || c.lemma == "use")
		if r.resolve(c); !r.isConfined(c) {
			r.interpret(c)
			r.doubt(c, s)
		}
	}
	r.readSpans(s, clauses)
	if len(r.claims) > before.claims || len(r.doubts) > before.doubts {
		r.latest = before
	}
}

func (r *reader) clauses(tokens []token) []*clause {
	chunks := chunksOf(joinDates(tokens, r.quote, r.said))
	clauses := r.lex.parse(chunks)
	if len(clauses) == 0 {
		return labelled(chunks)
	}
	for i, c := range clauses {
		if c.particle == "back" && c.tense <= perfect { // "moved to X, then went back to Y"
			for _, undone := range clauses[:i] {
				undone.tense = unreal
			}
		}
	}
	return clauses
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
		if len(c.args) < 2 || c.args[0].link != objectLink ||
			!c.args[0].nouns[0].is(tech) && (c.subject == nil || !c.subject[0].is(system|setting)) {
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
		case n.isPerson() && (n.name != r.self().name || r.speaker == ""):
			r.someone = n
			if !n.is(person) {
				r.topic = n
			}
		case !n.is(person | ourselves | vague):
			r.topic = n
		}
	} else if who := c.subject; len(who) == 1 && who[0].isPerson() && r.someone != nil &&
		r.someone.name != who[0].name {
		r.someone = nil // after "Ana spoke to Ben, who said", either may be meant
	}
	for _, a := range c.args {
		for _, n := range a.nouns {
			r.refer(n)
		}
	}
	if object := c.arg(objectLink); object != nil && object[0].isPerson() && object[0].name != r.self().name &&
		r.lex.words[c.lemma].class&reporting == 0 {
		r.someone = nil // after "Ana asked Ben", either may be meant
	}
	if object := c.arg(objectLink); len(object) == 1 && (c.subject == nil || c.subject[0].is(person|ourselves)) {
		r.topic = object[0]
		if on := c.arg("on"); c.lemma == "spend" && on != nil { // "spent the day on the importer"
			r.topic = on[0]
		}
	} else if len(c.args) > 0 && c.args[0].nouns[0].is(component) && len(c.subject) == 1 && c.subject[0].is(person) {
		r.topic = c.args[0].nouns[0]
	}
}

func (r *reader) refer(n *noun) {
	if n.owner != nil {
		r.refer(n.owner)
	}
	var referent *noun
	switch n.pronoun {
	case "":
		if n.genitive && !n.owner.is(ourselves) {
			n.class &^= ourselves // "Ana's repo"
		}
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
	case "they", "their":
		if r.someone != nil && r.someone.name == graph.SpeakerUser {
			referent = r.someone
		}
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
	if !r.applyFrame(&active) && c.subject == nil && c.tense == preterite && !c.passive && r.speaker != "" {
		active.subject = []*noun{r.self()} // "Sold the bike."
		r.applyFrame(&active)
	}
}

func (r *reader) applyFrame(c *clause) bool {
	for _, f := range r.lex.frames[c.lemma] {
		if b, ok := f.match(c); ok {
			b["I"] = []*noun{r.self()}
			s := statement{reader: r, clause: c, context: contextOf(c)}
			for _, effect := range f.effects {
				s.apply(effect, b)
			}
			return true
		}
	}
	return false
}

// contextOf returns the environment that c is confined to.
func contextOf(c *clause) string {
	for _, a := range c.args {
		switch a.link {
		case "in", "on", "for", "at", "during":
			n := a.nouns[0]
			if n.head == "tests" && (a.link == "in" && n.name == n.head || slices.Contains(c.opening, n)) ||
				n.is(environment) && (a.link != "for" || n.head != "development") {
				return strings.ToLower(n.name)
			}
		}
	}
	if c.marks&environment != 0 {
		return "local"
	}
	return ""
}
