package graph

import (
	"cmp"
	"encoding/json"

	"github.com/yore/yore/temporal"
)

const (
	// LogVersion is the version of the records that this yore writes. It keeps and passes on those of a later
	// version, and derives nothing from them.
	LogVersion = 1
	// RulesVersion changes whenever the same log would give another graph. A store that was derived under other
	// rules is rebuilt.
	RulesVersion = 2
)

// A Record is one entry of the log. It never changes, and it is the same record in every store that holds it.
type Record struct {
	Version int
	Type    RecordType
	Scope   Scope
	Stamp   Stamp
	Author  string
	Body    json.RawMessage

	// These two are the store's own, and no part of the record's identity.
	Seq   uint64
	Known temporal.Instant
}

// RecordType says what a record's body is.
type RecordType string

// The types of record.
const (
	TypeEpisode RecordType = "episode" // an Episode
	TypeReading RecordType = "reading" // a Reading
	TypeRetract RecordType = "retract" // a judgement: its targets were wrong
	TypeRestore RecordType = "restore" // a judgement: they were right after all
	TypeConfirm RecordType = "confirm" // a judgement: weak or doubtful claims have the user's word
	TypeMerge   RecordType = "merge"   // a ruling: one name is an alias of another
	TypeSplit   RecordType = "split"   // a ruling: a name stands for itself
	TypeDeclare RecordType = "declare" // a ruling: a predicate has one value or many
	TypeFold    RecordType = "fold"    // a ruling: a predicate is another way to write one, or again its own
	TypeDismiss RecordType = "dismiss" // an item of the review queue needs no action
	TypePurge   RecordType = "purge"   // a tombstone
	TypeMove    RecordType = "move"    // another scope was moved into this one; it only says by whom

	TypeVerdict  RecordType = "verdict"  // a Verdict
	TypeOverturn RecordType = "overturn" // a Verdict that was wrong
	TypeUphold   RecordType = "uphold"   // a Verdict that was right after all
	TypeSettle   RecordType = "settle"   // a Settlement

	TypeUnconfirm RecordType = "unconfirm" // a judgement: a confirmation is taken back
	TypeLift      RecordType = "lift"      // a ruling: a name is what it would be with no merge or split
	TypeReopen    RecordType = "reopen"    // a dismissal is taken back

	TypeMoveOut RecordType = "move-out" // this scope of a team's was moved into another; it only says by whom
)

// RecordTypes lists the types of record that this yore writes.
var RecordTypes = []RecordType{
	TypeEpisode, TypeReading, TypeRetract, TypeRestore, TypeConfirm, TypeMerge, TypeSplit, TypeDeclare, TypeFold,
	TypeDismiss, TypeUnconfirm, TypeLift, TypeReopen,
	TypePurge, TypeMove, TypeMoveOut, TypeVerdict, TypeOverturn, TypeUphold, TypeSettle,
}

// A Stamp says where and when a record was made. It identifies the record, and where records disagree, the highest
// stamp wins.
type Stamp struct {
	Clock temporal.Instant // a hybrid clock: the time, but later than every stamp that the store had seen
	Store string
}

// Compare orders stamps.
func (s Stamp) Compare(t Stamp) int {
	return cmp.Or(cmp.Compare(s.Clock, t.Clock), cmp.Compare(s.Store, t.Store))
}
