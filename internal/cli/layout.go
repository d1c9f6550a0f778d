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

// factRows lays each fact out as "billing runs on Java 21   since 2025-03-09   replaced Java 8   ID".
func (a *app) factRows(facts []yore.Fact) [][]cell { return a.rowsWith(oneSpelling(facts), remarks) }

func (a *app) rowsWith(facts []yore.Fact, remark func(yore.Fact) cell) [][]cell {
	mixed := slices.ContainsFunc(facts, func(f yore.Fact) bool { return f.Scope != facts[0].Scope })
	rows := make([][]cell, len(facts))
	for i, f := range facts {
		rows[i] = []cell{sentence(f), styled(dim, f.Period()), remark(f)}
		if mixed {
			rows[i] = append(rows[i], styled(dim, string(f.Scope)))
		}
		if !a.hideIDs {
			rows[i] = append(rows[i], styled(dim, f.ID))
		}
	}
	return rows
}

// oneSpelling returns the facts with each entity written as most of them write it, or else as the first does.
func oneSpelling(facts []yore.Fact) []yore.Fact {
	uses, usual := map[string]int{}, map[temporal.Key]string{}
	for _, f := range facts {
		uses[f.Subject]++
		uses[f.Object]++
	}
	consider := func(entity temporal.Key, name string) {
		if uses[name] > uses[usual[entity]] {
			usual[entity] = name
		}
	}
	for _, f := range facts {
		consider(f.SubjectKey, f.Subject)
		consider(f.ObjectKey, f.Object)
	}
	facts = slices.Clone(facts)
	for i, f := range facts {
		if f.SubjectKey != f.ObjectKey { // "A is also known as B" needs both names
			facts[i].Subject, facts[i].Object = usual[f.SubjectKey], usual[f.ObjectKey]
		}
	}
	return facts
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

func day(i temporal.Instant) string { return i.Time().Format(time.DateOnly) }

// standing names a status that the period does not make plain.
func standing(f yore.Fact) cell {
	if f.Status == yore.Disputed || f.Status == yore.Upcoming {
		return styled(statusStyle(f.Status), string(f.Status))
	}
	return nil
}

func remarks(f yore.Fact) cell {
	c := standing(f)
	if f.Replaced != "" {
		c = append(c, span{dim, "replaced " + f.Replaced})
	}
	return c
}
