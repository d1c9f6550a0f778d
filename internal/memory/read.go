package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/cayley"
	"github.com/yore/yore/graph/export/markdown"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
)

// Review returns the limit most pressing items of the review queue, and reads no more pages than that takes.
func (m *Memory) Review(ctx context.Context, view ops.View, limit int) (queue review.Queue, _ error) {
	limit, queue.Items = cmp.Or(limit, review.DefaultLimit), []review.Item{}
	for page := (ops.Page{}); ; {
		page.Limit = min(limit-len(queue.Items), ops.MaxPage)
		next, err := ops.Review.Call(ctx, m, view, page)
		queue.Items, queue.Total, page.Cursor = append(queue.Items, next.Items...), next.Total, next.Next
		if err != nil || page.Cursor == "" || len(queue.Items) >= limit {
			return queue, err
		}
	}
}

// Scopes lists every scope in the store, and those that are expired sessions.
func (m *Memory) Scopes(ctx context.Context) (ops.ScopeList, error) {
	return ops.ScopeNames.Call(ctx, m, ops.View{}, ops.Nothing{})
}

// Predicate describes what a word stands for in the first scope of view. Any word is a predicate; an unknown one
// has many values.
func (m *Memory) Predicate(ctx context.Context, view ops.View, word string) (ops.Predicate, error) {
	if err := (&graph.Claim{Subject: "any", Predicate: word, Object: "any"}).Validate(); err != nil {
		return ops.Predicate{}, fmt.Errorf("%w: %.80q is no name for a predicate", graph.ErrInvalid, word)
	}
	all, err := ops.Predicates.Call(ctx, m, view, ops.Nothing{})
	if err != nil {
		return ops.Predicate{}, err
	}
	found := vocab.Lookup(word)
	if at := slices.IndexFunc(all, func(p ops.Predicate) bool {
		return p.Name == found.Name || slices.Contains(p.Synonyms, found.Name)
	}); at >= 0 {
		return all[at], nil
	}
	return ops.PredicateOf(graph.Predicate{Entry: vocab.Entry{Predicate: found}}), nil
}

// Gizmo runs a script in Cayley's query language on the facts in view, and returns what it emits.
func (m *Memory) Gizmo(ctx context.Context, view ops.View, script string, limits cayley.Limits) ([]json.RawMessage, error) {
	return cayley.Gizmo(ctx, ops.Facts.Each(ctx, m, view, graph.Filter{}), script, limits)
}

// ExportMarkdown writes what is in view, with its history, as linked pages in dir. It updates and removes the pages of
// earlier exports, and never touches a file that the user wrote or edited.
func (m *Memory) ExportMarkdown(ctx context.Context, view ops.View, dir string) (markdown.Report, error) {
	site, err := local.Site(ctx, m, m.Settings, view)
	if err != nil {
		return markdown.Report{}, err
	}
	defer site.Close()
	return site.WriteFolder(ctx, dir)
}
