package query

import (
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/temporal"
)

const reportingLag = 7 * 24 * time.Hour // things are told some days after they happen

const (
	dateBoost    = 2.5 // it was said in a period that the question names
	mentionBoost = 1.5 // it speaks of such a period
	whenBoost    = 1.5 // the question asks when, and it says when
)

// periods are the times that a question names. They boost and never filter.
type periods []temporal.Interval

func (s *search) namedPeriods() periods {
	if !s.uses(Dates) {
		return nil
	}
	return periodsIn(s.Query, s.snapshot.View().AsOf)
}

func periodsIn(text string, said temporal.Instant) periods {
	var named periods
	for _, phrase := range temporal.FindPhrases(text, said.Time()) {
		last := phrase.Date
		if !phrase.Through.IsZero() {
			last = phrase.Through
		}
		named = append(named, temporal.Interval{From: phrase.Date.Start(), Until: last.End()})
	}
	return named
}

// cover reports whether something said at the given time may tell of one of ps.
func (ps periods) cover(said temporal.Instant) bool {
	return slices.ContainsFunc(ps, func(p temporal.Interval) bool {
		return p.From <= said && said < p.Until.Add(reportingLag)
	})
}

// include reports whether some period lies within one of ps.
func (ps periods) include(others periods) bool {
	return slices.ContainsFunc(others, func(o temporal.Interval) bool {
		return slices.ContainsFunc(ps, func(p temporal.Interval) bool { return p.From <= o.From && o.Until <= p.Until })
	})
}

// readDates lifts passages for the dates in their text, where "last week" counts from the day that it was said.
func (s *search) readDates() {
	asksWhen := strings.HasPrefix(strings.ToLower(strings.TrimSpace(s.Query)), "when ")
	if !s.uses(Dates) || !asksWhen && len(s.periods) == 0 {
		return
	}
	for _, c := range s.pooledPassages() {
		switch told := periodsIn(c.passage.Text, c.passage.At); {
		case s.periods.include(told):
			c.add(Dates, (mentionBoost-1)*c.score)
		case asksWhen && len(told) > 0:
			c.add(Dates, (whenBoost-1)*c.score)
		}
	}
}
