package yore

import (
	"context"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

type (
	// A View chooses the scopes and the times that a read sees. The zero value is what holds now in the default scopes.
	View = ops.View
	// A Scope says whose memory something is: "org", "user", "project:NAME", "agent:NAME" or "session:ID".
	Scope = graph.Scope
	// A Date is a year, a month, a day or an exact instant. Its zero value is no date.
	Date = temporal.Date
)

// The scopes that have no name of their own.
const (
	User = graph.User
	Org  = graph.Org
)

// ParseDate reads a date such as "2024", "2024-12", "2025-03-10T09:00:00Z" or, by this machine's clock, "yesterday".
// The empty string is no date.
func ParseDate(text string) (Date, error) { return ops.ParseDate(text) }

// ScopeOf returns the scope of work done in dir: its project's inside a git repository, else User. Clones, worktrees
// and subfolders of one repository have the same scope.
//
// A .yore.toml that names another project counts once yore scopes allow has been run for the default store.
func ScopeOf(dir string) (Scope, error) {
	store, _ := config.DefaultStore() // with none, nothing was allowed
	m, err := memory.Open(store, Options{}).In(context.Background(), dir)
	if err != nil {
		return "", err
	}
	return m.Scope, m.Close()
}
