package ingest

import (
	"context"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
)

// A Server is the [Sink] of a memory that another process keeps, which does the embedding and the reading too.
type Server struct {
	Service ops.Service
	URL     string
}

// Prepare implements [Sink].
func (Server) Prepare(episode graph.Episode) (write.Prepared, error) {
	return write.Prepare(episode, time.Now)
}

// Add has the server commit episodes. They have their ids by now, so to send one twice does no harm.
func (s Server) Add(
	ctx context.Context, prepared []write.Prepared, receipt *ops.Receipt,
) (outcome graph.Outcome, _ error) {
	episodes := make([]graph.Episode, len(prepared))
	for i, p := range prepared {
		episodes[i], outcome.IDs = *p.Episode(), append(outcome.IDs, p.Episode().ID)
		if e := &episodes[i]; e.Dating == graph.DateOfClock && time.Since(e.At) < time.Minute {
			e.At = time.Time{} // a team's clocks differ, so the server's dates what has not waited
		}
	}
	r, err := ops.Ingest.Call(ctx, s.Service, ops.View{}, ops.IngestIn{Episodes: episodes})
	if receipt.Pending += r.Pending; r.Extractor != "" {
		receipt.Extractor = r.Extractor
	}
	receipt.Doubts = append(receipt.Doubts, r.Doubts...)
	outcome.Episodes, outcome.Unchanged, outcome.Blocked, outcome.Outdated = r.Episodes, r.Unchanged, r.Blocked, r.Outdated
	outcome.Facts, outcome.Retired, outcome.Retirements, outcome.Trimmed = r.Facts, r.Retired, r.Retirements, r.Trimmed
	return outcome, err
}

// Import refuses, since only a store can keep the times at which records were known.
func (s Server) Import(context.Context, []graph.Record, bool) (write.Import, error) {
	return write.Import{}, ops.NeedsStore("an exported log", s.URL)
}

// Finish has nothing to do.
func (Server) Finish(context.Context, *Write, Wait) error { return nil }
