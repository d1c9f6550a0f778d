package dream

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// episodePage is how many episodes are read at a time.
const episodePage = 2048

// Options shape one run.
type Options struct {
	DryRun bool
	Scopes []graph.Scope // only these are written to; none means all

	// Apart keeps each project to itself, as in a team, where they have different readers and are no one's habit.
	Apart bool

	Here graph.Scope // the project whose files are at hand, if any
	Root string      // the top of its repository

	Model llm.Model   // words lessons, if it is not nil
	Warn  func(error) // hears of a model that failed, and must be set if Model is
}

// writes leaves out sessions, which do not last long enough to be worth it.
func (o Options) writes(scope graph.Scope) bool {
	return !strings.HasPrefix(string(scope), "session:") && (len(o.Scopes) == 0 || slices.Contains(o.Scopes, scope))
}

// Run brings what is derived up to date with the rest of memory, as one batch.
func Run(ctx context.Context, g *write.Graph, opts Options) (Report, error) {
	stored, err := g.Derivations(ctx)
	if err != nil {
		return Report{}, err
	}
	wanted, err := derive(ctx, g, opts)
	if err != nil {
		return Report{}, err
	}
	stored = slices.DeleteFunc(stored, func(d read.Derivation) bool { return !opts.writes(d.Scope) })
	changes := plan(wanted, stored, opts)
	review, err := proposals(ctx, g, opts)
	if err != nil || opts.DryRun || len(changes) == 0 {
		return Report{Changes: changes, Review: review}, err
	}
	word(ctx, changes, opts)
	report, err := apply(ctx, g, changes)
	report.Review = review
	return report, err
}

// derive returns every episode that follows from memory as it stands.
func derive(ctx context.Context, g *write.Graph, opts Options) ([]graph.Episode, error) {
	scopes, err := g.Scopes(ctx)
	if err != nil {
		return nil, err
	}
	wanted, err := lessons(ctx, g)
	if err != nil {
		return nil, err
	}
	var tastes habits
	for _, scope := range scopes {
		facts, err := currentFacts(ctx, g, scope)
		if err != nil {
			return nil, err
		}
		if tastes.note(scope, facts); !opts.writes(scope) {
			continue
		}
		found := topics(facts)
		if found = append(found, observations(facts)...); scope == opts.Here && opts.Root != "" {
			found = append(found, missing(opts.Root, facts)...)
		}
		for _, e := range found {
			e.Scope = scope
			wanted = append(wanted, e)
		}
	}
	if !opts.Apart {
		wanted = append(wanted, tastes.episodes()...)
	}
	return slices.DeleteFunc(wanted, func(e graph.Episode) bool { return !opts.writes(e.Scope) }), nil
}

func currentFacts(ctx context.Context, g *write.Graph, scope graph.Scope) (facts []graph.Fact, _ error) {
	view := graph.View{Scopes: []graph.Scope{scope}, AsOf: temporal.At(g.Clock()), KnownAt: temporal.Forever}
	for f, err := range g.Facts(ctx, view, graph.Filter{}) {
		if err != nil {
			return nil, err
		}
		facts = append(facts, f)
	}
	return facts, nil
}

// derivedID names a derived episode by what it is about, so that every run, on every machine, names it alike.
func derivedID(kind string, about ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, about...))
	return fmt.Sprintf("dream-%s-%x", kind, sum[:6])
}
