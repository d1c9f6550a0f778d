package graph

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestGrant(t *testing.T) {
	ada := Grant{Holder: "ada", Read: []string{"org"}, Write: []string{"project:acme/*"}}
	reader := Grant{Holder: "ada", Read: []string{"*"}, ReadOnly: true}
	agent := Grant{Holder: "agent:ci", Write: []string{"*"}}
	for _, c := range []struct {
		grant         Grant
		scope, stored Scope // stored is empty if it may not be read
		writes        bool
	}{
		{ada, "user", "user:ada", true},
		{ada, "user/acme/shop", "user:ada/acme/shop", true},
		{ada, "user:bob", "", false},
		{ada, "org", "org", false},
		{ada, "project:acme/shop", "project:acme/shop", true},
		{ada, "project:acme", "", false},
		{ada, "agent:ada", "", false},
		{reader, "user", "user:ada", false},
		{reader, "session:1", "session:1", false},
		{reader, "user:bob/shop", "", false},
		{agent, "agent:ci", "agent:ci", true},
		{agent, "org", "org", true},
		{agent, "user", "", false},
		{agent, "user:ada", "", false},
	} {
		stored, reads := c.grant.Readable(c.scope)
		if reads != (c.stored != "") || reads && stored != c.stored {
			t.Errorf("%+v reads %s as %q, %t; want %q", c.grant, c.scope, stored, reads, c.stored)
		}
		if stored, err := c.grant.Writable(c.scope); c.writes && stored != c.stored || errors.Is(err, ErrForbidden) == c.writes {
			t.Errorf("%+v writes %s as %q, %v", c.grant, c.scope, stored, err)
		}
		if named, ok := c.grant.Named(c.stored); reads && (!ok || named != c.scope) {
			t.Errorf("%+v names %s as %q, %t; want %s", c.grant, c.stored, named, ok, c.scope)
		}
	}
}

func TestInvalidGrants(t *testing.T) {
	for _, grant := range []Grant{
		{}, {Holder: "Ada"}, {Holder: "ada/shop"}, {Holder: "agent:"}, {Holder: "user:ada"},
		{Holder: strings.Repeat("a", maxHolderBytes+1)},
		{Holder: "ada", Read: []string{"user:bob"}}, {Holder: "ada", Write: []string{"user*"}},
		{Holder: "ada", Read: []string{"shop"}}, {Holder: "ada", Read: []string{""}},
		{Holder: "ada", Write: []string{"org"}, ReadOnly: true},
	} {
		if err := grant.Validate(); !errors.Is(err, ErrInvalid) {
			t.Errorf("%+v: got %v", grant, err)
		}
	}
}

// FuzzPersonalScopes gives two people every right, and checks that neither reaches a user scope of the other's.
func FuzzPersonalScopes(f *testing.F) {
	for _, scope := range []string{"user", "user/shop", "user:ada", "user:ada2/x", "user2", "user/../x", "org"} {
		f.Add("ada", "ada2", scope)
	}
	f.Fuzz(func(t *testing.T, first, second, text string) {
		one, other := Grant{Holder: first, Write: []string{"*"}}, Grant{Holder: second, Write: []string{"*"}}
		scope, err := ParseScope(text)
		if errors.Join(err, one.Validate(), other.Validate()) != nil || first == second {
			return
		}
		stored, ok := one.Readable(scope)
		if !ok {
			return
		}
		if _, err := ParseScope(string(stored)); err != nil {
			t.Errorf("%s keeps %s under a name that is no scope: %v", first, scope, err)
		}
		if !slices.ContainsFunc(one.Prefixes(), func(p string) bool { return strings.HasPrefix(string(stored), p) }) {
			t.Errorf("%s is not among %q", stored, one.Prefixes())
		}
		if _, seen := other.Named(stored); seen == scope.IsPersonal() {
			t.Errorf("%s sees %s: %t", second, stored, seen)
		}
	})
}

func TestPersonalScopes(t *testing.T) {
	for scope, want := range map[Scope]struct {
		private Scope
		project string
	}{
		"org": {"user", ""}, "user": {"user", ""}, "user:ada": {"user:ada", ""}, "agent:ci": {"user", ""},
		"project:acme/shop":  {"user/acme/shop", "shop"},
		"user/acme/shop":     {"user/acme/shop", "shop"},
		"user:ada/acme/shop": {"user:ada/acme/shop", "shop"},
	} {
		if _, err := ParseScope(string(scope)); err != nil || scope.Private() != want.private || scope.ProjectName() != want.project {
			t.Errorf("%s: %v, %s, %q; want %+v", scope, err, scope.Private(), scope.ProjectName(), want)
		}
	}
	for _, text := range []string{"user:", "user/", "user:ada/", "user:/shop", "user:Ada", "users"} {
		if _, err := ParseScope(text); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
