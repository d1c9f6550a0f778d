package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/yore/yore"
	"github.com/yore/yore/temporal"
)

// timelineRows draws an axis, and under it each fact with a bar for the time it holds, and why it ends.
func (a *app) timelineRows(facts []yore.Fact) [][]cell {
	facts = oneSpelling(facts)
	values := make(map[string]yore.Fact, len(facts))
	for _, f := range facts {
		values[f.ID] = f
	}
	rows := a.rowsWith(facts, func(f yore.Fact) cell {
		if f.Valid.Open() {
			return remarks(f)
		}
		return append(standing(f), span{dim, ending(f, values[f.SupersededBy])})
	})
	x, ok := newAxis(facts)
	if !ok {
		return rows
	}
	for i, f := range facts {
		rows[i] = slices.Insert(rows[i], 0, styled(statusStyle(f.Status), x.bar(f)))
	}
	return slices.Insert(rows, 0, []cell{styled(dim, x.String())})
}

// ending says in a few words why f ends. next is what took its place, if that is known.
func ending(f, next yore.Fact) string {
	by := "another value"
	if next.ID != "" {
		if by = next.Object; next.SubjectKey != f.SubjectKey {
			by = next.Subject
		}
	}
	switch f.Rule {
	case temporal.Stated:
		return "end given by its source"
	case temporal.Expired:
		return "lapses unless restated"
	case temporal.Outvoted, temporal.Corrected:
		return "corrected to " + by
	case temporal.Overruled:
		return "overruled by a firmer claim"
	case temporal.Doubted:
		return "awaits review"
	}
	if f.Rule == temporal.Ended && next.ID == "" {
		return "said to have ended"
	}
	return "gave way to " + by
}

// An axis runs from the first date of some facts to the last, and a little beyond for what is still open.
type axis struct{ first, last temporal.Instant }

const (
	axisColumns = 24
	lastTick    = 20 // the column of the last date
)

func newAxis(facts []yore.Fact) (axis, bool) {
	x := axis{temporal.Forever, temporal.Dawn}
	for _, f := range facts {
		for _, date := range []temporal.Instant{f.Valid.From, f.Valid.Until} {
			if date != temporal.Dawn && date != temporal.Forever {
				x = axis{min(x.first, date), max(x.last, date)}
			}
		}
	}
	return x, x.first <= x.last
}

func (x axis) column(i temporal.Instant) int {
	share := (float64(i) - float64(x.first)) / max(1, float64(x.last)-float64(x.first))
	return int(max(0, min(axisColumns, share*lastTick)))
}

// String returns a line such as "├ 2023-05 ─ 2024-08 ┤──▶".
func (x axis) String() string {
	from, to := x.first.Time(), x.last.Time()
	if x.first == x.last {
		return "├ " + day(x.first) + " " + strings.Repeat("─", axisColumns-len(time.DateOnly)-4) + "▶"
	}
	format := "2006-01"
	if day(x.first) == day(x.last) {
		format = "15:04"
	} else if from.Format(format) == to.Format(format) {
		format = "Jan 02"
	}
	return "├ " + from.Format(format) + " " + strings.Repeat("─", lastTick-2*len(format)-5) + " " + to.Format(format) +
		" ┤" + strings.Repeat("─", axisColumns-lastTick-2) + "▶"
}

func (x axis) bar(f yore.Fact) string {
	from, stroke := x.column(f.Valid.From), "─"
	length := max(1, x.column(f.Valid.Until)-from)
	if f.Valid.Empty() {
		stroke, length = "×", 1
	} else if f.Status == yore.Current || f.Status == yore.Disputed {
		stroke = "━"
	}
	rest := max(0, axisColumns-from-length)
	return strings.Repeat("·", from) + strings.Repeat(stroke, length) + strings.Repeat("·", rest)
}
