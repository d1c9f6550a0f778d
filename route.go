package yore

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A router finds the scope of each transcript by its working directory.
type router struct {
	fallback Scope             // for a directory that cannot be placed
	keep     func(Scope) Scope // where the transcripts of a scope are kept
	scopes   map[string]Scope
	unplaced []string
}

func (r *router) scope(dir string) (Scope, error) {
	if scope, known := r.scopes[dir]; known {
		return scope, nil
	}
	scope, err := scopeOfPast(dir)
	if err != nil {
		return "", err
	}
	if scope == "" {
		r.unplaced = append(r.unplaced, dir)
	}
	r.scopes[dir] = r.keep(cmp.Or(scope, r.fallback))
	return r.scopes[dir], nil
}

// scopeOfPast is [ScopeOf] for a directory that may be gone, or another machine's. It returns "" for such a one,
// unless a repository around it remains.
func scopeOfPast(dir string) (Scope, error) {
	if onNetwork := strings.HasPrefix(filepath.FromSlash(dir), `\\`); onNetwork || !filepath.IsAbs(dir) {
		return "", nil
	}
	scope, err := ScopeOf(dir)
	if _, gone := os.Stat(dir); gone != nil && scope == User {
		return "", nil
	}
	return scope, err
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
