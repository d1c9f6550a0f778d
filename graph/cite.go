package graph

import (
	"cmp"
	"fmt"
	"slices"
)

func (s *Slice) entriesOf(passages []Passage) ([]*entry, error) {
	seqs := make([]uint64, len(passages))
	for i := range passages {
		seqs[i] = passages[i].row.Seq
	}
	return s.log.load(seqs...)
}

// Preload reads the episodes of passages in one batch, for calls that then take them one by one.
func (s *Slice) Preload(passages []Passage) error {
	_, err := s.entriesOf(passages)
	return err
}

// Quote fills in the text of passages.
func (s *Slice) Quote(passages []Passage) error {
	entries, err := s.entriesOf(passages)
	for i, e := range entries {
		p := &passages[i]
		if e.episode == nil || p.row.End > len(e.episode.part(p.row.Turn).Text) {
			return fmt.Errorf("%w: passage %d lies outside record %d", ErrCorrupt, p.Ref.Num, e.Seq)
		}
		part := e.episode.part(p.row.Turn)
		p.ID, p.Episode = passageID(e.episode.ID, p.Ref.Num-p.First+1), e.episode.ID
		p.Turn, p.Title, p.Text = part.ID, e.episode.Title, part.Text[p.row.Start:p.row.End]
	}
	return err
}

// Cite fills in the sources of facts, and what came before and after them.
func (s *Slice) Cite(facts []Fact) error {
	var seqs []uint64
	for i := range facts {
		for _, source := range facts[i].Sources {
			seqs = append(seqs, source.Claim.Record)
		}
	}
	if _, err := s.log.load(seqs...); err != nil {
		return err
	}
	for i := range facts {
		if err := s.cite(&facts[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Slice) cite(f *Fact) error {
	for i := range f.Sources {
		source := &f.Sources[i]
		e, claim, err := s.log.claim(source.Claim)
		if err != nil {
			return err
		}
		source.Episode, source.Turn, source.Quote = e.name().id, claim.Turn, claim.Quote
	}
	slices.SortStableFunc(f.Sources, func(a, b Source) int {
		return cmp.Or(cmp.Compare(a.Said, b.Said), cmp.Compare(a.Episode, b.Episode))
	})
	next, _, err := s.Successor(*f)
	if err != nil {
		return err
	}
	f.SupersededBy = next.ID
	f.Replaced, err = s.replaced(f)
	return err
}

// claim returns the claim that ref locates, and the entry that holds it.
func (c *logCache) claim(ref ClaimRef) (*entry, *Claim, error) {
	entries, err := c.load(ref.Record)
	if err != nil {
		return nil, nil, err
	}
	claims := entries[0].claims()
	if ref.Index >= len(claims) {
		return nil, nil, fmt.Errorf("%w: record %d has no claim %d", ErrCorrupt, ref.Record, ref.Index)
	}
	return entries[0], &claims[ref.Index], nil
}

// nearby is how many facts of one predicate are searched for a neighbour in time.
const nearby = 16

// Successor returns the fact that took f's place, whether or not it holds at the time in view.
func (s *Slice) Successor(f Fact) (Fact, bool, error) {
	next := f.ending.Next
	if next.Subject == 0 {
		return Fact{}, false, nil
	}
	query := EdgeQuery{
		Entities: []Key{next.Subject}, Direction: Out, Predicate: next.Predicate, Other: next.Object,
		StartedBy: &next.Start, PerPredicate: 1,
	}
	// The latest start is nearly always the one. Only a fact in another context can come between.
	for _, query.PerPredicate = range []int{1, nearby} {
		found, err := s.neighbours(f.Scope, query, func(Edge) bool { return true })
		if err != nil {
			return Fact{}, false, err
		}
		for _, candidate := range found {
			if optionalKey(candidate.Context) == optionalKey(f.Context) {
				return candidate, true, nil
			}
		}
	}
	return Fact{}, false, nil
}

// replaced returns the name whose place f took: another object of its subject, or another subject of its object.
func (s *Slice) replaced(f *Fact) (string, error) {
	if !f.rival {
		return "", nil
	}
	link := Link{f.SubjectKey, f.Predicate, f.ObjectKey, f.Valid.From}
	for _, side := range []struct {
		entity    Key
		direction Direction
	}{{f.SubjectKey, Out}, {f.ObjectKey, In}} {
		query := EdgeQuery{
			Entities: []Key{side.entity}, Direction: side.direction, StartedBy: &f.Valid.From, PerPredicate: nearby,
		}
		if !(identity{}).predicate(f.Predicate).Use {
			query.Predicate = f.Predicate
		}
		found, err := s.neighbours(f.Scope, query, func(e Edge) bool { return e.Valid.Until == f.Valid.From })
		if err != nil {
			return "", err
		}
		for _, before := range found {
			if before.ending.Next == link && side.direction == Out {
				return before.Object, nil
			} else if before.ending.Next == link {
				return before.Subject, nil
			}
		}
	}
	return "", nil
}

// neighbours returns the facts, at any valid time, of those edges in one scope that pass the filter.
func (s *Slice) neighbours(scope Scope, query EdgeQuery, filter func(Edge) bool) ([]Fact, error) {
	edges, err := s.store.Edges(scope, s.view.WithAll(), query)
	if err != nil {
		return nil, err
	}
	var refs []Ref
	for _, e := range edges {
		if filter(e) {
			refs = append(refs, e.Fact)
		}
	}
	return s.WithAll().Facts(refs)
}
