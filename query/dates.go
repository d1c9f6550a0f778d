package query

import (
	"time"

	"github.com/yore/yore/temporal"
)

const (
	dateBoost    = 2.0
	reportingLag = 7 * 24 * time.Hour // things are told some days after they happen
)

// periods are the times that a question names. They boost and never filter.
type periods []temporal.Interval

func (s *search) periods() periods {
	var named periods
	for _, phrase := range temporal.FindPhrases(s.Query, s.slice.View().AsOf.Time()) {
		last := phrase.Date
		if !phrase.Through.IsZero() {
			last = phrase.Through
		}
		named = append(named, temporal.Interval{From: phrase.Date.Start(), Until: last.End().Add(reportingLag)})
	}
	return named
}

func (ps periods) boost(said temporal.Instant) float64 {
	for _, period := range ps {
		if period.Contains(said) {
			return dateBoost
		}
	}
	return 1
}
