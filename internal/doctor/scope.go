package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/text"
)

// FormerScopes returns the scopes in the store that dir's repository had before its first commit, its first remote
// or its .yore.toml, unless they are read by default.
func (p Patient) FormerScopes(ctx context.Context, dir string) ([]graph.Scope, error) {
	names, err := project.FormerNames(dir)
	if len(names) == 0 {
		return nil, err
	}
	stored, err := ops.ScopeNames.Call(ctx, p.Service, ops.View{}, ops.Nothing{})
	if err != nil {
		return nil, err
	}
	var former []graph.Scope
	for _, scope := range stored.Scopes {
		if slices.Contains(p.ScopesIn(ops.View{}), scope) ||
			!slices.ContainsFunc(names, func(name string) bool { return scope == graph.Scope("project:"+name) }) {
			continue
		}
		stats, err := ops.Stats.Call(ctx, p.Service, ops.View{Scopes: []graph.Scope{scope}}, ops.Nothing{})
		if err != nil {
			return former, err
		}
		if stats.Episodes > 0 { // else only the trace of a move or a purge is left
			former = append(former, scope)
		}
	}
	return former, nil
}

// MoveAdvice says how to bring a former scope's memory along.
func MoveAdvice(former, current graph.Scope) string {
	return fmt.Sprintf("This repository has memory under an earlier name. Run yore scopes move %q %q", former, current)
}

// examineScope looks for former scopes of the working directory, if its scope is the one that writes go to.
func (p Patient) examineScope(ctx context.Context, view ops.View) Finding {
	scopes := p.ScopesIn(view)
	detail := fmt.Sprintf("writes go to %s; reads see %s", scopes[0], text.List(scopes))
	if here, _ := ops.ScopeOf("."); here == scopes[0] {
		if former, _ := p.FormerScopes(ctx, "."); len(former) > 0 { // the store's finding reports an error
			return Finding{Part: "scope", Health: Limited, Detail: detail, Advice: MoveAdvice(former[0], here)}
		}
	}
	return Finding{Part: "scope", Health: Healthy, Detail: detail}
}
