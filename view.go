package yore

import (
	"fmt"
	"slices"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A View chooses what a read sees. The zero value is what holds now in the default scopes. A year, a month or a day
// stands for its last instant.
type View struct {
	Scopes  []Scope // exactly these; by default the memory's own scope, User, Org and Options.AlsoRead
	AsOf    Date    // what was true then; KnownAt by default
	KnownAt Date    // as the store believed then; now by default
	All     bool    // past and upcoming facts, and expired sessions, too
}

// ParseView reads a view as a person or a program writes it. An empty string leaves that time at its default.
func ParseView(scopes []string, asOf, knownAt string) (View, error) {
	var view View
	for _, text := range scopes {
		scope, err := graph.ParseScope(text)
		if err != nil {
			return View{}, err
		}
		view.Scopes = append(view.Scopes, scope)
	}
	var err error
	if view.AsOf, err = ParseDate(asOf); err != nil {
		return View{}, fmt.Errorf("as of: %w", err)
	}
	if view.KnownAt, err = ParseDate(knownAt); err != nil {
		return View{}, fmt.Errorf("known at: %w", err)
	}
	return view, nil
}

// ParseDate reads a date such as "2024", "2024-12", "2025-03-10T09:00:00Z" or, by this machine's clock, "yesterday".
// The empty string is no date.
func ParseDate(text string) (Date, error) {
	if text == "" {
		return Date{}, nil
	}
	return temporal.ParseRelative(text, time.Now())
}

// ScopesIn returns the scopes that a read with view sees.
func (m *Memory) ScopesIn(view View) []Scope {
	named := view.Scopes
	if len(named) == 0 {
		named = append([]Scope{m.opts.Scope, User, Org}, m.opts.AlsoRead...)
		if m.server != nil {
			named = slices.Insert(named, 1, m.opts.Scope.Private())
		}
	}
	var scopes []Scope
	for _, scope := range named {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// resolve fills in the defaults of view.
func (m *Memory) resolve(view View) graph.View {
	v := graph.View{Scopes: m.ScopesIn(view), AsOf: temporal.At(time.Now()), KnownAt: temporal.Forever, All: view.All}
	v.Zone, v.SessionsSince = time.Local, m.sessionCutoff(view)
	if !view.KnownAt.IsZero() {
		v.KnownAt = view.KnownAt.Last()
		v.AsOf = v.KnownAt
	}
	if !view.AsOf.IsZero() {
		v.AsOf = view.AsOf.Last()
	}
	return v
}
