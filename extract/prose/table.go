package prose

import (
	"slices"
	"strings"
)

// A Row is a row of a table, as a sentence that has the whole line for its text.
type Row struct {
	Sentence
	Header, Cells []string // of the same length
}

// A table is the one that a reader is in.
type table struct {
	header []string
	status int // the column, or -1
	lead   string
	pasted bool
	ruled  bool // the line under the header has passed
}

func (r *reader) readRow(line string, start int) {
	const escaped, standIn = `\|`, "\x00"
	cells := strings.Split(strings.TrimSuffix(strings.ReplaceAll(line[1:], escaped, standIn), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, standIn, "|"))
	}
	switch t := &r.table; {
	case t.header == nil:
		if t.header, t.status = cells, slices.IndexFunc(cells, isStatus); r.led {
			t.lead = r.next.Lead
		}
		t.pasted, r.led = r.pasted == toHeading || pastedAfter(t.lead, true) != nowhere, false
	case !t.ruled:
		t.ruled = strings.Trim(line, "|-: ") == ""
	case len(cells) != len(t.header), t.pasted, strings.Contains(line, "~~"):
	case t.status < 0 || holds(cells[t.status]):
		row := Sentence{Text: line, Start: start, Words: WordsOf(line), Heading: r.next.Heading, Lead: t.lead}
		r.rows = append(r.rows, Row{row, t.header, cells})
	}
}
