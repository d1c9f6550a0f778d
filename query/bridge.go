package query

import (
	"math"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/names"
)

const (
	bridgeHeads    = 3    // passages from which a bridge may start
	bridgeEntities = 48   // entities tried for each
	bridgeEdges    = 24   // an entity with this many edges is a hub, and bridges nothing
	bridgeCeiling  = 0.98 // of the score of the passage that it starts from
	halfAnswer     = 0.66 // a passage with more of the question is the whole answer, and its names lead nowhere
	bridgeWeight   = 1.0
	bridgeFloor    = 0.5 // what a passage earns for the shared entity alone, with no new word of the question
)

// bridge lifts passages that share an entity with one of the best passages, the more so if they hold the words of
// the question that it lacks. It finds the second half of an answer whose first half names the link.
func (s *search) bridge() error {
	if !s.uses(Bridge) || s.when.browsing {
		return nil
	}
	heads := s.passages.best(bridgeHeads)
	byFact, byName := make([]map[graph.Ref]float64, len(heads)), make([]map[graph.Ref]float64, len(heads))
	found := make([][]graph.Passage, len(heads))
	if err := graph.Overlap(s.snapshot.Store, len(heads), func(i int) error {
		return s.snapshot.Together(
			func() (err error) { byFact[i], found[i], err = s.linkedTo(heads[i].ref); return err },
			func() (err error) { byName[i], err = s.mentionedWith(heads[i]); return err },
		)
	}); err != nil {
		return err
	}
	gains := map[graph.Ref]float64{}
	for i, head := range heads {
		s.admit(found[i])
		s.weighLinks(gains, head, byFact[i], bridgeFloor)
		s.weighLinks(gains, head, byName[i], 0) // a shared name alone is no reason
	}
	for ref, gain := range gains {
		s.passages[ref].add(Bridge, gain)
	}
	return nil
}

// weighLinks raises the gains of the passages that are linked to head.
func (s *search) weighLinks(gains map[graph.Ref]float64, head *candidate, links map[graph.Ref]float64, floor float64) {
	for ref, strength := range links {
		if c := s.passages[ref]; c != nil && episodeOf(c.passage) != episodeOf(head.passage) {
			news := s.question.coverage(c.terms&^head.terms) / max(1-s.question.coverage(head.terms), 0.25)
			gain := bridgeWeight * head.score * head.score * strength * (floor + news)
			gains[ref] = max(gains[ref], min(gain, bridgeCeiling*head.score-c.score))
		}
	}
}

// mentionedWith returns the passages that share with head a rare name that it marks and the question lacks, and how
// tight each link is.
func (s *search) mentionedWith(head *candidate) (map[graph.Ref]float64, error) {
	if s.question.coverage(head.terms) >= halfAnswer {
		return nil, nil
	}
	quoted := []graph.Passage{*head.passage}
	if err := s.snapshot.Quote(quoted); err != nil {
		return nil, err
	}
	marked := slices.DeleteFunc(names.Marked(quoted[0].Text), func(name string) bool { return s.question.in(name) != 0 })
	sharing, err := mention.Rare(s.snapshot, marked[:min(len(marked), bridgeEntities)], bridgeEdges)
	links := map[graph.Ref]float64{}
	for _, passages := range sharing {
		for _, ref := range passages {
			links[ref] = max(links[ref], 1/math.Sqrt(float64(len(passages))))
		}
	}
	return links, err
}

// linkedTo returns how tight the link is to each passage that has a fact about an entity of the given one, and those of
// them that are no candidates yet.
func (s *search) linkedTo(passage graph.Ref) (map[graph.Ref]float64, []graph.Passage, error) {
	entities, own, err := s.entitiesOf(passage)
	if err != nil {
		return nil, nil, err
	}
	edges, err := s.snapshot.Edges(graph.EdgeQuery{Entities: entities, PerEntity: bridgeEdges, WithFacts: true})
	if err != nil {
		return nil, nil, err
	}
	degree, via := byEntity(edges), map[graph.Ref]graph.Key{}
	var refs []graph.Ref
	for _, edge := range edges {
		if !own[edge.Fact] && len(degree[edge.Entity]) < bridgeEdges {
			via[edge.Fact], refs = edge.Entity, append(refs, edge.Fact)
		}
	}
	facts, err := s.snapshot.Facts(distinct(refs))
	if err != nil {
		return nil, nil, err
	}
	reached := map[graph.Key][]graph.Ref{}
	for i := range facts {
		reached[via[facts[i].Ref]] = append(reached[via[facts[i].Ref]], Origins(&facts[i])...)
	}
	links, linked := map[graph.Ref]float64{}, []graph.Ref{}
	for _, passages := range reached {
		passages = distinct(passages)
		for _, ref := range passages {
			links[ref] = max(links[ref], 1/math.Sqrt(float64(len(passages))))
		}
		linked = append(linked, passages...)
	}
	fresh, err := s.newPassages(linked)
	return links, fresh, err
}

// entitiesOf returns the entities and the facts that were read from a passage.
func (s *search) entitiesOf(passage graph.Ref) ([]graph.Key, map[graph.Ref]bool, error) {
	read, err := s.snapshot.FactsFrom([]graph.Ref{passage})
	if err != nil {
		return nil, nil, err
	}
	facts, err := s.snapshot.Facts(read[passage][:min(len(read[passage]), bridgeEntities/2)])
	var entities []graph.Key
	own := map[graph.Ref]bool{}
	for _, f := range facts {
		entities, own[f.Ref] = append(entities, f.SubjectKey, f.ObjectKey), true
	}
	return distinct(entities), own, err
}
