package graph

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Scope is whose memory a record is: org, user, project:NAME, agent:NAME or session:ID.
//
// The scope user/NAME is what a person keeps to themselves about project:NAME. A team's store holds each person's user
// scopes apart, as user:PERSON and user:PERSON/NAME.
type Scope string

// The scopes that have no name.
const (
	Org  Scope = "org"
	User Scope = "user"
)

const maxScopeBytes = 512

// scopeKinds runs from the widest to the narrowest.
var scopeKinds = []string{"org", "user", "project:", "user/", "agent:", "session:"}

// ParseScope checks that s is a scope.
func ParseScope(s string) (Scope, error) {
	scope := Scope(s)
	person, own := scope.cutPerson()
	wellFormed := scope.Narrowness() >= 0 && !strings.HasSuffix(s, ":") && own != "user/" && strings.TrimSpace(s) == s &&
		len(own) <= maxScopeBytes && utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl) &&
		(own == scope || isHolderName(person))
	if !wellFormed {
		return "", Invalidf("%.80q is not a scope: use org, user, project:NAME, agent:NAME or session:ID", s)
	}
	return scope, nil
}

// Narrowness ranks scopes from org, which is 0, to a session. Where scopes disagree, the narrower is shown first.
func (s Scope) Narrowness() int {
	own := string(s.Own())
	return slices.IndexFunc(scopeKinds, func(kind string) bool {
		return own == kind || strings.ContainsAny(kind, ":/") && strings.HasPrefix(own, kind)
	})
}

// Private returns where a person keeps what they said while working in s, and have not shared.
func (s Scope) Private() Scope {
	if name, ok := strings.CutPrefix(string(s), "project:"); ok {
		return Scope("user/" + name)
	} else if s.IsPersonal() {
		return s
	}
	return User
}

// IsPersonal reports whether s is one of a person's own scopes.
func (s Scope) IsPersonal() bool { return strings.HasPrefix(string(s), string(User)) }

// cutPerson splits user:ada/shop into ada and user/shop. Any other scope is nobody's, and stays as it is.
func (s Scope) cutPerson() (person string, own Scope) {
	rest, ok := strings.CutPrefix(string(s), "user:")
	if !ok {
		return "", s
	}
	person, _, _ = strings.Cut(rest, "/")
	return person, User + Scope(rest[len(person):])
}

// Own returns s as its owner names it. All that is derived uses this name, so that it is the same for whoever derives.
func (s Scope) Own() Scope {
	_, own := s.cutPerson()
	return own
}

// ProjectName returns "shop" for project:example.com/acme/shop, and "" for a scope that is about no project.
func (s Scope) ProjectName() string {
	if name, ok := strings.CutPrefix(string(s.Private().Own()), "user/"); ok {
		return path.Base(name)
	}
	return ""
}
