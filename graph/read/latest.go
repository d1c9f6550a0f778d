package read

import (
	"iter"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/text"
)

const monthsBack = 240 // in which the last days are looked for

// latest returns the last limit numbers that each scope in view has given out, the highest first.
func (s *Snapshot) latest(limit int, last func(graph.ScopeRow) uint32) []graph.Ref {
	var refs []graph.Ref
	for _, scope := range s.Scopes {
		n := last(scope.ScopeRow)
		for i := range min(n, uint32(limit)) {
			refs = append(refs, graph.Ref{Scope: scope.Scope, Num: n - i})
		}
	}
	return refs
}

// LatestFacts returns those of each scope's last limit facts to be recorded that are in view.
func (s *Snapshot) LatestFacts(limit int) ([]graph.Fact, error) {
	return s.Facts(s.latest(limit, func(row graph.ScopeRow) uint32 { return row.Facts }))
}

// LatestPassages returns those of each scope's last limit passages to be recorded that are in view.
func (s *Snapshot) LatestPassages(limit int) ([]graph.Passage, error) {
	return s.Passages(s.latest(limit, func(row graph.ScopeRow) uint32 { return row.Passages }))
}

// DaysBack yields, for each day on which anything was said, up to limit of its passages in view from each scope. The
// latest day comes first, whenever it was recorded.
func (s *Snapshot) DaysBack(limit int) iter.Seq2[[]graph.Passage, error] {
	return func(yield func([]graph.Passage, error) bool) {
		for day, err := range s.indexedDays() {
			if err != nil {
				yield(nil, err)
			} else if !yield(s.passagesOn(day, limit)) {
				return
			}
		}
	}
}

func (s *Snapshot) passagesOn(day time.Time, limit int) ([]graph.Passage, error) {
	hits, err := s.Match(graph.KindPassage, []graph.Term{{Text: text.DayTerm(day), Weight: 1}}, limit)
	if err != nil {
		return nil, err
	}
	refs := make([]graph.Ref, len(hits))
	for i, hit := range hits {
		refs[i] = hit.Ref
	}
	return s.Passages(refs)
}

// indexedDays yields the days under which the index has anything, in view or not, from now back.
func (s *Snapshot) indexedDays() iter.Seq2[time.Time, error] {
	return func(yield func(time.Time, error) bool) {
		now := s.view.AsOf.Time()
		for last, err := range s.indexedMonths(now) {
			var dates []time.Time
			if err == nil {
				dates, err = s.indexed(text.DayTerm, last.Day(), func(n int) time.Time { return last.AddDate(0, 0, -n) })
			}
			if err != nil {
				yield(time.Time{}, err)
				return
			}
			for _, date := range dates {
				if !date.After(now) && !yield(date, nil) {
					return
				}
			}
		}
	}
}

// indexedMonths yields the last day of each month under which the index has anything. Most callers want only the first
// few, so it asks about more and more at a time.
func (s *Snapshot) indexedMonths(now time.Time) iter.Seq2[time.Time, error] {
	return func(yield func(time.Time, error) bool) {
		for from, to := 0, 3; from < monthsBack; from, to = to, min(4*to, monthsBack) {
			months, err := s.indexed(text.MonthTerm, to-from, func(n int) time.Time {
				return time.Date(now.Year(), now.Month()+1-time.Month(from+n), 0, 0, 0, 0, 0, time.UTC)
			})
			if err != nil {
				yield(time.Time{}, err)
				return
			}
			for _, last := range months {
				if !yield(last, nil) {
					return
				}
			}
		}
	}
}

// indexed returns those of n dates whose term some passage has.
func (s *Snapshot) indexed(term func(time.Time) string, n int, date func(int) time.Time) (dates []time.Time, _ error) {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = term(date(i))
	}
	stats, err := s.TermStats(graph.KindPassage, terms)
	for i, count := range stats.Frequency {
		if count > 0 {
			dates = append(dates, date(i))
		}
	}
	return dates, err
}

// EpisodesOf returns the episode that each of the quoted passages is part of, which the caller must not change.
func (s *Snapshot) EpisodesOf(passages []graph.Passage) ([]*graph.Episode, error) {
	episodes := make([]*graph.Episode, len(passages))
	for i, p := range passages {
		entries, err := s.Log.Load(p.Row.Seq)
		if err != nil {
			return nil, err
		}
		episodes[i] = entries[0].Episode
	}
	return episodes, nil
}
