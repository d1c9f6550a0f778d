// Package prose finds the sentences that an episode's writers say in their own voice, and what each stands under.
//
// It leaves out code, tables, quotations, struck-out text, what somebody pasted, and what an assistant was asked to
// make up. Its cues are English; its reading of layout is not.
package prose

import (
	"strings"

	"github.com/yore/yore/graph"
)

// A Turn is a turn of a conversation or, with no speaker, the text of an episode.
type Turn struct {
	graph.Turn
	Sentences []Sentence
}

// A Sentence is a part of its turn's text, without any bullet.
type Sentence struct {
	Text  string
	Start int // in the turn's text
	Words Words

	Heading string   // the nearest above it
	Outer   []string // the headings that Heading stands under, the innermost first
	Lead    string   // the line that opens its list or its paragraph, such as "To do:"
	Block   int      // counts paragraphs and list items
	Item    bool     // it is in a list
	Nested  bool     // its item is in another item
	Leads   bool     // it is the lead of what follows
}

// IsQuestion reports whether s ends as a question does.
func (s *Sentence) IsQuestion() bool {
	return strings.HasSuffix(strings.TrimRight(s.Text, `!."”)*`), "?")
}

// IsTask reports whether s is a task that is not ticked off.
func (s *Sentence) IsTask() bool { return strings.HasPrefix(s.Text, "[ ]") }

// Label cuts "**Root cause**: a race" into "Root cause" and "a race". A sentence with no label is all rest.
func (s *Sentence) Label() (label, rest string) {
	const maxLabel = 80
	inCode := false
	for i, c := range []byte(s.Text[:min(len(s.Text), maxLabel)]) {
		if inCode = inCode != (c == '`'); c != ':' || inCode {
			continue
		}
		if after := strings.TrimLeft(s.Text[i+1:], "*_"); after == "" || after[0] == ' ' || after[0] == '\n' {
			return strings.Trim(s.Text[:i], "*_ "), strings.TrimSpace(after)
		}
	}
	if s.Leads && isBold(s.Text) {
		return strings.Trim(s.Text, "* "), ""
	}
	return "", s.Text
}

// Turns returns the text and the turns of e. The digest of a tool call has no sentences.
func Turns(e graph.Episode) []Turn {
	var turns []Turn
	inventing := false
	for _, t := range append([]graph.Turn{{Text: e.Text}}, e.Turns...) {
		turn := Turn{Turn: t}
		switch {
		case t.Text == "":
			continue
		case t.Speaker == graph.SpeakerTool, t.Speaker == graph.SpeakerAssistant && inventing:
		default:
			turn.Sentences = Sentences(t.Text)
			inventing = t.Speaker == graph.SpeakerUser && asksForText(t.Text)
		}
		turns = append(turns, turn)
	}
	return turns
}
