package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/yore/yore"
	"github.com/yore/yore/temporal"
)

// A layout turns facts into the rows of a table.
type layout func([]yore.Fact) [][]cell

// factRows lays each fact out as "billing runs on Java 21   since 2025-03-09   replaced Java 8".
func factRows(facts []yore.Fact) [][]cell {
	mixed := slices.ContainsFunc(facts, func(f yore.Fact) bool { return f.Scope != facts[0].Scope })
	rows := make([][]cell, len(facts))
	for i, f := range facts {
		rows[i] = []cell{sentence(f), styled(dim, period(f)), remarks(f)}
		if mixed {
			rows[i] = append(rows[i], styled(dim, string(f.Scope)))
		}
	}
	return rows
}

// timelineRows is factRows with a bar before each fact, on one axis from the first date to a little past the last.
func timelineRows(facts []yore.Fact) [][]cell {
	const columns = 20
	var dates []temporal.Instant
	for _, f := range facts {
		dates = append(dates, f.Valid.From, f.Valid.Until)
	}
	dates = slices.DeleteFunc(dates, func(i temporal.Instant) bool {
		return i == temporal.Dawn || i == temporal.Forever
	})
	rows := factRows(facts)
	if len(dates) == 0 {
		return rows
	}
	first, last := float64(slices.Min(dates)), float64(slices.Max(dates))
	column := func(i temporal.Instant) int {
		return int(max(0, min(columns, (float64(i)-first)/max(1, last-first)*(columns-4))))
	}
	for i, f := range facts {
		from, stroke := column(f.Valid.From), "━"
		if f.Status != yore.Current && f.Status != yore.Disputed {
			stroke = "─"
		}
		length := max(1, column(f.Valid.Until)-from)
		line := strings.Repeat("·", from) + strings.Repeat(stroke, length) + strings.Repeat("·", columns-from-length)
		rows[i] = slices.Insert(rows[i], 0, styled(statusStyle(f.Status), line))
	}
	return rows
}

func statusStyle(status yore.Status) style {
	switch status {
	case yore.Deprecated:
		return dim
	case yore.Disputed:
		return yellow
	case yore.Upcoming:
		return cyan
	}
	return green
}

// sentence is [yore.Fact.Text] with the names picked out.
func sentence(f yore.Fact) cell {
	if f.Status == yore.Deprecated {
		return styled(dim, f.Text())
	}
	predicate := strings.ReplaceAll(f.Predicate, "_", " ")
	rest := strings.TrimPrefix(f.Text(), f.Subject+" "+predicate+" "+f.Object)
	return cell{{bold, f.Subject}, {plain, predicate}, {bold, f.Object}, {plain, rest}}
}

func period(f yore.Fact) string {
	from, until := f.Valid.From, f.Valid.Until
	switch {
	case f.Valid.Empty():
		return "never held"
	case from == temporal.Dawn && f.Valid.Open():
		return "always"
	case from == temporal.Dawn:
		return "until " + day(until)
	case f.Valid.Open() && f.Status == yore.Upcoming:
		return "from " + day(from)
	case f.Valid.Open():
		return "since " + day(from)
	case day(from) == day(until):
		return from.Time().Format("2006-01-02 15:04") + " to " + until.Time().Format("15:04")
	}
	return day(from) + " to " + day(until)
}

func day(i temporal.Instant) string { return i.Time().Format(time.DateOnly) }

func remarks(f yore.Fact) (c cell) {
	if f.Status == yore.Disputed || f.Status == yore.Upcoming {
		c = styled(statusStyle(f.Status), string(f.Status))
	}
	if f.Replaced != "" {
		c = append(c, span{dim, "replaced " + f.Replaced})
	}
	return c
}
