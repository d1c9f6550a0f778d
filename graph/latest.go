package graph

// latest returns the last limit numbers that each scope in view has given out, the highest first.
func (s *Slice) latest(limit int, last func(ScopeRow) uint32) []Ref {
	var refs []Ref
	for _, scope := range s.scopes {
		n := last(scope.ScopeRow)
		for i := range min(n, uint32(limit)) {
			refs = append(refs, Ref{scope.Scope, n - i})
		}
	}
	return refs
}

// LatestFacts returns those of each scope's last limit facts to be recorded that are in view.
func (s *Slice) LatestFacts(limit int) ([]Fact, error) {
	return s.Facts(s.latest(limit, func(row ScopeRow) uint32 { return row.Facts }))
}

// LatestPassages returns those of each scope's last limit passages to be recorded that are in view.
func (s *Slice) LatestPassages(limit int) ([]Passage, error) {
	return s.Passages(s.latest(limit, func(row ScopeRow) uint32 { return row.Passages }))
}

// EpisodesOf returns the episode that each of the quoted passages is part of, which the caller must not change.
func (s *Slice) EpisodesOf(passages []Passage) ([]*Episode, error) {
	episodes := make([]*Episode, len(passages))
	for i, p := range passages {
		entries, err := s.log.load(p.row.Seq)
		if err != nil {
			return nil, err
		}
		episodes[i] = entries[0].episode
	}
	return episodes, nil
}

// MayHaveReplaced reports, without a read, whether [Slice.Cite] could find that f took another fact's place.
func (f *Fact) MayHaveReplaced() bool { return f.rival }
