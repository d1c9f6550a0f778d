package write

import (
	"cmp"
	"context"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

// Settle records a model's verdicts on the claims of some episodes of a scope, which then await nothing more.
func (g *Graph) Settle(
	ctx context.Context, scope graph.Scope, episodes []string, verdicts []graph.Verdict, answered bool,
) (graph.Outcome, error) {
	// Repeats go first, oldest first, so that each later verdict can be pointed at the claim that was repeated.
	verdicts = slices.Clone(verdicts)
	slices.SortStableFunc(verdicts, func(a, b graph.Verdict) int {
		return cmp.Or(cmp.Compare(a.Later.Said, b.Later.Said), cmp.Compare(a.Finding, b.Finding))
	})
	return g.Commit(ctx, func(c *Commit) error {
		for _, v := range verdicts {
			if err := c.rule(scope, v); err != nil {
				return err
			}
		}
		for _, id := range episodes {
			state, err := c.state(scope, id)
			if err == nil && state.Awaits() == graph.StageSettle {
				err = c.WriteBody(graph.TypeSettle, scope, graph.Settlement{Episode: id, Answered: answered})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *Commit) state(scope graph.Scope, id string) (*derive.EpisodeState, error) {
	name := derive.EpisodeName{Scope: scope, ID: id}
	states, err := derive.LoadStates(c.store, c.Log, []derive.EpisodeName{name})
	return states[name], err
}

// rule appends a verdict, unless it is on record or one of its episodes was purged meanwhile.
func (c *Commit) rule(scope graph.Scope, v graph.Verdict) error {
	later, err := c.state(scope, v.Later.Episode)
	if err != nil {
		return err
	}
	earlier, err := c.state(scope, v.Earlier.Episode)
	if err != nil || later.Current() == nil || earlier.Current() == nil {
		return err
	}
	if first, ok := earlier.Repeated(v.Earlier.Triple); ok && v.Finding != graph.SameEntity && v.By != "" {
		v.Earlier = graph.Party{Episode: first.Episode, Triple: first.Triple, Said: v.Earlier.Said}
	}
	idle := v.Finding == graph.Repeats && derive.TripleKey(v.Later.Triple) == derive.TripleKey(v.Earlier.Triple)
	if idle || v.Validate() != nil || slices.ContainsFunc(later.Verdicts, func(r derive.Ruled) bool { return r.Verdict.ID() == v.ID() }) {
		return nil
	}
	return c.WriteBody(graph.TypeVerdict, scope, &v)
}

// Replace records, on the caller's word, that an episode replaces the fact, the passage or the episode that id names.
func (g *Graph) Replace(ctx context.Context, scope graph.Scope, episode, id string) (graph.Correction, error) {
	return g.CommitCorrection(ctx, false, func(c *Commit, result *graph.Correction) error {
		s, err := read.NewSnapshot(c.store, c.Log, read.Everything([]graph.Scope{scope}, c.Now))
		if err != nil {
			return err
		}
		parties, err := s.Parties(id)
		if err != nil {
			return err
		}
		state, err := c.state(scope, episode)
		if err != nil || state.Current() == nil {
			return cmp.Or(err, graph.NotFoundf("the new text was not saved, so it replaces nothing"))
		}
		*result = graph.Correction{Scope: scope, Episode: episode}
		later := graph.Party{Episode: episode, Said: temporal.At(state.Current().Episode.At)}
		for _, earlier := range parties {
			v := graph.Verdict{Finding: graph.Replaces, Later: later, Earlier: earlier}
			if err := cmp.Or(v.Validate(), c.rule(scope, v)); err != nil {
				return err
			}
		}
		return nil
	})
}

// judgeVerdict overturns the verdict that was found, or upholds it.
func (g *Graph) judgeVerdict(ctx context.Context, overturn bool, found graph.Correction) (graph.Correction, error) {
	return g.CommitCorrection(ctx, false, func(c *Commit, result *graph.Correction) error {
		s, err := read.NewSnapshot(c.store, c.Log, read.Everything([]graph.Scope{found.Scope}, c.Now))
		if err != nil {
			return err
		}
		v, err := s.Verdict(found.Verdict)
		if err != nil || v == nil {
			return cmp.Or(err, graph.NotFoundf("the verdict %s was purged", found.Verdict))
		}
		if *result = found; overturn {
			return c.WriteBody(graph.TypeOverturn, found.Scope, &v.Verdict)
		}
		return c.WriteBody(graph.TypeUphold, found.Scope, &v.Verdict)
	})
}
