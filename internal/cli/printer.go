package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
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

func (c cell) width() int { return displayWidth(c.render(false)) }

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

func (p *printer) row(row []cell, widths []int) {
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
		p.print("\r" + text + strings.Repeat(" ", max(0, p.columns-1-displayWidth(text))) + "\r")
		p.overlay = text != ""
		_ = p.Flush()
	}
}
