package storetest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/yore/yore/internal/lazy"
)

// The oracle is the time rules, pair by pair, on plain strings. It shares no code with the engine. A comment that
// starts with "Open:" marks a case that the rules leave open.

const never = math.MaxInt64

// A said is a claim and its place in an episode.
type said struct {
	episode, position          int
	at                         string
	subject, predicate, object string
	context, role              string
	replaces                   string
	from, since, until         string
	exclusive, ended, weak     bool
}

// A held is a claim while the rules cut it down. Times are in microseconds.
type held struct {
	said
	spoken, start, end int64
	sole               bool // exclusive among the subjects of its object
	thing              string
	emptied, disputed  bool
}

var (
	predicatesOfUse = []string{"uses", "runs_on"}
	inverses        = map[string]string{"founded_by": "founded"}
)

// period returns the first instant of a year, a month or a day, and the first after it.
func period(date string) (first, after int64) {
	t, _ := time.Parse(time.DateOnly[:len(date)], date)
	step := map[int][3]int{4: {1, 0, 0}, 7: {0, 1, 0}, 10: {0, 0, 1}}[len(date)]
	return t.UnixMicro(), t.AddDate(step[0], step[1], step[2]).UnixMicro()
}

func hold(c said, single []string) *held {
	h := &held{said: c, end: never}
	h.spoken, _ = period(c.at)
	h.start, _ = period(cmp.Or(c.since, c.from, c.at))
	if c.until != "" {
		var first int64
		if first, h.end = period(c.until); c.ended && first <= h.spoken { // reported as done
			h.start = min(h.end, h.spoken)
		} else if c.ended {
			h.start = h.end
		}
	}
	if usual, ok := inverses[c.predicate]; ok {
		h.subject, h.predicate, h.object, h.sole, h.exclusive = c.object, usual, c.subject, c.exclusive, false
	}
	h.exclusive = (h.exclusive || slices.Contains(single, h.predicate)) && h.role == ""
	if m := version().FindStringSubmatch(h.object); m != nil && h.ofUse() {
		h.thing = m[1]
	}
	return h
}

var version = lazy.Regexp(`^(.+)[ @]v?\d+(\.\d+)*$`)

func (h *held) ofUse() bool { return slices.Contains(predicatesOfUse, h.predicate) }

func (h *held) triple() string {
	return h.subject + " " + h.predicate + " " + h.object + " @" + h.context
}

// excludes is rules 2 to 4: whether h cannot hold together with o, by h's own account.
func (h *held) excludes(o *held) bool {
	switch {
	case h.context != o.context:
		return false
	case h.subject != o.subject:
		return h.sole && h.predicate == o.predicate && h.object == o.object
	}
	return h.object != o.object && (h.exclusive && h.predicate == o.predicate ||
		h.role != "" && h.role == o.role && h.related(o) ||
		h.thing != "" && h.thing == o.thing && h.episode != o.episode)
}

// ties reports whether h and o are rivals with one start. Open: a claim that excludes nothing is in no tie.
func (h *held) ties(o *held) bool { return h.start == o.start && h.excludes(o) && o.excludes(h) }

func (h *held) related(o *held) bool { return h.predicate == o.predicate || h.ofUse() && o.ofUse() }

func (h *held) sameValue(o *held) bool {
	return h.subject == o.subject && h.object == o.object && h.context == o.context && h.related(o)
}

func (h *held) holdsAt(t int64) bool { return h.start <= t && t < h.end }

func (h *held) saidAfter(o *held) bool {
	return h.spoken > o.spoken || h.episode == o.episode && h.position > o.position
}

// ends is rule 6. Open: at the very start of o, the one said later wins; with since, h covers what was said before it.
func (h *held) ends(o *held) bool {
	return h.sameValue(o) && (!h.weak || o.weak) && (h.start > o.start || h.start == o.start && !o.saidAfter(h) ||
		h.since != "" && h.spoken >= o.start && h.spoken > o.spoken)
}

