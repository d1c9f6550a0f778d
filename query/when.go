package query

import (
	"cmp"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// A tense is the time that a question is about.
type tense uint8

const (
	anyTime tense = iota // "who founded it?"
	past                 // "what did it run on before?", or any question that names a period
	present              // "which port does it use?"
	latest               // "how many are there now?", "where did I leave off?"
)

// A matcher is compiled when it is first needed, which keeps the start of a process quick.
type matcher func() *regexp.Regexp

func pattern(expression string) matcher {
	return lazy.Regexp(`(?i)` + expression)
}

var (
	asksPast = pattern(`^\W*(when|why)\b|\b(before|previous(ly)?|original(ly)?|former(ly)?|initial(ly)?|earlier|old|` +
		`first|ever|history|used to|use to|back then)\b`)
	asksPresent = pattern(`^\W*(\S+\s+){0,5}?(is|are|do|does|can|\w+['’]s)\b|` +
		`^\W*(which|what|who) (\S+ ){0,2}\w+s\b`)
	hasPastVerb = pattern(`\b(did|was|were|had|been)\b`)
	asksLatest  = pattern(`\b(right now|now|nowadays|current(ly)?|latest|newest|most recent(ly)?|these days|` +
		`at the moment|last (time|session|thing)|(status|state|progress) (of|on))\b|\blast\W*$`)
	asksLately = pattern(`\b(recent(ly)?|lately|what['’]?s new|what is new|catch me up)\b`)
	asksNext   = pattern(`\b((leave|left|leaving) (off|things|it)|where (was i|were we|are we|am i|did (i|we) stop)|` +
		`next (steps?|up|for|on)|(left|remains|still) (to do|open)|(is|['’]s) left|to-?dos)\b|\bnext\W*$`)

	// activity says that something went on, and nothing of what.
	activity = sync.OnceValue(func() []string {
		return text.Terms(`work happen go get make thing stuff talk discuss say tell show session finish accomplish
			achieve change summarize summarise summary recap progress status state project write note please remind busy
			ship build add implement complete learn everything anything need plan step pick`)
	})
)

// when is what a question says about time.
type when struct {
	tense    tense
	periods  periods
	then     periods // in which the facts asked about held, if that is over
	topic    string  // the words to look for
	timeless string  // those of them that name no time
	browsing bool    // it asks what went on, and names no topic
	lastDays int     // if it names no period, how many of the last days with anything in them stand for one
	zone     *time.Location
}

const latelyDays = 5

func whenOf(query string, view graph.View) when {
	w := when{topic: query, timeless: query, zone: view.Zone}
	w.readPeriods(view.AsOf.In(view.Zone))
	switch {
	case len(w.periods) > 0:
		w.tense = past
	case asksNext().MatchString(query) || asksLatest().MatchString(query):
		w.tense, w.lastDays = latest, 1
	case asksLately().MatchString(query):
		w.tense, w.lastDays = present, latelyDays
	case asksPast().MatchString(query):
		w.tense = past
	case asksPresent().MatchString(query) && !hasPastVerb().MatchString(query):
		w.tense = present
	}
	if w.tense == present && asksCount().MatchString(query) {
		w.tense, w.lastDays = latest, 1 // counts change without a word
	}
	if w.lastDays > 0 {
		for _, phrase := range []matcher{asksNext, asksLatest, asksLately} {
			w.topic = phrase().ReplaceAllString(w.topic, " ")
		}
		w.timeless = w.topic
	}
	isTopic := func(term string) bool { return !slices.Contains(activity(), term) }
	hasTopic := asksCount().MatchString(query) || slices.ContainsFunc(text.Terms(w.timeless), isTopic)
	if len(w.periods)+w.lastDays > 0 && !hasTopic {
		w.browsing, w.topic = true, ""
	} else if w.lastDays > 0 {
		w.lastDays = latelyDays // a topic need not have come up on the last day
	}
	return w
}

// readPeriods notes the periods that the topic names, and takes them out of it.
func (w *when) readPeriods(now time.Time) {
	query, today := w.topic, temporal.DateOf(now)
	for _, phrase := range slices.Backward(temporal.FindPhrases(query, now)) {
		period := periodOf(phrase)
		if phrase.Cue == temporal.Since || phrase.Cue == temporal.After {
			period.Until = max(period.Until, today.Add(day))
		}
		if w.periods = append(w.periods, period); phrase.Cue == temporal.Before {
			period = temporal.Interval{From: period.From - 1, Until: period.From}
		}
		if period.Until <= today {
			w.then = append(w.then, period)
		}
		w.timeless = w.timeless[:phrase.Start] + w.timeless[phrase.End:]
		// A date may stand in the answer as it does in the question, but "yesterday" there is another day.
		if !hasDigit(query[phrase.Start:phrase.End]) {
			w.topic = w.topic[:phrase.Start] + w.topic[phrase.End:]
		}
	}
}

// dayOf returns the reader's day on which something was said.
func (w *when) dayOf(said temporal.Instant) temporal.Instant { return temporal.DateOf(said.In(w.zone)) }

const day = 24 * time.Hour

// periods are runs of days, each from one plain date until another.
type periods []temporal.Interval

func periodOf(phrase temporal.Phrase) temporal.Interval {
	last := cmp.Or(phrase.Through, phrase.Date)
	return temporal.Interval{
		From:  temporal.DateOf(phrase.Date.Time()),
		Until: temporal.DateOf(last.Last().Time().In(last.Time().Location())).Add(day),
	}
}

func (ps periods) overlap(other temporal.Interval) bool {
	return slices.ContainsFunc(ps, func(p temporal.Interval) bool {
		return max(p.From, other.From) < min(p.Until, other.Until)
	})
}

// cover reports whether a day lies in one of ps, or no more than lag after it.
func (ps periods) cover(date temporal.Instant, lag time.Duration) bool {
	return ps.overlap(temporal.Interval{From: date.Add(-lag), Until: date + 1})
}

// include reports whether a period lies within one of ps.
func (ps periods) include(other temporal.Interval) bool {
	return slices.ContainsFunc(ps, func(p temporal.Interval) bool {
		return p.From <= other.From && other.Until <= p.Until
	})
}

// terms returns those under which the index has what was said in ps. A reader's day reaches into two days of UTC.
func (ps periods) terms(now temporal.Instant) (terms []string) {
	const most = 256
	for _, p := range ps {
		first := p.From.Add(-day).Time()
		for t := min(p.Until, now.Add(day)).Time(); !t.Before(first) && len(terms) < most; t = t.AddDate(0, 0, -1) {
			if opening := t.AddDate(0, 0, 1-t.Day()); t.AddDate(0, 0, 1).Day() == 1 && !opening.Before(first) {
				t, terms = opening, append(terms, text.MonthTerm(t))
			} else {
				terms = append(terms, text.DayTerm(t))
			}
		}
	}
	return distinct(terms)
}
