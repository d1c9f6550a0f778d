package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/yore/yore"
)

// explainEmpty says none, and where else to look.
func (a *app) explainEmpty(ctx context.Context, r read, none string) error {
	stored, err := r.Scopes(ctx)
	if err != nil {
		return err
	}
	if len(stored) == 0 {
		a.hint(`The memory is empty. Start with yore remember "some text" or yore ingest FOLDER, or try yore demo.`)
		return nil
	}
	a.hint(none)
	expired, err := r.ExpiredScopes(ctx, stored)
	if err != nil || r.view.All {
		expired = nil
	}
	for _, scope := range r.ScopesIn(r.view) {
		if slices.Contains(expired, scope) {
			a.hint(fmt.Sprintf("%s has expired. Read it with --all, or keep it with yore scopes move.", scope))
		}
	}
	a.hintOtherScopes(r, slices.DeleteFunc(stored, func(s yore.Scope) bool { return slices.Contains(expired, s) }))
	return err
}

// hintOtherScopes names the scopes that the user may not know a read left out.
func (a *app) hintOtherScopes(r read, stored []yore.Scope) {
	const most = 4
	seen := r.ScopesIn(r.view)
	others := slices.DeleteFunc(slices.Clone(stored), func(s yore.Scope) bool { return slices.Contains(seen, s) })
	if chosen := len(r.view.Scopes) > 0; len(others) == 0 || chosen && len(others) < len(stored) {
		return
	}
	names := list(others[:min(most, len(others))])
	if len(others) > most {
		names += fmt.Sprintf(" and %s more", number(len(others)-most))
	}
	a.hint("This read " + list(seen) + ". With --scope you can read " + names + ".")
}
