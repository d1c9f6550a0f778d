package markdown

import (
	"context"
	"math"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/spill"
	"github.com/yore/yore/temporal"
)

// A section is a part of a page. They sort as they stand there.
type section string

const (
	holding  section = "1"
	upcoming section = "2"
	past     section = "3"
	began    section = "4"
	ended    section = "5"
	noted    section = "6"
)

var sectionTitles = map[section]string{
	holding: "What holds", upcoming: "Upcoming", past: "History (no longer so)", began: "Began", ended: "Ended",
}

// An item is a fact or a note that waits for its page to be written.
type item struct {
	page    string // an entity's packed key, or a date
	section section
	packed  string
}

func (i item) pack() string { return spill.Pack(i.page, string(i.section), i.packed) }

// eachPage has begin start each page of items, passes the page's items to add, and then calls end.
func eachPage(
	ctx context.Context, items *spill.Sorter, begin func(page string) (add func(item), end func() error),
) error {
	page, add, end := "", func(item) {}, func() error { return nil }
	for row, err := range items.Sorted(ctx) {
		if err != nil {
			return err
		}
		fields := spill.Unpack(row.Value)
		if fields[0] != page {
			if err := end(); err != nil {
				return err
			}
			page = fields[0]
			add, end = begin(page)
		}
		add(item{page, section(fields[1]), fields[2]})
	}
	return end()
}

func packKey(key graph.Key) string     { return spill.Int(int64(key) ^ math.MinInt64) }
func unpackKey(field string) graph.Key { return graph.Key(spill.ParseInt(field) ^ math.MinInt64) }

// packFact keeps what pages show of f. Of its sources, that is the first with a quote.
func packFact(f *graph.Fact) string {
	var first graph.Source
	if at := slices.IndexFunc(f.Sources, func(s graph.Source) bool { return s.Quote != "" }); at >= 0 && !f.IsRemark() {
		first = f.Sources[at]
	}
	return spill.Pack(
		packKey(f.SubjectKey), packKey(f.ObjectKey), f.Subject, f.Predicate, f.Object, f.Role, f.Context, f.Replaced,
		string(f.Scope), string(f.Status), spill.Int(int64(f.Valid.From)), spill.Int(int64(f.Valid.Until)),
		spill.Int(int64(math.Float64bits(f.Importance))), spill.Int(int64(first.Said)), inline(clip(first.Quote, maxQuote)),
		f.Statement, f.Kind, f.ObjectType,
	)
}

// unpackFact returns a fact with one source, whose quote is ready to show, and may be empty.
func unpackFact(packed string) *graph.Fact {
	v := spill.Unpack(packed)
	instant := func(field string) temporal.Instant { return temporal.Instant(spill.ParseInt(field)) }
	return &graph.Fact{
		SubjectKey: unpackKey(v[0]), ObjectKey: unpackKey(v[1]),
		Subject: v[2], Predicate: v[3], Object: v[4], Role: v[5], Context: v[6], Replaced: v[7],
		Scope: graph.Scope(v[8]), Status: graph.Status(v[9]),
		Valid:      temporal.Interval{From: instant(v[10]), Until: instant(v[11])},
		Importance: math.Float64frombits(uint64(spill.ParseInt(v[12]))),
		Sources:    []graph.Source{{Said: instant(v[13]), Quote: v[14]}},
		Statement:  v[15], Traits: graph.Traits{Kind: v[16]}, ObjectType: v[17],
	}
}
