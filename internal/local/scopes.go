package local

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/mention"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ops"
)

func (s *Store) stats(ctx context.Context, view ops.View, _ ops.Nothing) (read.Stats, error) {
	return s.Graph.Stats(ctx, s.Resolve(view))
}

// scopes counts what is in each scope that the store has or that view reads. It leaves out the expired
// sessions that view does not name, unless it has All.
func (s *Store) scopes(ctx context.Context, view ops.View, in ops.Nothing) ([]ops.ScopeSummary, error) {
	stored, err := s.scopeNames(ctx, view, in)
	if err != nil {
		return nil, err
	}
	read := s.ScopesIn(view)
	var summaries []ops.ScopeSummary
	for _, scope := range s.ScopesIn(ops.View{Scopes: slices.Concat(read, stored.Scopes)}) {
		summary := ops.ScopeSummary{Scope: scope, Read: slices.Contains(read, scope)}
		summary.Expired = slices.Contains(stored.Expired, scope)
		if summary.Expired && !summary.Read && !view.All {
			continue
		}
		view.Scopes = []graph.Scope{scope}
		if summary.Stats, err = s.stats(ctx, view, in); err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	return summaries, nil
}

func (s *Store) scopeNames(ctx context.Context, _ ops.View, _ ops.Nothing) (ops.ScopeList, error) {
	stored, err := s.Graph.Scopes(ctx)
	var expired []graph.Scope
	if len(stored) > 0 && err == nil {
		expired, err = s.Graph.Expired(ctx, s.Resolve(ops.View{Scopes: stored}))
	}
	return ops.ScopeList{Scopes: ops.OrEmpty(stored), Expired: ops.OrEmpty(expired)}, err
}

func (s *Store) scopeKnowing(ctx context.Context, view ops.View, in ops.KnowingIn) (ops.Knowing, error) {
	scope, err := s.Graph.ScopeNaming(ctx, s.ScopesIn(view), in.Name)
	if err != nil || scope != "" {
		return ops.Knowing{Scope: scope}, err
	}
	for _, scope := range s.ScopesIn(view) { // a name that is in no fact may still have links
		links, err := mention.LinksOf(ctx, s.Graph.Graph, s.Resolve(ops.View{Scopes: []graph.Scope{scope}}), in.Name)
		if err != nil || len(links) > 0 {
			return ops.Knowing{Scope: scope}, err
		}
	}
	return ops.Knowing{}, nil
}

func (s *Store) moveScope(ctx context.Context, _ ops.View, in ops.MoveIn) (write.Move, error) {
	move, err := s.Graph.Move(ctx, in.From, in.To, in.DryRun)
	if err != nil || in.DryRun {
		return move, err
	}
	return move, s.Embed(ctx, []graph.Scope{in.To}, ops.ObserverIn(ctx))
}

func (s *Store) audit(ctx context.Context, _ ops.View, req ops.AuditIn) (ops.Trail, error) {
	if req.Limit < 0 || req.Limit > ops.MaxAuditLimit {
		return ops.Trail{}, fmt.Errorf("%w: limit is %d; give 1 to %d", graph.ErrInvalid, req.Limit, ops.MaxAuditLimit)
	}
	if req.Type != "" && !slices.Contains(graph.RecordTypes, graph.RecordType(req.Type)) {
		return ops.Trail{}, fmt.Errorf("%w: no act has the type %.40q: choose one of %v",
			graph.ErrInvalid, req.Type, graph.RecordTypes)
	}
	for _, scope := range req.Scopes {
		if _, err := graph.ParseScope(string(scope)); err != nil {
			return ops.Trail{}, err
		}
	}
	trail := ops.Trail{Acts: []read.Act{}}
	for act, err := range s.Graph.Acts(ctx, req.Scopes, req.After) {
		if err != nil {
			return ops.Trail{}, err
		}
		if req.Author != "" && req.Author != act.Author || req.Type != "" && req.Type != string(act.Type) {
			continue
		}
		if trail.More = len(trail.Acts) == cmp.Or(req.Limit, ops.DefaultAuditLimit); trail.More {
			break
		}
		trail.Acts = append(trail.Acts, act)
	}
	return trail, nil
}

func (s *Store) whoAmI(_ context.Context, view ops.View, _ ops.Nothing) (ops.Identity, error) {
	return ops.Identity{Operator: s.token == nil, Token: s.token, Scopes: s.ScopesIn(view)}, nil
}
