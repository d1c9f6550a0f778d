package graph

import (
	"slices"

	"github.com/yore/yore/temporal"
)

// A ScopeRow is what must be known before anything else in a scope is read or written.
type ScopeRow struct {
	Used            bool             // it has a record
	Born            int              // the head's Generation when it was first derived, so it changes on a rewrite
	Passages, Facts uint32           // the last numbers given out
	Noted           uint32           // how many times a fact was given a [Note]
	Spoken          temporal.Instant // when it last took in an episode that is not derived
	Unowned         bool             // some claim here names no subject
	Rulings         []Ruling
}

// A Ruling is a merge, a split or a declaration by the user, or an alias that a text states.
type Ruling struct {
	Type       RecordType // TypeReading for a stated alias
	Name, Into string
	Single     bool
	Stamp      Stamp
	Claim      ClaimRef // where the alias is stated
	Known      temporal.Interval
}

// A PendingRow marks a revision that awaits a reading.
type PendingRow struct {
	Seq     uint64
	Scope   Scope
	Failure string // why the last attempt failed
	Tries   int    // the failures that are held against the text
}

// MaxTries are made with a model on one text. After that it waits until the user asks for another.
const MaxTries = 3

// An EpisodeRow leads from an episode's id to all that is known about it.
type EpisodeRow struct {
	ID        string
	Records   []uint64 // its revisions and readings, and the judgements on it
	Revisions []RevisionRow
	Beliefs   Beliefs
}

// A RevisionRow places the passages of one revision.
type RevisionRow struct {
	Seq          uint64
	First, Count uint32
}

// A PassageRow locates a passage in its episode's record.
type PassageRow struct {
	Num uint32
	RevisionRow
	Turn       int // counted from 1; 0 for the episode's text
	Start, End int
	Speaker    string
	Length     int
	Question   bool
	Episode    Key // a hash of its scope and id
	Importance float64
	Traits
	Beliefs Beliefs
	Facts   []uint32 // all that were ever read from it
}

// A Belief is a valid time, with the knowledge time for which the store held it.
type Belief struct{ Known, Valid temporal.Interval }

// Beliefs is the history of something's valid time, oldest first.
type Beliefs []Belief

// In returns the valid time as view knows it, and whether that is in view. Text that is said only later than the time
// asked about is never in view.
func (b Beliefs) In(view View) (temporal.Interval, bool) {
	for _, belief := range slices.Backward(b) {
		if view.Knows(belief.Known) {
			return belief.Valid, view.Admits(belief.Valid)
		}
	}
	return temporal.Interval{}, false
}

// A Link names a value of a timeline at one instant.
type Link struct {
	Subject   Key
	Predicate string
	Object    Key
	Start     temporal.Instant
}

// A FactKey is what never changes about a fact.
type FactKey struct {
	ID Key
	Link
}

// A FactRow is a fact with all that was ever believed of it.
type FactRow struct {
	Num uint32
	FactKey
	Versions []FactVersion // oldest first
	Sources  []FactSource
}

// A FactVersion is what was believed of a fact for a stretch of knowledge time.
type FactVersion struct {
	Known temporal.Interval
	Names
	Ending
	Disputed []temporal.Interval
	Rival    bool // it may have taken another's place
}

// Names is how a claim or a fact is written.
type Names struct {
	Subject, Object         string
	Context, Role           string
	SubjectType, ObjectType string
}

// An Ending is when and why something stops holding.
type Ending struct {
	Until temporal.Instant
	Rule  temporal.Rule
	By    ClaimRef // the claim that ended it, if any
	Next  Link     // what took its place, if anything
}

// A FactSource is a claim that supports a fact.
type FactSource struct {
	Known temporal.Interval
	Support
}

// Support is what one claim lends to a fact.
type Support struct {
	Claim                  ClaimRef
	Said                   temporal.Instant
	Confidence, Importance float64
	Statement              string
	Traits
}

// Version returns the version of r that view knows, or nil.
func (r *FactRow) Version(view View) *FactVersion {
	for i := range slices.Backward(r.Versions) {
		if view.Knows(r.Versions[i].Known) {
			return &r.Versions[i]
		}
	}
	return nil
}

// In returns r's valid time as view knows it, and whether that is in view.
func (r *FactRow) In(view View) (temporal.Interval, bool) {
	version := r.Version(view)
	if version == nil {
		return temporal.Interval{}, false
	}
	valid := temporal.Interval{From: r.Start, Until: version.Until}
	return valid, view.Admits(valid)
}

// Latest is the view of all that a store believes now, about any time.
var Latest = View{KnownAt: temporal.Forever, All: true}

// A TimelineKey names the timeline of the claims that bear on each other.
type TimelineKey struct {
	Entity    Key
	Side      Side
	Predicate string // one timeline serves all predicates of use
	Context   Key
}

// Side says what a timeline's entity is to its claims.
type Side uint8

// The sides.
const (
	SubjectSide Side = iota // the timeline from which facts are made
	ObjectSide              // where "X owned_by A" contests X's other owners
	Unowned                 // claims that name the entity and no subject
)

// A Page is a run of a timeline's claims, in order.
//
// While no claim of a timeline contests other values, each value, or family of versions, has a partition of its own. After
// that they all share partition 0. A long partition is cut into pages where its timeline breaks. So a write reads and rewrites
// only the pages near it.
type Page struct {
	Timeline  TimelineKey
	Partition Key
	Start     temporal.Instant // of its first claim
	Claims    []ResolvedClaim
}

// A PageQuery asks for the pages of a partition that start in [From, Through], with the one before and the one after.
type PageQuery struct {
	Timeline      TimelineKey
	Partition     Key
	From, Through temporal.Instant
	Whole         bool // every page of the timeline instead
}

// A ResolvedClaim is a claim in the graph's own terms: names resolved, predicate folded, dates made instants.
type ResolvedClaim struct {
	Link
	Names
	Support
	Family   Key // what the object is a version of
	Anchor   Key // if no subject is named, the value by which it is found
	Revision Key
	Position int
	Until    temporal.Instant
	Flags    Flags
	Next     Link  // for an end, the value that the same words put in its place
	Limit    Limit // set by the object's side
	Owner    Owner // set on the unowned side
}

// An Owner is the subject that was found for a claim that names none, with the predicate under which it has the
// claim's anchor.
type Owner struct {
	Key       Key
	Name      string
	Predicate string
	Flags     Flags
}

// A Limit is what a claim's rivals for its object leave of it. The zero Limit leaves it all.
type Limit struct {
	Ending
	Disputed temporal.Instant // the length of the dispute at its start
}

// Flags are the yes-or-no properties of a claim.
type Flags uint16

// Has reports whether any of the given flags is set.
func (f Flags) Has(flag Flags) bool { return f&flag != 0 }
