package briefing

import (
	"slices"
	"strings"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/internal/ops"
)

const bytesPerToken = 4

// A section is the lines that have one reason to be in a briefing, the best first.
type section struct {
	heading, reason string
	lines           []line
	leads           int  // so many of its lines get room before the sections take turns
	minor           bool // it takes only every other turn
}

// A position is the place of one line among sections, and the turn at which it gets room.
type position struct{ section, rank, turn int }

// turns returns the order in which lines get room. The sections take turns, so that a long one crowds out no other.
func turns(sections []section) []position {
	var all []position
	for i, s := range sections {
		for rank := range s.lines {
			turn := max(rank-s.leads+1, 0)
			if s.minor {
				turn = 2*turn - 1
			}
			all = append(all, position{i, rank, turn})
		}
	}
	slices.SortStableFunc(all, func(a, b position) int { return a.turn - b.turn })
	return all
}

// frame writes what fits in a budget of tokens: one line for each before detail on any.
func frame(budget int, sections ...section) ops.Briefing {
	room := budget*bytesPerToken - len(redact.Frame("")+"\n")
	told, order := make([][]line, len(sections)), []position(nil)
	for _, at := range turns(sections) {
		s := sections[at.section]
		l := s.lines[at.rank]
		if len(told[at.section]) == 0 && s.heading != "" {
			l.brief, l.detail = s.heading+":\n"+l.brief, s.heading+":\n"+l.detail
		}
		if l.Reason = s.reason; len(l.brief) <= room {
			order = append(order, position{section: at.section, rank: len(told[at.section])})
			told[at.section], room = append(told[at.section], l), room-len(l.brief)
		}
	}
	for _, at := range order {
		if l := &told[at.section][at.rank]; len(l.detail)-len(l.brief) <= room {
			l.brief, room = l.detail, room-(len(l.detail)-len(l.brief))
		}
	}
	briefing := ops.Briefing{Items: []ops.BriefingItem{}}
	var body strings.Builder
	for _, l := range slices.Concat(told...) {
		body.WriteString(l.brief)
		briefing.Items = append(briefing.Items, l.BriefingItem)
	}
	if len(briefing.Items) > 0 {
		briefing.Text = redact.Frame(body.String()) + "\n"
	}
	return briefing
}
