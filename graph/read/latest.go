package read

import "github.com/yore/yore/graph"

// latest returns the last limit numbers that each scope in view has given out, the highest first.
func (s *Snapshot) latest(limit int, last func(graph.ScopeRow) uint32) []graph.Ref {
	var refs []graph.Ref
	for _, scope := range s.Scopes {
		n := last(scope.ScopeRow)
		for i := range min(n, uint32(limit)) {
			refs = append(refs, graph.Ref{Scope: scope.Scope, Num: n - i})
		}
	}
	return refs
}

// LatestFacts returns those of each scope's last limit facts to be recorded that are in view.
func (s *Snapshot) LatestFacts(limit int) ([]graph.Fact, error) {
	return s.Facts(s.latest(limit, func(row graph.ScopeRow) uint32 { return row.Facts }))
}

// LatestPassages returns those of each scope's last limit passages to be recorded that are in view.
func (s *Snapshot) LatestPassages(limit int) ([]graph.Passage, error) {
	return s.Passages(s.latest(limit, func(row graph.ScopeRow) uint32 { return row.Passages }))
}

// EpisodesOf returns the episode that each of the quoted passages is part of, which the caller must not change.
func (s *Snapshot) EpisodesOf(passages []graph.Passage) ([]*graph.Episode, error) {
	episodes := make([]*graph.Episode, len(passages))
	for i, p := range passages {
		entries, err := s.Log.Load(p.Row.Seq)
		if err != nil {
			return nil, err
		}
		episodes[i] = entries[0].Episode
	}
	return episodes, nil
}
