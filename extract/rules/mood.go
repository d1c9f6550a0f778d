package rules

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

// framing opens a sentence that holds only for a while, or only from some day to come.
var framing = prose.NewCues(`^ while|^ once|^ during|^ until|^ as long as|^ whenever|^ provided|^ say|
	^ by next|^ by the end|^ by the time|^ by then`)

// isAsserted reports whether the writer says that s is so, here and now.
func isAsserted(s *prose.Sentence, tokens []token) bool {
	if s.IsSupposed() || s.IsElsewhere() || s.Words.Has(framing) {
		return false
	}
	if len(tokens) > 2 && tokens[0].class == capital && tokens[0].lemma == "" && tokens[1].is(colon) &&
		(tokens[2].lower == "i" || tokens[2].lower == "my") {
		return false // "Edda: I moved", in a pasted chat
	}
	return len(tokens) < 2 || !tokens[0].isAuxiliary() || !tokens[1].is(pronoun|determiner) // "did we switch"
}

// isConfined reports whether a phrase limits c to a time or a place that no claim can record: "for five minutes",
// "in Ana's repo".
func (r *reader) isConfined(c *clause) bool {
	if c.bySelf && (c.errand && (c.progressive || c.arg("from") != nil) ||
		c.progressive && r.speaker == graph.SpeakerAssistant) {
		return true // "I am using Chrome to check the link"
	}
	changes := c.tense == preterite && (c.arg("to") != nil || c.arg("with") != nil)
	return slices.ContainsFunc(c.args, func(a argument) bool {
		n := a.nouns[0]
		switch {
		case n.owner.is(vague) && n.owner.name == "" && n.is(system) || n.head == "copy": // "their checkout"
			return true
		case a.link == "during":
			return !n.is(environment | transition)
		case a.link == "for" && slices.Contains(spells, strings.TrimSuffix(n.head, "s")):
			return true
		case !slices.Contains([]string{"in", "on", "for", "at", "under", "inside", "within"}, a.link):
			return false
		case slices.Contains(c.opening, n):
			return n.genitive || !n.is(system|environment|setting) && c.marks&nowadays == 0
		}
		return changes && a.link != "for" && n.is(indefinite) && !n.is(vague|environment) // "in a test container"
	})
}

var spells = []string{"second", "minute", "hour", "day", "week", "night", "afternoon", "morning", "evening"}

// cutDoneMark drops the "[x]" of a task or the "chore(deps):" of a commit, after which an order reports what was done.
func cutDoneMark(tokens []token) (rest []token, found bool) {
	if len(tokens) > 3 && tokens[0].lower == "[" && tokens[1].lower == "x" {
		return tokens[3:], true
	}
	label := slices.IndexFunc(tokens, func(t token) bool { return t.is(colon) })
	if label < 1 || label > 4 || label > 1 && tokens[1].lower != "(" ||
		!slices.Contains([]string{"feat", "chore", "refactor", "perf", "build", "ci", "deps"}, tokens[0].text) {
		return tokens, false
	}
	return tokens[label+1:], true
}

// A telling is where the claims and the doubts of the last sentence that gave any begin.
type telling struct {
	claims, doubts int
	age            int // sentences since then, in this turn
}

// undoing marks a sentence that takes a change back, beside the setbacks of words.txt.
var undoing = prose.NewCues(`rolled back $|rolled back ,|rolled back after|rolled back because|roll back $|roll it back|
	roll that back|away $|gave up $|gave up on it|undo|revert it|revert that|revert this|put it back|unmerged|not merged|
	isnt merged|never merged|didnt merge|discarded|abandoned it|kidding|joking|never happened|which is wrong|
	which is false|thats wrong $|thats false|not really $`)

// ownTrial marks a sentence that tells of an attempt of its own, which is then what it takes back.
var ownTrial = prose.NewCues(`tried|attempted|experimented|prototyped|spiked`)

