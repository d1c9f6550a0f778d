package derive

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/yore/yore/graph"
)

// Key stands for n where all of a store's names would take too much memory.
func (n EpisodeName) Key() graph.Key { return graph.KeyOf(string(n.Scope), n.ID) }

// An EpisodeName is what an episode is known by.
type EpisodeName struct {
	Scope graph.Scope
	ID    string
}

// Name returns the first episode that e is about, which it must have.
func (e *Entry) Name() EpisodeName { return EpisodeName{e.Scope, e.EpisodeIDs()[0]} }

// NamesOf returns the name of each entry.
func NamesOf(entries []*Entry) []EpisodeName {
	names := make([]EpisodeName, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names
}

// Unread returns e's episode as an extractor is given it.
func (e *Entry) Unread() graph.Unread {
	return graph.Unread{Episode: *e.Episode, Revision: e.Revision(), Seq: e.Seq, Stage: graph.StageRead}
}

// A Judgement is the body of a retraction, a restoration or a confirmation.
type Judgement struct {
	Targets []Target    `json:"targets"`
	Cause   graph.Cause `json:"cause,omitempty"`
}

// A Target is an episode, or one triple in it.
type Target struct {
	Episode string        `json:"episode"`
	Triple  *graph.Triple `json:"triple,omitempty"`
	End     bool          `json:"end,omitempty"` // it is only about the episode's word that the triple ended
}

// A RulingBody is the body of a merge, a split, a declaration or a fold.
type RulingBody struct {
	Name   string `json:"name"`
	Into   string `json:"into,omitempty"`
	Single bool   `json:"single,omitempty"`
}

// A Dismissal takes an item out of the review queue, or puts it back.
type Dismissal struct {
	Item string `json:"item"`
}

// An Entry is a record with its body decoded.
type Entry struct {
	graph.Record
	Episode    *graph.Episode
	digest     graph.Digest
	Reading    *graph.Reading
	Judgement  *Judgement
	Ruling     *RulingBody
	Tombstone  *Tombstone
	Verdict    *graph.Verdict
	Settlement *graph.Settlement
	Dismissal  *Dismissal
	cuts       []cut // the episode's passages, once known
}

// NewEntry returns a record with the given body, yet to be stamped.
func NewEntry(kind graph.RecordType, scope graph.Scope, body any) (*Entry, error) {
	raw, err := graph.CompactJSON(body)
	if err != nil {
		return nil, graph.Invalidf("cannot store the %s: %v", kind, err)
	}
	return Decode(graph.Record{Version: graph.LogVersion, Type: kind, Scope: scope, Body: raw})
}

// Decode reads a record's body. It leaves that of a later version or an unknown type alone.
func Decode(record graph.Record) (*Entry, error) {
	e := &Entry{Record: record}
	if record.Version > graph.LogVersion {
		return e, nil
	}
	var body any
	switch record.Type {
	case graph.TypeEpisode:
		body = &e.Episode
	case graph.TypeReading:
		body = &e.Reading
	case graph.TypeRetract, graph.TypeRestore, graph.TypeConfirm, graph.TypeUnconfirm:
		body = &e.Judgement
	case graph.TypeMerge, graph.TypeSplit, graph.TypeLift, graph.TypeDeclare, graph.TypeFold:
		body = &e.Ruling
	case graph.TypeDismiss, graph.TypeReopen:
		body = &e.Dismissal
	case graph.TypeVerdict, graph.TypeOverturn, graph.TypeUphold:
		body = &e.Verdict
	case graph.TypeSettle:
		body = &e.Settlement
	case graph.TypePurge:
		body = &e.Tombstone
	default:
		return e, nil
	}
	if err := json.Unmarshal(record.Body, body); err != nil {
		return nil, fmt.Errorf("%w: %s record %d: %w", graph.ErrCorrupt, record.Type, record.Seq, err)
	}
	if e.Episode != nil {
		e.Episode.Scope = record.Scope
	}
	return e, nil
}

// Revision returns the digest of e's episode.
func (e *Entry) Revision() graph.Digest {
	if e.digest == "" {
		e.digest = digestEpisode(e.Episode, e.Body)
	}
	return e.digest
}

// digestEpisode identifies e's content, given its encoding. A date that e does not state is not content.
func digestEpisode(e *graph.Episode, body []byte) graph.Digest {
	if e.Dating != graph.DateStated {
		if before, rest, found := bytes.Cut(body, []byte(`"at":"`)); found {
			_, after, _ := bytes.Cut(rest, []byte(`"dating":"`+e.Dating+`"`))
			body = append(before[:len(before):len(before)], after...)
		}
	}
	return graph.DigestOf(body)
}

// EpisodeIDs returns the episodes that e is about.
func (e *Entry) EpisodeIDs() []string {
	switch {
	case e.Episode != nil:
		return []string{e.Episode.ID}
	case e.Reading != nil:
		return []string{e.Reading.Episode}
	case e.Verdict != nil:
		return []string{e.Verdict.Later.Episode, e.Verdict.Earlier.Episode}
	case e.Settlement != nil:
		return []string{e.Settlement.Episode}
	case e.Judgement != nil:
		ids := make([]string, len(e.Judgement.Targets))
		for i, t := range e.Judgement.Targets {
			ids[i] = t.Episode
		}
		return ids
	}
	return nil
}

// MayBeByHand reports whether e is of a kind that a person's correction leaves. Consolidation leaves some of them too.
func (e *Entry) MayBeByHand() bool {
	if e.Episode != nil {
		return e.Episode.Origin == graph.OriginCorrection || e.Episode.Origin == graph.OriginReview
	}
	return e.Judgement != nil || e.Ruling != nil || e.Dismissal != nil || e.Verdict != nil && e.Type != graph.TypeVerdict
}

// Claims returns the claims that e holds: an episode's given facts, a reading's, or the one that a verdict acts on.
func (e *Entry) Claims() []graph.Claim {
	switch {
	case e.Episode != nil:
		return e.Episode.Facts
	case e.Reading != nil:
		return e.Reading.Claims
	case e.Verdict != nil && e.Verdict.Finding != graph.SameEntity && e.Verdict.Earlier.Triple != graph.Triple{}:
		return []graph.Claim{claimOf(e.Verdict, e.Verdict.Earlier.Triple)}
	}
	return nil
}

// ParseRecord reads what [graph.Record.Line] wrote, and checks it as a new write would be checked.
func ParseRecord(line []byte) (graph.Record, error) {
	r, err := graph.ParseLine(line)
	if err == nil {
		_, err = DecodeForeign(r)
	}
	return r, err
}

// DecodeForeign decodes a record that another store made.
func DecodeForeign(r graph.Record) (*Entry, error) {
	if _, err := graph.ParseScope(string(r.Scope)); err != nil {
		return nil, err
	}
	e, err := Decode(r)
	switch {
	case err != nil:
		return nil, graph.Invalidf("the body of the %s record is malformed", r.Type)
	case e.Episode != nil && (e.Episode.ID == "" || e.Episode.At.IsZero()):
		return nil, graph.Invalidf(`the episode of a record needs "id" and "at"`)
	case e.Episode != nil:
		return e, e.Episode.Validate()
	case e.Verdict != nil && e.Verdict.Validate() != nil:
		return nil, e.Verdict.Validate()
	case e.Judgement != nil && len(e.Judgement.Targets) == 0:
		return nil, graph.Invalidf("the %s record has no target", r.Type)
	}
	for _, id := range e.EpisodeIDs() {
		if id == "" || len(id) > graph.MaxIDBytes {
			return nil, graph.Invalidf("the %s record names no episode", r.Type)
		}
	}
	for _, claim := range e.Claims() {
		if err := claim.Validate(); err != nil {
			return nil, err
		}
	}
	return e, nil
}
