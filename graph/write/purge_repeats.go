package write

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/temporal"
)

// Claims that repeat each other hang together by verdicts, and a verdict goes with either of its episodes. So a purge
// hands those on a claim that goes to a repeat that stays, or the fact would fall apart and what was replaced hold again.

// A bridge is a verdict that takes the place of one that is purged.
type bridge struct {
	graph.Verdict
	scope graph.Scope
}

func (p *purgePlan) noteRepeat(e *derive.Entry) {
	if e.Verdict == nil || e.Verdict.Finding != graph.Repeats || p.All {
		return
	}
	for _, id := range e.EpisodeIDs() {
		if p.episodes[derive.EpisodeName{Scope: e.Scope, ID: id}] {
			p.repeats[e.Scope] = append(p.repeats[e.Scope], id)
		}
	}
}

func (g *Graph) bridges(ctx context.Context, p *purgePlan) (bridges []bridge, _ error) {
	for scope, ids := range p.repeats {
		var states map[string]*derive.EpisodeState
		if err := g.View(ctx, func(r graph.Reader) (err error) {
			states, err = derive.StatesAt(r, derive.NewLogCache(r), scope, ids, temporal.Forever)
			return err
		}); err != nil {
			return nil, err
		}
		goes := func(party graph.Party) bool {
			name := derive.EpisodeName{Scope: scope, ID: party.Episode}
			return p.episodes[name] || p.retold[name]
		}
		for _, v := range handOn(standing(states), goes) {
			if v.Quote = ""; !goes(v.Later) && !goes(v.Earlier) { // the quote may be of what goes
				bridges = append(bridges, bridge{v, scope})
			}
		}
	}
	return bridges, nil
}

// standing returns the verdicts on claims that some episodes are party to, in the order in which they were said.
func standing(states map[string]*derive.EpisodeState) []graph.Verdict {
	byID := map[string]graph.Verdict{}
	for _, state := range states {
		for _, r := range state.Verdicts {
			v, later := r.Verdict, states[r.Verdict.Later.Episode]
			if !r.Overturned && v.Finding != graph.SameEntity && (later == nil || !later.Retracted) {
				byID[v.ID()] = *v
			}
		}
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b graph.Verdict) int {
		return cmp.Or(cmp.Compare(a.Later.Said, b.Later.Said), cmp.Compare(a.ID(), b.ID()))
	})
}

// handOn takes each repeat with a side that goes, and turns the other verdicts on that side to its other one.
func handOn(verdicts []graph.Verdict, goes func(graph.Party) bool) []graph.Verdict {
	for i := range verdicts {
		from, to := verdicts[i].Later, verdicts[i].Earlier
		if !goes(from) {
			from, to = to, from
		}
		if verdicts[i].Finding != graph.Repeats || !goes(from) {
			continue
		}
		for j := range verdicts {
			if v := &verdicts[j]; derive.SameClaim(v.Earlier, from) {
				v.Earlier = to
			}
		}
	}
	return verdicts
}
