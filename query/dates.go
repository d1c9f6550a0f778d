package query

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

const (
	reportingLag = 7 * day // things are told some days after they happen
	browseDepth  = 1000    // passages of a period that are weighed, if the question has no topic
	monthsBack   = 240     // in which the last day is looked for
)

const (
	dateWeight   = 0.5 // of a rare word, for having been said in a period that the question names
	dateBoost    = 2.5 // it was said in such a period, or soon after
	mentionBoost = 1.5 // it speaks of such a period
	whenBoost    = 1.5 // the question asks when, and it says when
	presentBoost = 0.3 // more for the newest than for the oldest, if the question is in the present tense
	latestBoost  = 1.0 // and if it asks for the latest
	otherTime    = 0.5 // of its score that a fact keeps, if it holds now but did not in the period asked about
)

// matchDates returns the best hits among what was said in the periods that the question names.
func (s *search) matchDates() ([]graph.Hit, error) {
	q, w := s.question, &s.when
	if w.browsing && len(w.periods) == 0 {
		if err := s.findLastDays(); err != nil {
			return nil, err
		}
	}
	if len(w.periods) == 0 || !s.wants(KindPassage) {
		return nil, nil
	}
	terms, depth := slices.Clone(q.forms), s.shortlist()
	for _, term := range w.periods.terms(s.snapshot.View().AsOf) {
		terms = append(terms, graph.Term{Text: term, Weight: q.weight(q.all()) + 1})
	}
	if w.browsing {
		depth = max(depth, browseDepth)
	}
	hits, err := s.snapshot.Match(graph.KindPassage, terms, depth)
	return q.fold(hits), err
}

// findLastDays takes for the question's period the last days on which anything was said.
func (s *search) findLastDays() error {
	w, now := &s.when, s.snapshot.View().AsOf.Add(day).Time()
	months, err := s.indexed(text.MonthTerm, monthsBack, func(n int) time.Time { return now.AddDate(0, 0, 1-now.Day()).AddDate(0, -n, 0) })
	if err != nil {
		return err
	}
	said := map[temporal.Instant]bool{}
	for _, month := range months {
		last := month.AddDate(0, 1, -1)
		dates, err := s.indexed(text.DayTerm, last.Day(), func(n int) time.Time { return last.AddDate(0, 0, -n) })
		if err != nil {
			return err
		}
		for _, date := range dates {
			hits, err := s.snapshot.Match(graph.KindPassage, []graph.Term{{Text: text.DayTerm(date), Weight: 1}}, browseDepth)
			if err != nil {
				return err
			}
			passages, err := s.snapshot.Passages(refsOfHits(hits)) // the index also counts what is out of view
			if err != nil {
				return err
			}
			for _, p := range passages {
				said[w.dayOf(p.At)] = true
			}
			if len(said) >= w.lastDays {
				break
			}
		}
		if len(said) >= w.lastDays {
			break
		}
	}
	if days := slices.Sorted(maps.Keys(said)); len(days) > 0 {
		w.periods = periods{{From: days[max(len(days)-w.lastDays, 0)], Until: days[len(days)-1].Add(day)}}
	}
	return nil
}

// indexed returns those of n dates whose term some passage has.
func (s *search) indexed(term func(time.Time) string, n int, date func(int) time.Time) (dates []time.Time, _ error) {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = term(date(i))
	}
	stats, err := s.snapshot.TermStats(graph.KindPassage, terms)
	for i, count := range stats.Frequency {
		if count > 0 {
			dates = append(dates, date(i))
		}
	}
	return dates, err
}

// scoreDate lifts a passage that was said in a period that the question names. A question with no topic gets no other.
func (s *search) scoreDate(c *candidate) {
	w := &s.when
	date := w.dayOf(c.passage.At)
	c.timely = w.periods.cover(date, 0)
	switch {
	case w.browsing && (!c.timely || c.passage.Speaker == graph.SpeakerTool):
		c.scale(0)
	case w.browsing:
		c.add(Dates, s.question.rarest*s.substance(c.passage))
	case c.timely:
		c.add(Dates, (dateBoost-1)*c.score+dateWeight*s.question.rarest)
	case w.periods.cover(date, reportingLag):
		c.add(Dates, (lagBoost-1)*c.score)
	}
}

const lagBoost = 2.5

// substance is how well a passage tells what went on: the opening of a note does, or a turn of some length.
func (s *search) substance(p *graph.Passage) float64 {
	const enough = 12 // terms
	substance := min(float64(p.Length+1)/enough, 1)
	if p.Speaker == "" && p.Ref.Num == p.First || p.Speaker != "" && p.Ref.Num == p.First+p.Count-1 {
		return substance
	}
	return 0.7 * substance
}

// readDates lifts passages for the dates in their text, where "last week" counts from the day that it was said.
func (s *search) readDates() {
	w, asksWhen := &s.when, strings.HasPrefix(strings.ToLower(strings.TrimSpace(s.Query)), "when ")
	if !s.uses(Dates) || !asksWhen && len(w.periods) == 0 || w.browsing {
		return
	}
	for _, c := range s.pooledPassages() {
		told := temporal.FindPhrases(c.passage.Text, c.passage.At.In(w.zone))
		switch {
		case slices.ContainsFunc(told, func(p temporal.Phrase) bool { return w.periods.include(periodOf(p)) }):
			c.add(Dates, (mentionBoost-1)*c.score)
		case asksWhen && len(told) > 0:
			c.add(Dates, (whenBoost-1)*c.score)
		}
	}
}

// favourRecent lifts what was said later, if the question is about the present. It goes by their order and not their
// age, since a project that paused for a year still has a present.
func (s *search) favourRecent() {
	boost := map[tense]float64{present: presentBoost, latest: latestBoost}[s.when.tense]
	if boost == 0 {
		return
	}
	cs := s.pooledPassages() // a fact in view holds now
	var times []temporal.Instant
	for _, c := range cs {
		times = append(times, c.said())
	}
	slices.Sort(times)
	times = slices.Compact(times)
	for _, c := range cs {
		rank, _ := slices.BinarySearch(times, c.said())
		place := float64(rank+1) / float64(len(times))
		if c.undated() {
			place = min(place, 0.5)
		}
		c.add(Recent, c.score*((1+boost*place)/(1+boost)-1))
	}
}

// factSnapshot returns the view in which facts are looked for: with those that have ended, if the question is about the past.
func (s *search) factSnapshot() *read.Snapshot {
	if len(s.when.then) > 0 {
		return s.snapshot.WithAll()
	}
	return s.snapshot
}

// timeliness returns the share of its score that a fact of [search.factSnapshot] keeps.
func (s *search) timeliness(valid temporal.Interval) float64 {
	switch {
	case len(s.when.then) == 0 || s.when.then.overlap(valid):
		return 1
	case s.snapshot.View().Admits(valid):
		return otherTime
	}
	return 0
}
