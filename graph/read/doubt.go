package read

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/graph/vocab"
)

// Doubt marks each current fact whose object a later text puts beside a word of removal or replacement. The doubt lasts
// until the fact is stated again, a model has weighed that text, or the user dismisses it. [Snapshot.Cite] calls it.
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
	for _, scope := range s.Scopes {
		var tags []graph.Key
		spellings := make([][]graph.Key, len(facts))
		for i := range facts {
			if f := &facts[i]; f.Scope == scope.Scope && mayBeDoubted(f) {
				spellings[i] = spellingsOf(f)
				for _, spelling := range spellings[i] {
					tags = append(tags, derive.DoubtTag(spelling))
				}
			}
		}
		if len(tags) == 0 {
			continue
		}
		doubts, err := s.openDoubts(scope, tags)
		if err != nil {
			return err
		}
		for i := range facts {
			s.doubt(&facts[i], spellings[i], doubts)
		}
	}
	return nil
}

// mayBeDoubted leaves out what a removal confirms, or does not touch.
func mayBeDoubted(f *graph.Fact) bool {
	return f.Status == graph.Current && !vocab.Negative(f.Predicate) && f.Kind != graph.Lesson && f.Kind != graph.Feedback
}

// spellingsOf returns the names by which a text could speak of f's object: "Node" does of "Node 22". Words that
// were kept as they were said have no object, and go by their subject, or else by the names before their reason.
func spellingsOf(f *graph.Fact) []graph.Key {
	if f.IsRemark() && f.Subject == graph.Project {
		var spellings []graph.Key
		for _, name := range names.Marked(aside().Split(f.Statement, 2)[0]) {
			spellings = append(spellings, derive.Spelling(name))
		}
		return spellings
	} else if f.IsRemark() {
		return []graph.Key{f.SubjectKey, derive.Spelling(f.Subject)}
	}
	spellings := []graph.Key{f.ObjectKey, derive.Spelling(f.Object)}
	if family, versioned := names.Family(f.Object); versioned {
		spellings = append(spellings, derive.Spelling(family))
	}
	return spellings
}

// aside matches where a decision turns to its reason, or to what it did not choose.
var aside = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(because|since|why|instead|rather than|over|from|not|drop|remove|replace)\b`)
})

// An openDoubt is a name that an episode calls into question, with the words that do.
type openDoubt struct {
	spellings []graph.Key
	subject   graph.Key // who gave it up, if the words say: "billing left MySQL" is no news of anyone else
	graph.Source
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
			spelling := derive.Spelling(d.Name)
			source := graph.Source{Episode: e.Reading.Episode, Turn: d.Turn, Quote: d.Quote, Said: r.Valid.From}
			doubt := openDoubt{spellings: []graph.Key{spelling, scope.Canonical(spelling)}, Source: source}
			for _, c := range e.Reading.Claims {
				if c.Ended && c.Subject != graph.Project && derive.Spelling(c.Object) == spelling {
					doubt.subject, _ = scope.Entity(c.Subject)
				}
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
func (s *Snapshot) doubt(f *graph.Fact, spellings []graph.Key, doubts []openDoubt) {
	var latest *graph.Source
	for i := range doubts {
		d := &doubts[i]
		touches := slices.ContainsFunc(d.spellings, func(key graph.Key) bool { return slices.Contains(spellings, key) })
		touches = touches && (d.subject == 0 || d.subject == f.SubjectKey || f.IsRemark())
		if touches && d.Said > f.SaidBy(s.view.AsOf) && (latest == nil || d.Said > latest.Said) {
			latest = &d.Source
		}
	}
	if latest != nil {
		f.Doubt = latest
	}
}

// Doubters returns the episodes whose readings ever called f's object into question.
func (s *Snapshot) Doubters(f graph.Fact) (episodes []string, _ error) {
	var tags []graph.Key
	for _, spelling := range spellingsOf(&f) {
		tags = append(tags, derive.DoubtTag(spelling))
	}
	readings, err := s.tagged(f.Scope, tags...)
	for _, e := range readings {
		episodes = append(episodes, e.Reading.Episode)
	}
	return episodes, err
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
