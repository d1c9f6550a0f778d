// Package community finds the groups of entities that have more to do with each other than with the rest.
//
// It is the Louvain method with a fixed order and a bounded number of passes, so the same facts in any order give the
// same communities, in near-linear time.
package community

import (
	"cmp"
	"maps"
	"slices"

	"github.com/yore/yore/graph"
)

// A hub, such as the project itself, is linked to at least one in hubShare of all entities, and to minHubLinks of them.
const (
	hubShare    = 4
	minHubLinks = 10
)

// A Member is an entity of a community.
type Member struct {
	Key   graph.Key
	Name  string
	Links int // how many other entities it shares a fact with
}

// A Community lists its members, the best linked first.
type Community []Member

// Has reports whether an entity is a member.
func (c Community) Has(entity graph.Key) bool {
	return slices.ContainsFunc(c, func(m Member) bool { return m.Key == entity })
}

// Find puts each entity of the facts into one community, and returns the largest first. Remarks join nothing.
func Find(facts []graph.Fact) []Community {
	members, neighbours := index(slices.DeleteFunc(slices.Clone(facts), graph.Fact.IsRemark))
	var found []Community
	for node, label := range withoutHubs(neighbours).partition() {
		if label == len(found) {
			found = append(found, nil)
		}
		found[label] = append(found[label], members[node])
	}
	for _, c := range found {
		slices.SortFunc(c, ByLinks)
	}
	slices.SortFunc(found, func(a, b Community) int { return cmp.Or(len(b)-len(a), ByLinks(a[0], b[0])) })
	return found
}

// ByLinks is a total order that puts the best linked first.
func ByLinks(a, b Member) int { return cmp.Or(b.Links-a.Links, cmp.Compare(a.Key, b.Key)) }

// index numbers the entities by key, and lists the neighbours of each. Of several spellings it keeps the least.
func index(facts []graph.Fact) (members []Member, neighbours [][]int) {
	names := map[graph.Key]string{}
	note := func(key graph.Key, name string) {
		if known, ok := names[key]; !ok || name < known {
			names[key] = name
		}
	}
	for i := range facts {
		note(facts[i].SubjectKey, facts[i].Subject)
		note(facts[i].ObjectKey, facts[i].Object)
	}
	nodes := make(map[graph.Key]int, len(names))
	for node, key := range slices.Sorted(maps.Keys(names)) {
		members, nodes[key] = append(members, Member{Key: key, Name: names[key]}), node
	}
	neighbours = make([][]int, len(members))
	for i := range facts {
		if a, b := nodes[facts[i].SubjectKey], nodes[facts[i].ObjectKey]; a != b {
			neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
		}
	}
	for node := range neighbours {
		slices.Sort(neighbours[node])
		neighbours[node] = slices.Compact(neighbours[node])
		members[node].Links = len(neighbours[node])
	}
	return members, neighbours
}

// withoutHubs drops the links of hubs, which say nothing of where an entity belongs, unless it has no other.
func withoutHubs(neighbours [][]int) network {
	isHub := func(node int) bool { return len(neighbours[node]) >= max(minHubLinks, len(neighbours)/hubShare) }
	adrift := make([]bool, len(neighbours))
	for node, others := range neighbours {
		adrift[node] = !isHub(node) && !slices.ContainsFunc(others, func(other int) bool { return !isHub(other) })
	}
	n := make(network, len(neighbours))
	for node, others := range neighbours {
		for _, other := range others {
			if !isHub(node) && !isHub(other) || adrift[node] || adrift[other] {
				n[node] = append(n[node], link{other, 1})
			}
		}
	}
	return n
}
