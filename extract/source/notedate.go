package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
)

// dateShape finds what may be a whole date in a name or heading; temporal.ParseDate decides. A year or a month is
// not enough: "Roadmap 2026" was not written in 2026.
var dateShape = sync.OnceValue(func() *regexp.Regexp {
	const (
		year  = `(?:19|20)\d\d`
		month = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
		day   = `\d\d?(?:st|nd|rd|th)?`
		clock = `(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:Z|[+-]\d\d:\d\d)?)?`
	)
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		year + `[-/.]\d\d?[-/.]\d\d?` + clock,
		year + `[01]\d[0-3]\d`,
		`\d\d?[-/.]\d\d?[-/.]` + year,
		day + `[ -](?:of )?` + month + `,?[ -]` + year,
		month + `[ -]` + day + `,?[ -]` + year,
	}, "|"))
})

// aboutAnotherDay matches the words before a date that a note speaks of, rather than was written on.
var aboutAnotherDay = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(?:until|till|by|before|after|since|due|deadline)[ :-]+$`)
})

// clockTime matches the time of day in a heading such as "04:52" or "Session 16:10".
var clockTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[012]?\d:[0-5]\d\b`) })

// noteDate returns the first date that a note states, or the zero time. A date that cannot be read is an error
// unless another can, since the file's time would misplace the note without a word.
func noteDate(front frontMatter, stem, heading string) (time.Time, error) {
	var failure error
	for _, stated := range []struct{ place, date string }{
		{"front matter", front.date},
		{"file name", findDate(strings.ReplaceAll(stem, "_", "-"))},
		{"first heading", findDate(heading)},
		{"front matter", front.modified},
	} {
		at, err := parseAt(stated.date)
		if err != nil {
			failure = cmp.Or(failure, fmt.Errorf("the date in the %s: %w", stated.place, err))
		} else if !at.IsZero() {
			return at, nil
		}
	}
	return time.Time{}, failure
}

func findDate(s string) string {
	if !strings.Contains(s, "20") && !strings.Contains(s, "19") {
		return ""
	}
	for _, span := range dateShape().FindAllStringIndex(s, -1) {
		before, date, after := s[:span[0]], s[span[0]:span[1]], s[span[1]:]
		inNumber := strings.TrimRight(before, "0123456789v") != before || strings.TrimLeft(after, "0123456789") != after
		if !inNumber && !aboutAnotherDay().MatchString(before) {
			return date
		}
	}
	return ""
}
