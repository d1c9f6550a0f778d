package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Scope is whose memory a record is: org, user, project:NAME, agent:NAME or session:ID.
type Scope string

// The scopes that have no name.
const (
	Org  Scope = "org"
	User Scope = "user"
)

const maxScopeBytes = 512

// scopeKinds runs from the widest to the narrowest.
var scopeKinds = []string{"org", "user", "project:", "agent:", "session:"}

// ParseScope checks that s is a scope.
func ParseScope(s string) (Scope, error) {
	scope := Scope(s)
	wellFormed := scope.Narrowness() >= 0 && !strings.HasSuffix(s, ":") && strings.TrimSpace(s) == s &&
		len(s) <= maxScopeBytes && utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl)
	if !wellFormed {
		return "", invalidf("%.80q is not a scope: use org, user, project:NAME, agent:NAME or session:ID", s)
	}
	return scope, nil
}

// Narrowness ranks scopes from org, which is 0, to a session. Where scopes disagree, the narrower is shown first.
func (s Scope) Narrowness() int {
	return slices.IndexFunc(scopeKinds, func(kind string) bool {
		return string(s) == kind || strings.HasSuffix(kind, ":") && strings.HasPrefix(string(s), kind)
	})
}

// projectName returns "shop" for project:example.com/acme/shop, and "" for a scope that is no project.
func (s Scope) projectName() string {
	if name, ok := strings.CutPrefix(string(s), "project:"); ok {
		return path.Base(name)
	}
	return ""
}
