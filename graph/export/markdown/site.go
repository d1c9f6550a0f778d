// Package markdown writes memory for people and agents to read: a page for each entity, a page for each day, and an
// index, as a linked folder or as one document.
package markdown

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A Site is what one view shows, sorted into pages.
type Site struct {
	view     graph.View
	entities map[graph.Key]*entity
	days     map[string]*day
	standing []graph.Episode // pinned notes, preferences and feedback
	scopes   map[graph.Scope]bool
}

type entity struct {
	key                     graph.Key
	name, kind, file        string
	holding, upcoming, past []*graph.Fact
}

type day struct {
	began, ended []*graph.Fact
	notes        []graph.Episode
}

// New sorts facts, which include past and upcoming ones, and notes into pages, and keeps their order. Unless view
// asks for all, it leaves out what had not been said by the time asked about.
func New(view graph.View, facts []graph.Fact, notes []graph.Episode) *Site {
	s := &Site{view: view, entities: map[graph.Key]*entity{}, days: map[string]*day{}, scopes: map[graph.Scope]bool{}}
	for _, f := range facts {
		f.Sources = slices.DeleteFunc(slices.Clone(f.Sources), func(src graph.Source) bool { return !s.reached(src.Said) })
		if !f.Valid.Empty() && (f.Status != graph.Upcoming || len(f.Sources) > 0) {
			s.addFact(&f)
		}
	}
	for _, note := range notes {
		s.addNote(note)
	}
	nameFiles(s.entities)
	return s
}

func (s *Site) reached(i temporal.Instant) bool { return s.view.All || i <= s.view.AsOf }

func (s *Site) addFact(f *graph.Fact) {
	s.scopes[f.Scope] = true
	s.entity(f.SubjectKey, f.Subject, f.SubjectType).add(f)
	if f.ObjectKey != f.SubjectKey {
		s.entity(f.ObjectKey, f.Object, f.ObjectType).add(f)
	}
	if f.Valid.From != temporal.Dawn && s.reached(f.Valid.From) {
		d := s.day(f.Valid.From.Time())
		d.began = append(d.began, f)
	}
	if !f.Valid.Open() && s.reached(f.Valid.Until) {
		d := s.day(f.Valid.Until.Time())
		d.ended = append(d.ended, f)
	}
}

func (s *Site) addNote(note graph.Episode) {
	s.scopes[note.Scope] = true
	d := s.day(note.At)
	d.notes = append(d.notes, note)
	if note.Pinned || note.Kind == "preference" || note.Kind == "feedback" {
		s.standing = append(s.standing, note)
	}
}

func (s *Site) entity(key graph.Key, name, kind string) *entity {
	e := s.entities[key]
	if e == nil {
		e = &entity{key: key, name: name}
		s.entities[key] = e
	}
	e.kind = cmp.Or(e.kind, kind)
	return e
}

func (e *entity) add(f *graph.Fact) {
	switch f.Status {
	case graph.Deprecated:
		e.past = append(e.past, f)
	case graph.Upcoming:
		e.upcoming = append(e.upcoming, f)
	default:
		e.holding = append(e.holding, f)
	}
}

func (s *Site) day(t time.Time) *day {
	d := s.days[date(t)]
	if d == nil {
		d = &day{}
		s.days[date(t)] = d
	}
	return d
}

func date(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func (s *Site) entitiesByName() []*entity {
	return slices.SortedFunc(maps.Values(s.entities), func(a, b *entity) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.name), strings.ToLower(b.name)), cmp.Compare(a.key, b.key))
	})
}

// dates returns the days that have a page, the latest first.
func (s *Site) dates() []string {
	dates := slices.Sorted(maps.Keys(s.days))
	slices.Reverse(dates)
	return dates
}
