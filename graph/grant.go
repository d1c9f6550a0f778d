package graph

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

const maxHolderBytes = 64

// A Grant says what one person or agent may do in a team's store.
//
// A pattern is a scope, or the start of some and a star, such as project:* or *. No pattern reaches a user scope: those
// are their owner's alone.
type Grant struct {
	Holder   string   `json:"holder"`              // a person's name, or agent:NAME
	Read     []string `json:"read"`                // patterns
	Write    []string `json:"write"`               // patterns, which may be read too
	ReadOnly bool     `json:"read_only,omitempty"` // not even the holder's own scopes may be written
}

// Validate reports what makes g meaningless.
func (g Grant) Validate() error {
	if !isHolderName(strings.TrimPrefix(g.Holder, "agent:")) {
		return Invalidf("%.80q cannot hold a token: give a NAME or agent:NAME, of up to %d small letters, digits and . _ - @",
			g.Holder, maxHolderBytes)
	}
	if g.ReadOnly && len(g.Write) > 0 {
		return Invalidf("a token cannot both be read-only and write to %s: choose one", g.Write[0])
	}
	for _, pattern := range slices.Concat(g.Read, g.Write) {
		example := pattern
		if prefix, wild := strings.CutSuffix(pattern, "*"); wild {
			example = prefix + "x"
		}
		if Scope(pattern).IsPersonal() {
			return Invalidf("%.80q cannot be granted: each person has their own user scopes, and nobody else's", pattern)
		} else if _, err := ParseScope(example); err != nil && pattern != "*" {
			return Invalidf("%.80q is no pattern: give a scope, or the start of some and a star, such as project:*", pattern)
		}
	}
	return nil
}

func isHolderName(name string) bool {
	foreign := func(r rune) bool {
		return unicode.IsUpper(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-@", r)
	}
	return name != "" && len(name) <= maxHolderBytes && !strings.ContainsFunc(name, foreign)
}

// Home returns the holder's own scope, as they name it: user, or an agent's.
func (g Grant) Home() Scope {
	if strings.HasPrefix(g.Holder, "agent:") {
		return Scope(g.Holder)
	}
	return User
}

// Readable returns the name under which the store keeps a scope that the holder names, if they may read it. To them,
// any other scope is empty.
func (g Grant) Readable(scope Scope) (stored Scope, ok bool) {
	if stored, ok = g.owned(scope); ok || scope.IsPersonal() {
		return stored, ok
	}
	return scope, matches(g.Read, scope) || matches(g.Write, scope)
}

// Writable is [Grant.Readable] for a write. Its error does not depend on what the store holds.
func (g Grant) Writable(scope Scope) (stored Scope, err error) {
	if stored, ok := g.owned(scope); ok && !g.ReadOnly {
		return stored, nil
	} else if !scope.IsPersonal() && matches(g.Write, scope) {
		return scope, nil
	}
	return "", fmt.Errorf("%w: the token of %s may not write to %s: name another scope, or ask for a token that may",
		ErrForbidden, g.Holder, scope)
}

// Named is the inverse of [Grant.Readable].
func (g Grant) Named(stored Scope) (scope Scope, ok bool) {
	back, ok := g.Readable(stored.Own())
	return stored.Own(), ok && back == stored
}

// Prefixes returns the starts of all the stored names that the holder may read, and perhaps of others.
func (g Grant) Prefixes() []string {
	home, _ := g.owned(g.Home())
	prefixes := []string{string(home)}
	for _, pattern := range slices.Concat(g.Read, g.Write) {
		prefixes = append(prefixes, strings.TrimSuffix(pattern, "*"))
	}
	return prefixes
}

func (g Grant) owned(scope Scope) (stored Scope, ok bool) {
	if g.Home() != User {
		return scope, scope == g.Home()
	}
	rest, ok := strings.CutPrefix(string(scope), string(User))
	return Scope("user:" + g.Holder + rest), ok && (rest == "" || rest[0] == '/')
}

func matches(patterns []string, scope Scope) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return string(scope) == pattern || wild && strings.HasPrefix(string(scope), prefix)
	})
}

// A Token is a grant that was issued. The store keeps only a hash of its secret.
type Token struct {
	ID string `json:"id"`
	Grant
	Issued  time.Time  `json:"issued_at"`
	Issuer  string     `json:"issued_by"`
	Revoked *time.Time `json:"revoked_at"`
	Revoker string     `json:"revoked_by,omitempty"`
}
