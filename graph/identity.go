package graph

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
)

// An identity says which names are one entity, and how predicates behave, in one scope at one knowledge time.
type identity struct {
	aliases  map[Key]alias        // the scope's own, which come before the built-in ones
	declared map[declaration]bool // whether it is single-valued
	folded   map[string]string    // the predicate that one of the scope's own stands for; "" once unfolded
}

// An alias leads to another name, or to its own after a split.
type alias struct {
	key  Key
	name string // to show in its place; "" to show what was written
}

var builtinAliases = sync.OnceValue(func() map[Key]alias {
	table := map[Key]alias{}
	for name, canonical := range names.Aliases() {
		table[spelling(name)] = alias{key: spelling(canonical)}
	}
	return table
})

// spelling returns the key that all ways of writing name share, before any alias is applied.
func spelling(name string) Key {
	folded := names.Fold(name)
	if space := strings.LastIndexByte(folded, ' '); space > 0 && isVersion(folded[space+1:]) {
		// "Postgres v16" must not be a rival version of "PostgreSQL 16".
		base := folded[:space]
		if canonical, ok := names.Aliases()[base]; ok {
			base = canonical
		}
		folded = base + " " + strings.TrimPrefix(folded[space+1:], "v")
	}
	return keyOf(folded)
}

func isVersion(word string) bool {
	number := strings.TrimPrefix(word, "v")
	return number != "" && strings.Trim(number, "0123456789.") == ""
}

func newIdentity(scope Scope, rulings []Ruling, view View) identity {
	id := identity{aliases: map[Key]alias{}, declared: map[declaration]bool{}, folded: map[string]string{}}
	if project := scope.projectName(); project != "" {
		id.aliases[spelling(Project)] = alias{key: spelling(project)}
	}
	known := slices.DeleteFunc(slices.Clone(rulings), func(r Ruling) bool { return !view.Knows(r.Known) })
	slices.SortStableFunc(known, func(a, b Ruling) int { return a.Stamp.Compare(b.Stamp) })
	maps.Copy(id.aliases, statedAliases(known))
	for _, r := range known {
		switch r.Type {
		case TypeMerge:
			id.aliases[spelling(r.Name)] = alias{spelling(r.Into), r.Into}
		case TypeSplit:
			id.aliases[spelling(r.Name)] = alias{key: spelling(r.Name)}
		case TypeDeclare:
			p := id.predicate(r.Name)
			id.declared[declaration{p.Name, p.Reversed}] = r.Single
		case TypeFold:
			id.folded[vocab.Lookup(r.Name).Name] = vocab.Lookup(r.Into).Name
		}
	}
	return id
}

// statedAliases leaves out a name that texts give to several entities, since it is evidence for none of them.
func statedAliases(rulings []Ruling) map[Key]alias {
	stated, ambiguous := map[Key]alias{}, map[Key]bool{}
	for _, r := range rulings {
		if r.Type != TypeReading {
			continue
		}
		name, into := spelling(r.Name), alias{key: spelling(r.Into)}
		if earlier, seen := stated[name]; seen && earlier != into {
			ambiguous[name] = true
		}
		stated[name] = into
	}
	maps.DeleteFunc(stated, func(name Key, _ alias) bool { return ambiguous[name] })
	return stated
}

// resolve follows the aliases of key. In a ring of aliases, the least key stands for all.
func (id identity) resolve(key Key) alias {
	path := append(make([]alias, 0, 4), alias{key: key})
	for {
		last := path[len(path)-1]
		next, ok := id.aliases[last.key]
		if !ok {
			next, ok = builtinAliases()[last.key]
		}
		if !ok || next.key == last.key {
			return last
		}
		if ring := slices.IndexFunc(path, func(a alias) bool { return a.key == next.key }); ring >= 0 {
			for _, member := range path[ring:] {
				next.key = min(next.key, member.key)
			}
			return alias{key: next.key}
		}
		if next.name == "" {
			next.name = last.name
		}
		path = append(path, next)
	}
}

// entity returns the key of name, and the name to show.
func (id identity) entity(name string) (Key, string) {
	if blank(name) {
		return 0, ""
	}
	resolved := id.resolve(spelling(name))
	if resolved.name != "" {
		return resolved.key, resolved.name
	}
	return resolved.key, strings.TrimSpace(name)
}

// predicate looks name up in the vocabulary, as the scope's folds and declarations have changed it.
func (id identity) predicate(name string) vocab.Predicate {
	p := vocab.Lookup(name)
	if id.folded[p.Name] != "" && !p.Known {
		p = vocab.Lookup(id.followFolds(p.Name))
	}
	if len(id.declared) == 0 {
		return p
	}
	if single, ok := id.declared[declaration{p.Name, false}]; ok {
		p.Single = single
	}
	if single, ok := id.declared[declaration{p.Name, true}]; ok {
		p.InverseSingle = single
	}
	return p
}

// A declaration is about a predicate, or about its inverse.
type declaration struct {
	predicate string
	inverse   bool
}

// changedSince returns the tags of the names and predicates that id treats otherwise than old did.
func (id identity) changedSince(old identity) []Key {
	var tags []Key
	for _, table := range []map[Key]alias{id.aliases, old.aliases, builtinAliases()} {
		for key := range table {
			if id.resolve(key) != old.resolve(key) {
				tags = append(tags, key)
			}
		}
	}
	for _, table := range []map[declaration]bool{id.declared, old.declared} {
		for declared := range table {
			if name := declared.predicate; id.predicate(name) != old.predicate(name) {
				tags = append(tags, predicateTag(name))
			}
		}
	}
	for _, table := range []map[string]string{id.folded, old.folded} {
		for name := range table {
			if id.predicate(name) != old.predicate(name) {
				tags = append(tags, predicateTag(name))
			}
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// A record carries the tag of its stamp, the spelling of each name in its claims, and the tag of each predicate.
// A fact carries its id.

func predicateTag(name string) Key { return keyOf("predicate", name) }

func dismissalTag(item string) Key { return keyOf("dismissed", item) }

func stampTag(s Stamp) Key { return keyOf("stamp", keyBytes(s.Clock), s.Store) }
