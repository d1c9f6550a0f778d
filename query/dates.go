package query

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/temporal"
)

const (
	reportingLag = 7 * day // things are told some days after they happen
	browseDepth  = 1000    // passages of a period that are weighed, if the question has no topic
)

const (
	dateWeight   = 1.0 // of a rare word, for having been said in a period that the question names
	dateBoost    = 2.5 // it was said in such a period
	lagBoost     = 2.0 // or soon after
	mentionBoost = 1.5 // it speaks of such a period
	whenBoost    = 1.5 // the question asks when, and it says when
	presentBoost = 0.6 // more for the newest than for the oldest, if the question is in the present tense
	latestBoost  = 1.0 // and if it asks for the latest
	otherTime    = 0.5 // of its score that a fact keeps, if it holds now but did not in the period asked about
)

// matchDates returns the best hits among what was said in the periods that the question names, or in the last days if
// it asks for the latest.
func (s *search) matchDates() (hits []graph.Hit, err error) {
	q, w := s.question, &s.when
	searched, depth := w.periods, s.shortlist()
	if w.tense == latest || w.browsing && len(searched) == 0 {
		if searched, err = s.lastDays(); err != nil {
			return nil, err
		}
	}
	if w.browsing {
		w.periods, depth = searched, max(depth, browseDepth)
	}
	if len(searched) == 0 || !s.wants(KindPassage) {
		return nil, nil
	}
	terms := slices.Clone(q.forms)
	for _, term := range searched.terms(s.snapshot.View().AsOf) {
		terms = append(terms, graph.Term{Text: term, Weight: q.weight(q.all()) + 1})
	}
	hits, err = s.snapshot.Match(graph.KindPassage, terms, depth)
	return q.fold(hits), err
}

// lastDays returns the period of the last days on which anything was said.
func (s *search) lastDays() (periods, error) {
	w, said := &s.when, map[temporal.Instant]bool{}
	depth := browseDepth / w.lastDays / w.lastDays // one day must be the very last; of several, a sample will do
	for passages, err := range s.snapshot.DaysBack(depth) {
		if err != nil {
			return nil, err
		}
		for _, p := range passages {
			said[w.dayOf(p.At)] = true
		}
		if len(said) >= w.lastDays {
			break
		}
	}
	days := slices.Sorted(maps.Keys(said))
	if len(days) == 0 {
		return nil, nil
	}
	return periods{{From: days[max(len(days)-w.lastDays, 0)], Until: days[len(days)-1].Add(day)}}, nil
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
		c.add(Dates, substance(c.passage))
	case c.timely:
		c.add(Dates, (dateBoost-1)*c.score+dateWeight*s.question.rarest)
	case w.periods.cover(date, reportingLag):
		c.add(Dates, (lagBoost-1)*c.score)
	}
}

// substance is how well a passage tells what went on, if it is of some length. The opening of a note tells it best,
// and the close of an exchange.
func substance(p *graph.Passage) float64 {
	const enough, lesser = 400.0, 0.7 // bytes, and the share of any other passage
	share := math.Sqrt(min(float64(p.Row.End-p.Row.Start)/enough, 1))
	if p.Speaker == "" && p.Ref.Num == p.First || p.Speaker != "" && p.Ref.Num == p.First+p.Count-1 {
		return share
	}
	return lesser * share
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

// newestMatches returns the newest passages that have nearly all of a question about the present. On a topic that often
// comes up, many older ones score higher.
func (s *search) newestMatches() []*candidate {
	const nearlyAll = 0.8
	most := map[tense]int{present: DefaultLimit, latest: 3 * DefaultLimit}[s.when.tense]
	if most == 0 || s.when.browsing || !s.uses(Recent) {
		return nil
	}
	matches := slices.DeleteFunc(s.passages.best(len(s.passages)), func(c *candidate) bool {
		return s.question.coverage(c.terms) < nearlyAll
	})
	slices.SortStableFunc(matches, byRecency)
	return matches[:min(len(matches), most)]
}

func byRecency(a, b *candidate) int { return cmp.Compare(b.said(), a.said()) }

// favourRecent lifts what was said later, if the question is about the present. It goes by their order and not their
// age, since a project that paused for a year still has a present.
func (s *search) favourRecent() {
	boost := map[tense]float64{present: presentBoost, latest: latestBoost}[s.when.tense]
	if boost == 0 || s.when.browsing || !s.uses(Recent) {
		return
	}
	var times []temporal.Instant
	for _, c := range s.pooledPassages() {
		times = append(times, c.said())
	}
	slices.Sort(times)
	times = slices.Compact(times)
	for _, c := range s.pool {
		place := 0.5 // a fact in view holds however old it is, and a file's date says little
		// What people tell of themselves stays true for longer than the state of a piece of work.
		ages := c.passage != nil && !c.undated() && (s.when.tense == latest || !c.byPerson())
		if rank, _ := slices.BinarySearch(times, c.said()); ages && len(times) > 1 {
			place = float64(rank) / float64(len(times)-1)
		}
		c.add(Recent, c.score*((1+boost*place)/(1+boost/2)-1))
	}
}

// factSnapshot returns where facts are looked for. For a period that is over, that includes those which have ended.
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

// newestFirst puts results in the order of time, and deals their scores out again to match.
func newestFirst(chosen []*candidate) {
	scores := make([]float64, len(chosen))
	for i, c := range chosen {
		scores[i] = c.score
	}
	slices.SortStableFunc(chosen, byRecency)
	for i, c := range chosen {
		c.add(Recent, scores[i]-c.score)
	}
}

// spreadOverTime favours the last episodes: of all, if the question asks for the latest, and else of each day.
func (s *search) spreadOverTime() {
	const fade = 0.25
	passages := slices.DeleteFunc(s.passages.best(len(s.passages)), func(c *candidate) bool { return c.score == 0 })
	slices.SortStableFunc(passages, byRecency)
	later, places := map[temporal.Instant]float64{}, map[graph.Ref]float64{}
	for _, c := range passages {
		date := s.when.dayOf(c.said())
		if s.when.lastDays > 0 {
			date = 0
		}
		place, ok := places[episodeOf(c.passage)]
		if !ok {
			place = later[date]
			places[episodeOf(c.passage)], later[date] = place, place+1
		}
		c.add(Variety, c.score*(1/(1+fade*place)-1))
	}
}
