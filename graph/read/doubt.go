package read

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/text"
)

// Doubt marks each current fact whose object a later text puts beside a word of removal, replacement or denial, or
// whose stance it opposes. The doubt lasts until the fact is stated again, a model has weighed that text, or the user
// dismisses it. [Snapshot.Cite] calls it.
func (s *Snapshot) Doubt(facts []graph.Fact) error {
	if err := s.DoubtAnew(facts); err != nil {
		return err
	}
	for _, scope := range s.Scopes {
		var doubted []*graph.Fact
		var questions []string
		for i := range facts {
			if f := &facts[i]; f.Scope == scope.Scope && f.Doubt != nil {
				doubted, questions = append(doubted, f), append(questions, DoubtQuestion(f.ID, f.Doubt.Episode))
			}
		}
		dismissed, err := s.Dismissed(scope.Scope, questions)
		if err != nil {
			return err
		}
		for i, f := range doubted {
			if dismissed[i] {
				f.Doubt = nil
			}
		}
	}
	return nil
}

// DoubtAnew is [Snapshot.Doubt] as if no doubt had been dismissed.
func (s *Snapshot) DoubtAnew(facts []graph.Fact) error {
	handles, err := s.handles(facts)
	if err != nil {
		return err
	}
	for _, scope := range s.Scopes {
		var open []int
		var tags []graph.Key
		for i := range facts {
			if facts[i].Scope == scope.Scope && facts[i].Status == graph.Current {
				open, tags = append(open, i), append(tags, handles[i].tags()...)
			}
		}
		if len(tags) == 0 {
			continue
		}
		doubts, err := s.openDoubts(scope, tags)
		if err != nil {
			return err
		}
		for _, i := range open {
			s.doubt(&facts[i], handles[i], doubts)
		}
	}
	return nil
}

// expectDoubts asks for most of the tags that [Snapshot.Doubt] will want, without waiting for the facts' records.
func (s *Snapshot) expectDoubts(facts []graph.Fact) error {
	_, err := Gather(s, s.Scopes, func(scope ScopeInView) ([]*derive.Entry, error) {
		var tags []graph.Key
		for i := range facts {
			if f := &facts[i]; f.Scope == scope.Scope && f.Status == graph.Current {
				tags = append(tags, handle{spellings: spellingsOf(f, graph.Stance{})}.tags()...)
			}
		}
		return s.tagged(scope.Scope, tags...)
	})
	return err
}

// A handle is what a later text can call a fact into question by.
type handle struct {
	spellings []graph.Key
	stance    graph.Stance
}

func (h handle) tags() (tags []graph.Key) {
	for _, spelling := range h.spellings {
		tags = append(tags, derive.DoubtTag(spelling))
	}
	if h.stance.Matter != "" {
		tags = append(tags, derive.MatterTag(h.stance))
	}
	return tags
}

// handles returns that of each fact. A decision or an order has the stance of its latest claim.
func (s *Snapshot) handles(facts []graph.Fact) ([]handle, error) {
	latest := make([]graph.ClaimRef, len(facts))
	var seqs []uint64
	for i := range facts {
		if f := &facts[i]; f.Kind == graph.Decision || f.Kind == graph.Feedback {
			said := f.SaidBy(s.view.AsOf)
			if at := slices.IndexFunc(f.Sources, func(source graph.Source) bool { return source.Said == said }); at >= 0 {
				latest[i], seqs = f.Sources[at].Claim, append(seqs, f.Sources[at].Claim.Record)
			}
		}
	}
	if _, err := s.Log.Load(seqs...); err != nil {
		return nil, err
	}
	handles := make([]handle, len(facts))
	for i, ref := range latest {
		if ref.Record != 0 {
			_, claim, err := s.Log.Claim(ref)
			if err != nil {
				return nil, err
			}
			handles[i].stance = claim.Stance
		}
		handles[i].spellings = spellingsOf(&facts[i], handles[i].stance)
	}
	return handles, nil
}

// spellingsOf returns the names by which a text could speak of f's object: "Node" does of "Node 22". Words that
// were kept as they were said have no object, and go by their subject, or else by what they chose.
func spellingsOf(f *graph.Fact, stance graph.Stance) []graph.Key {
	switch {
	case vocab.Negative(f.Predicate) || f.Kind == graph.Lesson || f.Kind == graph.Feedback:
		return nil // a removal confirms it, or does not touch it
	case f.IsRemark() && f.Subject != graph.Project:
		return []graph.Key{f.SubjectKey, derive.Spelling(f.Subject)}
	case f.IsRemark() && stance.Answer == "":
		return nil
	case f.IsRemark():
		return []graph.Key{derive.Spelling(stance.Answer)}
	}
	spellings := []graph.Key{f.ObjectKey, derive.Spelling(f.Object)}
	if family, versioned := names.Family(f.Object); versioned {
		spellings = append(spellings, derive.Spelling(family))
	}
	return spellings
}

// An openDoubt is a name or a matter that an episode calls into question, with the words that do.
type openDoubt struct {
	handle
	subject graph.Key // who gave it up, if the words say: "billing left MySQL" is no news of anyone else
	denial  bool
	verb    string
	graph.Source
}

// bearsOn reports whether d is about f, given that it has f's object.
func (d *openDoubt) bearsOn(f *graph.Fact) bool {
	if d.denial {
		return d.subject == f.SubjectKey && !f.IsRemark() && vocab.Covers(d.verb, f.Predicate)
	}
	return d.subject == 0 || d.subject == f.SubjectKey || f.IsRemark()
}

