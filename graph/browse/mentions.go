package browse

import (
	"context"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/read"
)

const (
	passageSample     = 500
	closestCompanions = 2 // of each entity in a whole picture
)

// A Mention joins two names that passages have together.
type Mention struct {
	Between  [2]string `json:"between"` // their keys
	Passages int       `json:"passages"`
	Since    time.Time `json:"since"`

	a, b mention.Name
}

// Mentions returns, for each name that the latest passages mark, the names that it is most often mentioned with.
func Mentions(ctx context.Context, g *read.Graph, view graph.View) ([]Mention, error) {
	census, err := mention.Count(ctx, g, view, MaxLimit)
	links, _ := census.Among(func(graph.Key) bool { return false }, MaxLimit, mention.MostCompanions)
	return mentionsOf(links), err
}

// besideFacts returns the links among the names of some facts and the most mentioned others, up to limit names in all.
func besideFacts(census mention.Census, facts []graph.Fact, limit int) (mentions []Mention, more bool) {
	drawn := map[graph.Key]bool{}
	for _, f := range facts {
		drawn[f.SubjectKey], drawn[f.ObjectKey] = true, true
	}
	links, more := census.Among(func(key graph.Key) bool { return drawn[key] }, limit-len(drawn), closestCompanions)
	return mentionsOf(links), more
}

func mentionsOf(links []mention.Link) []Mention {
	mentions := make([]Mention, len(links))
	for i, l := range links {
		between := [2]string{graph.FormatID(l.From.Key), graph.FormatID(l.To.Key)}
		mentions[i] = Mention{between, l.Passages, l.Since.Time(), l.From, l.To}
	}
	return mentions
}
