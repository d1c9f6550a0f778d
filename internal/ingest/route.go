package ingest

import (
	"cmp"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

// A router finds the scope of each transcript by its working directory.
type router struct {
	fallback graph.Scope                   // for a directory that cannot be placed
	keep     func(graph.Scope) graph.Scope // where the transcripts of a scope are kept
	scopes   map[string]graph.Scope
	unplaced []string
}

func (r *router) scope(dir string) (graph.Scope, error) {
	if scope, known := r.scopes[dir]; known {
		return scope, nil
	}
	scope, err := ops.ScopeOfPast(dir)
	if err != nil {
		return "", err
	}
	if scope == "" {
		r.unplaced = append(r.unplaced, dir)
	}
	r.scopes[dir] = r.keep(cmp.Or(scope, r.fallback))
	return r.scopes[dir], nil
}

// explain tells of the transcripts that were not placed by their directory.
func (r *router) explain(notice func(string)) {
	if len(r.unplaced) == 0 {
		return
	}
	where := fmt.Sprintf("%.200q, which is", r.unplaced[0])
	if others := len(r.unplaced) - 1; others > 0 {
		where = fmt.Sprintf("%.200q and %d more, which are", r.unplaced[0], others)
	}
	notice(fmt.Sprintf("Transcripts from %s not on this machine, went to the scope %s. Give a scope to choose another.",
		where, r.keep(r.fallback)))
}
