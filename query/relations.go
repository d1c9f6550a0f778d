package query

import (
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
)

// A relation is the terms of the question that refer to a predicate: by its name, by a synonym, or by the name of
// another predicate of use, as "run on" does to "uses".
type relation struct{ named, cued, akin termSet }

// relations says how the question refers to each edge of a walk.
type relations struct {
	question *question
	seen     map[string]relation
	uses     []string // the predicates of use that the question names
	useTerms termSet  // the terms that name them

	inherited map[graph.Ref]string // for a fact that took the place of one with a predicate in uses, that predicate
}

func newRelations(q *question) *relations {
	rs := &relations{question: q, seen: map[string]relation{}, inherited: map[graph.Ref]string{}}
	for _, entry := range vocab.All() {
		if !entry.Use {
			continue
		}
		verb, _, _ := strings.Cut(entry.Name, "_")
		if terms := q.in(verb); terms != 0 {
			rs.uses, rs.useTerms = append(rs.uses, entry.Name), rs.useTerms|terms
		}
	}
	return rs
}

func (rs *relations) of(edge graph.Edge) relation {
	r := rs.ofPredicate(edge.Predicate)
	if former, ok := rs.inherited[edge.Fact]; ok {
		r.named |= rs.ofPredicate(former).named
	}
	return r
}

func (rs *relations) ofPredicate(predicate string) relation {
	r, ok := rs.seen[predicate]
	if !ok {
		r.named, r.cued = rs.question.in(predicate), rs.question.in(strings.Join(vocab.Cues(predicate), " "))
		if vocab.Lookup(predicate).Use {
			r.akin = rs.useTerms
		}
		rs.seen[predicate] = r
	}
	return r
}

// inherit lets a fact about one of entities answer for the relation of a fact that it replaced. After "runs on
// Java 17", an upgrade that was recorded as "uses Java 21" still says what the thing runs on.
func (s *search) inherit(rs *relations, entities []graph.Key) error {
	heirs := make([][]graph.Fact, len(rs.uses))
	err := graph.Overlap(s.snapshot.Store, len(rs.uses), func(i int) (err error) {
		heirs[i], err = s.heirsUnder(rs.uses[i], entities)
		return err
	})
	for i, predicate := range rs.uses {
		for _, heir := range heirs[i] {
			rs.inherited[heir.Ref] = predicate
		}
	}
	return err
}

// heirsUnder returns what holds in the place of the retired facts that some entities have under a predicate.
func (s *search) heirsUnder(predicate string, entities []graph.Key) ([]graph.Fact, error) {
	all := s.snapshot.WithAll()
	edges, err := all.Edges(graph.EdgeQuery{
		Entities: entities, Direction: graph.Out, Predicate: predicate, PerPredicate: edgesPerPredicate, WithFacts: true,
	})
	if err != nil {
		return nil, err
	}
	refs := make([]graph.Ref, len(edges))
	for i, edge := range edges {
		refs[i] = edge.Fact
	}
	facts, err := all.Facts(refs)
	if err != nil {
		return nil, err
	}
	return s.latestSuccessors(facts)
}
