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

// KindOf returns the kind of the episode that p is part of.
func (s *Slice) KindOf(p Passage) (string, error) {
	entries, err := s.log.load(p.row.Seq)
	if err != nil || entries[0].episode == nil {
		return "", err
	}
	return entries[0].episode.Kind, nil
}

// MayHaveReplaced reports, without a read, whether [Slice.Cite] could find that f took another fact's place.
func (f *Fact) MayHaveReplaced() bool { return f.rival }
