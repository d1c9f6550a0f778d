package derive

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// An EpisodeState is what the records about one episode come to, in whatever order they arrived.
type EpisodeState struct {
	id        string
	Revisions []Revision     // those that stand, oldest first; the last is the current one
	EverRead  []graph.Digest // the revisions, standing or not, that have a reading
	Retracted bool
	Verdicts  []Ruled // those in which it is a party
	judged    map[judgedClaim]standing
}

// A Revision is one version of an episode, with the time for which it is the episode's text.
type Revision struct {
	*Entry
	Reading *Entry // the active one, or nil
	Valid   temporal.Interval

	settled bool // its reading was held against the scope's other claims
	Weighed bool // and a trusted model answered
}

// A judgedClaim is a triple, or only its end.
type judgedClaim struct {
	triple graph.Key
	end    bool
}

type standing struct{ retracted, confirmed bool }

// NewEpisodeState works out how an episode stands from all the entries about it.
func NewEpisodeState(id string, entries []*Entry) EpisodeState {
	d := EpisodeState{id: id}
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b *Entry) int { return a.Stamp.Compare(b.Stamp) })

	// A revision withdraws those before it, unless they are dated earlier: then it is an edit, and they are history.
	until := temporal.Forever
	for _, e := range slices.Backward(entries) {
		if e.Episode != nil && temporal.At(e.Episode.At) < until {
			valid := temporal.Interval{From: temporal.At(e.Episode.At), Until: until}
			d.Revisions = append(d.Revisions, Revision{Entry: e, Valid: valid})
			until = valid.From
		}
	}
	slices.Reverse(d.Revisions)

	for _, e := range entries {
		switch {
		case e.Episode != nil && e.Episode.Origin == graph.OriginCorrection: // a later one overrides an earlier one's undoing
			d.Retracted, d.judged = false, nil
		case e.Reading != nil:
			d.consider(e)
		case e.Judgement != nil:
			d.judge(e)
		case e.Verdict != nil:
			d.hear(e)
		case e.Settlement != nil && d.Current() != nil:
			d.Current().settled, d.Current().Weighed = true, e.Settlement.Answered
		}
	}
	return d
}

// consider makes a reading active, unless a model's is and this is the rules'.
func (d *EpisodeState) consider(e *Entry) {
	d.EverRead = append(d.EverRead, e.Reading.Revision)
	for i := range d.Revisions {
		if r := &d.Revisions[i]; r.Revision() == e.Reading.Revision && r.yieldsTo(e.Reading) {
			r.Reading, r.settled, r.Weighed = e, false, false
		}
	}
}

func (r *Revision) yieldsTo(reading *graph.Reading) bool {
	return r.Reading == nil || reading.Model || !r.Reading.Reading.Model
}

func (d *EpisodeState) judge(e *Entry) {
	for _, t := range e.Judgement.Targets {
		switch {
		case t.Episode != d.id:
		case t.Triple != nil && e.Type == graph.TypeUnconfirm:
			if key := (judgedClaim{TripleKey(*t.Triple), t.End}); d.judged[key].confirmed {
				d.judged[key] = standing{retracted: d.judged[key].retracted}
			}
		case t.Triple == nil && (e.Type == graph.TypeRetract || e.Type == graph.TypeRestore):
			d.Retracted = e.Type == graph.TypeRetract
		case t.Triple != nil:
			if d.judged == nil {
				d.judged = map[judgedClaim]standing{}
			}
			key := judgedClaim{TripleKey(*t.Triple), t.End}
			d.judged[key] = standing{
				e.Type == graph.TypeRetract, e.Type == graph.TypeConfirm || d.judged[key].confirmed,
			}
		}
	}
}

// Current returns the latest revision, or nil.
func (d *EpisodeState) Current() *Revision {
	if len(d.Revisions) == 0 {
		return nil
	}
	return &d.Revisions[len(d.Revisions)-1]
}

// Awaits returns the step that an extractor has yet to take on the episode, or "".
func (d *EpisodeState) Awaits() graph.Stage {
	switch r := d.Current(); {
	case r == nil || d.Retracted:
	case r.awaitsReading():
		return graph.StageRead
	case r.Reading != nil && !r.settled:
		return r.Reading.Reading.Awaits
	}
	return ""
}

// Unread returns the number of the revision that awaits an extractor, or 0.
func (d *EpisodeState) Unread() uint64 {
	if d.Awaits() == "" {
		return 0
	}
	return d.Current().Seq
}

func (r *Revision) awaitsReading() bool { return r.Reading == nil && r.Episode.Readable() }

// valid returns the time for which the revision with the given number is the episode's text.
func (d *EpisodeState) valid(seq uint64) temporal.Interval {
	for _, r := range d.Revisions {
		if r.Seq == seq && !d.Retracted {
			return r.Valid
		}
	}
	return temporal.Interval{}
}

// lifetime returns the time for which the episode exists.
func (d *EpisodeState) lifetime() temporal.Interval {
	if d.Retracted || len(d.Revisions) == 0 {
		return temporal.Interval{}
	}
	return from(d.Revisions[0].Valid.From)
}

// A sourcedClaim is a claim with its place in an episode.
type sourcedClaim struct {
	*graph.Claim
	revision  *Revision
	ref       graph.ClaimRef
	position  int
	cutOff    temporal.Instant // when an edit removed it, or Forever
	confirmed bool
	traits    graph.Traits // of the latest revision, so that pinning a note pins the claims that stayed in it
}

