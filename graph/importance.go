package graph

import (
	"slices"

	"github.com/yore/yore/internal/text"
)

// The importance that words have by how they were said.
const (
	DefaultImportance    = 0.5
	StressedImportance   = 0.8
	CorrectiveImportance = 0.9
)

// Importance weighs words from an episode of the given kind.
func Importance(words, kind string) float64 {
	switch tone := text.ToneOf(words); {
	case tone == text.Corrective:
		return CorrectiveImportance
	case tone == text.Emphatic, slices.Contains([]string{"preference", "feedback", "decision", "lesson"}, kind):
		return StressedImportance
	}
	return DefaultImportance
}

// Traits are what a passage or a fact has of its episode that bears on its rank. Rows carry them, so that ranking
// reads no record.
type Traits struct {
	Kind   string
	Pinned bool
}

func (e *Episode) traits() Traits { return Traits{e.Kind, e.Pinned} }

// importanceOf weighs a cut. An agent's "must" and "actually" are habits of speech, and a tool has no tone.
func (e *Episode) importanceOf(c cut) float64 {
	part := e.part(c.turn)
	if part.Speaker == SpeakerAssistant || part.Speaker == SpeakerTool {
		return Importance("", e.Kind)
	}
	return Importance(part.Text[c.Start:c.End], e.Kind)
}
