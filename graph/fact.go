package graph

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// Status is how a fact stands at the time asked about.
type Status string

// The statuses of a fact.
const (
	Current    Status = "current"
	Disputed   Status = "disputed"   // it holds, and so does a rival with an equal claim
	Deprecated Status = "deprecated" // it has ended, for any reason
	Upcoming   Status = "upcoming"
)

// A Fact is a triple with the time for which it holds, as one view sees it.
type Fact struct {
	ID    string
	Scope Scope

	Subject, Predicate, Object string
	Context, Role              string
	SubjectType, ObjectType    string
	Statement                  string // the latest sentence in which it was said, if it has one

	Status Status
	Valid  temporal.Interval
	Known  temporal.Interval // when the store believed this version
	Rule   temporal.Rule     // what ends Valid

	Confidence, Importance float64
	Said                   temporal.Instant // when it was last stated
	Traits                                  // of its sources

	// SupersededBy, Replaced, Doubt and the text of Sources are filled in by [read.Snapshot.Cite].
	SupersededBy string   // id of the fact that took its place
	Replaced     string   // the value whose place it took
	Doubt        *Source  // later words that call it into question
	Sources      []Source // the first to be said comes first

	Ref                   Ref
	SubjectKey, ObjectKey Key // equal for all spellings of one entity

	ending   Ending
	disputed []temporal.Interval
	rival    bool
}

// A Source is where a fact or a passage was said.
type Source struct {
	Episode string `json:"episode"`
	Turn    string `json:"turn,omitempty"`
	Quote   string `json:"quote,omitempty"`

	Said  temporal.Instant `json:"-"`
	Claim ClaimRef         `json:"-"`
}

// Text returns f's statement, or else its triple as a short sentence, such as "billing runs on Java 21".
func (f Fact) Text() string {
	if f.Statement != "" {
		return f.Statement
	}
	return (&Names{Subject: f.Subject, Object: f.Object, Context: f.Context, Role: f.Role}).Sentence(f.Predicate)
}

// IsRemark reports whether f is words that were kept as they were said, so that its object names no entity.
func (f Fact) IsRemark() bool { return f.ObjectType == Remark }

// Triple returns f's names and predicate.
func (f *Fact) Triple() Triple { return Triple{f.Subject, f.Predicate, f.Object, f.Context} }

// SaidBy returns when f was last stated up to a time.
func (f *Fact) SaidBy(t temporal.Instant) temporal.Instant {
	said := temporal.Dawn
	for _, source := range f.Sources {
		if source.Said <= t {
			said = max(said, source.Said)
		}
	}
	return said
}

// Period says when f holds, such as "since 2025-03-09".
func (f Fact) Period() string {
	from, until := f.Valid.From, f.Valid.Until
	switch {
	case f.Valid.Empty():
		return "never held"
	case from == temporal.Dawn && f.Valid.Open():
		return "always"
	case from == temporal.Dawn:
		return "until " + until.Day()
	case f.Valid.Open() && f.Status == Upcoming:
		return "from " + from.Day()
	case f.Valid.Open():
		return "since " + from.Day()
	case from.Day() == until.Day():
		return from.Time().Format("2006-01-02 15:04") + " to " + until.Time().Format("15:04")
	}
	return from.Day() + " to " + until.Day()
}

// Sentence joins the names with a predicate, as in "billing runs on Java 21".
func (n *Names) Sentence(predicate string) string {
	text := n.Subject + " " + strings.ReplaceAll(predicate, "_", " ") + " " + n.Object
	if n.Role != "" {
		text += " as " + n.Role
	}
	if n.Context != "" {
		text += " (" + n.Context + ")"
	}
	return text
}

