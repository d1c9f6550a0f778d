package local

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/briefing"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

func (s *Store) recall(ctx context.Context, view ops.View, in ops.RecallIn) ([]query.Result, error) {
	return query.Recall(ctx, s.Graph.Graph, s.Resolve(view), query.Request(in), s.models().ForRecall())
}

// show counts what was opened, unless the count cannot be kept, as in a read-only folder.
func (s *Store) show(ctx context.Context, view ops.View, in ops.ShowIn) (graph.Excerpt, error) {
	extent := graph.Extent{Full: in.Full}
	if !in.Full || in.Context != nil {
		extent.Context = *cmp.Or(in.Context, new(ops.DefaultContext))
	}
	excerpt, err := s.Graph.Excerpt(ctx, s.Resolve(view), in.ID, extent)
	if err != nil || in.Peek {
		return excerpt, err
	}
	_ = s.countUse(ctx, excerpt)
	return excerpt, nil
}

func (s *Store) episode(ctx context.Context, view ops.View, in ops.ID) (graph.Episode, error) {
	return s.Graph.Episode(ctx, s.Resolve(view), in.ID)
}

func (s *Store) noteParts(ctx context.Context, view ops.View, in ops.NotePartsIn) ([][]read.NotePart, error) {
	view.All = true // a write revives a session that has expired
	return s.Graph.NoteParts(ctx, s.Resolve(view), in.IDs)
}

func (s *Store) notes(ctx context.Context, view ops.View, in ops.Nothing) ([]graph.Episode, error) {
	return collect(s.eachNote(ctx, view, in))
}

func (s *Store) eachNote(ctx context.Context, view ops.View, _ ops.Nothing) iter.Seq2[graph.Episode, error] {
	return s.Graph.Notes(ctx, s.Resolve(view))
}

func (s *Store) context(ctx context.Context, view ops.View, in ops.ContextIn) (ops.Briefing, error) {
	return briefing.AtStart(ctx, s.Graph.Graph, s.Resolve(view), in)
}

func (s *Store) remind(ctx context.Context, view ops.View, in ops.RemindIn) (ops.Briefing, error) {
	view.All = false
	return briefing.AtPrompt(ctx, s.Graph.Graph, s.Resolve(view), s.models(), in)
}

func (s *Store) pins(ctx context.Context, view ops.View, _ ops.Nothing) ([]ops.Pin, error) {
	results, err := briefing.Pins(ctx, s.Graph.Graph, s.Resolve(view))
	pins := make([]ops.Pin, len(results))
	for i, r := range results {
		name := strings.TrimPrefix(r.Sources[0].Episode, ops.PinPrefix)
		pins[i] = ops.Pin{Name: name, Scope: r.Scope, At: r.At, Text: r.Text}
	}
	return pins, err
}
