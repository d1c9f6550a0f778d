package graph

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/yore/yore/temporal"
)

const (
	// LogVersion is the version of the records that this yore writes. It keeps and passes on those of a later
	// version, and derives nothing from them.
	LogVersion = 1
	// RulesVersion changes whenever the same log would give another graph. A store that was derived under other
	// rules is rebuilt.
	RulesVersion = 1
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
	TypeRetract RecordType = "retract" // a verdict: its targets were wrong
	TypeRestore RecordType = "restore" // a verdict: they were right after all
	TypeConfirm RecordType = "confirm" // a verdict: weak or doubtful claims have the user's word
	TypeMerge   RecordType = "merge"   // a ruling: one name is an alias of another
	TypeSplit   RecordType = "split"   // a ruling: a name stands for itself
	TypeDeclare RecordType = "declare" // a ruling: a predicate has one value or many
	TypeFold    RecordType = "fold"    // a ruling: a predicate is another way to write one, or again its own
	TypeDismiss RecordType = "dismiss" // an item of the review queue needs no action
	TypePurge   RecordType = "purge"   // a tombstone
	TypeMove    RecordType = "move"    // another scope was moved into this one; it only says by whom

	TypeMoveOut RecordType = "move-out" // this scope of a team's was moved into another; it only says by whom
)

// RecordTypes lists the types of record that this yore writes.
var RecordTypes = []RecordType{
	TypeEpisode, TypeReading, TypeRetract, TypeRestore, TypeConfirm, TypeMerge, TypeSplit, TypeDeclare, TypeFold,
	TypeDismiss, TypePurge, TypeMove, TypeMoveOut,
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

// A verdict is the body of a retraction, a restoration or a confirmation.
type verdict struct {
	Targets []target `json:"targets"`
	Cause   Cause    `json:"cause,omitempty"`
}

// A target is an episode, or one triple in it.
type target struct {
	Episode string  `json:"episode"`
	Triple  *triple `json:"triple,omitempty"`
}

type triple struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
	Context   string `json:"context,omitempty"`
}

// A ruling is the body of a merge, a split, a declaration or a fold.
type ruling struct {
	Name   string `json:"name"`
	Into   string `json:"into,omitempty"`
	Single bool   `json:"single,omitempty"`
}

// A dismissal takes an item out of the review queue.
type dismissal struct {
	Item string `json:"item"`
}

// An entry is a record with its body decoded.
type entry struct {
	Record
	episode   *Episode
	digest    Digest
	reading   *Reading
	verdict   *verdict
	ruling    *ruling
	tombstone *tombstone
	dismissal *dismissal
	cuts      []cut // the episode's passages, once known
}

func newEntry(kind RecordType, scope Scope, body any) (*entry, error) {
	raw, err := compactJSON(body)
	if err != nil {
		return nil, invalidf("cannot store the %s: %v", kind, err)
	}
	return decode(Record{Version: LogVersion, Type: kind, Scope: scope, Body: raw})
}

func decode(record Record) (*entry, error) {
	e := &entry{Record: record}
	if record.Version > LogVersion {
		return e, nil
	}
	var body any
	switch record.Type {
	case TypeEpisode:
		body = &e.episode
	case TypeReading:
		body = &e.reading
	case TypeRetract, TypeRestore, TypeConfirm:
		body = &e.verdict
	case TypeMerge, TypeSplit, TypeDeclare, TypeFold:
		body = &e.ruling
	case TypeDismiss:
		body = &e.dismissal
	case TypePurge:
		body = &e.tombstone
	default:
		return e, nil
	}
	if err := json.Unmarshal(record.Body, body); err != nil {
		return nil, fmt.Errorf("%w: %s record %d: %w", ErrCorrupt, record.Type, record.Seq, err)
	}
	if e.episode != nil {
		e.episode.Scope = record.Scope
	}
	return e, nil
}

// revision returns the digest of e's episode.
func (e *entry) revision() Digest {
	if e.digest == "" {
		e.digest = e.episode.digest(e.Body)
	}
	return e.digest
}

// digest identifies e's content, given its encoding. A date that e does not state is not content.
func (e *Episode) digest(body []byte) Digest {
	if e.Dating != DateStated {
		if before, rest, found := bytes.Cut(body, []byte(`"at":"`)); found {
			_, after, _ := bytes.Cut(rest, []byte(`"dating":"`+e.Dating+`"`))
			body = append(before[:len(before):len(before)], after...)
		}
	}
	return digestOf(body)
}

// episodeIDs returns the episodes that e is about.
func (e *entry) episodeIDs() []string {
	switch {
	case e.episode != nil:
		return []string{e.episode.ID}
	case e.reading != nil:
		return []string{e.reading.Episode}
	case e.verdict != nil:
		ids := make([]string, len(e.verdict.Targets))
		for i, t := range e.verdict.Targets {
			ids[i] = t.Episode
		}
		return ids
	}
	return nil
}

// claims returns the claims that e holds: an episode's given facts, or a reading's.
func (e *entry) claims() []Claim {
	switch {
	case e.episode != nil:
		return e.episode.Facts
	case e.reading != nil:
		return e.reading.Claims
	}
	return nil
}

// compactJSON leaves <, > and & alone, so that text is stored as it was written.
func compactJSON(v any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// A logCache decodes each record of one transaction once.
type logCache struct {
	store   Reader
	entries map[uint64]*entry
}

func newLogCache(store Reader) *logCache { return &logCache{store, map[uint64]*entry{}} }

// load returns the entries with the given numbers, reading those that it lacks in one batch.
func (c *logCache) load(seqs ...uint64) ([]*entry, error) {
	var missing []uint64
	for _, seq := range seqs {
		if _, asked := c.entries[seq]; !asked {
			c.entries[seq] = nil
			missing = append(missing, seq)
		}
	}
	if len(missing) > 0 {
		records, err := c.store.Records(missing)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if c.entries[record.Seq], err = decode(record); err != nil {
				return nil, err
			}
		}
	}
	entries := make([]*entry, len(seqs))
	for i, seq := range seqs {
		if entries[i] = c.entries[seq]; entries[i] == nil {
			return nil, fmt.Errorf("%w: record %d is missing from the log", ErrCorrupt, seq)
		}
	}
	return entries, nil
}
