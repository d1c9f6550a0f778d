package browse

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/community"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/read"
)

// DefaultOverviewFacts is what a limit of 0 means to [Survey].
const DefaultOverviewFacts = 100

// An OverviewRequest chooses a part of the graph.
type OverviewRequest struct {
	Around string `json:"around,omitempty" jsonschema:"the entity in the middle"`
	Limit  int    `json:"limit,omitempty"  jsonschema:"a bound on its size"`
}

// An Overview is a part of the graph that is small enough to draw.
type Overview struct {
	Facts    []graph.Fact `json:"facts"`
	Mentions []Mention    `json:"mentions"`
	Entities []Entity     `json:"entities"`
	Centre   string       `json:"centre,omitempty"` // the key of the entity asked for
	Alias    bool         `json:"alias,omitempty"`  // it was asked for by a name that was merged into it
	Partial  bool         `json:"partial"`          // the neighbourhood goes on
}

// An Entity is a node of an overview.
type Entity struct {
	Key       string   `json:"key"`
	Names     []string `json:"names"`     // each way in which it is spelt; the first is shown
	Community int      `json:"community"` // 0 is the largest
}

// Survey returns up to limit past, present and upcoming facts, nearest first, around an entity or, given none, around
// those of which the latest facts say most. It adds the names that passages mention with that entity or, given none,
// as many of the most mentioned as make limit names. What it reads is bounded, whatever the size of the store.
func Survey(ctx context.Context, g *read.Graph, view graph.View, req OverviewRequest) (o Overview, _ error) {
	limit, err := limitOr(req.Limit, DefaultOverviewFacts)
	if err != nil {
		return o, err
	}
	var said mention.Sample
	var centre graph.Key
	if err := g.Read(ctx, view.WithAll(), func(snapshot *read.Snapshot) error {
		s := survey{Snapshot: snapshot, limit: limit, taken: map[graph.Ref]bool{}, reached: map[graph.Key]bool{}}
		if err := s.walk(ctx, req.Around); err != nil {
			return err
		}
		o.Facts, o.Partial = append([]graph.Fact{}, s.facts...), s.partial
		if keys := s.Entities(req.Around); req.Around != "" && len(keys) > 0 {
			centre = keys[0]
			o.Centre, o.Alias = graph.FormatID(centre), centre != s.Key(req.Around)
		}
		if req.Around != "" {
			said, err = mention.Around(snapshot, req.Around)
		} else {
			said, err = mention.Latest(snapshot, max(passageSample, limit))
		}
		if err != nil {
			return err
		}
		return s.Cite(o.Facts)
	}); err != nil {
		return Overview{}, err
	}
	if req.Around != "" {
		o.Mentions = mentionsOf(said.Census().Companions())
	} else {
		mentions, more := besideFacts(said.Census(), o.Facts, limit)
		o.Mentions, o.Partial = mentions, o.Partial || more
	}
	o.Entities = Entities(o.Facts, o.Mentions)
	return o, nil
}

// Entities returns the entities that some facts and mentions join, community by community.
func Entities(facts []graph.Fact, mentions []Mention) []Entity {
	links := slices.DeleteFunc(slices.Clone(facts), func(f graph.Fact) bool { return f.IsRemark() })
	for _, f := range facts {
		if f.IsRemark() { // its subject has a page, though no line
			links = append(links, graph.Fact{SubjectKey: f.SubjectKey, Subject: f.Subject, ObjectKey: f.SubjectKey, Object: f.Subject})
		}
	}
	for _, m := range mentions {
		links = append(links, graph.Fact{SubjectKey: m.a.Key, Subject: m.a.Name, ObjectKey: m.b.Key, Object: m.b.Name})
	}
	spellings := map[graph.Key][]string{}
	note := func(key graph.Key, name string) {
		if !slices.Contains(spellings[key], name) {
			spellings[key] = append(spellings[key], name)
		}
	}
	for _, f := range facts { // "we" is shown as the project
		if project := f.Scope.ProjectName(); project != "" && f.Subject == graph.Project {
			note(f.SubjectKey, project)
		}
	}
	for _, f := range links {
		note(f.SubjectKey, f.Subject)
		note(f.ObjectKey, f.Object)
	}
	entities := make([]Entity, 0, len(spellings))
	for i, members := range community.Find(links) {
		for _, member := range members {
			entities = append(entities, Entity{graph.FormatID(member.Key), spellings[member.Key], i})
		}
	}
	return entities
}

