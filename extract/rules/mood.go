package rules

import (
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// isSupposed reports whether a sentence is a condition, a plan or a question without its mark.
func isSupposed(tokens []token) bool {
	label := slices.IndexFunc(tokens, func(t token) bool { return t.is(colon) })
	for i := range tokens {
		if t := &tokens[i]; t.is(hedge) || t.is(proposal) && i < label {
			return true
		}
	}
	return len(tokens) > 1 && tokens[0].isAuxiliary() && tokens[1].is(pronoun|determiner)
}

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

// takesBack reports whether a sentence tells of a change that was undone. If it names nothing, as in "We rolled it
// back", the change is that of the sentence before, whose claims are withdrawn.
func (r *reader) takesBack(tokens []token) bool {
	at := slices.IndexFunc(tokens, func(t token) bool { return t.is(setback) })
	if at < 0 {
		return false
	}
	if !slices.ContainsFunc(tokens, func(t token) bool { return t.is(tech | number) }) {
		if slices.ContainsFunc(r.claims[r.latest:], func(c graph.Claim) bool { return !c.Since.IsZero() }) {
			r.claims = r.claims[:r.latest]
		}
	}
	return tokens[at].is(conjunction) || strings.HasPrefix(tokens[at].lower, "but_") ||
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
	for r.quote = range r.lex.sentences(last.Text) {
		r.noteOffer(r.lex.tokenize(nil, r.quote))
	}
}

// answerOffer reads the open offer again if turn agrees to it or reports it done. Of several offers, none is taken.
func (r *reader) answerOffer(turn graph.Turn) {
	open := r.offer
	r.offer = offer{}
	if len(open.sentences) != 1 || len(turn.Text) > maxSentenceBytes || strings.Contains(open.sentences[0], " or ") {
		return
	}
	reply := r.lex.tokenize(nil, turn.Text)
	if len(reply) == 0 || strings.Contains(turn.Text, "?") || slices.ContainsFunc(reply, isReservation) {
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

func isReservation(t token) bool {
	return t.is(negation|hedge|proposal) ||
		slices.Contains([]string{"but", "no", "later", "keep", "stay", "stick", "instead", "think", "wait"}, t.lower)
}

// readOffer makes claims of an offer. They quote the reply, for it is the reply that makes them so.
func (r *reader) readOffer(o offer, as tense, reply graph.Turn) {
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
		r.claims[i].Quote = strings.TrimSpace(reply.Text[:r.lex.sentenceEnd(reply.Text)])
	}
}
