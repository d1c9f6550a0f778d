package extract

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
)

const (
	correctionWords wordList = "|actually|correction|i meant|i said|is wrong|was wrong|s wrong|mistake|no ,|"
	emphasisWords   wordList = "|important|critical|crucial|always|never|must|remember that|remember :|allergic|"
	decisionWords   wordList = "|decided|decision|chose|settled on|opted|standardised|standardized|from now|"
	preferenceWords wordList = "|prefer|prefers|preference|favourite|favorite|love|loves|hate|hates|dislike|dislikes|"
)

// importance weighs a claim by how it was said. It returns nil for the default.
func importance(c *graph.Claim, sentence words, episodeKind string) *float64 {
	switch {
	case sentence.hasAny(correctionWords):
		return new(0.9)
	case vocab.Lookup(c.Predicate).TTL > 0:
		return new(0.3)
	case sentence.hasAny(emphasisWords + decisionWords + preferenceWords),
		slices.Contains([]string{"preference", "feedback", "decision", "lesson"}, episodeKind):
		return new(0.8)
	case !c.Since.IsZero() || c.Exclusive || c.Ended || c.Replaces != "" || sentence.hasAny(swapVerbs):
		return new(0.6)
	}
	return nil
}
