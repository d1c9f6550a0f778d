package dream

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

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

	Memo *Memo // of the last run, if any. It is brought up to date, and worth keeping if this run writes and succeeds.
}

// writes leaves out sessions, which do not last long enough to be worth it.
func (o Options) writes(scope graph.Scope) bool {
	return !strings.HasPrefix(string(scope), "session:") && (len(o.Scopes) == 0 || slices.Contains(o.Scopes, scope))
}

// searches reports whether the repository of a scope is at hand.
func (o Options) searches(scope graph.Scope) bool { return scope == o.Here && o.Root != "" }

// A run is the state of one call of [Run].
type run struct {
	Options
	graph  *write.Graph
	now    temporal.Instant
	stored []read.Derivation // those that are in question
	wanted []graph.Episode   // all that follows from memory as it stands
	review map[graph.Scope]int
}

// Run brings what is derived up to date with the rest of memory, as one batch.
func Run(ctx context.Context, g *write.Graph, opts Options) (Report, error) {
	opts.Memo = cmp.Or(opts.Memo, &Memo{})
	r := &run{Options: opts, graph: g, now: temporal.At(g.Clock()), review: map[graph.Scope]int{}}
	if err := r.derive(ctx); err != nil {
		return Report{}, err
	}
	changes := plan(r.wanted, r.stored, opts)
	if opts.DryRun || len(changes) == 0 {
		return Report{Changes: changes, Review: r.review}, nil
	}
	word(ctx, changes, opts)
	report, err := apply(ctx, g, changes)
	report.Review = r.review
	return report, err
}

func (r *run) derive(ctx context.Context) (err error) {
	if err := r.Memo.catchUp(ctx, r.graph); err != nil {
		return err
	}
	if r.stored, err = r.graph.Derivations(ctx); err != nil {
		return err
	}
	if r.wanted, err = lessons(ctx, r.graph, r.Memo.Taught); err != nil {
		return err
	}
	scopes, err := r.graph.Scopes(ctx)
	if err != nil {
		return err
	}
	var tastes habits
	for _, scope := range scopes {
		if subjects := subjectsIn(scope); !r.Apart && subjects != nil {
			facts, err := tastesOf(ctx, r.graph, viewOf(scope, r.now), subjects)
			if err != nil {
				return err
			}
			tastes.note(scope, facts)
		}
		if r.writes(scope) {
			if err := r.summarise(ctx, scope); err != nil {
				return err
			}
		}
	}
	r.wanted = slices.DeleteFunc(append(r.wanted, tastes.episodes()...), func(e graph.Episode) bool { return !r.writes(e.Scope) })
	r.stored = slices.DeleteFunc(r.stored, func(d read.Derivation) bool { return !r.writes(d.Scope) })
	return nil
}

// summarise derives what follows from the facts of one scope, and counts what awaits review there.
func (r *run) summarise(ctx context.Context, scope graph.Scope) error {
	if r.Memo.holds(scope, r.now, r.stored, r.Options) {
		r.stored = slices.DeleteFunc(r.stored, func(d read.Derivation) bool { return d.Scope == scope && isSummary(d.ID) })
	} else if err := r.summariseAnew(ctx, scope); err != nil {
		return err
	}
	if waiting := r.Memo.Settled[scope].Review; waiting > 0 {
		r.review[scope] = waiting
	}
	return nil
}

func (r *run) summariseAnew(ctx context.Context, scope graph.Scope) error {
	view := viewOf(scope, r.now)
	queue, err := review.List(ctx, r.graph.Graph, view, 1)
	if err != nil {
		return err
	}
	facts, next, err := currentFacts(ctx, r.graph, view)
	if err != nil {
		return err
	}
	found := append(topics(facts), observations(facts)...)
	if r.searches(scope) {
		found = append(found, missing(r.Root, facts)...)
	}
	for _, e := range found {
		e.Scope = scope
		r.wanted = append(r.wanted, e)
	}
	namesCode := slices.ContainsFunc(facts, func(f graph.Fact) bool { return len(codeNames(&f)) > 0 })
	r.Memo.Settled[scope] = &settled{Until: next, NamesCode: namesCode, Review: queue.Total}
	return nil
}

// isSummary reports whether a derived episode follows from the facts of its own scope alone.
func isSummary(id string) bool {
	return slices.ContainsFunc([]string{"topic", "about", "observation", "missing"}, func(kind string) bool {
		return strings.HasPrefix(id, "dream-"+kind+"-")
	})
}

// derivedID names a derived episode by what it is about, so that every run, on every machine, names it alike.
func derivedID(kind string, about ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, about...))
	return fmt.Sprintf("dream-%s-%x", kind, sum[:6])
}
