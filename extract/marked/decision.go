package marked

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
)

var (
	decisionLabels = prose.NewCues(`decision $|decided $|^ decision outcome $|^ chosen $|^ agreed $|^ verdict $`)
	decisionTitles = prose.NewCues(`decision $|decisions $|decisions made|decisions taken|^ decisions and|decided $|
		^ decision outcome $|^ decision log $|design choices $|implementation choices $|technical choices $`)
	reasonLabels = prose.NewCues(`^ why $|^ rationale $|^ reason $|^ reasoning $`)

	deciding = prose.NewCues(`^ decided|we decided|i decided|weve decided|ive decided|have decided|team decided|
		user decided|and decided|was decided|^ chose|we chose|i chose|user chose|team chose|and chose|settled on|opted|
		we agreed|^ agreed to|^ agreed that|^ went with|we went with|i went with|were going with|are going with|
		decision was|decision is|decision :|choice was to|is deliberately|is intentionally|are deliberately|
		are intentionally|by design|on purpose`)
	// choosing is how a user decides in a prompt or a note.
	choosing  = prose.NewCues(`lets go with|lets stick with|well go with|lets standardize|lets standardise|lets switch to`)
	proposing = prose.NewCues(`lets use|lets do|well use`)
	goingWith = prose.NewCues(`^ going with|, going with|so going with|im going with`)
	contrast  = prose.NewCues(`instead|rather than|because|over`)

	undecided = prose.NewCues(`not decided|not yet|havent|hasnt|no decision|not settled|undecided|pending|postponed|
		deferred|decision is needed|decision is yours|might|opted in|opted out|what was decided|what we decided|
		what we chose`)
	openTitles = prose.NewCues(`open|pending|outstanding|unresolved|needed|upcoming|deferred|to be|to make|
		superseded|reversed`)
	openNames = prose.NewCues(`open source|open api`)
	refusing  = prose.NewCues(`decided not|decided against|chose not|opted not|agreed not|was not to|is not to`)
	reasons   = prose.NewCues(`^ this is because|^ the reason|^ because|^ otherwise|^ that way|^ this keeps|^ this avoids`)
)

// decision reads a sentence that says that something was decided, or gives the reason for what stands before it.
func (p *page) decision(i int) find {
	s := &p.Sentences[i]
	var f find
	switch {
	case labelled(s, reasonLabels):
		return p.explained(i)
	case labelled(s, decisionLabels), p.listedUnder(i, decisionTitles) && !isOpen(s):
		f = p.take(graph.Decision, i)
	case !p.isAboutWork():
	case s.Words.Has(deciding), p.Speaker != graph.SpeakerAssistant && (s.Words.Has(choosing) || isFirmProposal(s)):
		if !s.IsSupposed() && !s.Words.Has(passing) && !s.Words.Has(leaning) {
			f = p.exactly(graph.Decision, i, i)
		}
	}
	if f.quote == "" || s.Words.Has(undecided) {
		return find{}
	}
	if f.against = s.Words.Has(refusing); !f.against {
		f.stance = stanceOfChoice(s.Text)
		f.about = f.stance.Answer
	}
	return p.withReason(f)
}

// isOpen reports whether s stands under a title of what is still to be settled, or no longer is.
func isOpen(s *prose.Sentence) bool {
	title := cmp.Or(s.Sublead(), s.Lead, s.Heading)
	return titled(title, openTitles) && !titled(title, openNames)
}

// isFirmProposal reports whether "let's use" turns something else down, or it or "going with" gives a name a purpose.
func isFirmProposal(s *prose.Sentence) bool {
	switch proposes := s.Words.Has(proposing); {
	case proposes && s.Words.Has(contrast):
		return true
	case !proposes && !s.Words.Has(goingWith):
		return false
	}
	stance := stanceOfChoice(s.Text)
	named := stance.Matter != "" && slices.Contains(names.Marked(s.Text), stance.Answer)
	return named || stance.Answer != "" && s.Words.Has(rethink)
}

// choice matches what a clause chooses: one word, which needs no other mark, or a name of several.
var choice = pattern(`\b(?:(?:go|going|went|stick) with|use|let.?s do|switch(?:ed|ing)? to|chose|settled on|opted for) ` +
	"`?([a-z@][\\w@./+#-]*[\\w+#](?-i: [A-Z][\\w+#]+){0,2})`?" + `(?:$| (?:for|as|after all)\b)`)

var pronouns = prose.NewCues(`it|that|this|them|these|those|both|one|neither`)

// leaning marks a sentence that means nothing without the one before it.
var leaning = prose.NewCues(`^ it|^ this is|^ that|^ they|^ these|^ both|went with that|went with it|go with that|go with it|
	go with this|option`)

// isAboutWork tells notes and agents' sessions from talk between people, who decide to bake and never give up.
func (p *page) isAboutWork() bool {
	return p.Speaker == "" || p.Speaker == graph.SpeakerUser || p.Speaker == graph.SpeakerAssistant
}

// withReason adds the reason that follows f.
func (p *page) withReason(f find) find {
	const within = 3
	block := p.Sentences[f.last].Block
	return p.followedBy(f, within,
		func(s *prose.Sentence) bool {
			return labelled(s, reasonLabels) || s.Block == block && s.Words.Has(reasons)
		},
		func(s *prose.Sentence) bool { return s.Block != block })
}

// calendar matches what only counts or dates an entry: "Day 4 — 22 July 2031".
var calendar = pattern(`^(?:day|week|session|entry) \d+\b|\b\d[\d-]*(?:st|nd|rd|th)? (?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w*|\b\d{4}\b[\d-]*|[—–]`)

// explained reads "Why: …" with what it explains: the heading of its entry, or else the paragraph before it.
func (p *page) explained(i int) find {
	f, s := p.take(graph.Decision, i), &p.Sentences[i]
	if p.kind == graph.Feedback || p.kind == graph.Preference || p.kind == graph.Lesson {
		f.kind = p.kind
	}
	first := i
	for first > p.from && p.Sentences[first-1].Heading == s.Heading {
		first--
	}
	opens := first == 0 || p.Sentences[first-1].Heading != s.Heading
	title := strings.TrimLeftFunc(s.Heading, func(r rune) bool { return !unicode.IsLetter(r) && r != '`' })
	if date := strings.TrimSuffix(s.Heading, title); strings.Contains(date, " — ") { // "2026-05-19 — 20 pages"
		_, title, _ = strings.Cut(s.Heading, " — ")
	}
	if opens && len(strings.Fields(calendar().ReplaceAllString(title, ""))) >= minWords {
		what := []string{title}
		if body := p.Sentences[first]; len(strings.Fields(title)) <= minWords+1 && first < i && !body.Leads {
			if body.Item || len(body.Text) > maxSentence {
				return find{}
			}
			what = append(what, body.Text) // "Test suite design" is only a topic
		}
		f.parts = append(what, f.parts...)
		return f
	}
	if first == i {
		return find{}
	}
	start := i - 1
	for start > first && p.Sentences[start-1].Block == p.Sentences[i-1].Block {
		start--
	}
	if what := &p.Sentences[start]; len(what.Text) > maxSentence || what.Item || what.IsSupposed() {
		return find{}
	}
	f.parts = append([]string{p.Sentences[start].Text}, f.parts...)
	return f
}