// takesBack reports whether a sentence tells of a change that was undone. If it names nothing, as in "We rolled it
// back", the change is the one told just before, which is withdrawn.
func (r *reader) takesBack(s *prose.Sentence, tokens []token) bool {
	const reach = 4
	at, undoes := slices.IndexFunc(tokens, func(t token) bool { return t.is(setback) }), s.Words.Has(undoing)
	if at < 0 && !undoes {
		return false
	}
	told := r.claims[r.latest.claims:]
	namesOther := func(t token) bool {
		return t.is(tech|number) && !slices.ContainsFunc(told, func(c graph.Claim) bool {
			return !c.Ended && strings.Contains(c.Object, t.text)
		})
	}
	if r.latest.age <= reach && !s.Words.Has(ownTrial) && !slices.ContainsFunc(tokens, namesOther) {
		if slices.ContainsFunc(told, func(c graph.Claim) bool { return !c.Since.IsZero() }) {
			r.claims = r.claims[:r.latest.claims]
		}
		r.doubts = r.doubts[:r.latest.doubts]
	}
	return undoes || tokens[at].is(conjunction) || strings.HasPrefix(tokens[at].lower, "but_") ||
		slices.ContainsFunc(tokens[:at], func(t token) bool { return t.is(boundary&^colon | transition) })
}

// An offer is what the assistant has suggested. It becomes a decision when the user agrees, and a change when it is
// then reported done.
type offer struct {
	sentences []string
	agreed    bool
}

func (r *reader) noteOffer(tokens []token) {
	has := func(c class) bool { return slices.ContainsFunc(tokens, func(t token) bool { return t.is(c) }) }
	if r.speaker == graph.SpeakerAssistant && has(offering) && has(tech) {
		r.offer.sentences = append(r.offer.sentences, r.quote)
	}
}

// recallOffer notes what the assistant offered at the end of the exchange before this episode.
func (r *reader) recallOffer(before []graph.Turn) {
	if len(before) == 0 {
		return
	}
	last := before[len(before)-1]
	r.enter(last)
	for _, s := range prose.Sentences(last.Text) {
		if r.quote = s.Text; len(s.Text) <= maxSentenceBytes && !s.IsPlanned() {
			r.noteOffer(r.lex.tokenize(nil, s.Text))
		}
	}
}

// answerOffer reads the open offer again if turn agrees to it or reports it done. Of several offers, none is taken.
func (r *reader) answerOffer(turn prose.Turn) {
	open := r.offer
	r.offer = offer{}
	if len(open.sentences) != 1 || len(turn.Text) > maxSentenceBytes || strings.Contains(open.sentences[0], " or ") {
		return
	}
	reply := r.lex.tokenize(nil, turn.Text)
	if len(reply) == 0 || len(turn.Sentences) == 0 || strings.Contains(turn.Text, "?") ||
		prose.WordsOf(turn.Text).Has(reservations) {
		return
	}
	switch byUser := turn.Speaker != graph.SpeakerAssistant; {
	case byUser && reply[0].is(assent):
		open.agreed = true
		r.offer = open
		r.readOffer(open, decided, turn)
	case !byUser && open.agreed && reply[0].lower == "done":
		r.readOffer(open, preterite, turn)
	}
}

var reservations = prose.NewCues(`not|dont|never|no|but|if|unless|maybe|perhaps|later|next|eventually|keep|stay|stick|
	instead|think|wait|backlog|todo`)

// readOffer makes claims of an offer. They quote the reply, for it is the reply that makes them so.
func (r *reader) readOffer(o offer, as tense, reply prose.Turn) {
	r.enter(graph.Turn{ID: reply.ID, Speaker: graph.SpeakerAssistant})
	first := len(r.claims)
	r.quote, r.accepted = o.sentences[0], true
	for _, c := range r.clauses(r.lex.tokenize(nil, r.quote)) {
		r.resolve(c)
		if c.marks&negation == 0 && (c.subject == nil || c.subject[0].is(ourselves)) {
			c.tense = as
			r.interpret(c)
		}
	}
	r.accepted = false
	for i := first; i < len(r.claims); i++ {
		r.claims[i].Quote = reply.Sentences[0].Text
	}
}
