package markdown

import (
	"cmp"
	"context"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/spill"
)

const maxQuote = 240 // characters

// A page is a file of the folder, or the whole document, being written. Its body must be closed.
type page struct {
	*Site
	name   string
	body   spill.Buffer // it remembers the first error
	sum    hash.Hash
	list   string // the title of the last section
	root   string // the way from its file to the top of the folder
	single bool   // it is the whole document, so it has no links, and its headings are one level down
}

func (s *Site) newPage(name string) *page {
	return &page{Site: s, name: name, sum: newSum(name), root: strings.Repeat("../", strings.Count(name, "/"))}
}

func (p *page) print(text string) {
	data := []byte(text)
	p.sum.Write(data)
	_, _ = p.body.Write(data)
}

func (p *page) writeTo(w io.Writer) error {
	body, err := p.body.Reader()
	if err == nil {
		_, err = io.Copy(w, io.MultiReader(strings.NewReader(seal(p.sum)), body))
	}
	return err
}

// WriteDocument writes the entities and the days as one document.
func (s *Site) WriteDocument(ctx context.Context, w io.Writer) error {
	p := s.newPage("")
	defer p.body.Close()
	p.heading(1, "Memory")
	p.paragraph(s.extent())
	p.single = true
	goOn := func() error { return nil }
	if err := eachPage(ctx, &s.byEntity, func(key string) (func(item), func() error) {
		return p.beginEntity(&outline{entity: s.entities[unpackKey(key)]}), goOn
	}); err != nil {
		return err
	}
	if err := eachPage(ctx, &s.byDay, func(date string) (func(item), func() error) {
		return p.beginDay(&day{date: date}), goOn
	}); err != nil {
		return err
	}
	return p.writeTo(w)
}

func (p *page) paragraph(text string) { p.print("\n" + text + "\n") }

func (p *page) heading(level int, title string) {
	if p.list = ""; p.single {
		level++
	}
	p.paragraph(strings.Repeat("#", level) + " " + title)
}

// item adds a line to the list under a title, and begins that section if need be.
func (p *page) item(title, line string) {
	if p.list != title {
		p.heading(2, title)
		p.print("\n")
		p.list = title
	}
	p.print("- " + line + "\n")
}

func (p *page) section(title string, lines []string) {
	for _, line := range lines {
		p.item(title, line)
	}
}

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
	if !p.days[date] {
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
	words := []string{name(f.SubjectKey, f.Subject)}
	if !f.IsRemark() {
		words = append(words, inline(strings.ReplaceAll(f.Predicate, "_", " ")), name(f.ObjectKey, f.Object))
	}
	if f.Role != "" {
		words = append(words, "as", inline(f.Role))
	}
	if f.Context != "" {
		words = append(words, "("+inline(f.Context)+")")
	}
	if f.Statement != "" {
		words = append(words, "· "+inline(cmp.Or(f.Kind, graph.State)+": "+f.Statement))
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

// beginEntity returns what adds an item to the page and to its outline.
func (p *page) beginEntity(o *outline) func(item) {
	p.heading(1, inline(o.name))
	if o.kind != "" {
		p.paragraph("Type: " + inline(o.kind))
	}
	return func(i item) {
		f := unpackFact(i.packed)
		p.item(sectionTitles[i.section], p.sentence(f, o.entity)+" · "+standing(f)+p.receipt(f.Sources[0]))
		if i.section == holding {
			o.add(f)
		}
	}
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
func (p *page) receipt(source graph.Source) string {
	if source.Quote == "" {
		return ""
	}
	return fmt.Sprintf("\n  - %s: “%s”", p.dayLink(date(source.Said.Time())), source.Quote)
}

// beginDay returns what adds an item to the page, and gives d the first title among its notes.
func (p *page) beginDay(d *day) func(item) {
	p.heading(1, d.date)
	return func(i item) {
		if i.section == noted {
			fields := spill.Unpack(i.packed)
			title, scope, text := fields[0], graph.Scope(fields[1]), fields[2]
			p.heading(2, cmp.Or(inline(title), "Note")+p.scopeNote(scope))
			p.paragraph(fenced(strings.TrimPrefix(text, "# "+title+"\n")))
			d.title = cmp.Or(d.title, title)
			return
		}
		f := unpackFact(i.packed)
		line := p.sentence(f, nil)
		if i.section == began && f.Status == graph.Deprecated {
			line += " · no longer so"
		}
		p.item(sectionTitles[i.section], line)
	}
}
