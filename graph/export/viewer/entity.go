package viewer

import (
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/community"
)

// An Entity is a node of the page's graph.
type Entity struct {
	Names     []string `json:"names"`     // each way in which the facts spell it; the first is shown
	Community int      `json:"community"` // 0 is the largest
}

// Entities returns the entities of some facts, community by community.
func Entities(facts []graph.Fact) []Entity {
	spellings := map[graph.Key][]string{}
	note := func(key graph.Key, name string) {
		if !slices.Contains(spellings[key], name) {
			spellings[key] = append(spellings[key], name)
		}
	}
	for _, f := range facts {
		note(f.SubjectKey, f.Subject)
		note(f.ObjectKey, f.Object)
	}
	entities := make([]Entity, 0, len(spellings))
	for i, members := range community.Find(facts) {
		for _, member := range members {
			entities = append(entities, Entity{Names: spellings[member.Key], Community: i})
		}
	}
	return entities
}
