package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Triples is the score on episodes whose facts are known.
type Triples struct {
	Reading
	Pairs         Accuracy `json:"pairs"`          // the two entities, in either order
	WithPredicate Accuracy `json:"with_predicate"` // subject, predicate and object, in order
}

type gold struct {
	Episode string
	Facts   [][]string
}

func (r run) triples(ctx context.Context) (*Triples, error) {
	const measure = "episode"
	answers, items, err := r.loadGold()
	if err != nil {
		return nil, err
	}
	score := &Triples{}
	if score.Reading, err = r.ingest(ctx, measure, items); err != nil {
		return nil, err
	}
	for i, answer := range answers {
		facts, err := r.memory.Facts(ctx, itemScope(measure, i))
		if err != nil {
			return nil, err
		}
		var found, wanted []triple
		for _, f := range facts {
			found = append(found, newTriple(f.Subject, f.Predicate, f.Object))
		}
		for _, f := range answer.Facts {
			wanted = append(wanted, newTriple(f[0], f[1], f[2]))
		}
		score.Pairs.add(overlap(found, wanted, triple.pair))
		score.WithPredicate.add(overlap(found, wanted, triple.whole))
	}
	return score, nil
}

// loadGold returns the answers, and the episode of each.
func (r run) loadGold() ([]gold, [][]episode, error) {
	byID := map[string]episode{}
	_, err := load(r.set, episodesFile, 0, func(e episode) error {
		id, _ := e["id"].(string)
		if id == "" || byID[id] != nil {
			return errors.New(`an episode needs an "id" that no other has`)
		}
		byID[id] = e
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	var items [][]episode
	answers, err := load(r.set, goldFile, r.limit, func(g gold) error {
		if byID[g.Episode] == nil {
			return fmt.Errorf("%s has no episode %q", episodesFile, g.Episode)
		}
		if slices.ContainsFunc(g.Facts, func(f []string) bool { return len(f) != 3 }) {
			return errors.New("a fact is a list of three: subject, predicate and object")
		}
		items = append(items, []episode{maps.Clone(byID[g.Episode])})
		return nil
	})
	return answers, items, err
}

type triple struct{ subject, predicate, object string }

func newTriple(subject, predicate, object string) triple {
	return triple{entityKey(subject), predicateKey(predicate), entityKey(object)}
}

func (t triple) whole() triple { return t }

func (t triple) pair() triple {
	return triple{subject: min(t.subject, t.object), object: max(t.subject, t.object)}
}

// overlap counts the distinct keys that are in both lists, in a, and in b.
func overlap(a, b []triple, key func(triple) triple) (both, inA, inB int) {
	keys := func(triples []triple) map[triple]bool {
		set := map[triple]bool{}
		for _, t := range triples {
			set[key(t)] = true
		}
		return set
	}
	keysA, keysB := keys(a), keys(b)
	for k := range keysA {
		if keysB[k] {
			both++
		}
	}
	return both, len(keysA), len(keysB)
}
