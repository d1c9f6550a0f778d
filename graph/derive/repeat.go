package derive

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
)

// Claims that repeat each other are one fact, because each goes by the names of the first. A verdict names the claim
// that it was given on, so those names are found by following the chain of repeats back from there.

// A StateFunc returns how an episode of some scope stands.
type StateFunc func(id string) (*EpisodeState, error)

// FirstSaid returns the claim at the head of p's chain of repeats, which may be p.
func FirstSaid(p graph.Party, stateOf StateFunc) (graph.Party, error) {
	var chain []graph.Party
	for {
		state, err := stateOf(p.Episode)
		if err != nil {
			return p, err
		}
		repeats := state.InForce(graph.Repeats)
		at := slices.IndexFunc(repeats, func(e *Entry) bool { return SameClaim(e.Verdict.Later, p) })
		if at < 0 {
			return p, nil
		}
		p = repeats[at].Verdict.Earlier
		if ring := slices.Index(chain, p); ring >= 0 { // an edited note can repeat what repeated it
			return slices.MinFunc(chain[ring:], func(a, b graph.Party) int {
				return cmp.Or(cmp.Compare(a.Said, b.Said), cmp.Compare(a.Episode, b.Episode),
					cmp.Compare(TripleKey(a.Triple), TripleKey(b.Triple)))
			}), nil
		}
		chain = append(chain, p)
	}
}

// SameClaim reports whether two parties are one claim of one episode.
func SameClaim(a, b graph.Party) bool {
	return a.Episode == b.Episode && TripleKey(a.Triple) == TripleKey(b.Triple)
}

// A traced is a verdict in force, with the names that its earlier claim goes by.
type traced struct {
	*Entry
	names graph.Triple
}

// trace returns the verdicts by which the episode repeats or replaces earlier claims.
func (d *EpisodeState) trace(stateOf StateFunc) (verdicts []traced, _ error) {
	for _, e := range d.InForce(graph.Repeats, graph.Replaces) {
		if e.Verdict.Earlier.Triple == (graph.Triple{}) {
			continue // it is about a passage
		}
		first, err := FirstSaid(e.Verdict.Earlier, stateOf)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, traced{e, first.Triple})
	}
	return verdicts, nil
}

// borrowNames returns the claims, each under the names of the one that it repeats, if it does.
func borrowNames(own []sourcedClaim, verdicts []traced) []sourcedClaim {
	if len(verdicts) == 0 {
		return own
	}
	claims := slices.Clone(own)
	for _, v := range slices.Backward(verdicts) { // of two on one claim the first counts, as in FirstSaid
		at := indexOf(own, v.Verdict.Later.Triple)
		if v.Verdict.Finding != graph.Repeats || at < 0 {
			continue
		}
		c := *own[at].Claim
		if TripleKey(v.names) != TripleKey(c.Triple()) {
			c.Subject, c.Predicate, c.Object, c.Context = v.names.Subject, v.names.Predicate, v.names.Object, v.names.Context
			c.SubjectType, c.ObjectType, c.Role, c.Unconfirmed = "", "", "", true
		}
		claims[at].Claim = &c
	}
	return claims
}

// kin holds the episodes that are changing, and loads those that verdicts lead to from there.
type kin struct {
	*Deriver
	changes []*change
	byID    map[string]*change // nil until one is asked for
}

func (k *kin) episode(id string) (*change, error) {
	if k.byID == nil {
		k.byID = make(map[string]*change, len(k.changes))
		for _, c := range k.changes {
			k.byID[c.row.ID] = c
		}
	}
	if k.byID[id] == nil {
		loaded, err := loadChanges(k.Store, k.Log, k.Scope, []string{id})
		if err != nil {
			return nil, err
		}
		k.byID[id] = loaded[0]
	}
	return k.byID[id], nil
}

// addFollowers adds to the changes each episode with a verdict whose chain of repeats leads through one of them.
func (k *kin) addFollowers() error {
	var repeating []graph.Party
	for _, c := range k.changes {
		for _, r := range c.after.Verdicts {
			if r.Verdict.Finding == graph.Repeats && r.Verdict.Later.Episode == c.row.ID {
				repeating = append(repeating, r.Verdict.Later)
			}
		}
	}
	for i := 0; i < len(repeating); i++ {
		c, err := k.episode(repeating[i].Episode)
		if err != nil {
			return err
		}
		for _, r := range c.after.Verdicts {
			v := r.Verdict
			if !SameClaim(v.Earlier, repeating[i]) {
				continue
			}
			follower, err := k.episode(v.Later.Episode)
			if err != nil {
				return err
			}
			if !slices.Contains(k.changes, follower) {
				k.changes = append(k.changes, follower)
			}
			if v.Finding == graph.Repeats && !slices.Contains(repeating, v.Later) {
				repeating = append(repeating, v.Later)
			}
		}
	}
	return nil
}

func (k *kin) before(id string) (*EpisodeState, error) {
	c, err := k.episode(id)
	if err != nil {
		return nil, err
	}
	return &c.before, nil
}

func (k *kin) after(id string) (*EpisodeState, error) {
	c, err := k.episode(id)
	if err != nil {
		return nil, err
	}
	return &c.after, nil
}
