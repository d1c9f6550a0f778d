package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/community"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
)

// The most that a profile shows, and reads.
const (
	profileFacts     = 30 // that hold; a third as many in each other list
	profilePassages  = 5  // and as many lessons
	profileMembers   = 12
	profileEdges     = 200 // for each predicate and direction
	profileRecalled  = 40
	surroundingSteps = 3
	surroundingFacts = 4000
)

// A Profile is one page on an entity. It is made for each request, so it is never stale.
type Profile struct {
	Entity        string              `json:"entity"`
	Holds         []graph.Fact        `json:"holds"`
	Disputed      []graph.Fact        `json:"disputed"`
	Changed       []graph.Fact        `json:"changed"` // what has ended, the latest first
	Upcoming      []graph.Fact        `json:"upcoming"`
	Community     []string            `json:"community"`      // its other members, the best linked first
	MentionedWith []mention.Companion `json:"mentioned_with"` // names that passages have beside it; no facts
	Lessons       []Result            `json:"lessons"`        // with procedures and feedback
	Passages      []Result            `json:"passages"`
	Partial       bool                `json:"partial"` // it has more facts than are here
}

// Empty reports whether nothing is known of the entity.
func (p *Profile) Empty() bool { return len(p.facts())+len(p.Lessons)+len(p.Passages) == 0 }

func (p *Profile) facts() []graph.Fact {
	return slices.Concat(p.Holds, p.Disputed, p.Changed, p.Upcoming)
}

// About returns the page on an entity, as view sees it.
func About(ctx context.Context, g *read.Graph, view graph.View, entity string) (Profile, error) {
	if entity = strings.TrimSpace(entity); entity == "" || len(entity) > graph.MaxNameBytes {
		return Profile{}, fmt.Errorf("%w: name an entity, in 1 to %d bytes", graph.ErrInvalid, graph.MaxNameBytes)
	}
	view.All = false
	p := Profile{Entity: entity, Community: []string{}, Lessons: []Result{}, Passages: []Result{}}
	var around []graph.Fact
	var keys []graph.Key
	err := g.Read(ctx, view, func(s *read.Snapshot) (err error) {
		keys = s.Entities(entity)
		if around, err = surroundings(s, entity); err != nil {
			return err
		}
		return p.addFacts(s)
	})
	if err != nil {
		return Profile{}, err
	}
	p.addCommunity(community.Find(around), keys)
	if p.MentionedWith, err = mention.With(ctx, g, view, entity); err != nil {
		return Profile{}, err
	}
	err = p.addPassages(ctx, g, view)
	return p, err
}

func (p *Profile) addFacts(s *read.Snapshot) error {
	var refs []graph.Ref
	for _, snapshot := range []*read.Snapshot{s, s.WithAll()} { // apart, so that a long past does not hide the present
		edges, err := snapshot.Edges(graph.EdgeQuery{Entities: []graph.Key{s.Key(p.Entity)}, PerPredicate: profileEdges})
		if err != nil {
			return err
		}
		for _, edge := range edges {
			refs = append(refs, edge.Fact)
		}
	}
	facts, err := s.WithAll().Facts(distinct(refs))
	if err != nil {
		return err
	}
	byStatus := map[graph.Status][]graph.Fact{}
	for _, f := range facts {
		unsaid := f.Status == graph.Upcoming && len(f.Sources) > 0 && f.Sources[0].Said > s.View().AsOf
		if !f.Valid.Empty() && !unsaid {
			byStatus[f.Status] = append(byStatus[f.Status], f)
		}
	}
	holds, contradicted := partContradicted(byStatus[graph.Current])
	p.Holds = p.first(profileFacts, holds, weightiestFirst)
	slices.SortStableFunc(p.Holds, func(a, b graph.Fact) int { return cmp.Compare(a.Predicate, b.Predicate) })
	p.Disputed = p.first(profileFacts/3, append(contradicted, byStatus[graph.Disputed]...), weightiestFirst)
	p.Changed = p.first(profileFacts/3, byStatus[graph.Deprecated], func(a, b graph.Fact) int {
		return cmp.Compare(b.Valid.Until, a.Valid.Until)
	})
	p.Upcoming = p.first(profileFacts/3, byStatus[graph.Upcoming], func(a, b graph.Fact) int {
		return cmp.Compare(a.Valid.From, b.Valid.From)
	})
	return cmp.Or(s.Cite(p.Holds), s.Cite(p.Disputed), s.Cite(p.Changed), s.Cite(p.Upcoming))
}

