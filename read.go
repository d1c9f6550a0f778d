package yore

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/cayley"
	"github.com/yore/yore/graph/export"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/remote"
	"github.com/yore/yore/query"
)

// Recall returns the facts and passages that bear on a question, best first, and nothing if none does.
func (m *Memory) Recall(ctx context.Context, view View, req Request) ([]Result, error) {
	if m.server != nil && len(req.Without) == 0 {
		return m.recallRemotely(ctx, view, req)
	}
	return query.Recall(ctx, m.graph.Graph, m.resolve(view), req, m.opts.recallModels())
}

// Channels lists the channels that a [Request] can do without.
func Channels() []Channel { return query.Channels() }

// Facts lists the facts in view by subject, predicate and start. The filter's entity may stand on either side.
func (m *Memory) Facts(ctx context.Context, view View, filter Filter) ([]Fact, error) {
	if m.server != nil {
		return m.getFacts(ctx, "facts", view, filterArgs(filter))
	}
	var facts []Fact
	for fact, err := range m.graph.Facts(ctx, m.resolve(view), filter) {
		if err != nil {
			return nil, err
		}
		facts = append(facts, fact)
	}
	return read.SortFacts(facts), nil
}

// EachFact yields what [Memory.Facts] returns, in bounded memory. It does not hold the store while it yields.
func (m *Memory) EachFact(ctx context.Context, view View, filter Filter) iter.Seq2[Fact, error] {
	if m.server != nil {
		return remote.Each[Fact](ctx, m.server, "facts", "facts", m.viewArgs(view).With(filterArgs(filter)))
	}
	return m.graph.SortedFacts(ctx, m.resolve(view), filter)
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

// Neighbors returns the facts within depth edges of entity, in either direction.
func (m *Memory) Neighbors(ctx context.Context, view View, entity string, depth int) ([]Fact, error) {
	if m.server != nil {
		return m.getFacts(ctx, "neighbors", view, args{"entity": entity, "depth": depth})
	}
	return query.Neighbors(ctx, m.graph.Graph, m.resolve(view), entity, depth)
}

// Path returns a shortest chain of facts between two entities, in order, or nothing if there is none.
func (m *Memory) Path(ctx context.Context, view View, from, to string) ([]Fact, error) {
	if m.server != nil {
		return m.getFacts(ctx, "path", view, args{"from": from, "to": to})
	}
	return query.Path(ctx, m.graph.Graph, m.resolve(view), from, to)
}

// GizmoLimits bound the time and memory of a script. The zero value has defaults.
type GizmoLimits = cayley.Limits

// Gizmo runs a script in Cayley's query language on the facts in view, and returns what it emits.
func (m *Memory) Gizmo(ctx context.Context, view View, script string, limits GizmoLimits) ([]json.RawMessage, error) {
	return cayley.Gizmo(ctx, m.allFacts(ctx, view), script, limits)
}

// ExportFormats lists the formats that [Memory.Export] writes.
func ExportFormats() []string { return append(export.Formats(), MarkdownFormat, logFormat) }

var errTooLargeForHTML = fmt.Errorf(
	"%w: the format html holds at most %d facts: export one scope or the facts around an entity, or run yore serve",
	graph.ErrInvalid, export.MaxHTMLFacts)

// Export streams the facts in view to w. It does not hold the store while it writes.
//
// The format "log" holds the records instead, of every scope unless view names some. [Memory.Ingest] reads it.
func (m *Memory) Export(ctx context.Context, view View, w io.Writer, format string) error {
	if m.server != nil {
		return m.exportRemotely(ctx, view, w, format)
	}
	switch format {
	case logFormat:
		return m.exportLog(ctx, view, w)
	case MarkdownFormat:
		site, err := m.site(ctx, view)
		if err != nil {
			return err
		}
		defer site.Close()
		return site.WriteDocument(ctx, w)
	case export.HTML:
		view.All = true // the page moves through time
		if tooMany, err := m.graph.HasMoreFacts(ctx, m.resolve(view), export.MaxHTMLFacts); err != nil {
			return err
		} else if tooMany {
			return errTooLargeForHTML
		}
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
	if format == export.HTML && len(facts) > export.MaxHTMLFacts {
		return errTooLargeForHTML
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
	if m.server != nil {
		return get[Stats](ctx, m, "stats", view, nil)
	}
	return m.graph.Stats(ctx, m.resolve(view))
}

// Scopes lists every scope in the store.
func (m *Memory) Scopes(ctx context.Context) ([]Scope, error) {
	if m.server != nil {
		list, err := remote.Get[scopeList](ctx, m.server, "scopes/names", nil)
		return list.Scopes, err
	}
	return m.graph.Scopes(ctx)
}
