package read

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

const (
	nearEarlier = 5 // claims shown beside a new one
	nearLater   = 2
	nearRemoved = 12 // earlier claims shown beside a removal, which may end all that was said of a thing
	nearPool    = 40 // facts that each way of searching brings
	nearestText = 4  // passages whose facts are near in meaning
)

// Docket returns the claims of some episodes of one scope, each with the claims of other episodes that are nearest to it
// by entity, words and meaning. Whether those still hold makes no difference.
func (g *Graph) Docket(ctx context.Context, scope graph.Scope, episodes []string) (graph.Docket, error) {
	var docket graph.Docket
	counted := map[uint64]bool{}
	for _, id := range episodes { // a read for each, so that writers are not kept waiting
		if err := g.Read(ctx, Everything([]graph.Scope{scope}, temporal.Forever-1), func(s *Snapshot) error {
			return (&clerk{s, scope, &docket, counted, ""}).file(id)
		}); err != nil {
			return graph.Docket{}, err
		}
	}
	return docket, nil
}

// A clerk adds one episode to a docket.
type clerk struct {
	*Snapshot
	scope     graph.Scope
	docket    *graph.Docket
	counted   map[uint64]bool // the readings that the docket has counted
	extractor string
}

func (c *clerk) file(id string) error {
	states, err := c.states(c.scope, []string{id})
	if err != nil {
		return err
	}
	r := states[id].Current()
	if r == nil || r.Reading == nil {
		return nil
	}
	c.extractor = r.Reading.Reading.Extractor
	alike, err := c.factsAlike(id)
	if err != nil {
		return err
	}
	for _, claim := range r.Reading.Claims() {
		if !isExhibit(&claim) {
			continue
		}
		x := c.exhibit(r.Reading, claim, r.Episode)
		near, err := c.near(&x, alike)
		if err != nil {
			return err
		}
		c.docket.Cases = append(c.docket.Cases, graph.Case{Exhibit: x, Near: near})
	}
	return nil
}

// isExhibit reports whether a new claim is put before the model.
func isExhibit(c *graph.Claim) bool { return !c.Ended && !graph.Blank(c.Subject) }

// exhibit also counts how the claims of the holder fared, if the docket's model made them.
func (c *clerk) exhibit(holder *derive.Entry, claim graph.Claim, e *graph.Episode) graph.Exhibit {
	if r := holder.Reading; r != nil && r.Extractor == c.extractor && !c.counted[holder.Seq] {
		c.counted[holder.Seq] = true
		c.docket.Kept += r.Proposed - len(r.Rejected)
		c.docket.Rejected += len(r.Rejected)
	}
	x := graph.Exhibit{Claim: claim, Episode: e.ID, Said: temporal.At(e.At), Undated: e.Dating == graph.DateOfFile}
	if e.Dating == graph.DateStated {
		x.Day = e.At.Format(time.DateOnly)
	}
	// Captured turns have no ids.
	says := func(t graph.Turn) bool { return t.ID == claim.Turn && strings.Contains(t.Text, claim.Quote) }
	if at := slices.IndexFunc(e.Turns, says); at >= 0 {
		x.Speaker = e.Turns[at].Speaker
	}
	return x
}