// oracle returns the facts that follow from claims, sorted, and marks those that are disputed at the instant.
func oracle(claims []said, single []string, asOf int64) []string {
	var strong, weak, endings []*held
	for _, c := range claims {
		switch h := hold(c, single); {
		case c.ended:
			endings = append(endings, h)
		case c.weak:
			weak = append(weak, h)
		default:
			strong = append(strong, h)
		}
	}
	standing := contest(strong, endings)
	repeats, admitted := admit(weak, strong, endings)
	admitted = contest(admitted, endings)
	displace(admitted, standing)
	dispute(standing, asOf)
	dispute(admitted, asOf)
	return joined(slices.DeleteFunc(slices.Concat(standing, repeats, admitted), func(h *held) bool {
		return h.end <= h.start
	}))
}

// contest settles claims of equal authority, and returns those that are not emptied. Open: the loser of a tie ends
// nothing, and "said earlier" in rule 8 is by the date alone.
func contest(values, endings []*held) []*held {
	slices.SortFunc(values, func(a, b *held) int { return cmp.Compare(b.spoken, a.spoken) })
	for _, h := range values { // rule 8, from the last word to the first
		for _, o := range values {
			covered := h.since != "" && h.spoken > o.spoken && h.start <= o.start && o.start <= h.spoken
			o.emptied = o.emptied || !h.emptied && covered && h.excludes(o)
		}
	}
	values = withoutEmptied(values)
	for _, o := range values { // rule 5
		o.emptied = slices.ContainsFunc(values, func(h *held) bool { return h.ties(o) && h.saidAfter(o) })
	}
	values = withoutEmptied(values)
	displace(values, values)
	for _, o := range values {
		for _, h := range endings {
			if h.ends(o) {
				o.end = min(o.end, h.start)
			}
		}
	}
	return values
}

func withoutEmptied(values []*held) (left []*held) {
	for _, h := range values {
		if h.emptied {
			h.end = h.start
		} else {
			left = append(left, h)
		}
	}
	return left
}

// displace is rules 3 and 7.
func displace(values, rivals []*held) {
	for _, o := range values {
		for _, h := range rivals {
			if h.start > o.start && h.excludes(o) {
				o.end = min(o.end, h.start)
			}
		}
	}
}

func dispute(values []*held, asOf int64) {
	for _, o := range values {
		rival := func(h *held) bool { return h.ties(o) && h.holdsAt(asOf) }
		o.disputed = o.holdsAt(asOf) && slices.ContainsFunc(values, rival)
	}
}

// admit is rule 10. Open: a weak claim that repeats what holds lasts as long as that does; one that meets a strong
// rival, or whose value has ended before, never holds.
func admit(weak, strong, endings []*held) (repeats, admitted []*held) {
	for _, w := range weak {
		longest := w.start
		opposed := slices.ContainsFunc(endings, func(h *held) bool { return !h.weak && h.sameValue(w) && h.start <= w.start })
		for _, s := range strong {
			if s.sameValue(w) && s.holdsAt(w.start) {
				longest = max(longest, s.end)
			}
			opposed = opposed || s.holdsAt(w.start) && (s.excludes(w) || w.excludes(s)) ||
				s.sameValue(w) && max(s.start, s.end) <= w.start
		}
		if longest > w.start {
			w.end, repeats = min(w.end, longest), append(repeats, w)
		} else if !opposed {
			admitted = append(admitted, w)
		}
	}
	return repeats, admitted
}

// joined is rule 9.
func joined(values []*held) []string {
	slices.SortFunc(values, func(a, b *held) int {
		return cmp.Or(cmp.Compare(a.triple(), b.triple()), cmp.Compare(a.start, b.start))
	})
	var facts []string
	for len(values) > 0 {
		first, end, disputed, n := values[0], values[0].end, values[0].disputed, 1
		for ; n < len(values) && values[n].triple() == first.triple() && values[n].start <= end; n++ {
			end, disputed = max(end, values[n].end), disputed || values[n].disputed
		}
		facts, values = append(facts, factLine(first.triple(), first.start, end, disputed)), values[n:]
	}
	slices.Sort(facts)
	return facts
}

func factLine(triple string, start, end int64, disputed bool) string {
	day := func(t int64) string {
		if t == never {
			return ""
		}
		return time.UnixMicro(t).UTC().Format(time.DateOnly)
	}
	return fmt.Sprintf("%s [%s, %s) disputed=%t", triple, day(start), day(end), disputed)
}
