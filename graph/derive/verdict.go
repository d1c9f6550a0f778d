package derive

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
)

// A Ruled is a verdict's first record, and whether the last word on it was to overturn it.
type Ruled struct {
	*Entry
	Overturned bool
}

// hear takes in a verdict, or the record that overturns or upholds one. They come in the order of their stamps, and a
// verdict that is merely given again stays as the user left it.
func (d *EpisodeState) hear(e *Entry) {
	id := e.Verdict.ID()
	at := slices.IndexFunc(d.Verdicts, func(r Ruled) bool { return r.Verdict.ID() == id })
	if at < 0 {
		at, d.Verdicts = len(d.Verdicts), append(d.Verdicts, Ruled{Entry: e})
	}
	if e.Type != graph.TypeVerdict {
		d.Verdicts[at].Overturned = e.Type == graph.TypeOverturn
	}
}

// InForce returns the verdicts with the given finding that something in this episode has on earlier ones. A verdict
// falls with the claim that gave rise to it.
func (d *EpisodeState) InForce(finding graph.Finding) []*Entry {
	if len(d.Verdicts) == 0 || d.Retracted || len(d.Revisions) == 0 {
		return nil
	}
	var inForce []*Entry
	claims := d.sourcedClaims()
	for _, r := range d.Verdicts {
		v := r.Verdict
		stands := v.Later.Triple == graph.Triple{} || indexOf(claims, v.Later.Triple) >= 0
		if v.Finding == finding && v.Later.Episode == d.id && !r.Overturned && stands {
			inForce = append(inForce, r.Entry)
		}
	}
	slices.SortFunc(inForce, func(a, b *Entry) int { return cmp.Compare(a.Verdict.ID(), b.Verdict.ID()) })
	return inForce
}

func indexOf(claims []sourcedClaim, t graph.Triple) int {
	key := TripleKey(t)
	return slices.IndexFunc(claims, func(u sourcedClaim) bool { return !u.Ended && TripleKey(u.Triple()) == key })
}

// Repeated returns the earlier claim that one of this episode's repeats, if any. A claim that was itself replaced keeps
// its own names, since the verdict that ends it goes by them.
func (d *EpisodeState) Repeated(t graph.Triple) (graph.Party, bool) {
	key := TripleKey(t)
	replaced := slices.ContainsFunc(d.Verdicts, func(r Ruled) bool {
		v := r.Verdict
		return v.Finding == graph.Replaces && !r.Overturned && v.Earlier.Episode == d.id && TripleKey(v.Earlier.Triple) == key
	})
	for _, e := range d.InForce(graph.Repeats) {
		if !replaced && TripleKey(e.Verdict.Later.Triple) == key {
			return e.Verdict.Earlier, true
		}
	}
	return graph.Party{}, false
}

// borrowNames gives each claim that repeats an earlier one that one's triple, which makes them one fact.
func (d *EpisodeState) borrowNames(claims []sourcedClaim) {
	for _, e := range d.InForce(graph.Repeats) {
		if earlier, ok := d.Repeated(e.Verdict.Later.Triple); ok {
			if at := indexOf(claims, e.Verdict.Later.Triple); at >= 0 {
				c := *claims[at].Claim
				c.Subject, c.Predicate, c.Object, c.Context = earlier.Subject, earlier.Predicate, earlier.Object, earlier.Context
				c.SubjectType, c.ObjectType, c.Role = "", "", ""
				c.Unconfirmed, claims[at].Claim = true, &c
			}
		}
	}
}

// replacements returns an end for each earlier claim that this episode replaces. The claims are the episode's own.
func (d *EpisodeState) replacements(id Identity, claims []graph.ResolvedClaim) []graph.ResolvedClaim {
	var ends []graph.ResolvedClaim
	verdicts := d.InForce(graph.Replaces)
	if len(verdicts) == 0 {
		return nil
	}
	own := d.sourcedClaims()
	for _, e := range verdicts {
		if len(e.Claims()) == 0 {
			continue // it is about a passage
		}
		end := sourcedClaim{
			Claim: &e.Claims()[0], revision: &d.Revisions[0], ref: graph.ClaimRef{Record: e.Seq},
			position: len(claims) + len(ends),
		}
		heir := indexOf(own, e.Verdict.Later.Triple)
		if heir < 0 && len(own) == 1 && !own[0].Ended {
			heir = 0 // a person named the episode, which says one thing
		}
		if heir >= 0 {
			end.revision = own[heir].revision
		}
		resolved := end.resolve(id)
		if heir >= 0 {
			next := &claims[heir]
			if timelineOf(next, graph.SubjectSide) == timelineOf(&resolved, graph.SubjectSide) &&
				next.Link.Object == resolved.Link.Object {
				continue // they are one fact, which shows the later statement
			}
			if next.Start > e.Verdict.Earlier.Said {
				resolved.Start = next.Start
			}
			resolved.Next = next.Link
			next.Flags |= successor
		}
		ends = append(ends, resolved)
	}
	return ends
}

// claimsOf returns the earlier claim that a verdict acts on, as an end if it replaces it.
func claimsOf(v *graph.Verdict) []graph.Claim {
	t := v.Earlier.Triple
	if v.Finding == graph.SameEntity || t == (graph.Triple{}) {
		return nil
	}
	return []graph.Claim{{
		Subject: t.Subject, Predicate: t.Predicate, Object: t.Object, Context: t.Context,
		Ended: v.Finding == graph.Replaces, Quote: v.Quote,
	}}
}

// VerdictTag leads to the records about a verdict.
func VerdictTag(id string) graph.Key { return graph.KeyOf("verdict", id) }

// AnyVerdictTag leads to the records about every verdict of a scope.
var AnyVerdictTag = graph.KeyOf("verdict")

// ReplacedTag leads to the verdicts that replace a passage of the episode with the given key.
func ReplacedTag(episode graph.Key) graph.Key {
	return graph.KeyOf("replaced", graph.KeyBytes(episode))
}

// DoubtTag leads to the readings that doubt the name with the given spelling.
func DoubtTag(spelling graph.Key) graph.Key { return graph.KeyOf("doubted", graph.KeyBytes(spelling)) }

func verdictTags(scope graph.Scope, v *graph.Verdict) []graph.Key {
	tags := []graph.Key{AnyVerdictTag, VerdictTag(v.ID())}
	if v.Earlier.Passage != 0 {
		tags = append(tags, ReplacedTag(graph.EpisodeKey(scope, v.Earlier.Episode)))
	}
	return tags
}