// FactJSON is the form of a fact that the command line, the API and the exports promise.
type FactJSON struct {
	ID           string       `json:"id"`
	Scope        Scope        `json:"scope"`
	Subject      string       `json:"subject"`
	Predicate    string       `json:"predicate"`
	Object       string       `json:"object"`
	Statement    string       `json:"statement,omitempty"`
	Kind         string       `json:"kind,omitempty"`
	Context      string       `json:"context,omitempty"`
	Role         string       `json:"role,omitempty"`
	SubjectType  string       `json:"subject_type,omitempty"`
	ObjectType   string       `json:"object_type,omitempty"`
	Status       Status       `json:"status"`
	ValidFrom    *time.Time   `json:"valid_from"`
	ValidUntil   *time.Time   `json:"valid_until"`
	RecordedAt   *time.Time   `json:"recorded_at"`
	ExpiredAt    *time.Time   `json:"expired_at"`
	SupersededBy *string      `json:"superseded_by"`
	Replaced     string       `json:"replaced,omitempty"`
	DoubtedBy    *SourceJSON  `json:"doubted_by,omitempty"`
	Rule         string       `json:"rule,omitempty"`
	Confidence   float64      `json:"confidence"`
	Importance   float64      `json:"importance"`
	SubjectKey   string       `json:"subject_key"` // equal for all spellings of one entity
	ObjectKey    string       `json:"object_key"`
	Sources      []SourceJSON `json:"sources"`
}

// SourceJSON is a source of a [FactJSON].
type SourceJSON struct {
	Source
	SaidAt time.Time `json:"said_at"`
}

// MarshalJSON writes f as a [FactJSON].
func (f Fact) MarshalJSON() ([]byte, error) { return json.Marshal(JSONOf(&f)) }

// JSONOf serves a long list, which an encoder would otherwise check a second time.
func JSONOf(f *Fact) FactJSON {
	var successor *string
	if f.SupersededBy != "" {
		successor = &f.SupersededBy
	}
	var doubt *SourceJSON
	if f.Doubt != nil {
		doubt = &SourceJSON{*f.Doubt, f.Doubt.Said.Time()}
	}
	sources := make([]SourceJSON, len(f.Sources))
	for i, source := range f.Sources {
		sources[i] = SourceJSON{source, source.Said.Time()}
	}
	return FactJSON{
		f.ID, f.Scope, f.Subject, f.Predicate, f.Object, f.Statement, f.Kind,
		f.Context, f.Role, f.SubjectType, f.ObjectType, f.Status,
		bound(f.Valid.From), bound(f.Valid.Until), bound(f.Known.From), bound(f.Known.Until),
		successor, f.Replaced, doubt, f.Rule.String(), f.Confidence, f.Importance, FormatID(f.SubjectKey), FormatID(f.ObjectKey),
		sources,
	}
}

// UnmarshalJSON reads a [FactJSON]. What that does not hold, such as Ref, is left zero.
func (f *Fact) UnmarshalJSON(data []byte) error {
	var j FactJSON
	if err := json.Unmarshal(data, &j); err != nil {
		return err
	}
	*f = Fact{
		ID: j.ID, Scope: j.Scope, Subject: j.Subject, Predicate: j.Predicate, Object: j.Object,
		Context: j.Context, Role: j.Role, SubjectType: j.SubjectType, ObjectType: j.ObjectType, Status: j.Status,
		Valid: between(j.ValidFrom, j.ValidUntil), Known: between(j.RecordedAt, j.ExpiredAt),
		Rule: temporal.RuleNamed(j.Rule), Confidence: j.Confidence, Importance: j.Importance, Replaced: j.Replaced,
		Statement: j.Statement, Traits: Traits{Kind: j.Kind},
	}
	if j.SupersededBy != nil {
		f.SupersededBy = *j.SupersededBy
	}
	if j.DoubtedBy != nil {
		f.Doubt = &j.DoubtedBy.Source
		f.Doubt.Said = temporal.At(j.DoubtedBy.SaidAt)
	}
	f.SubjectKey, _ = ParseID(j.SubjectKey)
	f.ObjectKey, _ = ParseID(j.ObjectKey)
	for _, source := range j.Sources {
		source.Said = temporal.At(source.SaidAt)
		f.Sources = append(f.Sources, source.Source)
	}
	return nil
}

