package notes

import (
	"slices"
	"strings"
)

const maxHeadingBytes = 200

// A line is a line of a part that is not blank.
type line struct {
	text    string // with the blank lines after it
	words   string // without the space around them
	heading string // that it stands under
}

func linesOf(text string) (lines []line) {
	heading := ""
	for s := range strings.Lines(text + "\n") {
		words := strings.TrimSpace(s)
		if isHeading(words) && len(words) <= maxHeadingBytes {
			heading = strings.TrimLeft(words, "# ")
		}
		if words != "" {
			lines = append(lines, line{s, words, heading})
		} else if len(lines) > 0 && !strings.HasSuffix(lines[len(lines)-1].text, "\n\n\n") {
			lines[len(lines)-1].text += s
		}
	}
	return lines
}

func join(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text)
	}
	return strings.TrimSpace(b.String())
}

// lastIndex returns where run last occurs at a line that fits, or -1.
func lastIndex(lines, run []line, fits func(line) bool) int {
	for at := len(lines) - len(run); at >= 0 && len(run) > 0; at-- {
		if slices.EqualFunc(lines[at:at+len(run)], run, func(a, b line) bool { return a.words == b.words }) &&
			fits(lines[at]) {
			return at
		}
	}
	return -1
}

// insertions returns the runs of lines that after has more than before, and whether that is all that differs.
func insertions(before, after []line) (runs [][]line, ok bool) {
	start := 0
	for i, l := range after {
		if len(before) > 0 && l.words == before[0].words {
			runs, before, start = append(runs, after[start:i]), before[1:], i+1
		}
	}
	runs = append(runs, after[start:])
	return slices.DeleteFunc(runs, func(run []line) bool { return len(run) == 0 }), len(before) == 0
}

// amongChanges takes out of after the runs of lines that were only inserted, where others have changed too. It compares
// the stretches between the lines that both have once.
func amongChanges(before, after []line) (runs [][]line, left []line) {
	place, count := map[string]int{}, map[string][2]int{}
	for side, lines := range [][]line{after, before} {
		for i, l := range lines {
			n := count[l.words]
			n[side]++
			place[l.words], count[l.words] = i, n
		}
	}
	from, start := 0, 0 // of the stretch, in before and in after
	for end := range len(after) + 1 {
		to := len(before)
		if end < len(after) {
			if to = place[after[end].words]; count[after[end].words] != [2]int{1, 1} {
				continue
			}
		}
		stretch := after[start:end]
		if from <= to {
			if inserted, ok := insertions(before[from:to], stretch); ok {
				runs, stretch = append(runs, inserted...), before[from:to]
			}
		}
		left = append(append(left, stretch...), after[end:min(end+1, len(after))]...)
		from, start = to+1, end+1
	}
	if len(left) == 0 {
		return nil, after
	}
	return runs, left
}
