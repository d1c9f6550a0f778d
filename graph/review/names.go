package review

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/write"
)

// A census is the entities of one scope.
type census map[graph.Key]*censusEntry

type censusEntry struct {
	key        graph.Key
	name, kind string
	neighbours []graph.Key // one for each fact
	holders    int         // how many facts have it as their object
}

func (c census) count(facts []graph.Fact) {
	for i := range facts {
		f := &facts[i]
		c.note(f.SubjectKey, f.Subject, f.SubjectType, f.ObjectKey)
		if !f.IsRemark() {
			c.note(f.ObjectKey, f.Object, f.ObjectType, f.SubjectKey).holders++
		}
	}
}

// note keeps the least spelling of a name, so that the order of arrival does not choose it.
func (c census) note(key graph.Key, name, kind string, neighbour graph.Key) *censusEntry {
	e := c[key]
	if e == nil {
		e = &censusEntry{key: key, name: name}
		c[key] = e
	}
	e.name, e.kind, e.neighbours = min(e.name, name), max(e.kind, kind), append(e.neighbours, neighbour)
	return e
}

// sharedObjects returns the entities that are the object of several facts.
func (c census) sharedObjects() []graph.Key {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(key graph.Key) bool { return c[key].holders < 2 })
}

// duplicates returns an item for each pair of entities that may be one.
func (c census) duplicates(scope graph.Scope) []Item {
	keys := slices.Sorted(maps.Keys(c))
	written := make([]string, len(keys))
	for i, key := range keys {
		written[i] = c[key].name
		slices.Sort(c[key].neighbours)
	}
	var items []Item
	for _, pair := range names.Similar(written) {
		if a, b := c[keys[pair.A]], c[keys[pair.B]]; !a.differsFrom(b) {
			items = append(items, duplicateItem(scope, a, b, pair.Likeness))
		}
	}
	return items
}

// differsFrom reports whether the facts tell two entities apart: by their types, or by relating one to the other.
func (e *censusEntry) differsFrom(other *censusEntry) bool {
	return e.touches(other.key) || e.kind != "" && other.kind != "" && !strings.EqualFold(e.kind, other.kind)
}

func (e *censusEntry) touches(key graph.Key) bool {
	_, found := slices.BinarySearch(e.neighbours, key)
	return found
}

var likenessReasons = [...]string{
	names.FirstName: "one may be the other's first name", names.Initialism: "one may be the other's initials",
	names.Typo: "one may be a typo", names.Plural: "one may be the other's plural",
	names.Spacing: "they differ only in spacing",
}

func duplicateItem(scope graph.Scope, alias, into *censusEntry, likeness names.Likeness) Item {
	const mostNeighboursCounted = 3
	item := newItem(Duplicate, scope, graph.KeyBytes(alias.key)+graph.KeyBytes(into.key), "")

	// A short form yields to the full name. Otherwise the rarer name is the likelier slip.
	order := cmp.Compare(len(alias.neighbours), len(into.neighbours))
	if order == 0 || likeness == names.FirstName || likeness == names.Initialism {
		order = cmp.Compare(len(alias.name), len(into.name))
	}
	if order > 0 {
		alias, into = into, alias
	}
	shared := 0
	for _, neighbour := range slices.Compact(slices.Clone(alias.neighbours)) {
		if into.touches(neighbour) {
			shared++
		}
	}
	item.Proposal, item.Reason = fmt.Sprintf("merge: %q into %q", alias.name, into.name), likenessReasons[likeness]
	if shared > 0 {
		item.Reason += fmt.Sprintf("; neighbours in common: %d", shared)
	}
	item.Names = []string{alias.name, into.name}
	item.weight = float64(int(likeness) + 2*min(shared, mostNeighboursCounted))
	item.accept = func(c *write.Commit, _ *graph.Correction) error {
		return c.WriteBody(graph.TypeMerge, scope, derive.RulingBody{Name: alias.name, Into: into.name})
	}
	return item
}
