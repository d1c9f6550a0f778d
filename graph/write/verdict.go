package write

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// maxReportedBytes is how much of a replaced passage an outcome shows.
const maxReportedBytes = 200

// Settle records a model's verdicts on the claims of some episodes of a scope, which then await nothing more.
func (g *Graph) Settle(
	ctx context.Context, scope graph.Scope, episodes []string, verdicts []graph.Verdict, answered bool,
) (graph.Outcome, error) {
	return g.Commit(ctx, []graph.Scope{scope}, func(c *Commit) error {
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
	states, err := derive.StatesAt(c.store, c.Log, scope, []string{id}, temporal.Forever)
	return states[id], err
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
	if v.Validate() != nil || slices.ContainsFunc(later.Verdicts, func(r derive.Ruled) bool { return r.Verdict.ID() == v.ID() }) {
		return nil
	}
	return c.WriteBody(graph.TypeVerdict, scope, &v)
}

// replace records the verdict that comes with a new episode, on the word of whoever gave it.
func (c *Commit) replace(e *graph.Episode) error {
	s, err := read.NewSnapshot(c.store, c.Log, read.Everything([]graph.Scope{e.Scope}, c.Now))
	if err != nil {
		return err
	}
	parties, err := s.Parties(e.Replaces)
	if errors.Is(err, graph.ErrNotFound) {
		return graph.NotFoundf("nothing was saved, as %s has no %.80q to replace: copy the id whole, and save into its scope",
			e.Scope, e.Replaces)
	} else if err != nil {
		return err
	}
	later := graph.Party{Episode: e.ID, Said: temporal.At(e.At)}
	for _, earlier := range parties {
		if earlier.Said > later.Said {
			return graph.Invalidf("%.80q was said on %s, and an earlier text cannot replace it: give a later date",
				e.Replaces, earlier.Said.Day())
		}
		v := graph.Verdict{Finding: graph.Replaces, Later: later, Earlier: earlier}
		retired := c.outcome.Retired
		if err := cmp.Or(v.Validate(), c.rule(e.Scope, v)); err != nil {
			return err
		}
		if c.outcome.Retired == retired && earlier.Passage != 0 {
			if err := c.noteOutdated(s, e.Scope, &v); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteOutdated reports the passage that a verdict replaces.
func (c *Commit) noteOutdated(s *read.Snapshot, scope graph.Scope, v *graph.Verdict) error {
	if c.outcome.Outdated++; len(c.outcome.Retirements) >= graph.MostRetirements {
		return nil
	}
	passages, err := s.PassageOf(scope, v.Earlier)
	for _, p := range passages {
		c.outcome.Retirements = append(c.outcome.Retirements,
			graph.Retirement{ID: p.ID, Scope: scope, Text: text.OneLine(p.Text, maxReportedBytes), Undo: v.ID()})
	}
	return err
}

// judgeVerdict overturns the verdict that was found, or upholds it.
func (g *Graph) judgeVerdict(ctx context.Context, overturn bool, found graph.Correction) (graph.Correction, error) {
	return g.CommitCorrection(ctx, found.Scope, false, func(c *Commit, result *graph.Correction) error {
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
