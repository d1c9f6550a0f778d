// Package marked keeps, word for word, what a text itself marks as worth keeping: decisions, lessons with their fix,
// a user's standing orders, and where the work was left. It invents nothing, and its cues are English.
package marked

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
	"github.com/yore/yore/internal/text"
)

// The sizes of what is kept, in bytes.
const (
	maxSentence = 480 // a longer one is not worth its place in a briefing
	enough      = 70  // a shorter one needs the next to be understood
	wholeItem   = 320 // an item of a list is kept to its end, where its point often is, up to this size
	maxObject   = 100
	minWords    = 3
)

// A find is something marked. Its statement is its parts, one after the other.
type find struct {
	kind    string
	against bool   // it rules something out
	about   string // the name that it is about, if its wording tells
	stance  graph.Stance
	parts   []string
	quote   string
	at      int // where its quote starts
	last    int // the index of the last sentence that it takes
}

func (f find) saysEnough() bool {
	return f.quote != "" && len(strings.Fields(strings.Join(f.parts, " "))) >= minWords
}

// A page is a turn that is being read.
type page struct {
	prose.Turn
	kind string // that its episode declares
	from int    // the first sentence that no find has taken
}

// Read returns what the turns of e mark, and the doubts that they cast on earlier decisions and orders. The subject of
// each claim is the first name that it marks, and its object is its own opening words, so no two contest a slot.
func Read(e graph.Episode, turns []prose.Turn) (claims []graph.Claim, doubts []graph.Doubt) {
	for _, turn := range turns {
		p := page{Turn: turn}
		if turn.Speaker == "" && !e.Pinned && e.Remind == nil && e.Batch == "" && len(e.Facts) == 0 {
			p.kind = e.Kind
		}
		for i := 0; i < len(p.Sentences); i++ {
			f, ok := p.at(i)
			// What is chosen on a branch leaves the others as they are.
			if stance := p.overturns(i, f.stance); stance.Matter != "" && (e.Branch == "" || f.kind == graph.Feedback) {
				doubts = append(doubts, graph.Doubt{Stance: stance, Quote: p.Sentences[i].Text, Turn: p.ID})
			}
			if ok {
				claims = append(claims, p.claim(f))
				i, p.from = f.last, f.last+1
			}
		}
		for i := range p.Rows {
			if f := p.row(&p.Rows[i]); f.saysEnough() {
				claims = append(claims, p.claim(f))
			}
		}
		if f := p.declared(); f.saysEnough() {
			claims = append(claims, p.claim(f))
		}
	}
	return claims, doubts
}

// at returns what sentence i marks.
func (p *page) at(i int) (find, bool) {
	if s := &p.Sentences[i]; len(s.Text) > maxSentence || s.IsQuestion() || labelled(s, applying) {
		return find{}, false
	}
	for _, read := range []func(*page, int) find{(*page).order, (*page).decision, (*page).lesson} {
		if f := read(p, i); f.saysEnough() {
			return f, !p.Sentences[i].IsPlanned() && !p.Sentences[i].IsElsewhere()
		}
	}
	return find{}, false
}

// applying is the label under which a note says its rule once more.
var applying = prose.NewCues(`how to apply`)

// declared reads the opening of a note that says what kind it is, and in which nothing else was found. The opening of
// a long record of decisions only describes it.
func (p *page) declared() find {
	kinds := []string{graph.Decision, graph.Lesson, graph.Feedback, graph.Preference}
	if p.from > 0 || len(p.Sentences) == 0 || !slices.Contains(kinds, p.kind) {
		return find{}
	}
	first, last := &p.Sentences[0], &p.Sentences[len(p.Sentences)-1]
	if len(first.Text) > maxSentence || first.IsQuestion() || p.kind == graph.Decision && last.Block > first.Block {
		return find{}
	}
	return p.take(p.kind, 0)
}

// take starts a find with sentence i, and with those after it in its block until it says enough. A label that stands
// alone takes the opening of what it leads.
func (p *page) take(kind string, i int) find { return p.takeUpTo(kind, i, wholeItem) }

// takeUpTo is take, with the size up to which it goes on in an item.
func (p *page) takeUpTo(kind string, i, size int) find {
	last := i
	for last+1 < len(p.Sentences) {
		s, next := &p.Sentences[last], &p.Sentences[last+1]
		label, _ := next.Label()
		sibling := s.Item && next.Item && next.Block != s.Block && next.Parent == s.Parent
		leads := prose.EndsInColon(s.Text) && !sibling || s.Leads
		goesOn := next.Block == s.Block && label == "" && !isFix(next) &&
			(len(p.span(i, last)) < enough || s.Item && len(p.span(i, last+1)) <= size)
		if !leads && !goesOn || next.Heading != s.Heading || len(p.span(i, last+1)) > maxSentence {
			break
		}
		last++
	}
	return p.exactly(kind, i, last)
}

// exactly makes a find of the sentences from first to last.
func (p *page) exactly(kind string, first, last int) find {
	if s := &p.Sentences[last]; s.Leads || prose.EndsInColon(s.Text) {
		return find{last: last} // what it leads is code, or too long
	}
	f := find{kind: kind, quote: p.span(first, last), at: p.Sentences[first].Start, last: last}
	for _, s := range p.Sentences[first : last+1] {
		f.parts = append(f.parts, s.Text)
	}
	return f
}