// near returns the claims that are nearest to x: some that were said earlier, and fewer that were said later.
func (c *clerk) near(x *graph.Exhibit, alike []graph.Ref) ([]graph.Exhibit, error) {
	byWords, err := c.factsWorded(text.Terms(x.Text() + " " + cmp.Or(x.Statement, x.Quote)))
	if err != nil {
		return nil, err
	}
	byEntity, err := c.factsNaming(c.Key(x.Subject), c.Key(x.Object))
	if err != nil {
		return nil, err
	}
	// Words lead, since they alone tell one claim of a passage or an entity from the next.
	score := map[graph.Ref]float64{}
	addRanks := func(refs []graph.Ref) {
		for rank, ref := range refs {
			score[ref] += 1 / float64(rank+4)
		}
	}
	addRanks(byWords)
	for _, refs := range [][]graph.Ref{byEntity, alike} {
		for _, ref := range refs {
			score[ref] += 0.1 / math.Sqrt(float64(len(refs)))
		}
	}
	room := map[bool]int{false: nearEarlier, true: nearLater}
	if vocab.Removes(x.Predicate) { // what it removes counts for more than why
		byObject, err := c.factsWorded(text.Terms(x.Object))
		if err != nil {
			return nil, err
		}
		addRanks(byObject)
		room[false] = nearRemoved
	}
	facts, err := c.Facts(slices.Collect(maps.Keys(score)))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(facts, func(a, b graph.Fact) int {
		return cmp.Or(cmp.Compare(score[b.Ref], score[a.Ref]), cmp.Compare(b.Said, a.Said), cmp.Compare(a.Text(), b.Text()))
	})
	var near []graph.Exhibit
	for _, f := range facts {
		source := nearestSource(f.Sources, x.Said)
		if later := source.Said > x.Said; room[later] > 0 {
			other, err := c.exhibitOf(source)
			if err != nil {
				return nil, err
			}
			if other != nil && other.Episode != x.Episode {
				near, room[later] = append(near, *other), room[later]-1
			}
		}
	}
	return near, nil
}

// nearestSource returns the last source that was said before t, or else the first.
func nearestSource(sources []graph.Source, t temporal.Instant) graph.Source {
	at, _ := slices.BinarySearchFunc(sources, t, func(s graph.Source, t temporal.Instant) int { return cmp.Compare(s.Said, t) })
	return sources[max(at-1, 0)]
}

// exhibitOf returns nil for a claim that names no subject, or that consolidation derived.
func (c *clerk) exhibitOf(source graph.Source) (*graph.Exhibit, error) {
	holder, claim, err := c.Log.Claim(source.Claim)
	if err != nil || graph.Blank(claim.Subject) {
		return nil, err
	}
	e, err := c.episodeOf(holder)
	if err != nil || e.Derived() {
		return nil, err
	}
	return new(c.exhibit(holder, *claim, e)), nil
}

func (s *Snapshot) factsWorded(words []string) ([]graph.Ref, error) {
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	stats, err := s.TermStats(graph.KindFact, words)
	if err != nil {
		return nil, err
	}
	terms := make([]graph.Term, len(words))
	for i, word := range words {
		terms[i] = graph.Term{Text: word, Weight: math.Log(float64(stats.Docs+1) / (float64(stats.Frequency[i]) + 0.5))}
	}
	hits, err := s.Match(graph.KindFact, terms, nearPool)
	refs := make([]graph.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return refs, err
}

func (s *Snapshot) factsNaming(entities ...graph.Key) ([]graph.Ref, error) {
	edges, err := s.Edges(graph.EdgeQuery{Entities: entities, PerEntity: nearPool})
	refs := make([]graph.Ref, len(edges))
	for i, e := range edges {
		refs[i] = e.Fact
	}
	return refs, err
}

// factsAlike returns the facts of the passages that are closest in meaning to an episode's first, if it has a vector.
func (c *clerk) factsAlike(episode string) ([]graph.Ref, error) {
	spaces, err := c.Store.Embedded(c.scope)
	if err != nil || len(spaces) == 0 {
		return nil, err
	}
	space := slices.MaxFunc(slices.Collect(maps.Keys(spaces)), func(a, b graph.Space) int { return cmp.Compare(spaces[a], spaces[b]) })
	first, err := c.firstPassage(c.scope, episode)
	if err != nil {
		return nil, err
	}
	vectors, err := c.Store.Vectors(c.scope, space, []uint32{first.Num})
	if err != nil || len(vectors) == 0 {
		return nil, err
	}
	similar, err := c.Nearest(space, vectors[0].Vector, nearestText+1)
	if err != nil {
		return nil, err
	}
	var passages []graph.Ref
	for _, s := range similar {
		passages = append(passages, s.Ref)
	}
	facts, err := c.FactsFrom(slices.DeleteFunc(passages, func(ref graph.Ref) bool { return ref == first }))
	return slices.Concat(slices.Collect(maps.Values(facts))...), err
}
