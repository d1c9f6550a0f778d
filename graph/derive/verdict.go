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

// InForce returns the verdicts with one of the findings that something in this episode has on earlier ones. A verdict
// falls with the claim that gave rise to it.
func (d *EpisodeState) InForce(findings ...graph.Finding) []*Entry {
	var given []*Entry
	for _, r := range d.Verdicts {
		if !r.Overturned && r.Verdict.Later.Episode == d.id && slices.Contains(findings, r.Verdict.Finding) {
			given = append(given, r.Entry)
		}
	}
	if len(given) == 0 || d.Retracted || len(d.Revisions) == 0 {
		return nil
	}
	slices.SortFunc(given, func(a, b *Entry) int { return cmp.Compare(a.Verdict.ID(), b.Verdict.ID()) })
	claims := d.sourcedClaims()
	return slices.DeleteFunc(given, func(e *Entry) bool {
		return e.Verdict.Later.Triple != graph.Triple{} && indexOf(claims, e.Verdict.Later.Triple) < 0
	})
}

func indexOf(claims []sourcedClaim, t graph.Triple) int {
	key := TripleKey(t)
	return slices.IndexFunc(claims, func(u sourcedClaim) bool { return !u.Ended && TripleKey(u.Triple()) == key })
}

// replacements returns an end for each earlier claim that this episode replaces. The claims are its own, resolved.
func (d *EpisodeState) replacements(
	id Identity, verdicts []traced, own []sourcedClaim, claims []graph.ResolvedClaim,
) (ends []graph.ResolvedClaim) {
	for _, e := range verdicts {
		if e.Verdict.Finding != graph.Replaces {
			continue
		}
		end := sourcedClaim{
			Claim: new(claimOf(e.Verdict, e.names)), revision: &d.Revisions[0], ref: graph.ClaimRef{Record: e.Seq},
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

// claimOf returns the earlier claim that a verdict acts on, under the given names, as an end if it replaces it.
func claimOf(v *graph.Verdict, t graph.Triple) graph.Claim {
	return graph.Claim{
		Subject: t.Subject, Predicate: t.Predicate, Object: t.Object, Context: t.Context,
		Ended: v.Finding == graph.Replaces, Quote: v.Quote,
	}
}

// VerdictTag leads to the records about a verdict.
func VerdictTag(id string) graph.Key { return graph.KeyOf("verdict", id) }

// AnyVerdictTag leads to the records about every verdict of a scope.
var AnyVerdictTag = graph.KeyOf("verdict")

// ReplacedTag leads to the verdicts that replace a passage of the episode with the given key.
func ReplacedTag(episode graph.Key) graph.Key { return rareTag("replaced", graph.KeyBytes(episode)) }

// DoubtTag leads to the readings that doubt the name with the given spelling.
func DoubtTag(spelling graph.Key) graph.Key { return rareTag("doubted", graph.KeyBytes(spelling)) }

// MatterTag leads to the readings that doubt what was said before on the matter of a stance.
func MatterTag(s graph.Stance) graph.Key { return rareTag("matter", s.Matter) }

// rareTag is for what few records have, and each recall asks of every result. Such tags lie side by side in an index,
// so that finding none of them reads one page.
func rareTag(parts ...string) graph.Key { return max(graph.KeyOf(parts...)>>12, 1) }

func verdictTags(scope graph.Scope, v *graph.Verdict) []graph.Key {
	tags := []graph.Key{AnyVerdictTag, VerdictTag(v.ID())}
	if v.Earlier.Passage != 0 {
		tags = append(tags, ReplacedTag(graph.EpisodeKey(scope, v.Earlier.Episode)))
	}
	return tags
}
