package query

import (
	"cmp"
	"math"
	"slices"

	"github.com/yore/yore/graph"
)

// The bounds of a walk.
const (
	defaultHops       = 4
	beamWidth         = 12 // chains carried on to the next hop
	edgesPerPredicate = 12
	edgesPerEntity    = 192
)

// Each step multiplies the score of its chain.
const (
	forwardStep  = 0.75
	backwardStep = 0.5
	askedStep    = 2.0 // the question has a word of the predicate's name
	cuedStep     = 1.7 // or of a synonym
	akinStep     = 1.3 // or of another predicate of use
	siblingStep  = 0.3 // straight back along the same predicate
	fanPower     = 0.5 // damps a step that is one of many alike
	crowdedFan   = 100 // stands for the size of a group that was cut short

	walkWeight = 3.0 // of the best chain, if it accounts for the whole question
)

// A chain is a walk from a name in the question.
type chain struct {
	from   *chain // nil for a seed
	edge   graph.Edge
	entity graph.Key // where it has arrived
	used   termSet   // the question's terms that it accounts for
	loose  termSet   // those that it accounts for unless a later step does so better
	score  float64

	proper bool    // of a seed: it is written as a name
	owned  termSet // of a seed: the word after its possessive, such as "service" in "Ada's service"
}

func (c *chain) visits(entity graph.Key) bool {
	return c != nil && (c.entity == entity || c.from.visits(entity))
}

func (c *chain) seed() *chain {
	for c.from != nil {
		c = c.from
	}
	return c
}

// steps returns the facts of c from its seed on.
func (c *chain) steps() []graph.Ref {
	if c == nil || c.from == nil {
		return nil
	}
	return append(c.from.steps(), c.edge.Fact)
}

// walk is a beam search from the entities that the question names, which favours the relations that it asks about.
func (s *search) walk() ([]*chain, error) {
	beam := s.seeds()
	if len(beam) == 0 {
		return nil, nil
	}
	relations := newRelations(s.question)
	var chains []*chain
	for hop := 0; hop < cmp.Or(s.Hops, defaultHops) && len(beam) > 0; hop++ {
		longer, err := s.extend(beam, relations)
		if err != nil {
			return nil, err
		}
		chains = append(chains, longer...)
		if s.Hops == 0 {
			longer = slices.DeleteFunc(longer, func(c *chain) bool { return c.used == s.question.all() })
		}
		beam = strongest(longer)
	}
	return chains, nil
}

func hopFrom(entities []graph.Key) graph.EdgeQuery {
	return graph.EdgeQuery{Entities: entities, PerPredicate: edgesPerPredicate, PerEntity: edgesPerEntity}
}

// extend returns every chain that is one step longer than a chain in the beam.
func (s *search) extend(beam []*chain, relations *relations) ([]*chain, error) {
	query := hopFrom(nil)
	for _, c := range beam {
		query.Entities = append(query.Entities, c.entity)
	}
	var edges []graph.Edge
	if err := s.snapshot.Together(
		func() (err error) { edges, err = s.factSnapshot().Edges(query); return err },
		func() error { return s.inherit(relations, query.Entities) },
	); err != nil {
		return nil, err
	}
	fans, edgesOf := countFans(edges), byEntity(edges)
	var longer []*chain
	for _, c := range beam {
		for _, edge := range edgesOf[c.entity] {
			if share := s.timeliness(edge.Valid); share > 0 && !c.visits(edge.Other) {
				next := c.step(edge, relations.of(edge), fans[fanOf(edge)])
				next.score *= share
				longer = append(longer, next)
			}
		}
	}
	return longer, nil
}

func (c *chain) step(edge graph.Edge, r relation, fan int) *chain {
	factor := backwardStep
	if edge.Outgoing {
		factor = forwardStep
	}
	switch {
	case r.named&^c.used != 0:
		factor *= askedStep
	case r.cued&^c.used != 0:
		factor *= cuedStep
	case r.akin&^(c.used|c.loose) != 0:
		factor *= akinStep
	}
	if c.from != nil && c.edge.Predicate == edge.Predicate && c.edge.Outgoing != edge.Outgoing {
		factor *= siblingStep
	}
	// One relation answers to one word of the question, or to those of its own name.
	used := r.named &^ c.used
	if used == 0 {
		used = r.cued &^ c.used
		used &= -used
	}
	factor /= math.Pow(float64(fan), fanPower)
	loose := c.loose | r.akin
	// A step that answers the question, taken from something that the seed has, shows that to be the thing owned.
	if c.from != nil && (used|r.akin)&^(c.used|c.loose) != 0 {
		loose |= c.from.owned
	}
	return &chain{from: c, edge: edge, entity: edge.Other, used: c.used | used, loose: loose, score: c.score * factor}
}

// scoreChains gives each fact the score of the best chain through it, so that a chain is returned whole.
func (s *search) scoreChains(chains []*chain) {
	if len(chains) == 0 {
		return
	}
	slices.SortStableFunc(chains, byStrength)
	scale := walkWeight * s.trust(chains[0]) / chains[0].score
	for _, c := range chains[:min(len(chains), s.shortlist())] {
		for link := c; link.from != nil; link = link.from {
			if fact := s.facts.at(link.edge.Fact); fact.chain == nil {
				fact.chain, fact.terms = link, c.used|c.loose
				fact.add(Walk, scale*c.score)
			}
		}
	}
}

// trust is high for a chain that accounts for much of the question and starts at a rare name. One that starts at
// someone who is in every conversation says little.
func (s *search) trust(c *chain) float64 {
	coverage := s.question.coverage(c.used | c.loose)
	rarity := min(c.seed().score/s.question.rarest, 1)
	return coverage * max(coverage*coverage, rarity*rarity)
}

func byStrength(a, b *chain) int { return cmp.Compare(b.score, a.score) }

// strongest returns a beam: the best chains, one for each entity reached.
func strongest(chains []*chain) []*chain {
	slices.SortStableFunc(chains, byStrength)
	var beam []*chain
	for _, c := range chains {
		if len(beam) < beamWidth && !slices.ContainsFunc(beam, func(b *chain) bool { return b.entity == c.entity }) {
			beam = append(beam, c)
		}
	}
	return beam
}

func byEntity(edges []graph.Edge) map[graph.Key][]graph.Edge {
	groups := map[graph.Key][]graph.Edge{}
	for len(edges) > 0 { // they come in runs, which need no copy
		entity, n := edges[0].Entity, 1
		for n < len(edges) && edges[n].Entity == entity {
			n++
		}
		run := edges[:n:n]
		if earlier := groups[entity]; earlier != nil {
			run = append(earlier, run...)
		}
		groups[entity], edges = run, edges[n:]
	}
	return groups
}

// A fan is the edges of an entity that have one predicate and direction.
type fan struct {
	entity    graph.Key
	predicate string
	outgoing  bool
}

func fanOf(edge graph.Edge) fan { return fan{edge.Entity, edge.Predicate, edge.Outgoing} }

func countFans(edges []graph.Edge) map[fan]int {
	sizes := map[fan]int{}
	for _, edge := range edges {
		sizes[fanOf(edge)]++
		if edge.Crowded {
			sizes[fanOf(edge)] = crowdedFan
		}
	}
	return sizes
}
