package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// A style is the parameter of an ANSI colour sequence.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

// A span is text in one style. It may hold anything: it is cleaned as it is printed.
type span struct {
	style style
	text  string
}

// A cell is spans that are printed with a space between them.
type cell []span

func styled(s style, text string) cell { return cell{{s, text}} }

func (c cell) width() int { return uniseg.StringWidth(c.render(false)) }

func (c cell) render(colour bool) string {
	var parts []string
	for _, s := range c {
		text := clean(s.text)
		if text == "" {
			continue
		}
		if colour && s.style != plain {
			text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

// A printer writes to standard output or standard error. A failed write is kept, and returned by Flush.
type printer struct {
	*bufio.Writer
	terminal bool
	colour   bool
	columns  int
	overlay  bool // the last line is a progress bar, which the next output replaces
}

const (
	indent         = "  "
	gutter         = "   "
	defaultColumns = 100
	maxAligned     = 56 // a wider cell pushes its own row out, and leaves the others be
)

func newPrinter(w io.Writer) *printer {
	p := &printer{Writer: bufio.NewWriterSize(w, 32<<10), columns: defaultColumns}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = true
		p.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(file)
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			p.columns = columns
		}
	}
	return p
}

func (p *printer) print(text string) { _, _ = p.WriteString(text) }

// line prints one line after a margin.
func (p *printer) line(margin string, c cell) {
	p.setOverlay("")
	p.print(margin + c.render(p.colour) + "\n")
}

func (p *printer) blank() { p.line("", nil) }

// paragraph prints at most maxLines lines of text, wrapped to the width of the terminal.
func (p *printer) paragraph(margin string, s style, text string, maxLines int) {
	lines := wrap(clean(text), max(20, min(p.columns, defaultColumns)-len(margin)-2))
	if len(lines) > maxLines {
		lines = lines[:maxLines]
		lines[maxLines-1] += " …"
	}
	for _, line := range lines {
		p.line(margin, styled(s, line))
	}
}

// table prints rows with their cells aligned.
func (p *printer) table(rows [][]cell) {
	widths := columnWidths(rows)
	for _, row := range rows {
		p.row(row, widths)
	}
}

func columnWidths(rows [][]cell) []int {
	var widths []int
	for _, row := range rows {
		for i, c := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := c.width(); width <= maxAligned {
				widths[i] = max(widths[i], width)
			}
		}
	}
	return widths
}

// row prints a cell that is too long to align above the others, on a terminal. For a pipe, a row stays one line.
func (p *printer) row(row []cell, widths []int) {
	if long := slices.IndexFunc(row, func(c cell) bool { return c.width() > maxAligned }); long >= 0 && p.terminal {
		p.paragraph(indent, row[long][0].style, row[long].render(false), math.MaxInt)
		if rest := slices.Concat(slices.Concat(row[:long], row[long+1:])...); len(rest) > 0 {
			p.line(indent+indent, rest)
		}
		return
	}
	line := indent
	for i, c := range row {
		if width := c.width(); width > 0 || widths[i] > 0 {
			line += c.render(p.colour) + strings.Repeat(" ", max(0, widths[i]-width)) + gutter
		}
	}
	p.print(strings.TrimRight(line, " ") + "\n")
}

// json prints value on one line, or indented for a terminal.
func (p *printer) json(value any) error {
	encoder := p.encoder()
	if p.terminal {
		encoder.SetIndent("", indent)
	}
	return encoder.Encode(value)
}

func (p *printer) jsonLine(value any) error { return p.encoder().Encode(value) }

func (p *printer) encoder() *json.Encoder {
	encoder := json.NewEncoder(escaper{p, `\u%04x`})
	encoder.SetEscapeHTML(false)
	return encoder
}

// note prints a remark at once.
func (p *printer) note(text string) {
	p.line("", styled(dim, text))
	_ = p.Flush() // there is nowhere to report that standard error is broken
}

// problem prints an error or a warning at once.
func (p *printer) problem(s style, label string, err error) {
	first, rest, _ := strings.Cut(err.Error(), "\n")
	p.line("", cell{{s, label}, {plain, first}})
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) != "" {
			p.line(indent, styled(plain, line))
		}
	}
	_ = p.Flush()
}

// setOverlay shows text in place of the last overlay, on a line that it does not end. The empty text removes it.
func (p *printer) setOverlay(text string) {
	if p.overlay || text != "" {
		p.print("\r" + text + strings.Repeat(" ", max(0, p.columns-1-uniseg.StringWidth(text))) + "\r")
		p.overlay = text != ""
		_ = p.Flush()
	}
}

// A layout turns facts into the rows of a table.
type layout func([]graph.Fact) [][]cell

// factRows lays each fact out as "billing runs on Java 21   since 2025-03-09   replaced Java 8   ID".
func (a *app) factRows(facts []graph.Fact) [][]cell { return a.rowsWith(oneSpelling(facts), remarks) }

func (a *app) rowsWith(facts []graph.Fact, remark func(graph.Fact) cell) [][]cell {
	mixed := slices.ContainsFunc(facts, func(f graph.Fact) bool { return f.Scope != facts[0].Scope })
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
func oneSpelling(facts []graph.Fact) []graph.Fact {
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

func statusStyle(status graph.Status) style {
	switch status {
	case graph.Deprecated:
		return dim
	case graph.Disputed:
		return yellow
	case graph.Upcoming:
		return cyan
	}
	return green
}

// sentence is [yore.Fact.Text] with the names picked out.
func sentence(f graph.Fact) cell {
	if f.Status == graph.Deprecated {
		return styled(dim, f.Text())
	} else if f.Statement != "" {
		return styled(plain, f.Statement)
	}
	predicate := strings.ReplaceAll(f.Predicate, "_", " ")
	rest := strings.TrimPrefix(f.Text(), f.Subject+" "+predicate+" "+f.Object)
	return cell{{bold, f.Subject}, {plain, predicate}, {bold, f.Object}, {plain, rest}}
}

// standing names a status that the period does not make plain.
func standing(f graph.Fact) cell {
	if f.Status == graph.Disputed || f.Status == graph.Upcoming {
		return styled(statusStyle(f.Status), string(f.Status))
	}
	return nil
}

func remarks(f graph.Fact) cell {
	c := standing(f)
	if f.Statement != "" && f.Kind != "" {
		c = append(c, span{cyan, f.Kind})
	}
	if f.Replaced != "" {
		c = append(c, span{dim, "replaced " + f.Replaced})
	}
	if d := f.Doubt; d != nil {
		c = append(c, span{yellow, "in doubt, since " + d.Said.Day() + ": “" + d.Quote + "”"})
	}
	return c
}
