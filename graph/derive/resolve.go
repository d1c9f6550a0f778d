package derive

import (
	"cmp"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

const (
	defaultConfidence = 1

	// usePredicates names the timeline that all predicates of use share.
	usePredicates = "*use"
)

// resolve puts what an episode claims in the graph's terms.
func (d *EpisodeState) resolve(id Identity, row *graph.EpisodeRow, stateOf StateFunc) ([]graph.ResolvedClaim, error) {
	verdicts, err := d.trace(stateOf)
	if err != nil {
		return nil, err
	}
	own := d.sourcedClaims()
	sourced := borrowNames(own, verdicts)
	resolved := make([]graph.ResolvedClaim, len(sourced))
	for i := range sourced {
		resolved[i] = sourced[i].resolve(id)
		resolved[i].Claim.Passage = sourced[i].passage(row)
	}
	linkSuccessors(sourced, resolved)
	return append(resolved, d.replacements(id, verdicts, own, resolved)...), nil
}

func (u *sourcedClaim) resolve(id Identity) graph.ResolvedClaim {
	p := id.Predicate(u.Predicate)
	s := graph.ResolvedClaim{
		Link:  graph.Link{Predicate: p.Name},
		Names: graph.Names{Context: strings.TrimSpace(u.Context), Role: strings.TrimSpace(u.Role)},
		Support: graph.Support{
			Claim: u.ref, Said: u.revision.Valid.From, Confidence: defaultConfidence, Importance: graph.DefaultImportance,
			Statement: strings.TrimSpace(u.Statement), Traits: u.traits,
		},
		Revision: graph.KeyOf(u.revision.Episode.ID, graph.KeyBytes(u.revision.Valid.From)),
		Position: u.position,
	}
	s.Link.Subject, s.Names.Subject = id.Entity(u.Subject)
	s.Link.Object, s.Names.Object = id.Entity(u.Object)
	s.SubjectType, s.ObjectType = u.SubjectType, u.ObjectType
	if s.Link.Subject == 0 {
		s.Anchor, _ = id.Entity(cmp.Or(u.Replaces, u.Object))
	} else if p.Reversed {
		s.Link.Subject, s.Link.Object = s.Link.Object, s.Link.Subject
		s.Names.Subject, s.Names.Object = s.Names.Object, s.Names.Subject
		s.SubjectType, s.ObjectType = s.ObjectType, s.SubjectType
	}
	if family, versioned := names.Family(s.Names.Object); versioned && p.Use {
		s.Family = graph.KeyOf("family", family)
	}
	if u.Confidence != nil {
		s.Confidence = *u.Confidence
	}
	if u.Importance != nil {
		s.Importance = *u.Importance
	}
	s.Flags = u.flags(p)
	u.date(&s, p)
	return s
}

func (u *sourcedClaim) flags(p vocab.Predicate) graph.Flags {
	contests := !u.Ended && (!u.Unconfirmed || u.confirmed)
	// With a role it contests that role, and no more.
	return flagIf(contests && (p.Single || u.Exclusive && !p.Reversed) && graph.Blank(u.Role), exclusive) |
		flagIf(contests && (p.InverseSingle || u.Exclusive && p.Reversed), exclusiveInverse) |
		flagIf(!u.Since.IsZero(), since) |
		flagIf(u.Ended, ended) |
		flagIf(u.Weak && !u.confirmed, weak) |
		flagIf(u.Doubtful && !u.confirmed, doubtful) |
		flagIf(u.Unconfirmed && !u.confirmed, unconfirmed) |
		flagIf(p.Use, ofUse) |
		flagIf(p.Inverse != "", mirrored)
}

// date sets when s starts and ends.
func (u *sourcedClaim) date(s *graph.ResolvedClaim, p vocab.Predicate) {
	s.Start, s.Until = s.Said, temporal.Forever
	if start := cmp.Or(u.Since, u.From); !start.IsZero() {
		s.Start = start.Start()
	}
	switch {
	case u.Until.IsZero():
		if p.TTL > 0 && !u.Ended && cmp.Or(u.Kind, graph.State) == graph.State { // a lesson does not pass
			s.Until = max(s.Start, s.Said).Add(p.TTL)
			s.Flags |= passing
		}
	case !u.Ended:
		s.Until = u.Until.End()
	case u.Until.Start() <= s.Said: // reported as done, so it cannot end later than the report
		s.Start = min(u.Until.End(), s.Said)
	default:
		s.Start = u.Until.End()
	}
	if u.cutOff < s.Until && !u.Ended {
		s.Until = u.cutOff
		s.Flags &^= passing
	}
}

// EndedBy returns the ends that the episode states in the same words as the triple, and that make way for it. They may
// be retracted.
func (d *EpisodeState) EndedBy(t graph.Triple) (ends []graph.Claim) {
	whole := *d
	whole.Retracted, whole.judged = false, nil
	sourced, key := whole.sourcedClaims(), TripleKey(t)
	resolved, heirs := make([]graph.ResolvedClaim, len(sourced)), map[graph.Link]bool{}
	for i := range sourced {
		if resolved[i] = sourced[i].resolve(Identity{}); !sourced[i].Ended && TripleKey(sourced[i].Triple()) == key {
			heirs[resolved[i].Link] = true
		}
	}
	linkSuccessors(sourced, resolved)
	for i := range resolved {
		if heirs[resolved[i].Next] {
			ends = append(ends, *sourced[i].Claim)
		}
	}
	return ends
}

// linkSuccessors ties each end to the one value that the same words start in its place: another object of the same
// subject, or another subject of the same object.
func linkSuccessors(sourced []sourcedClaim, resolved []graph.ResolvedClaim) {
	var byQuote map[string][]int
	for i := range resolved {
		end := &resolved[i]
		if !end.Flags.Has(ended) {
			continue
		}
		if byQuote == nil {
			byQuote = map[string][]int{}
			for j, u := range sourced {
				if !u.Ended {
					byQuote[u.Quote] = append(byQuote[u.Quote], j)
				}
			}
		}
		if next := soleSuccessor(end, resolved, byQuote[sourced[i].Quote]); next != nil {
			end.Next = next.Link
			next.Flags |= successor
		}
	}
}

func soleSuccessor(end *graph.ResolvedClaim, resolved []graph.ResolvedClaim, candidates []int) *graph.ResolvedClaim {
	const mostInOneChange = 64
	var sole *graph.ResolvedClaim
	for _, j := range candidates[:min(len(candidates), mostInOneChange)] {
		next := &resolved[j]
		sameSubject := next.Link.Subject == end.Link.Subject || end.Link.Subject == 0
		related := next.Revision == end.Revision && timelinePredicate(next) == timelinePredicate(end)
		if !related || sameSubject == (next.Link.Object == end.Link.Object) {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = next
	}
	return sole
}

func timelinePredicate(s *graph.ResolvedClaim) string {
	if s.Flags.Has(ofUse) {
		return usePredicates
	}
	return s.Predicate
}

// timelineOf returns the timeline that holds s on the given side.
func timelineOf(s *graph.ResolvedClaim, side graph.Side) graph.TimelineKey {
	key := graph.TimelineKey{
		Entity: s.Link.Subject, Side: side, Predicate: timelinePredicate(s), Context: OptionalKey(s.Context),
	}
	switch side {
	case graph.ObjectSide:
		key.Entity, key.Predicate = s.Link.Object, s.Predicate
	case graph.Unowned:
		key = graph.TimelineKey{Entity: s.Anchor, Side: side}
	}
	return key
}

// partitionOf returns the partition that s needs, which is 0 if it contests all values of its timeline.
func partitionOf(s *graph.ResolvedClaim, side graph.Side) graph.Key {
	switch {
	case side == graph.ObjectSide && !s.Flags.Has(exclusiveInverse):
		return s.Link.Subject
	case side == graph.SubjectSide && !s.Flags.Has(exclusive) && s.Role == "":
		return cmp.Or(s.Family, s.Link.Object)
	}
	return 0
}

// temporalClaim returns s as the time rules see it from the given side.
func temporalClaim(s *graph.ResolvedClaim, side graph.Side) temporal.Claim {
	c := temporal.Claim{
		Episode: s.Revision, Position: s.Position, Said: s.Said, Start: s.Start, Until: s.Until,
		Since: s.Flags.Has(since), Ended: s.Flags.Has(ended), Weak: s.Flags.Has(weak),
		Doubtful: s.Flags.Has(doubtful), Passing: s.Flags.Has(passing), Unconfirmed: s.Flags.Has(unconfirmed),
	}
	if side == graph.ObjectSide {
		c.Thing, c.Exclusive = s.Link.Subject, s.Flags.Has(exclusiveInverse)
		return c
	}
	c.Thing, c.Exclusive = s.Link.Object, s.Flags.Has(exclusive)
	c.Family, c.Role = s.Family, OptionalKey(s.Role)
	if s.Flags.Has(ofUse) {
		c.Slot = graph.KeyOf(s.Predicate)
	}
	return c
}

func reachOf(s *graph.ResolvedClaim) temporal.Instant {
	return (&temporal.Claim{Start: s.Start, Said: s.Said, Since: s.Flags.Has(since)}).Reach()
}

// compareClaims gives the order that [temporal.Resolve] needs.
func compareClaims(a, b graph.ResolvedClaim) int {
	return cmp.Or(
		cmp.Compare(a.Start, b.Start), cmp.Compare(a.Said, b.Said),
		cmp.Compare(a.Revision, b.Revision), cmp.Compare(a.Position, b.Position),
	)
}

// The flags. Their values are stored: add to the end.
const (
	exclusive        graph.Flags = 1 << iota // against the subject's other objects
	exclusiveInverse                         // against the object's other subjects
	since
	ended
	weak
	doubtful
	passing
	ofUse     // under a predicate of use
	mirrored  // kept on the object's side too
	successor // the same words end another value
	unconfirmed
)

func flagIf(condition bool, flag graph.Flags) graph.Flags {
	if condition {
		return flag
	}
	return 0
}
