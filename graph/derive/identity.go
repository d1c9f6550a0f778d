package derive

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
)

// An Identity says which names are one entity, and how predicates behave, in one scope at one knowledge time.
type Identity struct {
	aliases  map[graph.Key]alias  // the scope's own, which come before the built-in ones
	declared map[declaration]bool // whether it is single-valued
	folded   map[string]string    // the predicate that one of the scope's own stands for; "" once unfolded
}

// An alias leads to another name, or to its own after a split.
type alias struct {
	key  graph.Key
	name string // to show in its place; "" to show what was written
}

var builtinAliases = sync.OnceValue(func() map[graph.Key]alias {
	table := map[graph.Key]alias{}
	for name, canonical := range names.Aliases() {
		table[Spelling(name)] = alias{key: Spelling(canonical)}
	}
	return table
})

// Spelling returns the key that all ways of writing name share, before any alias is applied.
func Spelling(name string) graph.Key {
	folded := names.Fold(name)
	if space := strings.LastIndexByte(folded, ' '); space > 0 && isVersion(folded[space+1:]) {
		// "Postgres v16" must not be a rival version of "PostgreSQL 16".
		base := folded[:space]
		if canonical, ok := names.Aliases()[base]; ok {
			base = canonical
		}
		folded = base + " " + strings.TrimPrefix(folded[space+1:], "v")
	}
	return graph.KeyOf(folded)
}

func isVersion(word string) bool {
	number := strings.TrimPrefix(word, "v")
	return number != "" && strings.Trim(number, "0123456789.") == ""
}

// NewIdentity applies those of a scope's rulings that view knows.
func NewIdentity(scope graph.Scope, rulings []graph.Ruling, view graph.View) Identity {
	id := Identity{aliases: map[graph.Key]alias{}, declared: map[declaration]bool{}, folded: map[string]string{}}
	if project := scope.ProjectName(); project != "" {
		id.aliases[Spelling(graph.Project)] = alias{key: Spelling(project)}
	}
	known := slices.DeleteFunc(slices.Clone(rulings), func(r graph.Ruling) bool { return !view.Knows(r.Known) })
	slices.SortStableFunc(known, func(a, b graph.Ruling) int { return a.Stamp.Compare(b.Stamp) })
	maps.Copy(id.aliases, statedAliases(known))
	unruled := maps.Clone(id.aliases)
	for _, r := range known {
		switch r.Type {
		case graph.TypeMerge:
			id.aliases[Spelling(r.Name)] = alias{Spelling(r.Into), r.Into}
		case graph.TypeSplit:
			id.aliases[Spelling(r.Name)] = alias{key: Spelling(r.Name)}
		case graph.TypeLift:
			delete(id.aliases, Spelling(r.Name))
			if stated, ok := unruled[Spelling(r.Name)]; ok {
				id.aliases[Spelling(r.Name)] = stated
			}
		case graph.TypeDeclare:
			p := id.Predicate(r.Name)
			id.declared[declaration{p.Name, p.Reversed}] = r.Single
		case graph.TypeFold:
			id.folded[vocab.Lookup(r.Name).Name] = vocab.Lookup(r.Into).Name
		}
	}
	return id
}

// statedAliases leaves out a name that texts give to several entities, since it is evidence for none of them.
func statedAliases(rulings []graph.Ruling) map[graph.Key]alias {
	stated, ambiguous := map[graph.Key]alias{}, map[graph.Key]bool{}
	for _, r := range rulings {
		if r.Type != graph.TypeReading {
			continue
		}
		name, into := Spelling(r.Name), alias{key: Spelling(r.Into)}
		if earlier, seen := stated[name]; seen && earlier != into {
			ambiguous[name] = true
		}
		stated[name] = into
	}
	maps.DeleteFunc(stated, func(name graph.Key, _ alias) bool { return ambiguous[name] })
	return stated
}

