package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/spill"
)

// Short verbs that differ in one letter, such as "leads" and "loads", are usually both meant.
const minTypoPredicate = 8

// A predicateCensus counts the facts of each predicate in one scope.
type predicateCensus map[string]int

func (c predicateCensus) count(facts []graph.Fact) {
	for i := range facts {
		c[facts[i].Predicate]++
	}
}

// duplicates returns an item for each predicate that may be another way to write a built-in or commoner one.
func (c predicateCensus) duplicates(ctx context.Context, scope graph.Scope) (items []Item, _ error) {
	used := slices.Sorted(maps.Keys(c))
	slices.SortStableFunc(used, func(a, b string) int { return c.standing(b) - c.standing(a) })
	var matcher names.Matcher
	defer matcher.Close()
	first := map[string]string{}
	propose := func(name, into, reason string) {
		if write.CheckFold(name, into) == nil {
			items = append(items, foldItem(scope, name, into, reason, c[name]))
		}
	}
	for i, name := range used {
		matcher.Add(names.Entry{ID: spill.Int(int64(i)), Name: strings.ReplaceAll(name, "_", " ")})
		if into, seen := first[uninflected(name)]; seen {
			propose(name, into, "they differ only in grammar")
		} else {
			first[uninflected(name)] = name
		}
	}
	for pair, err := range matcher.Pairs(ctx) {
		if err != nil {
			return nil, err
		}
		into, name := used[spill.ParseInt(pair.A.ID)], used[spill.ParseInt(pair.B.ID)]
		slip := pair.Likeness == names.Typo && len(name) >= minTypoPredicate && isPast(name) == isPast(into)
		if (slip || pair.Likeness == names.Spacing) && uninflected(name) != uninflected(into) {
			propose(name, into, likenessReasons[pair.Likeness])
		}
	}
	return items, nil
}

// standing ranks the built-in predicates above all others, and then the commoner.
func (c predicateCensus) standing(name string) int {
	if vocab.Lookup(name).Known {
		return 1 << 30
	}
	return c[name]
}

// uninflected is the same for "ships_to", "ship_to" and "is_shipping_to". It keeps a past tense, which does not say
// that a fact still holds, and a preposition, which gives its direction.
func uninflected(predicate string) string {
	var stems []string
	for word := range strings.SplitSeq(predicate, "_") {
		if !slices.Contains([]string{"is", "are", "a", "an", "the", "currently"}, word) {
			stem := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(word, "s"), "ing"), "e")
			if n := len(stem); n > 2 && stem[n-1] == stem[n-2] {
				stem = stem[:n-1]
			}
			stems = append(stems, stem)
		}
	}
	return strings.Join(stems, "_")
}

func isPast(predicate string) bool { return strings.Contains(predicate+"_", "ed_") }

func foldItem(scope graph.Scope, name, into, reason string, facts int) Item {
	item := newItem(Predicate, scope, min(name, into)+" "+max(name, into), "")
	item.Proposal, item.Reason = fmt.Sprintf("fold: %s into %s", name, into), reason
	item.Predicates, item.weight = []string{name, into}, float64(facts)
	item.accept = func(c *write.Commit, _ *graph.Correction) error {
		return c.WriteBody(graph.TypeFold, scope, derive.RulingBody{Name: name, Into: into})
	}
	return item
}
