package memory

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

// steps are the operations that take more than the store or the server alone.
var steps = ops.NewTable(
	ops.On(ops.Remember, (*Memory).remember),
	ops.On(ops.Ingest, (*Memory).ingest),
	ops.On(ops.Recall, (*Memory).recall),
	ops.On(ops.Merge, (*Memory).merge),
	ops.On(ops.Split, (*Memory).split),
	ops.On(ops.MoveScope, (*Memory).moveScope),
	ops.On(ops.Purge, (*Memory).purge),
	ops.On(ops.Told, (*Memory).Told),
)

// Call implements [ops.Service].
func (m *Memory) Call(ctx context.Context, op *ops.Spec, view ops.View, in, out any) error {
	if steps.Has(op) {
		return steps.Call(ctx, m, op, view, in, out)
	}
	return m.service.Call(ctx, op, view, in, out)
}

// Each implements [ops.Service].
func (m *Memory) Each(ctx context.Context, op *ops.Spec, view ops.View, in any) iter.Seq2[any, error] {
	return m.service.Each(ctx, op, view, in)
}

func (m *Memory) remember(ctx context.Context, view ops.View, in ops.Episodes) (ops.Receipt, error) {
	episodes, err := source.DecodeEpisodes(in.RawMessage)
	if err != nil {
		return ops.Receipt{}, err
	}
	return m.ingest(ctx, view, ops.IngestIn{Episodes: episodes})
}

// ingest puts the episodes that name no scope in the first of view.
func (m *Memory) ingest(ctx context.Context, view ops.View, in ops.IngestIn) (ops.Receipt, error) {
	episodes := slices.Clone(in.Episodes)
	for i := range episodes {
		episodes[i].Scope = cmp.Or(episodes[i].Scope, m.ScopesIn(view)[0])
	}
	return m.RememberLater(ctx, ops.WriteOptions{Observer: ops.ObserverIn(ctx)}, episodes...)
}

// recall tells a server where the asker's days begin.
func (m *Memory) recall(ctx context.Context, view ops.View, in ops.RecallIn) ([]query.Result, error) {
	if _, seconds := time.Now().Zone(); in.UTCOffset == nil && m.store == nil {
		in.UTCOffset = new(seconds / 60)
	}
	return ops.Recall.Call(ctx, m.service, view, in)
}

func (m *Memory) merge(ctx context.Context, view ops.View, in ops.MergeIn) (graph.Correction, error) {
	if _, err := m.OneScope(view); err != nil {
		return graph.Correction{}, err
	}
	for _, name := range []string{in.Alias, in.Into} {
		known, err := ops.ScopeKnowing.Call(ctx, m, view, ops.KnowingIn{Name: name})
		if err != nil {
			return graph.Correction{}, err
		} else if known.Scope != "" {
			return ops.Merge.Call(ctx, m.service, ops.View{Scopes: []graph.Scope{known.Scope}}, in)
		}
	}
	return graph.Correction{}, fmt.Errorf("%w: no fact in %v names %.80q or %.80q: check the spelling and the scope",
		graph.ErrNotFound, m.ScopesIn(view), in.Alias, in.Into)
}

func (m *Memory) split(ctx context.Context, view ops.View, in ops.SplitIn) (graph.Correction, error) {
	if len(view.Scopes) == 0 {
		known, err := ops.ScopeKnowing.Call(ctx, m, view, ops.KnowingIn{Name: in.Alias})
		if err != nil {
			return graph.Correction{}, err
		}
		view.Scopes = []graph.Scope{cmp.Or(known.Scope, m.Scope)} // a built-in alias needs no facts
	}
	return ops.Split.Call(ctx, m.service, view, in)
}

func (m *Memory) moveScope(ctx context.Context, view ops.View, in ops.MoveIn) (write.Move, error) {
	m.TakeInbox(ctx, ops.ObserverIn(ctx))
	move, err := ops.MoveScope.Call(ctx, m.service, view, in)
	if name, isProject := strings.CutPrefix(string(in.From), "project:"); isProject && err == nil && !in.DryRun {
		if slices.Contains(m.Here.Former, name) { // the book may not have heard of the new name yet
			err = m.Book.Note(ctx, m.Here)
		}
		err = cmp.Or(err, m.Book.Moved(ctx, name))
	}
	return move, err
}

// purge looks for episodes and an entity in the default scopes. To erase whole scopes, the caller must name them.
func (m *Memory) purge(ctx context.Context, view ops.View, in ops.PurgeIn) (ops.Erasure, error) {
	if len(view.Scopes) > 0 || !in.All {
		view.Scopes = m.ScopesIn(view)
	}
	return m.PurgeWithInbox(ctx, view, in)
}
