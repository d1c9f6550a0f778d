package community_test

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/community"
)

const groupSize = 10

func link(a, b int) graph.Fact {
	return graph.Fact{
		SubjectKey: graph.Key(a), Subject: strconv.Itoa(a), ObjectKey: graph.Key(b), Object: strconv.Itoa(b),
	}
}

// planted links all of each group to each other and to entity 1, a hub, and each group once to another.
func planted(groups int, random *rand.Rand) (facts []graph.Fact) {
	for first := groupSize; first <= groups*groupSize; first += groupSize {
		for a := first; a < first+groupSize; a++ {
			facts = append(facts, link(1, a))
			for b := first; b < a; b++ {
				facts = append(facts, link(a, b))
			}
		}
		facts = append(facts, link(first, groupSize+random.IntN(groups*groupSize)))
	}
	return facts
}

func TestFindsPlantedGroupsInAnyOrder(t *testing.T) {
	for seed := range uint64(20) {
		random, groups := rand.New(rand.NewPCG(seed, 0)), 5+int(seed)
		facts := planted(groups, random)
		found := community.Find(facts)
		if len(found) != groups+1 || len(found[groups]) != 1 || !found[groups].Has(1) {
			t.Fatalf("seed %d: want %d groups and the hub alone, got %v", seed, groups, found)
		}
		for _, c := range found {
			for _, m := range c {
				if m.Key/groupSize != c[0].Key/groupSize {
					t.Fatalf("seed %d: mixed groups in %v", seed, c)
				}
			}
		}
		random.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
		if again := community.Find(facts); !reflect.DeepEqual(found, again) {
			t.Fatalf("seed %d: another order gives %v, not %v", seed, again, found)
		}
	}
}

func TestAHubKeepsOnlyWhatHasNoOtherLink(t *testing.T) {
	facts := []graph.Fact{link(2, 3), link(40, 40)}
	for leaf := 2; leaf < 20; leaf++ {
		facts = append(facts, link(1, leaf))
	}
	found := community.Find(facts)
	if len(found) != 3 || len(found[0]) != 17 || found[0][0].Key != 1 || !found[1].Has(2) || !found[1].Has(3) {
		t.Errorf("got %v", found)
	}
	if found := community.Find(nil); len(found) > 0 {
		t.Errorf("no facts give %v", found)
	}
}

func BenchmarkFind(b *testing.B) {
	random, facts := rand.New(rand.NewPCG(1, 0)), make([]graph.Fact, 100_000)
	for i := range facts {
		facts[i] = link(1+random.IntN(30_000), 1+random.IntN(30_000))
	}
	for b.Loop() {
		community.Find(facts)
	}
}