// A survey is a breadth-first search that takes a share of each entity's edges, so that no hub fills the picture.
type survey struct {
	*read.Snapshot
	limit   int
	facts   []graph.Fact
	taken   map[graph.Ref]bool
	reached map[graph.Key]bool
	partial bool
}

func (s *survey) walk(ctx context.Context, around string) error {
	if around != "" {
		return s.spread(ctx, s.Key(around), s.limit)
	}
	const sample = 1000
	latest, err := s.LatestFacts(max(sample, s.limit))
	if err != nil {
		return err
	}
	for _, origin := range mostNamed(latest) {
		if err := s.spread(ctx, origin, s.share()); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) share() int {
	if s.limit == MaxLimit {
		return MaxLimit // there is no larger picture in which the rest of a hub would be seen
	}
	return max(s.limit/5, 1)
}

// spread takes up to first facts of origin, and then a share of those of each entity that it reaches.
func (s *survey) spread(ctx context.Context, origin graph.Key, first int) error {
	for queue, share := []graph.Key{origin}, first; len(queue) > 0; queue, share = queue[1:], s.share() {
		entity := queue[0]
		if s.reached[entity] {
			continue
		}
		if err := ctx.Err(); err != nil || s.partial && len(s.facts) == s.limit {
			return err
		}
		s.reached[entity] = true
		facts, err := s.factsOf(entity, share+1)
		if err != nil {
			return err
		}
		for i, f := range facts {
			if i >= share || len(s.facts) == s.limit {
				s.partial = true
				break
			}
			s.taken[f.Ref], s.facts, queue = true, append(s.facts, f), append(queue, f.SubjectKey, f.ObjectKey)
		}
	}
	return nil
}

// factsOf returns facts of an entity that are yet to be taken, one of each predicate in turn, so that the many values
// of one crowd out no other.
func (s *survey) factsOf(entity graph.Key, wanted int) ([]graph.Fact, error) {
	const spare = 100 // for the facts that join no names
	edges, err := s.Edges(graph.EdgeQuery{Entities: []graph.Key{entity}, PerPredicate: wanted, PerEntity: wanted + spare})
	if err != nil {
		return nil, err
	}
	var refs []graph.Ref
	turn, count := map[graph.Ref]int{}, map[string]int{}
	for _, e := range edges {
		if !s.taken[e.Fact] && turn[e.Fact] == 0 {
			count[e.Predicate]++
			refs, turn[e.Fact] = append(refs, e.Fact), count[e.Predicate]
		}
	}
	slices.SortStableFunc(refs, func(a, b graph.Ref) int { return turn[a] - turn[b] })
	facts, err := s.Facts(refs)
	return slices.DeleteFunc(facts, func(f graph.Fact) bool { return f.IsRemark() }), err
}

func mostNamed(facts []graph.Fact) []graph.Key {
	count, names := map[graph.Key]int{}, map[graph.Key]string{}
	for _, f := range facts {
		if !f.IsRemark() {
			count[f.SubjectKey]++
			count[f.ObjectKey]++
			names[f.SubjectKey], names[f.ObjectKey] = f.Subject, f.Object
		}
	}
	return slices.SortedFunc(maps.Keys(count), func(a, b graph.Key) int {
		return cmp.Or(cmp.Compare(count[b], count[a]), cmp.Compare(names[a], names[b]))
	})
}
