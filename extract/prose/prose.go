// Package prose finds the sentences that an episode's writers say in their own voice, and what each stands under.
//
// It leaves out code, quotations, struck-out text, records that are not in force, what somebody pasted, and what an
// assistant was asked to make up. The rows of tables are kept apart. Its cues are English; its reading of layout is not.
package prose

import (
	"strings"

	"github.com/yore/yore/graph"
)

// A Turn is a turn of a conversation or, with no speaker, the text of an episode.
type Turn struct {
	graph.Turn
	Sentences []Sentence
	Rows      []Row
}

// A Sentence is a part of its turn's text, without any bullet.
type Sentence struct {
	Text  string
	Start int // in the turn's text
	Words Words

	Heading string   // the nearest above it
	Outer   []string // the headings that Heading stands under, the innermost first
	Lead    string   // the line that opens its list or its paragraph, such as "To do:"
	Parent  string   // the item that its own item is nested in
	Block   int      // counts paragraphs and list items
	Item    bool     // it is in a list
	Leads   bool     // it is the lead of what follows

	section int // counts headings
}

// Sublead returns the item that s is nested in, if that is a lead: "- Options:".
func (s *Sentence) Sublead() string {
	if !isLead(s.Parent) {
		return ""
	}
	return s.Parent
}

// IsQuestion reports whether s ends as a question does.
func (s *Sentence) IsQuestion() bool {
	return strings.HasSuffix(strings.TrimRight(s.Text, `!."”)*`), "?")
}

// IsTask reports whether s is a task that is not ticked off.
func (s *Sentence) IsTask() bool { return strings.HasPrefix(s.Text, "[ ]") }

const maxLabel = 80 // bytes

// Label cuts "**Root cause**: a race" into "Root cause" and "a race". A sentence with no label is all rest.
func (s *Sentence) Label() (label, rest string) {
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
			turn.Sentences, turn.Rows = read(t.Text)
			inventing = t.Speaker == graph.SpeakerUser && asksForText(t.Text)
		}
		turns = append(turns, turn)
	}
	return turns
}
