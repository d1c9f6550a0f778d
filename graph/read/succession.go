package read

import (
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// nearby is how many facts of one predicate are searched for a neighbour in time.
const nearby = 16

// Successor returns the fact that took f's place, whether or not it holds at the time in view.
func (s *Snapshot) Successor(f graph.Fact) (graph.Fact, bool, error) {
	next := f.Ending().Next
	if next.Subject == 0 {
		return graph.Fact{}, false, nil
	}
	rows, err := s.startingAt(f.Scope, next)
	if err != nil {
		return graph.Fact{}, false, err
	}
	for _, row := range slices.Backward(rows) {
		if v := row.Version(s.view); v != nil && derive.OptionalKey(v.Context) == derive.OptionalKey(f.Context) {
			return row.Fact(f.Scope, s.view.WithAll()), true, nil
		}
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

type scopedLink struct {
	graph.Scope
	graph.Link
}

// startingAt returns the facts that start as a link says, by id, if the store is distant. It reads the next few of their
// timeline too, since one succession is often followed to the next.
func (s *Snapshot) startingAt(scope graph.Scope, link graph.Link) ([]graph.FactRow, error) {
	distant, ok := s.Store.(graph.DistantReader)
	if rows, read := s.successions[scopedLink{scope, link}]; read || !ok {
		return rows, nil
	}
	rows, err := distant.FactsSince(scope, link, nearby+1)
	byLink := map[scopedLink][]graph.FactRow{{scope, link}: nil}
	for _, row := range rows {
		if len(rows) <= nearby || row.Start < rows[nearby].Start { // or else some with its start may be missing
			byLink[scopedLink{scope, row.Link}] = append(byLink[scopedLink{scope, row.Link}], row)
		}
	}
	maps.Copy(s.successions, byLink)
	return byLink[scopedLink{scope, link}], err
}

func (s *Snapshot) nameSuccessor(f *graph.Fact) error {
	next, _, err := s.Successor(*f)
	f.SupersededBy = next.ID
	return err
}

// nameReplaced finds the name whose place f took: another object of its subject, or another subject of its object.
func (s *Snapshot) nameReplaced(f *graph.Fact) error {
	if f.Replaced = ""; !f.MayHaveReplaced() {
		return nil
	}
	var before *graph.Fact
	err := s.Together(
		func() (err error) { before, err = s.predecessor(f, f.SubjectKey, graph.Out); return err },
		s.Ahead(func() error { _, err := s.predecessor(f, f.ObjectKey, graph.In); return err }),
	)
	if before != nil {
		f.Replaced = before.Object
	} else if err == nil {
		if before, err = s.predecessor(f, f.ObjectKey, graph.In); before != nil {
			f.Replaced = before.Subject
		}
	}
	return err
}

// predecessor returns the fact on one side of an entity that gave way to f, or nil.
func (s *Snapshot) predecessor(f *graph.Fact, entity graph.Key, direction graph.Direction) (*graph.Fact, error) {
	link := graph.Link{Subject: f.SubjectKey, Predicate: f.Predicate, Object: f.ObjectKey, Start: f.Valid.From}
	query := graph.EdgeQuery{Entities: []graph.Key{entity}, Direction: direction, StartedBy: &link.Start, PerPredicate: nearby}
	if !(derive.Identity{}).Predicate(f.Predicate).Use {
		query.Predicate = f.Predicate
	}
	found, err := s.neighbours(f.Scope, query, func(e graph.Edge) bool { return e.Valid.Until == f.Valid.From })
	if at := slices.IndexFunc(found, func(before graph.Fact) bool { return before.Ending().Next == link }); at >= 0 {
		return &found[at], err
	}
	return nil, err
}

// nameOverruled is nameReplaced by a verdict, which can join facts that share no name. The sources must be quoted.
func (s *Snapshot) nameOverruled(f *graph.Fact) error {
	if !f.MayHaveReplaced() || f.Replaced != "" || f.Statement == "" {
		return nil
	}
	verdicts, err := s.verdictsOn(f)
	for _, v := range verdicts {
		if v.InForce && v.Finding == graph.Replaces && v.Later.Said >= f.Valid.From && v.Earlier.Said < f.Valid.From {
			f.Replaced = v.Earlier.Object
			break
		}
	}
	return err
}

// neighbours returns the facts, at any valid time, of those edges in one scope that pass the filter.
func (s *Snapshot) neighbours(
	scope graph.Scope, query graph.EdgeQuery, filter func(graph.Edge) bool,
) ([]graph.Fact, error) {
	query.WithFacts = query.PerPredicate > 0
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