// sourcedClaims returns the claims that count. One that stays through an edit keeps its first date, and one that
// vanishes ends at the edit.
func (d *EpisodeState) sourcedClaims() []sourcedClaim {
	if d.Retracted {
		return nil
	}
	var all []sourcedClaim
	for i := range d.Revisions {
		all = carryOver(all, &d.Revisions[i])
	}
	for i := range all {
		all[i].traits = traitsOf(d.Revisions[len(d.Revisions)-1].Episode)
		all[i].traits.Kind = cmp.Or(all[i].Kind, all[i].traits.Kind)
	}
	if d.judged == nil {
		return all
	}
	counting := all[:0]
	for _, u := range all {
		triple := TripleKey(u.Triple())
		if v := d.judged[judgedClaim{triple, false}]; !v.retracted && (!u.Ended || !d.judged[judgedClaim{triple, true}].retracted) {
			u.confirmed = v.confirmed
			counting = append(counting, u)
		}
	}
	return counting
}

// carryOver adds to the claims of earlier revisions what is new in r, and cuts off those that r lacks.
func carryOver(earlier []sourcedClaim, r *Revision) []sourcedClaim {
	fresh := r.sourcedClaims()
	if len(earlier) == 0 {
		return fresh
	}
	said, stayed := map[graph.Key]bool{}, map[graph.Key]bool{}
	for _, u := range fresh {
		said[u.gist()] = true
	}
	for i := range earlier {
		u := &earlier[i]
		extracted := u.ref.Record != u.revision.Seq
		switch gist := u.gist(); {
		case u.cutOff != temporal.Forever:
		case said[gist]:
			stayed[gist] = true
		case !extracted || !r.awaitsReading(): // nobody can tell what vanished from a text that is still unread
			u.cutOff = r.Valid.From
		}
	}
	return append(earlier, slices.DeleteFunc(fresh, func(u sourcedClaim) bool { return stayed[u.gist()] })...)
}

func (r *Revision) sourcedClaims() []sourcedClaim {
	var all []sourcedClaim
	for _, holder := range []*Entry{r.Entry, r.Reading} {
		if holder == nil {
			continue
		}
		claims := holder.Claims()
		for i := range claims {
			all = append(all, sourcedClaim{
				Claim: &claims[i], revision: r, ref: graph.ClaimRef{Record: holder.Seq, Index: i},
				position: len(all), cutOff: temporal.Forever,
			})
		}
	}
	return all
}

// gist is the same for a claim that stayed through an edit. Extracted claims are compared by their words, because
// the dates in them move with the date of the revision.
func (u *sourcedClaim) gist() graph.Key {
	detail := u.Quote
	if u.ref.Record == u.revision.Seq || u.From.IsZero() && u.Since.IsZero() && u.Until.IsZero() {
		detail = cmp.Or(u.Since, u.From).String() + "/" + u.Until.String()
	}
	flags := flagIf(u.Ended, ended) | flagIf(u.Exclusive, exclusive)
	return graph.KeyOf(graph.KeyBytes(TripleKey(u.Triple())), graph.KeyBytes(uint64(flags)), u.Role, detail)
}

// TripleKey is the same for all ways of writing t. It ignores the scope's rulings, so that a judgement outlives them.
func TripleKey(t graph.Triple) graph.Key {
	var builtin Identity
	subject, _ := builtin.Entity(t.Subject)
	object, _ := builtin.Entity(t.Object)
	p := vocab.Lookup(t.Predicate)
	if p.Reversed {
		subject, object = object, subject
	}
	return graph.KeyOf(graph.KeyBytes(subject), p.Name, graph.KeyBytes(object), graph.KeyBytes(OptionalKey(t.Context)))
}

// OptionalKey is [Spelling] for a name that may be blank, which gives 0.
func OptionalKey(name string) graph.Key {
	if graph.Blank(name) {
		return 0
	}
	return Spelling(name)
}

// LoadStates returns what stands of the named episodes.
func LoadStates(store graph.Reader, log *LogCache, names []EpisodeName) (map[EpisodeName]*EpisodeState, error) {
	found, ids := make(map[EpisodeName]*EpisodeState, len(names)), map[graph.Scope][]string{}
	for _, name := range names {
		ids[name.Scope] = append(ids[name.Scope], name.ID)
	}
	for scope, ids := range ids {
		changes, err := loadChanges(store, log, scope, ids)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			found[EpisodeName{scope, c.row.ID}] = &c.before
		}
	}
	return found, nil
}

// StatesAt returns how some episodes of a scope stood at a knowledge time, by their ids.
func StatesAt(
	store graph.Reader, log *LogCache, scope graph.Scope, ids []string, known temporal.Instant,
) (map[string]*EpisodeState, error) {
	changes, err := loadAsKnown(store, log, scope, slices.Compact(slices.Sorted(slices.Values(ids))), known)
	states := make(map[string]*EpisodeState, len(changes))
	for _, c := range changes {
		states[c.row.ID] = &c.before
	}
	return states, err
}

// Wants reports whether a new reading would become active and differs from the one that is.
func (d *EpisodeState) Wants(e *Entry) bool {
	return slices.ContainsFunc(d.Revisions, func(r Revision) bool {
		return r.Revision() == e.Reading.Revision && r.yieldsTo(e.Reading) &&
			(r.Reading == nil || !bytes.Equal(r.Reading.Body, e.Body))
	})
}

// RetractedQuotes returns the words of the current revision's claims that were retracted.
func (d *EpisodeState) RetractedQuotes() (quotes []string) {
	if r := d.Current(); r != nil && d.judged != nil {
		for _, u := range r.sourcedClaims() {
			if u.Quote != "" && d.judged[judgedClaim{triple: TripleKey(u.Triple())}].retracted {
				quotes = append(quotes, u.Quote)
			}
		}
	}
	return quotes
}
