package read

import (
	"context"
	"iter"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// An Act is one record of the log, as who did what. It holds none of what was said.
type Act struct {
	Number   uint64           `json:"number"` // its place in the log
	At       time.Time        `json:"at"`     // when the store learnt of it
	Author   string           `json:"author"`
	Type     graph.RecordType `json:"type"`
	Scope    graph.Scope      `json:"scope"`
	Episodes []string         `json:"episodes,omitempty"` // the ids of those that it is about
}

// Acts yields the acts in some scopes that follow the one numbered after, oldest first. No scopes means all.
func (g *Graph) Acts(ctx context.Context, scopes []graph.Scope, after uint64) iter.Seq2[Act, error] {
	return func(yield func(Act, error) bool) {
		for record, err := range g.logAfter(ctx, scopes, temporal.Forever, after) {
			var e *derive.Entry
			if err == nil {
				e, err = derive.Decode(record)
			}
			if err != nil {
				yield(Act{}, err)
				return
			}
			if !yield(Act{e.Seq, e.Known.Time(), e.Author, e.Type, e.Scope, e.EpisodeIDs()}, nil) {
				return
			}
		}
	}
}