// between is the inverse of bound.
func between(from, until *time.Time) temporal.Interval {
	v := temporal.Interval{From: temporal.Dawn, Until: temporal.Forever}
	if from != nil {
		v.From = temporal.At(*from)
	}
	if until != nil {
		v.Until = temporal.At(*until)
	}
	return v
}

// bound returns nil for the open end of an interval.
func bound(i temporal.Instant) *time.Time {
	if i == temporal.Dawn || i == temporal.Forever {
		return nil
	}
	return new(i.Time())
}

// Ending says when and why f stops holding.
func (f *Fact) Ending() Ending { return f.ending }

// Disputes returns the times for which f is tied with a rival.
func (f *Fact) Disputes() []temporal.Interval { return f.disputed }

// MayHaveReplaced reports, without a read, whether [read.Snapshot.Cite] could find that f took another fact's place.
func (f *Fact) MayHaveReplaced() bool { return f.rival }

// Denies reports whether f says the opposite of other, as "avoids Redis" does of "uses Redis". f is the negative one.
func (f *Fact) Denies(other *Fact) bool {
	sameRole := f.Role == "" || other.Role == "" || strings.EqualFold(f.Role, other.Role)
	samePair := f.SubjectKey == other.SubjectKey && f.ObjectKey == other.ObjectKey
	context, otherContext := strings.ToLower(f.Context), strings.ToLower(other.Context)
	return f.Scope == other.Scope && samePair && context == otherContext && sameRole &&
		vocab.Denies(f.Predicate, other.Predicate)
}

// Fact returns r as view sees it, which must know a version of it.
func (r *FactRow) Fact(scope Scope, view View) Fact {
	v := r.Version(view)
	f := Fact{
		ID: FormatID(r.ID), Scope: scope, Ref: Ref{scope, r.Num}, SubjectKey: r.Subject, ObjectKey: r.Object,
		Subject: v.Subject, Predicate: r.Predicate, Object: v.Object, Context: v.Context, Role: v.Role,
		SubjectType: v.SubjectType, ObjectType: v.ObjectType,
		Valid: temporal.Interval{From: r.Start, Until: v.Until}, Known: v.Known, Rule: v.Rule,
		Said: temporal.Dawn, ending: v.Ending, disputed: v.Disputed, rival: v.Rival,
	}
	f.Status = status(f.Valid, v.Disputed, view.AsOf)
	var worded *FactSource
	for i, source := range r.Sources {
		if view.Knows(source.Known) {
			if source.Statement != "" && (worded == nil || source.wordsBetter(&worded.Support, view.AsOf)) {
				worded, f.Statement = &r.Sources[i], source.Statement
			}
			f.Sources = append(f.Sources, Source{Claim: source.Claim, Said: source.Said})
			f.Said = max(f.Said, source.Said)
			f.Confidence, f.Importance = max(f.Confidence, source.Confidence), max(f.Importance, source.Importance)
			f.Traits = Traits{cmp.Or(source.Kind, f.Kind), f.Pinned || source.Pinned}
		}
	}
	if worded != nil {
		f.Kind = cmp.Or(worded.Kind, f.Kind)
	}
	slices.SortStableFunc(f.Sources, func(a, b Source) int { return cmp.Compare(a.Said, b.Said) })
	return f
}

// wordsBetter reports whether s's statement is to be shown at a time rather than other's: the last said by then, or
// else the first.
func (s *Support) wordsBetter(other *Support, at temporal.Instant) bool {
	if s.Said == other.Said {
		return s.Statement > other.Statement
	}
	return s.Said > other.Said == (max(s.Said, other.Said) <= at)
}

func status(valid temporal.Interval, disputed []temporal.Interval, at temporal.Instant) Status {
	switch {
	case valid.Empty() || at >= valid.Until:
		return Deprecated
	case at < valid.From:
		return Upcoming
	case slices.ContainsFunc(disputed, func(v temporal.Interval) bool { return v.Contains(at) }):
		return Disputed
	}
	return Current
}
