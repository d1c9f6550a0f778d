package markdown

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

const maxQuote = 240 // characters

// A page is a file of the folder, or the whole document, being written.
type page struct {
	*Site
	strings.Builder
	root   string // the way from its file to the top of the folder
	single bool   // it is the whole document, so it has no links, and its headings are one level down
}

// WriteDocument writes the entities and the days as one document.
func (s *Site) WriteDocument(w io.Writer) error {
	p := &page{Site: s}
	p.heading(1, "Memory")
	p.paragraph(s.extent())
	p.single = true
	for _, e := range s.entitiesByName() {
		p.writeEntity(e)
	}
	for _, date := range s.dates() {
		p.writeDay(date)
	}
	_, err := io.WriteString(w, seal("", p.String()))
	return err
}

func (p *page) paragraph(text string) { p.WriteString("\n" + text + "\n") }

func (p *page) heading(level int, title string) {
	if p.single {
		level++
	}
	p.paragraph(strings.Repeat("#", level) + " " + title)
}

// section writes a list under a heading, unless it is empty.
func (p *page) section(title string, items []string) {
	if len(items) > 0 {
		p.heading(2, title)
		p.list(items)
	}
}

func (p *page) list(items []string) { p.paragraph("- " + strings.Join(items, "\n- ")) }

func each[T any](values []T, line func(T) string) []string {
	lines := make([]string, len(values))
	for i, value := range values {
		lines[i] = line(value)
	}
	return lines
}

func (p *page) link(label, file string) string {
	if p.single {
		return inline(label)
	}
	return "[" + inline(label) + "](" + p.root + file + ")"
}

func (p *page) dayLink(date string) string {
	if p.days[date] == nil {
		return date
	}
	return p.link(date, dayFile(date))
}

func dayFile(date string) string { return dayFolder + "/" + date + ".md" }

// sentence says a fact, with links to its entities other than self.
func (p *page) sentence(f *graph.Fact, self *entity) string {
	name := func(key graph.Key, name string) string {
		if e := p.entities[key]; e != self {
			return p.link(name, e.file)
		}
		return inline(name)
	}
	words := []string{
		name(f.SubjectKey, f.Subject), inline(strings.ReplaceAll(f.Predicate, "_", " ")), name(f.ObjectKey, f.Object),
	}
	if f.Role != "" {
		words = append(words, "as", inline(f.Role))
	}
	if f.Context != "" {
		words = append(words, "("+inline(f.Context)+")")
	}
	return strings.Join(words, " ") + p.scopeNote(f.Scope)
}

// scopeNote names a scope if there is another that it could be.
func (s *Site) scopeNote(scope graph.Scope) string {
	if len(s.scopes) < 2 {
		return ""
	}
	return " · " + inline(string(scope))
}

func (p *page) writeEntity(e *entity) {
	p.heading(1, inline(e.name))
	if e.kind != "" {
		p.paragraph("Type: " + inline(e.kind))
	}
	line := func(f *graph.Fact) string { return p.sentence(f, e) + " · " + standing(f) + p.receipt(f) }
	slices.SortStableFunc(e.past, func(a, b *graph.Fact) int { return cmp.Compare(b.Valid.Until, a.Valid.Until) })
	p.section("What holds", each(e.holding, line))
	p.section("Upcoming", each(e.upcoming, line))
	p.section("History (no longer so)", each(e.past, line))
}

func standing(f *graph.Fact) string {
	text := f.Period()
	if f.Replaced != "" {
		text += ", replaced " + inline(f.Replaced)
	}
	if f.Status == graph.Disputed {
		text += ", **disputed**"
	}
	return text
}

// receipt quotes the words that a fact first came from.
func (p *page) receipt(f *graph.Fact) string {
	for _, source := range f.Sources {
		if source.Quote != "" {
			said := p.dayLink(date(source.Said.Time()))
			return fmt.Sprintf("\n  - %s: “%s”", said, inline(clip(source.Quote, maxQuote)))
		}
	}
	return ""
}

func (p *page) writeDay(date string) {
	d := p.days[date]
	line := func(f *graph.Fact) string { return p.sentence(f, nil) }
	p.heading(1, date)
	p.section("Began", each(d.began, func(f *graph.Fact) string {
		if f.Status == graph.Deprecated {
			return line(f) + " · no longer so"
		}
		return line(f)
	}))
	p.section("Ended", each(d.ended, line))
	for _, note := range d.notes {
		p.heading(2, cmp.Or(inline(note.Title), "Note")+p.scopeNote(note.Scope))
		p.paragraph(fenced(strings.TrimPrefix(note.Text, "# "+note.Title+"\n")))
	}
}