// partContradicted sets apart the facts that deny another, or that another denies.
func partContradicted(facts []graph.Fact) (rest, contradicted []graph.Fact) {
	opposed := map[int]bool{}
	for i := range facts {
		if !vocab.Negative(facts[i].Predicate) {
			continue
		}
		for j := range facts {
			if facts[i].ObjectKey == facts[j].ObjectKey && facts[i].Denies(&facts[j]) {
				opposed[i], opposed[j] = true, true
			}
		}
	}
	for i, f := range facts {
		if opposed[i] {
			contradicted = append(contradicted, f)
		} else {
			rest = append(rest, f)
		}
	}
	return rest, contradicted
}

func weightiestFirst(a, b graph.Fact) int {
	return cmp.Or(
		cmp.Compare(b.Scope.Narrowness(), a.Scope.Narrowness()), cmp.Compare(b.Importance, a.Importance),
		len(b.Sources)-len(a.Sources), cmp.Compare(b.Said, a.Said),
	)
}

// first returns the first n facts in an order, and notes whether that leaves any out.
func (p *Profile) first(n int, facts []graph.Fact, order func(a, b graph.Fact) int) []graph.Fact {
	slices.SortFunc(facts, func(a, b graph.Fact) int { return cmp.Or(order(a, b), cmp.Compare(a.ID, b.ID)) })
	p.Partial = p.Partial || len(facts) > n
	return append([]graph.Fact{}, facts[:min(n, len(facts))]...)
}

// surroundings returns the facts near an entity: enough to find its community without reading the whole graph.
func surroundings(s *read.Snapshot, entity string) ([]graph.Fact, error) {
	var refs []graph.Ref
	queue, steps := []graph.Key{s.Key(entity)}, map[graph.Key]int{s.Key(entity): 0}
	for ; len(queue) > 0 && steps[queue[0]] < surroundingSteps && len(refs) < surroundingFacts; queue = queue[1:] {
		edges, err := s.Edges(graph.EdgeQuery{Entities: queue[:1], PerEntity: profileEdges})
		if err != nil {
			return nil, err
		}
		for _, edge := range edges {
			refs = append(refs, edge.Fact)
			if _, seen := steps[edge.Other]; !seen {
				steps[edge.Other], queue = steps[queue[0]]+1, append(queue, edge.Other)
			}
		}
	}
	return s.Facts(distinct(refs))
}

// addCommunity lists those who share a community with the entity, which has the given keys.
func (p *Profile) addCommunity(communities []community.Community, keys []graph.Key) {
	for _, c := range communities {
		if !slices.ContainsFunc(keys, c.Has) {
			continue
		}
		for _, m := range c {
			if !slices.Contains(keys, m.Key) && len(p.Community) < profileMembers {
				p.Community = append(p.Community, m.Name)
			}
		}
	}
}

// addPassages adds the best passages that name the entity, or that one of its facts was read from.
func (p *Profile) addPassages(ctx context.Context, g *read.Graph, view graph.View) error {
	name := names.Fold(p.Entity) // "the billing service" is also named by "billing"
	results, err := Recall(ctx, g, view, Request{Query: name, Kind: KindPassage, Limit: profileRecalled}, Models{})
	if err != nil {
		return err
	}
	facts := p.facts()
	for _, r := range results {
		if len(r.Sources) == 0 || !namesEntity(r, name) && !quotedBy(r, facts) {
			continue
		}
		view.Scopes = []graph.Scope{r.Scope}
		episode, err := g.Episode(ctx, view, r.Sources[0].Episode)
		if err != nil {
			return err
		}
		list := &p.Passages
		if slices.Contains([]string{"lesson", "procedure", "feedback"}, episode.Kind) {
			list = &p.Lessons
		}
		summary := episode.Batch != "" && episode.Kind == "reference" // an older copy of what this page says
		if !summary && len(*list) < profilePassages {
			*list = append(*list, r)
		}
	}
	return nil
}

func namesEntity(r Result, entity string) bool {
	has, wanted := text.Terms(r.Speaker+" "+r.Title+" "+r.Text), text.Terms(entity)
	return len(wanted) > 0 &&
		!slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(has, term) })
}

func quotedBy(r Result, facts []graph.Fact) bool {
	return slices.ContainsFunc(facts, func(f graph.Fact) bool {
		return slices.ContainsFunc(f.Sources, func(s graph.Source) bool {
			return s.Episode == r.Sources[0].Episode && s.Quote != "" && strings.Contains(r.Text, s.Quote)
		})
	})
}
