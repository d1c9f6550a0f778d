package ops

import (
	"fmt"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A View chooses what a read sees. The zero value is what holds now in the default scopes. A year, a month or a day
// stands for its last instant.
type View struct {
	Scopes  []graph.Scope // exactly these; by default the memory's own scope, User, Org and Options.AlsoRead
	AsOf    temporal.Date // what was true then; KnownAt by default
	KnownAt temporal.Date // as the store believed then; now by default
	All     bool          // past and upcoming facts, and expired sessions, too
}

// Times are those of a view, as a request spells them.
type Times struct {
	AsOf    string `json:"as_of,omitempty"    jsonschema:"what was true at this time, such as 2024-12 or yesterday"`
	KnownAt string `json:"known_at,omitempty" jsonschema:"what the store believed at this time"`
	All     bool   `json:"all,omitempty"      jsonschema:"past and upcoming facts, and expired sessions, too"`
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
func ParseDate(text string) (temporal.Date, error) {
	if text == "" {
		return temporal.Date{}, nil
	}
	return temporal.ParseRelative(text, time.Now())
}

// ProjectScope returns the scope of the project with that name.
func ProjectScope(name string) (graph.Scope, error) { return graph.ParseScope("project:" + name) }

// ProjectScopes is [ProjectScope] for names that are known to be good.
func ProjectScopes(names []string) []graph.Scope {
	scopes := make([]graph.Scope, len(names))
	for i, name := range names {
		scopes[i] = graph.Scope("project:" + name)
	}
	return scopes
}
