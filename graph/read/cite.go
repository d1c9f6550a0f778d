package read

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/internal/text"
)

func (s *Snapshot) entriesOf(passages []graph.Passage) ([]*derive.Entry, error) {
	seqs := make([]uint64, len(passages))
	for i := range passages {
		seqs[i] = passages[i].Row.Seq
	}
	return s.Log.Load(seqs...)
}

// Preload reads the episodes of passages in one batch, for calls that then take them one by one.
func (s *Snapshot) Preload(passages []graph.Passage) error {
	_, err := s.entriesOf(passages)
	return err
}

// Quote fills in the text of passages.
func (s *Snapshot) Quote(passages []graph.Passage) error {
	entries, err := s.entriesOf(passages)
	for i, e := range entries {
		p := &passages[i]
		if e.Episode == nil || p.Row.End > len(e.Episode.Part(p.Row.Turn).Text) {
			return fmt.Errorf("%w: passage %d lies outside record %d", graph.ErrCorrupt, p.Ref.Num, e.Seq)
		}
		part := e.Episode.Part(p.Row.Turn)
		p.ID, p.Episode = graph.PassageID(e.Episode.ID, p.Ref.Num-p.First+1), e.Episode.ID
		p.Turn, p.Title, p.Text = part.ID, e.Episode.Title, part.Text[p.Row.Start:p.Row.End]
		p.Header, p.Dating = text.TableHeader(part.Text, p.Row.Start), e.Episode.Dating
	}
	return err
}

// Cite fills in the sources of facts, and what came before and after them.
func (s *Snapshot) Cite(facts []graph.Fact) error {
	var seqs []uint64
	for i := range facts {
		for _, source := range facts[i].Sources {
			seqs = append(seqs, source.Claim.Record)
		}
	}
	if _, err := s.Log.Load(seqs...); err != nil {
		return err
	}
	return s.Together(
		func() error {
			return graph.Overlap(s.Store, len(facts), func(i int) error { return s.cite(&facts[i]) })
		},
		func() error { return s.Doubt(facts) },
	)
}

func (s *Snapshot) cite(f *graph.Fact) error {
	for i := range f.Sources {
		source := &f.Sources[i]
		e, claim, err := s.Log.Claim(source.Claim)
		if err != nil {
			return err
		}
		source.Episode, source.Turn, source.Quote = e.Name().ID, claim.Turn, claim.Quote
	}
	slices.SortStableFunc(f.Sources, bySaying)
	next, _, err := s.Successor(*f)
	if err != nil {
		return err
	}
	f.SupersededBy = next.ID
	f.Replaced, err = s.replaced(f)
	return err
}

func bySaying(a, b graph.Source) int {
	return cmp.Or(cmp.Compare(a.Said, b.Said), cmp.Compare(a.Episode, b.Episode))
}

// NameSources is the part of [Snapshot.Cite] that names the episode of each source, and orders them. It holds only a few
// episodes at once, however many state the facts.
func (s *Snapshot) NameSources(facts []graph.Fact) error {
	const episodesAtOnce = 64
	sources := map[uint64][]*graph.Source{}
	for _, f := range facts {
		for i, source := range f.Sources {
			sources[source.Claim.Record] = append(sources[source.Claim.Record], &f.Sources[i])
		}
	}
	for seqs := range slices.Chunk(slices.Sorted(maps.Keys(sources)), episodesAtOnce) {
		entries, err := derive.NewLogCache(s.Store).Load(seqs...)
		if err != nil {
			return err
		}
		for _, e := range entries {
			for _, source := range sources[e.Seq] {
				source.Episode = e.Name().ID
			}
		}
	}
	for _, f := range facts {
		slices.SortStableFunc(f.Sources, bySaying)
	}
	return nil
}

// nearby is how many facts of one predicate are searched for a neighbour in time.
const nearby = 16

// Successor returns the fact that took f's place, whether or not it holds at the time in view.
func (s *Snapshot) Successor(f graph.Fact) (graph.Fact, bool, error) {
	next := f.Ending().Next
	if next.Subject == 0 {
		return graph.Fact{}, false, nil
	}
	query := graph.EdgeQuery{
		Entities: []graph.Key{next.Subject}, Direction: graph.Out, Predicate: next.Predicate, Other: next.Object,
		StartedBy: &next.Start, PerPredicate: 1,
	}
	// The latest start is nearly always the one. Only a fact in another context can come between.
	for _, query.PerPredicate = range []int{1, nearby} {
		found, err := s.neighbours(f.Scope, query, func(graph.Edge) bool { return true })
		if err != nil {
			return graph.Fact{}, false, err
		}
		for _, candidate := range found {
			sameContext := derive.OptionalKey(candidate.Context) == derive.OptionalKey(f.Context)
			if sameContext || query.PerPredicate == nearby && len(found) == 1 {
				return candidate, true, nil
			}
		}
	}
	return graph.Fact{}, false, nil
}

// replaced returns the name whose place f took: another object of its subject, or another subject of its object.
func (s *Snapshot) replaced(f *graph.Fact) (string, error) {
	if !f.MayHaveReplaced() {
		return "", nil
	}
	link := graph.Link{Subject: f.SubjectKey, Predicate: f.Predicate, Object: f.ObjectKey, Start: f.Valid.From}
	for _, side := range []struct {
		entity    graph.Key
		direction graph.Direction
	}{{f.SubjectKey, graph.Out}, {f.ObjectKey, graph.In}} {
		query := graph.EdgeQuery{
			Entities: []graph.Key{side.entity}, Direction: side.direction, StartedBy: &f.Valid.From, PerPredicate: nearby,
		}
		if !(derive.Identity{}).Predicate(f.Predicate).Use {
			query.Predicate = f.Predicate
		}
		found, err := s.neighbours(f.Scope, query, func(e graph.Edge) bool { return e.Valid.Until == f.Valid.From })
		if err != nil {
			return "", err
		}
		for _, before := range found {
			if before.Ending().Next == link && side.direction == graph.Out {
				return before.Object, nil
			} else if before.Ending().Next == link {
				return before.Subject, nil
			}
		}
	}
	if f.Statement == "" {
		return "", nil
	}
	verdicts, err := s.verdictsOn(f) // a verdict can join facts that share no name
	for _, v := range verdicts {
		if v.InForce && v.Finding == graph.Replaces && v.Later.Said >= f.Valid.From && v.Earlier.Said < f.Valid.From {
			return v.Earlier.Object, nil
		}
	}
	return "", err
}

// neighbours returns the facts, at any valid time, of those edges in one scope that pass the filter.
func (s *Snapshot) neighbours(
	scope graph.Scope, query graph.EdgeQuery, filter func(graph.Edge) bool,
) ([]graph.Fact, error) {
	edges, err := s.Store.Edges(scope, s.view.WithAll(), query)
	if err != nil {
		return nil, err
	}
	var refs []graph.Ref
	for _, e := range edges {
		if filter(e) {
			refs = append(refs, e.Fact)
		}
	}
	return s.WithAll().Facts(refs)
}