// resolve follows the aliases of key. In a ring of aliases, the least key stands for all.
func (id Identity) resolve(key graph.Key) alias {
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

// Canonical returns the key of the entity that a spelling names.
func (id Identity) Canonical(key graph.Key) graph.Key { return id.resolve(key).key }

// HasAlias reports whether the scope has an alias of its own for a spelling.
func (id Identity) HasAlias(key graph.Key) bool {
	_, ok := id.aliases[key]
	return ok
}

// Entity returns the key of name, and the name to show.
func (id Identity) Entity(name string) (graph.Key, string) {
	if graph.Blank(name) {
		return 0, ""
	}
	resolved := id.resolve(Spelling(name))
	if resolved.name != "" {
		return resolved.key, resolved.name
	}
	return resolved.key, strings.TrimSpace(name)
}

// Predicate looks name up in the vocabulary, as the scope's folds and declarations have changed it.
func (id Identity) Predicate(name string) vocab.Predicate {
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
func (id Identity) changedSince(old Identity) []graph.Key {
	var tags []graph.Key
	for _, table := range []map[graph.Key]alias{id.aliases, old.aliases, builtinAliases()} {
		for key := range table {
			if id.resolve(key) != old.resolve(key) {
				tags = append(tags, key)
			}
		}
	}
	for _, table := range []map[declaration]bool{id.declared, old.declared} {
		for declared := range table {
			if name := declared.predicate; id.Predicate(name) != old.Predicate(name) {
				tags = append(tags, predicateTag(name))
			}
		}
	}
	for _, table := range []map[string]string{id.folded, old.folded} {
		for name := range table {
			if id.Predicate(name) != old.Predicate(name) {
				tags = append(tags, predicateTag(name))
			}
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

func predicateTag(name string) graph.Key { return graph.KeyOf("predicate", name) }

// DismissalTag leads to the dismissals of an item of the review queue.
func DismissalTag(item string) graph.Key { return graph.KeyOf("dismissed", item) }

// StampTag leads to the record with the given stamp.
func StampTag(s graph.Stamp) graph.Key { return graph.KeyOf("stamp", graph.KeyBytes(s.Clock), s.Store) }

// DerivedTag leads to the revisions of derived episodes.
var DerivedTag = graph.KeyOf("derived")

// followFolds returns the predicate that a canonical name was folded into. In a ring, the least stands for all.
func (id Identity) followFolds(name string) string {
	var path []string
	for ; id.folded[name] != ""; name = id.folded[name] {
		if ring := slices.Index(path, name); ring >= 0 {
			return slices.Min(path[ring:])
		}
		path = append(path, name)
	}
	return name
}

// WasUnfolded reports whether the user has said that a canonical predicate stands for itself.
func (id Identity) WasUnfolded(name string) bool {
	into, ruled := id.folded[name]
	return ruled && into == ""
}

// IsFolded reports whether a canonical predicate stands for another.
func (id Identity) IsFolded(name string) bool { return id.folded[name] != "" }

// WasSplit reports whether the user has said that name stands for itself.
func (id Identity) WasSplit(name string) bool {
	key := Spelling(name)
	return id.aliases[key].key == key
}

// Vocabulary returns the built-in predicates with the scope's declarations and folds, by name.
func (id Identity) Vocabulary() []graph.Predicate {
	byName := map[string]graph.Predicate{}
	for _, entry := range vocab.All() {
		byName[entry.Name] = graph.Predicate{Entry: entry}
	}
	for declared := range id.declared {
		if id.folded[declared.predicate] != "" {
			continue
		}
		p := byName[declared.predicate]
		p.Predicate, p.Declared = id.Predicate(declared.predicate), true
		byName[declared.predicate] = p
	}
	for _, name := range slices.Sorted(maps.Keys(id.folded)) {
		if into := id.Predicate(name); into.Name != name {
			p := byName[into.Name]
			p.Predicate, p.Synonyms = into, append(slices.Clip(p.Synonyms), name)
			byName[into.Name] = p
		}
	}
	var all []graph.Predicate
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		all = append(all, byName[name])
	}
	return all
}
