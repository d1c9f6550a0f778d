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
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
)

// A candidate is an entity that may be one with another.
type candidate struct {
	key        graph.Key
	name, kind string
	neighbours []graph.Key // one for each fact, in order
}

// entry returns e as [duplicates] expects it in a pair.
func (e entity) entry() names.Entry {
	return names.Entry{ID: graph.KeyBytes(e.key) + e.kind, Name: e.name}
}

// duplicates returns an item for each of the pairs that the facts do not tell apart.
func duplicates(s *read.Snapshot, scope graph.Scope, pairs []names.Pair) (items []Item, _ error) {
	candidates := map[graph.Key]*candidate{}
	for _, pair := range pairs {
		for _, e := range []names.Entry{pair.A, pair.B} {
			key := leadingKey(e.ID)
			candidates[key] = &candidate{key: key, name: e.Name, kind: strings.TrimPrefix(e.ID, graph.KeyBytes(key))}
		}
	}
	edges, err := s.Edges(graph.EdgeQuery{Entities: slices.Sorted(maps.Keys(candidates))})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(edges, func(a, b graph.Edge) int { return cmp.Compare(a.Other, b.Other) })
	for _, edge := range edges {
		c := candidates[edge.Entity]
		c.neighbours = append(c.neighbours, edge.Other)
	}
	for _, pair := range pairs {
		if a, b := candidates[leadingKey(pair.A.ID)], candidates[leadingKey(pair.B.ID)]; !a.differsFrom(b) {
			items = append(items, duplicateItem(scope, a, b, pair.Likeness))
		}
	}
	return items, nil
}

// differsFrom reports whether the facts tell two entities apart: by their types, or by relating one to the other.
func (c *candidate) differsFrom(other *candidate) bool {
	return c.touches(other.key) || c.kind != "" && other.kind != "" && !strings.EqualFold(c.kind, other.kind)
}

func (c *candidate) touches(key graph.Key) bool {
	_, found := slices.BinarySearch(c.neighbours, key)
	return found
}

var likenessReasons = [...]string{
	names.FirstName: "one may be the other's first name", names.Initialism: "one may be the other's initials",
	names.Typo: "one may be a typo", names.Plural: "one may be the other's plural",
	names.Spacing: "they differ only in spacing",
}

func duplicateItem(scope graph.Scope, alias, into *candidate, likeness names.Likeness) Item {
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
