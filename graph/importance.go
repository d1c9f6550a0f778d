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
