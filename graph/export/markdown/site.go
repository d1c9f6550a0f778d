// Package markdown writes memory for people and agents to read: a page for each entity, a page for each day, and an
// index, as a linked folder or as one document.
package markdown

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/spill"
	"github.com/yore/yore/temporal"
)

// A Site is what one view shows, sorted into pages. Memory holds the pages' names, and their content is spilled to
// disk, so it must be closed.
type Site struct {
	view     graph.View
	entities map[graph.Key]*entity
	days     map[string]bool
	scopes   map[graph.Scope]bool

	byEntity, byDay spill.Sorter    // of items
	standing        []graph.Episode // the first pinned notes, preferences and feedback, for the index
}

type entity struct {
	key              graph.Key
	name, kind, file string
}

// New sorts facts, which include past and upcoming ones, and notes into pages, and keeps the facts' order. Unless view
// asks for all, it leaves out what had not been said by the time asked about.
func New(view graph.View, facts iter.Seq2[graph.Fact, error], notes iter.Seq2[graph.Episode, error]) (*Site, error) {
	s := &Site{view: view, entities: map[graph.Key]*entity{}, days: map[string]bool{}, scopes: map[graph.Scope]bool{}}
	err := addAll(facts, s.addFact)
	if err == nil {
		err = addAll(notes, s.addNote)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	nameFiles(s.entities)
	return s, nil
}

func addAll[T any](values iter.Seq2[T, error], add func(T) error) error {
	for value, err := range values {
		if err == nil {
			err = add(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close frees what s spilled.
func (s *Site) Close() {
	s.byEntity.Close()
	s.byDay.Close()
}

func (s *Site) reached(i temporal.Instant) bool { return s.view.All || i <= s.view.AsOf }

func (s *Site) addFact(f graph.Fact) error {
	f.Sources = slices.DeleteFunc(slices.Clone(f.Sources), func(src graph.Source) bool { return !s.reached(src.Said) })
	if f.Valid.Empty() || f.Status == graph.Upcoming && len(f.Sources) == 0 {
		return nil
	}
	s.scopes[f.Scope] = true
	packed := packFact(&f)
	err := s.addToEntity(s.entity(f.SubjectKey, f.Subject, f.SubjectType), &f, packed)
	if f.ObjectKey != f.SubjectKey && !f.IsRemark() {
		err = cmp.Or(err, s.addToEntity(s.entity(f.ObjectKey, f.Object, f.ObjectType), &f, packed))
	}
	f.Sources = nil // a day quotes none
	if f.Valid.From != temporal.Dawn && s.reached(f.Valid.From) {
		err = cmp.Or(err, s.addToDay(f.Valid.From.Time(), began, packFact(&f), ""))
	}
	if !f.Valid.Open() && s.reached(f.Valid.Until) {
		err = cmp.Or(err, s.addToDay(f.Valid.Until.Time(), ended, packFact(&f), ""))
	}
	return err
}

func (s *Site) addNote(note graph.Episode) error {
	s.scopes[note.Scope] = true
	if note.Pinned || note.Kind == "preference" || note.Kind == "feedback" {
		s.standing = keepFirst(s.standing, note, standingBudget.lines, pinnedThenLatest)
	}
	return s.addToDay(note.At, noted, spill.Pack(note.Title, string(note.Scope), note.Text), noteOrder(note))
}

func noteOrder(note graph.Episode) string {
	return spill.Key(spill.Int(note.At.Unix()), spill.Int(int64(note.At.Nanosecond())), note.ID, string(note.Scope))
}

func (s *Site) entity(key graph.Key, name, kind string) *entity {
	e := s.entities[key]
	if e == nil {
		e = &entity{key: key, name: strings.Clone(name)}
		s.entities[key] = e
	}
	if e.kind == "" {
		e.kind = strings.Clone(kind)
	}
	return e
}

// addToEntity keeps entities in order of name, and their past facts with the latest end first.
func (s *Site) addToEntity(e *entity, f *graph.Fact, packed string) error {
	in, place := holding, ""
	switch f.Status {
	case graph.Deprecated:
		in, place = past, spill.Int(^int64(f.Valid.Until))
	case graph.Upcoming:
		in = upcoming
	}
	id := packKey(e.key)
	return s.byEntity.Add(spill.Key(strings.ToLower(e.name), id, string(in), place), item{id, in, packed}.pack())
}

// addToDay keeps the latest day first.
func (s *Site) addToDay(t time.Time, in section, packed string, place string) error {
	s.days[date(t)] = true
	day := spill.Int(-t.Truncate(24 * time.Hour).Unix())
	return s.byDay.Add(spill.Key(day, string(in), place), item{date(t), in, packed}.pack())
}

func date(t time.Time) string { return temporal.At(t).Day() }
