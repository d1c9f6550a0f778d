package graph

import (
	"cmp"
	"strings"

	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

const (
	defaultConfidence = 1

	// usePredicates names the slot that all predicates of use share.
	usePredicates = "*use"
)

// statements puts what an episode claims in the graph's terms.
func (d *dossier) statements(id identity, row *EpisodeRow) []Statement {
	utterances := d.utterances()
	statements := make([]Statement, len(utterances))
	for i := range utterances {
		statements[i] = utterances[i].statement(id)
		statements[i].Claim.Passage = utterances[i].passage(row)
	}
	linkSuccessors(utterances, statements)
	return statements
}

func (u *utterance) statement(id identity) Statement {
	p := id.predicate(u.Predicate)
	s := Statement{
		Link:     Link{Predicate: p.Name},
		Names:    Names{Context: strings.TrimSpace(u.Context), Role: strings.TrimSpace(u.Role)},
		Support:  Support{u.ref, u.revision.valid.From, defaultConfidence, DefaultImportance, u.traits},
		Revision: keyOf(u.revision.episode.ID, keyBytes(u.revision.valid.From)),
		Position: u.position,
	}
	s.Link.Subject, s.Names.Subject = id.entity(u.Subject)
	s.Link.Object, s.Names.Object = id.entity(u.Object)
	s.SubjectType, s.ObjectType = u.SubjectType, u.ObjectType
	if s.Link.Subject == 0 {
		s.Anchor, _ = id.entity(cmp.Or(u.Replaces, u.Object))
	} else if p.Reversed {
		s.Link.Subject, s.Link.Object = s.Link.Object, s.Link.Subject
		s.Names.Subject, s.Names.Object = s.Names.Object, s.Names.Subject
		s.SubjectType, s.ObjectType = s.ObjectType, s.SubjectType
	}
	if family, versioned := names.Family(s.Names.Object); versioned && p.Use {
		s.Family = keyOf("family", family)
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

func (u *utterance) flags(p vocab.Predicate) Flags {
	return flagIf(!u.Ended && (p.Single || u.Exclusive && !p.Reversed), exclusive) |
		flagIf(!u.Ended && (p.InverseSingle || u.Exclusive && p.Reversed), exclusiveInverse) |
		flagIf(!u.Since.IsZero(), since) |
		flagIf(u.Ended, ended) |
		flagIf(u.Weak && !u.confirmed, weak) |
		flagIf(u.Doubtful && !u.confirmed, doubtful) |
		flagIf(p.Use, ofUse) |
		flagIf(p.Inverse != "", mirrored)
}

// date sets when s starts and ends.
func (u *utterance) date(s *Statement, p vocab.Predicate) {
	s.Start, s.Until = s.Said, temporal.Forever
	if start := cmp.Or(u.Since, u.From); !start.IsZero() {
		s.Start = start.Start()
	}
	switch {
	case u.Until.IsZero():
		if p.TTL > 0 && !u.Ended {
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

// linkSuccessors ties each end to the one value that the same words start in its place: another object of the same
// subject, or another subject of the same object.
func linkSuccessors(utterances []utterance, statements []Statement) {
	var byQuote map[string][]int
	for i := range statements {
		end := &statements[i]
		if !end.Flags.has(ended) {
			continue
		}
		if byQuote == nil {
			byQuote = map[string][]int{}
			for j, u := range utterances {
				if !u.Ended {
					byQuote[u.Quote] = append(byQuote[u.Quote], j)
				}
			}
		}
		if next := soleSuccessor(end, statements, byQuote[utterances[i].Quote]); next != nil {
			end.Next = next.Link
			next.Flags |= successor
		}
	}
}

func soleSuccessor(end *Statement, statements []Statement, candidates []int) *Statement {
	const mostInOneChange = 64
	var sole *Statement
	for _, j := range candidates[:min(len(candidates), mostInOneChange)] {
		next := &statements[j]
		sameSubject := next.Link.Subject == end.Link.Subject || end.Link.Subject == 0
		related := next.Revision == end.Revision && next.slotPredicate() == end.slotPredicate()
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

func (s *Statement) slotPredicate() string {
	if s.Flags.has(ofUse) {
		return usePredicates
	}
	return s.Predicate
}

// slot returns the slot that holds s on the given side.
func (s *Statement) slot(side Side) Slot {
	slot := Slot{Entity: s.Link.Subject, Side: side, Predicate: s.slotPredicate(), Context: optionalKey(s.Context)}
	switch side {
	case ObjectSide:
		slot.Entity, slot.Predicate = s.Link.Object, s.Predicate
	case Unowned:
		slot = Slot{Entity: s.Anchor, Side: side}
	}
	return slot
}

// lane returns the lane that s needs, which is 0 if it contests all values of its slot.
func (s *Statement) lane(side Side) Key {
	switch {
	case side == ObjectSide && !s.Flags.has(exclusiveInverse):
		return s.Link.Subject
	case side == SubjectSide && !s.Flags.has(exclusive) && s.Role == "":
		return cmp.Or(s.Family, s.Link.Object)
	}
	return 0
}

// claim returns s as the time rules see it from the given side.
func (s *Statement) claim(side Side) temporal.Claim {
	c := temporal.Claim{
		Episode: s.Revision, Position: s.Position, Said: s.Said, Start: s.Start, Until: s.Until,
		Since: s.Flags.has(since), Ended: s.Flags.has(ended), Weak: s.Flags.has(weak),
		Doubtful: s.Flags.has(doubtful), Passing: s.Flags.has(passing),
	}
	if side == ObjectSide {
		c.Thing, c.Exclusive = s.Link.Subject, s.Flags.has(exclusiveInverse)
		return c
	}
	c.Thing, c.Exclusive = s.Link.Object, s.Flags.has(exclusive)
	c.Family, c.Role = s.Family, optionalKey(s.Role)
	if s.Flags.has(ofUse) {
		c.Slot = keyOf(s.Predicate)
	}
	return c
}

func (s *Statement) reach() temporal.Instant {
	return (&temporal.Claim{Start: s.Start, Said: s.Said, Since: s.Flags.has(since)}).Reach()
}

// compareStatements gives the order of [temporal.Compare].
func compareStatements(a, b Statement) int {
	return cmp.Or(
		cmp.Compare(a.Start, b.Start), cmp.Compare(a.Said, b.Said),
		cmp.Compare(a.Revision, b.Revision), cmp.Compare(a.Position, b.Position),
	)
}
