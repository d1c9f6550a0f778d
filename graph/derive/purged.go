package derive

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// A tombstone also marks the sentences of what it buries, since the note that they came from is still there to be
// edited and read again. The marks bury nothing that is stored; they cut what is added later.

// A sentence is a piece of an episode that an edit elsewhere leaves as it is.
type sentence struct {
	turn int // as in [graph.Episode.Part], or -1 for a given fact, whose index is then Start
	text.Span
	text  string
	words string // without case, markup and punctuation
}

// distinctive is the length from which a sentence is unlikely to be written again by chance.
const distinctive = 16

// FileOf returns the id of the file that an episode is part of, else its own. Text moves between the parts of a file.
func FileOf(id string) string {
	if at := strings.IndexByte(id, '#'); at > 0 {
		return id[:at]
	}
	return id
}

// pathHash matches how the id of a file ends.
var pathHash = lazy.Regexp(`~[0-9a-f]{8}(?:[-~]\d+)?$`)

// IsNote reports whether e was read from a file, whose path gave it its id.
func IsNote(e *graph.Episode) bool { return !e.IsExchange() && pathHash().MatchString(FileOf(e.ID)) }

func (s sentence) trace(kind, id string) Trace {
	return Trace{graph.KeyOf(kind+" of", FileOf(id), shape(s.words)), graph.KeyOf(kind, FileOf(id), s.words)}
}

// inFile keeps s out of the episode with the given id, and out of the other parts of its file.
func (s sentence) inFile(id string) Trace { return s.trace("purged sentence", id) }

// anywhere keeps s out of every episode of the scope.
func (s sentence) anywhere() Trace { return s.inFile("") }

// moved keeps s out of its note under another id, which is what a purged note gets if it is renamed, or ever was.
func (s sentence) moved() Trace { return s.trace("purged line of a note", "") }

// bystander keeps s out for as long as the episode has a sentence that the purge was meant for. So whoever takes a
// secret out of a note gets the rest of it back.
func (s sentence) bystander(id string) Trace { return s.trace("purged bystander", id) }

func wordsOf(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	}), " ")
}

// sentencesOf also returns each line of a sentence that has several, since lines without a full stop run together.
func sentencesOf(e *graph.Episode) (all []sentence) {
	if !e.HasText() { // facts alone may be stated anew
		return nil
	}
	add := func(turn, start int, s string) {
		if words := wordsOf(s); words != "" {
			all = append(all, sentence{turn, text.Span{Start: start, End: start + len(s)}, s, words})
		}
	}
	for turn := range len(e.Turns) + 1 {
		whole := e.Part(turn).Text
		for _, span := range text.Sentences(whole) {
			s, at := whole[span.Start:span.End], span.Start
			if add(turn, at, s); !strings.Contains(s, "\n") {
				continue
			}
			for line := range strings.Lines(s) {
				add(turn, at, strings.TrimRight(line, "\r\n"))
				at += len(line)
			}
		}
	}
	for i := range e.Facts {
		add(-1, i, e.Facts[i].Text())
	}
	return all
}

// SentenceTraces returns the traces that keep e's words from coming back. meant tells the sentences that have the
// name which is purged, if one is.
func SentenceTraces(e *graph.Episode, meant func(string) bool) (traces []Trace) {
	sentences, note := sentencesOf(e), IsNote(e)
	named := slices.ContainsFunc(sentences, func(s sentence) bool { return meant(s.text) })
	for _, s := range sentences {
		switch {
		case !named || meant(s.text) && len(s.words) < distinctive:
			if !e.IsExchange() { // which is kept out whole
				traces = append(traces, s.inFile(e.ID))
			}
			if note {
				traces = append(traces, s.moved())
			}
		case meant(s.text):
			traces = append(traces, s.anywhere())
		case !e.IsExchange():
			traces = append(traces, s.bystander(e.ID))
		}
	}
	return traces
}

// ExchangeMark keeps an exchange out of every scope, since an import may file it otherwise than its hook did.
func ExchangeMark(id string) graph.Key { return graph.KeyOf("purged exchange", id) }

