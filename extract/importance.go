package extract

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
)

// importance weighs a claim by how it was said, and by what sort of claim it is. It returns nil for the default.
func importance(c *graph.Claim, sentence words, episodeKind string) *float64 {
	switch said := graph.Importance(sentence.join(" "), episodeKind); {
	case said < graph.CorrectiveImportance && vocab.Lookup(c.Predicate).TTL > 0:
		return new(0.3)
	case said > graph.DefaultImportance:
		return &said
	case !c.Since.IsZero() || c.Exclusive || c.Ended || c.Replaces != "" || sentence.hasAny(swapVerbs):
		return new(0.6)
	}
	return nil
}
