package yore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/cayley"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/query"
)

// Recall returns the facts and passages that bear on a question, best first, and nothing if none does.
func (m *Memory) Recall(ctx context.Context, view View, req Request) ([]Result, error) {
	return query.Recall(ctx, m.graph, m.resolve(view), req, m.opts.recallModels())
}

// Channels lists the channels that a [Request] can do without.
func Channels() []Channel { return query.Channels() }

// Facts lists the facts in view by subject, predicate and start. The filter's entity may stand on either side.
func (m *Memory) Facts(ctx context.Context, view View, filter Filter) ([]Fact, error) {
	var facts []Fact
	for fact, err := range m.graph.Facts(ctx, m.resolve(view), filter) {
		if err != nil {
			return nil, err
		}
		facts = append(facts, fact)
	}
	slices.SortFunc(facts, bySubject)
	return facts, nil
}

// History lists past, present and upcoming facts, oldest first. Their status is judged at the view's time.
func (m *Memory) History(ctx context.Context, view View, filter Filter) ([]Fact, error) {
	view.All = true
	predicate := vocab.Lookup(filter.Predicate)
	if predicate.Use {
		filter.Predicate = "" // a new version may have been recorded under another predicate of use
	}
	facts, err := m.Facts(ctx, view, filter)
	if predicate.Use {
		facts = lineage(facts, predicate.Name)
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return cmp.Compare(a.Valid.From, b.Valid.From) })
	return facts, err
}

// lineage keeps the facts that have a predicate, and those that took their place in turn.
func lineage(facts []Fact, predicate string) []Fact {
	successors := make(map[string]string, len(facts))
	for _, f := range facts {
		successors[f.ID] = f.SupersededBy
	}
	kept := map[string]bool{}
	for _, f := range facts {
		if f.Predicate == predicate {
			for id := f.ID; id != "" && !kept[id]; id = successors[id] {
				kept[id] = true
			}
		}
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return !kept[f.ID] })
}

// bySubject is a total order that does not depend on when facts arrived.
func bySubject(a, b Fact) int {
	if a.Subject != b.Subject {
		if order := strings.Compare(strings.ToLower(a.Subject), strings.ToLower(b.Subject)); order != 0 {
			return order
		}
	}
	return cmp.Or(
		cmp.Compare(a.Predicate, b.Predicate),
		cmp.Compare(b.Scope.Narrowness(), a.Scope.Narrowness()),
		cmp.Compare(a.Valid.From, b.Valid.From),
		cmp.Compare(a.Object, b.Object),
		cmp.Compare(a.ID, b.ID),
	)
}

// Neighbors returns the facts within depth edges of entity, in either direction.
func (m *Memory) Neighbors(ctx context.Context, view View, entity string, depth int) ([]Fact, error) {
	return query.Neighbors(ctx, m.graph, m.resolve(view), entity, depth)
}

// Path returns a shortest chain of facts between two entities, in order, or nothing if there is none.
func (m *Memory) Path(ctx context.Context, view View, from, to string) ([]Fact, error) {
	return query.Path(ctx, m.graph, m.resolve(view), from, to)
}

// GizmoLimits bound the time and memory of a script. The zero value has defaults.
type GizmoLimits = cayley.Limits

// Gizmo runs a script in Cayley's query language on the facts in view, and returns what it emits.
func (m *Memory) Gizmo(ctx context.Context, view View, script string, limits GizmoLimits) ([]json.RawMessage, error) {
	return cayley.Gizmo(ctx, m.graph.Facts(ctx, m.resolve(view), Filter{}), script, limits)
}

// ExportFormats lists the formats that [Memory.Export] writes.
func ExportFormats() []string { return append(export.Formats(), MarkdownFormat, logFormat) }

// Export streams the facts in view to w. It does not hold the store while it writes.
//
// The format "log" holds the records instead, of every scope unless view names some. [Memory.Ingest] reads it.
func (m *Memory) Export(ctx context.Context, view View, w io.Writer, format string) error {
	switch format {
	case logFormat:
		return m.exportLog(ctx, view, w)
	case MarkdownFormat:
		site, err := m.site(ctx, view)
		if err != nil {
			return err
		}
		return site.WriteDocument(w)
	case export.HTML:
		view.All = true // the page moves through time
	}
	return export.Write(w, format, m.graph.Facts(ctx, m.resolve(view), Filter{}))
}

// ExportAround writes the facts that [Memory.Neighbors] returns, in any format that is a graph.
func (m *Memory) ExportAround(ctx context.Context, view View, w io.Writer, format, entity string, depth int) error {
	if format == logFormat || format == MarkdownFormat {
		return fmt.Errorf("%w: the format %s cannot be limited to an entity: choose a graph format, such as json",
			graph.ErrInvalid, format)
	}
	view.All = view.All || format == export.HTML
	facts, err := m.Neighbors(ctx, view, entity, depth)
	if err != nil {
		return err
	}
	return export.Write(w, format, func(yield func(Fact, error) bool) {
		for _, f := range facts {
			if !yield(f, nil) {
				return
			}
		}
	})
}

// Stats counts the episodes, facts and entities in view.
func (m *Memory) Stats(ctx context.Context, view View) (Stats, error) {
	return m.graph.Stats(ctx, m.resolve(view))
}

// Scopes lists every scope in the store.
func (m *Memory) Scopes(ctx context.Context) ([]Scope, error) {
	return m.graph.Scopes(ctx)
}
