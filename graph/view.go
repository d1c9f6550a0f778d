package graph

import (
	"strings"
	"time"

	"github.com/yore/yore/temporal"
)

// A View chooses what a read sees: some scopes, at one point on each axis of time.
type View struct {
	Scopes  []Scope
	AsOf    temporal.Instant // valid time
	KnownAt temporal.Instant // knowledge time; temporal.Forever for all that the store knows
	All     bool             // facts that are past or upcoming at AsOf count too

	Zone *time.Location // in which the reader counts days; nil for UTC

	SessionsSince temporal.Instant // a session scope whose last episode was stored earlier has expired
}

// Admits reports whether something with the given valid time is in view.
func (v View) Admits(valid temporal.Interval) bool { return v.All || valid.Contains(v.AsOf) }

// Knows reports whether something that was believed during known is in view.
func (v View) Knows(known temporal.Interval) bool {
	return known.Contains(min(v.KnownAt, temporal.Forever-1))
}

// WithAll returns v widened to past and upcoming facts.
func (v View) WithAll() View {
	v.All = true
	return v
}

// Expired reports whether a scope is a session that has been quiet for too long to be in view.
func (v View) Expired(scope Scope, row ScopeRow) bool {
	return row.Used && row.Spoken < v.SessionsSince && strings.HasPrefix(string(scope), "session:")
}

// A Filter chooses facts. Its zero value chooses all.
type Filter struct {
	Entity    string `json:"entity,omitempty"    jsonschema:"only facts with this name as subject or object"`
	Predicate string `json:"predicate,omitempty" jsonschema:"only facts with this predicate"`
}