// MarksAgainst returns every mark that could keep the episodes, or a part of one, from being added.
func MarksAgainst(episodes []*Entry) []graph.Key {
	marks := MarksOf(episodes)
	for _, e := range episodes {
		for _, t := range WordTraces(e.Episode) {
			marks = append(marks, t.Gate)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

// WordTraces returns every trace that could keep one of e's sentences out.
func WordTraces(e *graph.Episode) (traces []Trace) {
	note := IsNote(e)
	for _, s := range sentencesOf(e) {
		if traces = append(traces, s.anywhere(), s.inFile(e.ID), s.bystander(e.ID)); note {
			traces = append(traces, s.moved())
		}
	}
	return traces
}

// Blocks reports whether e's episode was purged as a whole.
func (y TombstoneSet) Blocks(e *Entry) bool {
	return e.Episode.IsExchange() && y.Has(e.Scope, EpisodeMark(e.Episode.ID)) || y.bears(e.Scope, e.Traces()...)
}

// Recognises reports whether e's episode has more than its id in common with what was purged.
func (y TombstoneSet) Recognises(e *Entry) bool {
	return y.Blocks(e) || y.bears(e.Scope, WordTraces(e.Episode)...)
}

// Trim returns e without its purged sentences, and whether it had any.
func (y TombstoneSet) Trim(e graph.Episode) (_ graph.Episode, trimmed bool) {
	sentences := sentencesOf(&e)
	moved := IsNote(&e) && y.knowsAgain(e.Scope, sentences)
	purged, others := divide(sentences, func(s sentence) bool {
		return y.bears(e.Scope, s.anywhere(), s.inFile(e.ID)) || moved && y.bears(e.Scope, s.moved())
	})
	if len(purged) == 0 {
		return e, false
	}
	bystanders, _ := divide(others, func(s sentence) bool { return y.bears(e.Scope, s.bystander(e.ID)) })
	purged = append(purged, bystanders...)
	title := " " + wordsOf(e.Title) + " "
	if !e.Pinned && slices.ContainsFunc(purged, func(s sentence) bool { return strings.Contains(title, " "+s.words+" ") }) {
		e.Title = ""
	}
	return omit(e, purged), true
}

// knowsAgain reports whether a note has more of purged notes than two may have in common by chance.
func (y TombstoneSet) knowsAgain(scope graph.Scope, sentences []sentence) bool {
	const telling = 2 * distinctive
	known, all := 0, 0
	for _, s := range sentences {
		if all += len(s.words); len(s.words) >= distinctive && y.bears(scope, s.moved()) {
			if known += len(s.words); known >= telling {
				return true
			}
		}
	}
	return 2*known > all
}

// Redate returns a trimmed episode as those that date it rightly. If it was purged before, what it did not say then
// is its [graph.Addition].
func (y TombstoneSet) Redate(e graph.Episode) []graph.Episode {
	if e.Addition == nil || !y.Has(e.Scope, EpisodeMark(e.ID)) {
		return []graph.Episode{e}
	}
	old, added := divide(sentencesOf(&e), func(s sentence) bool { return y.bears(e.Scope, s.bystander(e.ID)) })
	added = slices.DeleteFunc(added, func(s sentence) bool { return strings.Contains(s.text, "\n") }) // its lines tell
	if len(old) == 0 {
		e.At = e.Addition.At
		return []graph.Episode{e}
	}
	before, since := omit(e, added), omit(e, old)
	before.Text, since.Text = strings.TrimSpace(before.Text), strings.TrimSpace(since.Text)
	if since.ID, since.At = e.ID+e.Addition.Suffix, e.Addition.At; !before.HasText() || wordsOf(since.Text) == "" {
		return []graph.Episode{e}
	}
	return []graph.Episode{before, since}
}

func divide(all []sentence, by func(sentence) bool) (yes, no []sentence) {
	for _, s := range all {
		if by(s) {
			yes = append(yes, s)
		} else {
			no = append(no, s)
		}
	}
	return yes, no
}

// omit returns e without some of its sentences.
func omit(e graph.Episode, sentences []sentence) graph.Episode {
	cuts := map[int][]text.Span{}
	slices.SortStableFunc(sentences, func(a, b sentence) int { return a.Start - b.Start })
	for _, s := range sentences {
		cuts[s.turn] = append(cuts[s.turn], s.Span)
	}
	e.Text, e.Turns, e.Facts = without(e.Text, cuts[0]), slices.Clone(e.Turns), slices.Clone(e.Facts)
	for i := range e.Turns {
		e.Turns[i].Text = without(e.Turns[i].Text, cuts[i+1])
	}
	for _, fact := range slices.Backward(cuts[-1]) {
		e.Facts = slices.Delete(e.Facts, fact.Start, fact.Start+1)
	}
	return e
}

// without cuts spans, which are ordered by their starts, out of s. A line that is emptied goes too.
func without(s string, spans []text.Span) string {
	var left strings.Builder
	from := 0
	for _, span := range spans {
		if span.End <= from {
			continue
		}
		left.WriteString(s[from:max(from, span.Start)])
		rest := strings.TrimLeft(s[span.End:], " \t\r")
		if left.Len() == 0 || strings.HasSuffix(left.String(), "\n") {
			rest = strings.TrimPrefix(rest, "\n")
		}
		from = len(s) - len(rest)
	}
	return left.String() + s[from:]
}
