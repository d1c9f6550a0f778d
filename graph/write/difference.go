package write

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

var errPreview = errors.New("only a preview")

// CommitCorrection commits what write does to a scope, and reports its effect on the facts that hold now. A preview commits nothing.
func (g *Graph) CommitCorrection(
	ctx context.Context, scope graph.Scope, preview bool, write func(*Commit, *graph.Correction) error,
) (graph.Correction, error) {
	var result graph.Correction
	_, err := g.Commit(ctx, []graph.Scope{scope}, func(c *Commit) (err error) {
		before := c.head.Known
		c.changed = map[graph.Ref]bool{}
		if err := write(c, &result); err != nil {
			return err
		}
		if result.Difference, err = c.difference(result.Scope, before); err == nil && preview {
			return errPreview
		}
		return err
	})
	if err != nil && !errors.Is(err, errPreview) {
		return graph.Correction{}, err
	}
	return result, nil
}

// difference compares the facts that c changed with what was known of them before.
func (c *Commit) difference(scope graph.Scope, before temporal.Instant) (graph.Difference, error) {
	var refs []graph.Ref
	for ref := range c.changed {
		refs = append(refs, ref)
	}
	slices.SortFunc(refs, func(a, b graph.Ref) int { return int(a.Num) - int(b.Num) })
	var sides [2][]graph.Fact
	for i, known := range []temporal.Instant{before, temporal.Forever} {
		s, err := read.NewSnapshot(c.store, c.Log, graph.View{
			Scopes: []graph.Scope{scope}, AsOf: c.Now, KnownAt: known,
		})
		if err == nil {
			sides[i], err = s.Facts(refs)
		}
		if err == nil {
			err = s.Cite(sides[i])
		}
		if err != nil {
			return graph.Difference{}, err
		}
	}
	// A fact that is merely renamed, or joined with another, still rests on one of the same claims.
	return graph.Difference{
		Added: read.Unsupported(sides[1], sides[0]), Retired: read.Unsupported(sides[0], sides[1]),
	}, nil
}

// Amend appends, as one change, the records that decide makes of what the scopes hold. They must be of one scope.
func (g *Graph) Amend(
	ctx context.Context, scopes []graph.Scope, decide func(*read.Snapshot) ([]*derive.Entry, error),
) (graph.Correction, error) {
	view := read.Everything(scopes, temporal.At(g.Clock()))
	var planned []*derive.Entry
	if err := g.Read(ctx, view, func(s *read.Snapshot) (err error) { // so that a mistyped id creates no store
		planned, err = decide(s)
		return err
	}); err != nil {
		return graph.Correction{}, err
	}
	return g.CommitCorrection(ctx, planned[0].Scope, false, func(c *Commit, result *graph.Correction) error {
		s, err := read.NewSnapshot(c.store, c.Log, view)
		if err != nil {
			return err
		}
		entries, err := decide(s)
		if err != nil {
			return err
		}
		result.Scope = entries[0].Scope
		return c.write(entries...)
	})
}

// explainRetirements says of each fact that c retired what it was, and what to retract to have it back.
func (c *Commit) explainRetirements() error {
	named := c.outcome.Retirements
	c.outcome.Retirements = nil
	for _, r := range named {
		if r.Undo != "" { // a passage
			c.outcome.Retirements = append(c.outcome.Retirements, r)
			continue
		}
		s, err := read.NewSnapshot(c.store, c.Log, read.Everything([]graph.Scope{r.Scope}, c.Now))
		if err != nil {
			return err
		}
		f, err := s.Fact(r.ID)
		if err != nil {
			return err
		} else if f.Ending().By == (graph.ClaimRef{}) { // a later record of the commit undid it
			continue
		}
		by, _, err := c.Log.Claim(f.Ending().By)
		if err != nil {
			return err
		}
		if r.Text, r.Undo = f.Text(), cmp.Or(f.SupersededBy, by.Name().ID); by.Verdict != nil {
			r.Undo = by.Verdict.ID()
		}
		c.outcome.Retirements = append(c.outcome.Retirements, r)
	}
	return nil
}