func (p *page) span(first, last int) string {
	return p.Text[p.Sentences[first].Start : p.Sentences[last].Start+len(p.Sentences[last].Text)]
}

// followedBy adds to f the first sentence that fits among the few after it.
func (p *page) followedBy(f find, within int, fits, stops func(*prose.Sentence) bool) find {
	for i := f.last + 1; f.quote != "" && i < min(len(p.Sentences), f.last+1+within); i++ {
		s := &p.Sentences[i]
		if fits(s) && len(s.Text) <= maxSentence {
			if more := p.takeUpTo(f.kind, i, enough); more.quote != "" {
				f.parts, f.last = append(f.parts, more.parts...), more.last
			}
			break
		}
		if stops(s) {
			break
		}
	}
	return f
}

// labelled reports whether s has a label with one of the cues.
func labelled(s *prose.Sentence, cues prose.Cues) bool {
	label, _ := s.Label()
	return titled(label, cues)
}

// titled reports whether a heading or a label is short, and has one of the cues.
func titled(title string, cues prose.Cues) bool {
	const longest = 5
	if title == "" || len(title) > enough {
		return false
	}
	words := prose.WordsOf(strings.TrimRight(title, "*: "))
	return words.Len() <= longest && words.Has(cues)
}

// listedUnder reports whether sentence i opens an item, under a title with one of the cues, or the first paragraph
// under one in the singular. Under "Decisions", that paragraph only introduces them.
func (p *page) listedUnder(i int, cues prose.Cues) bool {
	s := &p.Sentences[i]
	first := i == 0 || p.Sentences[i-1].Heading != s.Heading
	if !first && (!s.Item || p.Sentences[i-1].Block == s.Block) || s.Leads {
		return false
	}
	if s.Sublead() != "" && titled(plainTitle(s.Parent), cues) {
		return true
	}
	if s.Sublead() == "" && len(strings.SplitN(s.Parent, " ", minWords)) == minWords {
		return false // it is a detail of the item above it
	}
	return isUnder(s, cues) && (s.Item || !strings.HasSuffix(titleOf(s), "s"))
}

// leadsList reports whether sentence i is the lead of a list.
func (p *page) leadsList(i int) bool {
	if i+1 == len(p.Sentences) {
		return false
	}
	s, next := &p.Sentences[i], &p.Sentences[i+1]
	return next.Item && (s.Leads || next.Sublead() == s.Text)
}

func isUnder(s *prose.Sentence, cues prose.Cues) bool { return titled(titleOf(s), cues) }

func titleOf(s *prose.Sentence) string { return plainTitle(cmp.Or(s.Lead, s.Heading)) }

// plainTitle drops the number or the date before a title, and the remark after it: "2. Gotchas (hard-won)".
func plainTitle(title string) string {
	title = strings.TrimRight(strings.TrimLeftFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }), "*: ")
	if strings.HasSuffix(title, ")") {
		title, _, _ = strings.Cut(title, " (")
	}
	return title
}

func (p *page) claim(f find) graph.Claim {
	c := graph.Claim{Statement: join(f.parts), Kind: f.kind, Stance: f.stance, Quote: f.quote, Turn: p.ID, ObjectType: graph.Remark}
	c.Subject, c.Object = graph.Project, clip(strings.TrimRight(c.Statement, "."), maxObject)
	switch f.kind {
	case graph.Lesson:
		c.Predicate = "learned"
	case graph.Decision:
		if c.Predicate = "decided"; f.against {
			c.Predicate = "rejects"
		}
	default:
		if c.Subject, c.Predicate = graph.SpeakerUser, "instructs"; f.against {
			c.Predicate = "forbids"
		}
		return c
	}
	c.Subject = cmp.Or(f.about, p.topic(f), c.Subject)
	if c.Subject == graph.Project && c.Predicate == "decided" && c.Stance.Answer == "" {
		c.Stance.Answer = firstName(c.Statement)
	}
	return c
}

// topic returns the first name in f that is spelled as code, or that the text around it has again and never as an
// ordinary word.
func (p *page) topic(f find) string {
	const around = 2000
	near := p.Text[max(f.at-around, 0):min(f.at+around, len(p.Text))]
	for _, part := range f.parts {
		for _, name := range names.Marked(join([]string{part})) {
			_, size := utf8.DecodeRuneInString(name)
			switch lower := strings.ToLower(name); {
			case name == strings.ToUpper(name) && !strings.Contains(name, "_"): // "#12", "M5", "ALL"
			case name == path.Ext(name): // ".txt"
			case strings.ContainsAny(name, "_./-") || !strings.Contains(name, " ") && name[size:] != lower[size:],
				name != lower && strings.Count(near, name) > 1 && !strings.Contains(near, " "+lower+" ") &&
					!strings.Contains(near, "# "+name+" "):
				return name
			}
		}
	}
	return ""
}

// join puts sentences on one line, without their bold marks.
func join(parts []string) string {
	var b strings.Builder
	for i, part := range parts {
		part = text.Squeeze(strings.ReplaceAll(part, "**", ""))
		b.WriteString(part)
		if i < len(parts)-1 {
			if part = strings.TrimSuffix(part, ")"); strings.LastIndexAny(part, ".!?:;") < len(part)-1 {
				b.WriteByte('.')
			}
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// clip cuts s between words to about limit bytes.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if i := strings.LastIndexByte(s[:limit], ' '); i > 0 {
		limit = i
	}
	return strings.ToValidUTF8(s[:limit], "") + "…"
}