// openDoubts returns the doubts, said by the time in view, of the tagged readings that are active and unsettled.
func (s *Snapshot) openDoubts(scope ScopeInView, tags []graph.Key) ([]openDoubt, error) {
	readings, err := s.tagged(scope.Scope, tags...)
	if err != nil || len(readings) == 0 {
		return nil, err
	}
	ids := make([]string, len(readings))
	for i, e := range readings {
		ids[i] = e.Reading.Episode
	}
	states, err := s.states(scope.Scope, ids)
	if err != nil {
		return nil, err
	}
	var doubts []openDoubt
	for _, e := range readings {
		state := states[e.Reading.Episode]
		r := state.Current()
		if r == nil || r.Reading != e || state.Retracted || r.Valid.From > s.view.AsOf ||
			r.Episode.Dating == graph.DateOfFile {
			continue
		}
		for _, d := range e.Reading.Doubts {
			if r.Weighed && wasHeard(d, e.Reading.Claims) {
				continue
			}
			doubt := openDoubt{Source: graph.Source{Episode: e.Reading.Episode, Turn: d.Turn, Quote: d.Quote, Said: r.Valid.From}}
			spelling := derive.OptionalKey(d.Name)
			if doubt.stance = d.Stance; spelling != 0 {
				doubt.spellings = []graph.Key{spelling, scope.Canonical(spelling)}
			}
			for _, c := range e.Reading.Claims {
				if c.Ended && c.Subject != graph.Project && derive.Spelling(c.Object) == spelling {
					doubt.subject, _ = scope.Entity(c.Subject)
				}
			}
			if doubt.denial, doubt.verb = d.Subject != "", d.Verb; doubt.denial {
				doubt.subject, _ = scope.Entity(d.Subject)
			}
			doubts = append(doubts, doubt)
		}
	}
	return doubts, nil
}

// wasHeard reports whether the words of a doubt came before the model, which is shown only the quotes of claims.
func wasHeard(d graph.Doubt, claims []graph.Claim) bool {
	return slices.ContainsFunc(claims, func(c graph.Claim) bool {
		return isExhibit(&c) && (strings.Contains(c.Quote, d.Quote) || strings.Contains(d.Quote, c.Quote))
	})
}

// doubt gives f the latest of the doubts that touch it.
func (s *Snapshot) doubt(f *graph.Fact, h handle, doubts []openDoubt) {
	latest := f.SaidBy(s.view.AsOf)
	for i := range doubts {
		d := &doubts[i]
		if d.Said <= latest {
			continue
		}
		named := slices.ContainsFunc(d.spellings, func(key graph.Key) bool { return slices.Contains(h.spellings, key) })
		if named && d.bearsOn(f) || d.stance.Opposes(h.stance) {
			f.Doubt, latest = &d.Source, d.Said
		}
	}
}

// Doubters returns the episodes whose readings ever had a doubt about f's object or its matter.
func (s *Snapshot) Doubters(f graph.Fact) (episodes []string, _ error) {
	handles, err := s.handles([]graph.Fact{f})
	if err != nil {
		return nil, err
	}
	readings, err := s.tagged(f.Scope, handles[0].tags()...)
	for _, e := range readings {
		episodes = append(episodes, e.Reading.Episode)
	}
	return episodes, err
}

// DoubtedBy returns the facts that an episode keeps in doubt. It looks among those that are nearest to its doubts.
func (s *Snapshot) DoubtedBy(scope graph.Scope, episode string) ([]graph.Fact, error) {
	states, err := s.states(scope, []string{episode})
	if err != nil {
		return nil, err
	}
	r := states[episode].Current()
	if r == nil || r.Reading == nil {
		return nil, nil
	}
	var words []string
	var entities []graph.Key
	for _, d := range r.Reading.Reading.Doubts {
		words = append(words, text.Terms(cmp.Or(d.Name, d.Quote))...)
		entities = append(entities, s.Entities(d.Name)...)
	}
	worded, err := s.factsWorded(words)
	if err != nil {
		return nil, err
	}
	naming, err := s.factsNaming(entities...)
	if err != nil {
		return nil, err
	}
	refs := append(worded, naming...)
	slices.SortFunc(refs, func(a, b graph.Ref) int { return cmp.Compare(a.Num, b.Num) })
	facts, err := s.Facts(slices.Compact(refs))
	if err == nil {
		err = s.Doubt(facts)
	}
	return slices.DeleteFunc(facts, func(f graph.Fact) bool { return f.Doubt == nil || f.Doubt.Episode != episode }), err
}

// DoubtQuestion is what a dismissal names a doubt by.
func DoubtQuestion(fact, episode string) string {
	return graph.FormatID(graph.KeyOf("doubted", fact, episode))
}

// Dismissed reports for each question of a scope's review queue whether the user has dismissed it.
func (s *Snapshot) Dismissed(scope graph.Scope, questions []string) ([]bool, error) {
	if len(questions) == 0 {
		return nil, nil
	}
	tags := make([]graph.Key, len(questions))
	for i, question := range questions {
		tags[i] = derive.DismissalTag(question)
	}
	tagged, err := s.Store.Tagged(scope, tags)
	if err != nil {
		return nil, err
	}
	dismissed := make([]bool, len(questions))
	for i := range questions {
		dismissals, err := s.Log.Load(tagged[i]...)
		if err != nil {
			return nil, err
		}
		if known := slices.DeleteFunc(dismissals, s.isUnknown); len(known) > 0 {
			last := slices.MaxFunc(known, func(a, b *derive.Entry) int { return a.Stamp.Compare(b.Stamp) })
			dismissed[i] = last.Type == graph.TypeDismiss
		}
	}
	return dismissed, nil
}
