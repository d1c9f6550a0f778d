package read

import (
	"context"

	"github.com/yore/yore/graph"
)

// Stats counts what is in a view.
type Stats struct {
	Episodes   int `json:"episodes"`
	Facts      int `json:"facts"` // that hold
	Deprecated int `json:"deprecated"`
	Entities   int `json:"entities"` // of the facts that hold
	Backlog
}

// A Backlog counts the episodes that await a reading now.
type Backlog struct {
	Pending int `json:"pending"`
	Failed  int `json:"failed"`             // those of them that an extractor failed to read
	GivenUp int `json:"given_up,omitempty"` // those of these that no model is asked about again, unless the user says so
}

// Stats counts what is in view.
func (g *Graph) Stats(ctx context.Context, view graph.View) (Stats, error) {
	var stats Stats
	entities := map[graph.Key]struct{}{}
	for f, err := range g.bareFacts(ctx, view.WithAll()) {
		if err != nil {
			return Stats{}, err
		}
		switch f.Status {
		case graph.Current, graph.Disputed:
			stats.Facts++
			entities[f.SubjectKey], entities[f.ObjectKey] = struct{}{}, struct{}{}
		case graph.Deprecated:
			stats.Deprecated++
		}
	}
	stats.Entities = len(entities)
	err := g.EachEpisode(ctx, view, func(_ graph.Scope, row graph.EpisodeRow) {
		if _, ok := row.Beliefs.In(view); ok {
			stats.Episodes++
		}
	})
	if err != nil {
		return Stats{}, err
	}
	stats.Backlog, err = g.Pending(ctx, view.Scopes)
	return stats, err
}

// EachEpisode visits every episode in the scopes of view, whatever its time.
func (g *Graph) EachEpisode(ctx context.Context, view graph.View, visit func(graph.Scope, graph.EpisodeRow)) error {
	sc := scan{graph: g, view: view}
	var scopes []ScopeInView
	if err := sc.read(ctx, func(s *Snapshot) error { scopes = s.Scopes; return nil }); err != nil {
		return err
	}
	for _, scope := range scopes {
		for after, more := "", true; more; {
			if err := sc.read(ctx, func(s *Snapshot) error {
				rows, err := s.Store.ScanEpisodes(scope.Scope, after, BatchSize)
				for _, row := range rows {
					visit(scope.Scope, row)
					after = row.ID
				}
				more = len(rows) == BatchSize
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Pending counts the episodes in some scopes that await a reading.
func (g *Graph) Pending(ctx context.Context, scopes []graph.Scope) (backlog Backlog, err error) {
	for after, more := uint64(0), len(scopes) > 0; more && err == nil; {
		err = g.View(ctx, func(r graph.Reader) error {
			rows, err := r.Pending(scopes, after, BatchSize)
			for _, row := range rows {
				if backlog.Pending++; row.Failure != "" {
					backlog.Failed++
				}
				if row.Tries >= graph.MaxTries {
					backlog.GivenUp++
				}
				after = row.Seq
			}
			more = len(rows) == BatchSize
			return err
		})
	}
	return backlog, err
}
