package graph

import (
	"cmp"
	"slices"

	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/temporal"
)

// A dossier is what the records about one episode come to, in whatever order they arrived.
type dossier struct {
	id        string
	revisions []revision // those that stand, oldest first; the last is the current one
	everRead  []Digest   // the revisions, standing or not, that have a reading
	retracted bool
	verdicts  map[Key]verdicts // by triple
}

type revision struct {
	*entry
	reading *entry // the active one, or nil
	valid   temporal.Interval
}

type verdicts struct{ retracted, confirmed bool }

func newDossier(id string, entries []*entry) dossier {
	d := dossier{id: id}
	entries = slices.Clone(entries)
	slices.SortFunc(entries, func(a, b *entry) int { return a.Stamp.Compare(b.Stamp) })

	// A revision withdraws those before it, unless they are dated earlier: then it is an edit, and they are history.
	until := temporal.Forever
	for _, e := range slices.Backward(entries) {
		if e.episode != nil && temporal.At(e.episode.At) < until {
			valid := temporal.Interval{From: temporal.At(e.episode.At), Until: until}
			d.revisions = append(d.revisions, revision{entry: e, valid: valid})
			until = valid.From
		}
	}
	slices.Reverse(d.revisions)

	for _, e := range entries {
		switch {
		case e.reading != nil:
			d.consider(e)
		case e.verdict != nil:
			d.judge(e)
		}
	}
	return d
}

// consider makes a reading active, unless a model's is and this is the rules'.
func (d *dossier) consider(e *entry) {
	d.everRead = append(d.everRead, e.reading.Revision)
	for i := range d.revisions {
		if r := &d.revisions[i]; r.revision() == e.reading.Revision && r.yieldsTo(e.reading) {
			r.reading = e
		}
	}
}

func (r *revision) yieldsTo(reading *Reading) bool {
	return r.reading == nil || reading.Model || !r.reading.reading.Model
}

func (d *dossier) judge(e *entry) {
	for _, t := range e.verdict.Targets {
		switch {
		case t.Episode != d.id:
		case t.Triple == nil && e.Type != TypeConfirm:
			d.retracted = e.Type == TypeRetract
		case t.Triple != nil:
			if d.verdicts == nil {
				d.verdicts = map[Key]verdicts{}
			}
			key := t.Triple.key()
			d.verdicts[key] = verdicts{e.Type == TypeRetract, e.Type == TypeConfirm || d.verdicts[key].confirmed}
		}
	}
}

// current returns the latest revision, or nil.
func (d *dossier) current() *revision {
	if len(d.revisions) == 0 {
		return nil
	}
	return &d.revisions[len(d.revisions)-1]
}

// unread returns the number of the revision that awaits a reading, or 0.
func (d *dossier) unread() uint64 {
	if r := d.current(); r != nil && !d.retracted && r.awaitsReading() {
		return r.Seq
	}
	return 0
}

func (r *revision) awaitsReading() bool { return r.reading == nil && r.episode.readable() }

// valid returns the time for which the revision with the given number is the episode's text.
func (d *dossier) valid(seq uint64) temporal.Interval {
	for _, r := range d.revisions {
		if r.Seq == seq && !d.retracted {
			return r.valid
		}
	}
	return temporal.Interval{}
}

// lifetime returns the time for which the episode exists.
func (d *dossier) lifetime() temporal.Interval {
	if d.retracted || len(d.revisions) == 0 {
		return temporal.Interval{}
	}
	return from(d.revisions[0].valid.From)
}

// An utterance is a claim with its place in an episode.
type utterance struct {
	*Claim
	revision  *revision
	ref       ClaimRef
	position  int
	cutOff    temporal.Instant // when an edit removed it, or Forever
	confirmed bool
	traits    Traits // of the latest revision, so that pinning a note pins the claims that stayed in it
}

// utterances returns the claims that count. One that stays through an edit keeps its first date, and one that
// vanishes ends at the edit.
func (d *dossier) utterances() []utterance {
	if d.retracted {
		return nil
	}
	var all []utterance
	for i := range d.revisions {
		all = carryOver(all, &d.revisions[i])
	}
	for i := range all {
		all[i].traits = d.revisions[len(d.revisions)-1].episode.traits()
	}
	if d.verdicts == nil {
		return all
	}
	counting := all[:0]
	for _, u := range all {
		if v := d.verdicts[u.triple().key()]; !v.retracted {
			u.confirmed = v.confirmed
			counting = append(counting, u)
		}
	}
	return counting
}

// carryOver adds to the utterances of earlier revisions what is new in r, and cuts off those that r lacks.
func carryOver(earlier []utterance, r *revision) []utterance {
	fresh := r.utterances()
	if len(earlier) == 0 {
		return fresh
	}
	said, stayed := map[Key]bool{}, map[Key]bool{}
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
			u.cutOff = r.valid.From
		}
	}
	return append(earlier, slices.DeleteFunc(fresh, func(u utterance) bool { return stayed[u.gist()] })...)
}

func (r *revision) utterances() []utterance {
	var all []utterance
	for _, holder := range []*entry{r.entry, r.reading} {
		if holder == nil {
			continue
		}
		claims := holder.claims()
		for i := range claims {
			all = append(all, utterance{
				Claim: &claims[i], revision: r, ref: ClaimRef{Record: holder.Seq, Index: i},
				position: len(all), cutOff: temporal.Forever,
			})
		}
	}
	return all
}

// gist is the same for a claim that stayed through an edit. Extracted claims are compared by their words, because
// the dates in them move with the date of the revision.
func (u *utterance) gist() Key {
	detail := u.Quote
	if u.ref.Record == u.revision.Seq || u.From.IsZero() && u.Since.IsZero() && u.Until.IsZero() {
		detail = cmp.Or(u.Since, u.From).String() + "/" + u.Until.String()
	}
	flags := flagIf(u.Ended, ended) | flagIf(u.Exclusive, exclusive)
	return keyOf(keyBytes(u.triple().key()), keyBytes(uint64(flags)), u.Role, detail)
}

func (c *Claim) triple() *triple { return &triple{c.Subject, c.Predicate, c.Object, c.Context} }

// key is the same for all ways of writing t. It ignores the scope's rulings, so that a verdict outlives them.
func (t *triple) key() Key {
	var builtin identity
	subject, _ := builtin.entity(t.Subject)
	object, _ := builtin.entity(t.Object)
	p := vocab.Lookup(t.Predicate)
	if p.Reversed {
		subject, object = object, subject
	}
	return keyOf(keyBytes(subject), p.Name, keyBytes(object), keyBytes(optionalKey(t.Context)))
}

func optionalKey(name string) Key {
	if blank(name) {
		return 0
	}
	return spelling(name)
}
