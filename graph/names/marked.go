package names

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A name is at most this long. Anything longer is code or a title.
const (
	maxMarkedBytes = 80
	maxProperWords = 4
)

// Marked returns the names that text itself marks: code spans, paths, identifiers, issue numbers, wiki links and
// proper names. They are in order, each in its first spelling, and each is a substring of text. Fenced code and URLs
// give none, nor does a capital that a sentence or a title would have anyway.
func Marked(text string) []string {
	var m marker
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(line[3:], "```") {
			fenced = !fenced
		} else if !fenced {
			m.readLine(line)
		}
	}
	return m.found
}

// A marker collects the names of one text.
type marker struct {
	found []string
	seen  map[string]bool // folded

	line   string
	titled bool   // the line's capitals say nothing
	opens  bool   // the next word starts a sentence
	run    phrase // the capitalised words just read
}

// A phrase is a run of words in a line.
type phrase struct {
	start, end, words int
	opens             bool // it starts a sentence
}

func (m *marker) add(name string) {
	if file, line, ok := strings.Cut(name, ":"); ok && isDotted(file) && strings.Trim(line, "0123456789:-") == "" {
		name = file // "main.go:12"
	}
	if len(name) < 2 || len(name) > maxMarkedBytes {
		return
	}
	if m.seen == nil {
		m.seen = map[string]bool{}
	}
	if folded := Fold(name); !m.seen[folded] {
		m.seen[folded] = true
		m.found = append(m.found, name)
	}
}

func (m *marker) readLine(line string) {
	m.line, m.titled, m.opens = line, isTitle(line), true
	for i := 0; i < len(line); {
		r, size := utf8.DecodeRuneInString(line[i:])
		if span, n := enclosed(line[i:], "`", "`"); n > 0 {
			m.endRun()
			m.readCode(span)
			m.opens, size = false, n
		} else if link, n := enclosed(line[i:], "[[", "]]"); n > 0 {
			m.endRun()
			m.add(strings.TrimSpace(link[:strings.IndexAny(link+"|", "|#")]))
			m.opens, size = false, n
		} else if n := wordLength(line[i:]); n > 0 {
			m.readWord(i, i+n)
			size = n
		} else if r != ' ' {
			m.endRun()
			m.opens = m.opens || !strings.ContainsRune(",)]/&+'’*_", r)
		}
		i += size
	}
	m.endRun()
}

// enclosed returns what stands between open, at the start of s, and shut, and the length of all three.
func enclosed(s, open, shut string) (inside string, n int) {
	const maxBytes = 400
	if !strings.HasPrefix(s, open) {
		return "", 0
	}
	inside, _, ok := strings.Cut(s[len(open):min(len(s), maxBytes)], shut)
	if !ok || inside == "" {
		return "", 0
	}
	return inside, len(open) + len(inside) + len(shut)
}

// readCode takes a span of one word for a name. Of an expression or a command it takes only the identifiers.
func (m *marker) readCode(span string) {
	head, _, _ := strings.Cut(span, "(")
	if head != "" && wordLength(strings.TrimLeft(head, "-_")) == len(strings.TrimLeft(head, "-_")) {
		if isCodeName(head) {
			m.add(head)
		}
		return
	}
	for i := 0; i < len(span); {
		n := wordLength(span[i:])
		if word := span[i : i+n]; n > 0 && (isIdentifier(word) || isPath(word)) && isCodeName(word) {
			m.add(word)
		}
		i += max(n, 1)
	}
}

func (m *marker) readWord(start, end int) {
	word := m.line[start:end]
	opens := m.opens
	m.opens = opens && !strings.ContainsFunc(word, unicode.IsLetter) // the number of a list
	switch {
	case strings.Contains(word, "://"):
		m.endRun()
	case isIssue(word), isPath(word):
		m.endRun()
		m.add(word)
	case strings.Contains(word, "/"): // "Redis/Valkey"
		for part := range strings.SplitSeq(word, "/") {
			m.endRun()
			m.opens = opens
			if part != "" {
				m.readWord(start, start+len(part))
			}
			start += len(part) + 1
		}
	case isIdentifier(word):
		m.endRun()
		m.add(word)
	case !m.titled && isProper(word, opens) && !m.isCounted(word, end):
		if m.run.words == 0 || m.run.opens && m.run.words == 1 && isAcronym(word) { // "Raw JSON"
			m.run = phrase{start: start, opens: opens && !isAcronym(word)}
		}
		m.run.end = end
		m.run.words++
	default:
		m.endRun()
	}
}

// isCounted reports whether word, which ends at end, is like the "Phase" of "Phase 2".
func (m *marker) isCounted(word string, end int) bool {
	next, ok := strings.CutPrefix(m.line[end:], " ")
	singular := strings.TrimSuffix(strings.ToLower(word), "s")
	return ok && next != "" && strings.IndexByte("#0123456789", next[0]) >= 0 &&
		(isNumbered(singular) || singular == "check" || singular == "session")
}

// endRun keeps the proper name that has just ended, unless it is one word at the start of a sentence or a label.
func (m *marker) endRun() {
	run := m.run
	m.run = phrase{}
	isLabel := strings.HasPrefix(strings.TrimLeft(m.line[min(run.end, len(m.line)):], "*"), ":")
	if run.words > 0 && run.words <= maxProperWords && (!run.opens || run.words > 1 && !isLabel) {
		m.add(m.line[run.start:run.end])
	}
}

// isTitle reports whether a line is a heading in which most long words have a capital.
func isTitle(line string) bool {
	heading := strings.HasPrefix(strings.TrimLeft(line, "#"), " ") && line[0] == '#' ||
		strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSuffix(line, ":"), "**")
	if !heading {
		return false
	}
	balance := 0
	for word := range strings.FieldsSeq(line) {
		if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(word, "*")); unicode.IsUpper(first) {
			balance++
		} else if unicode.IsLower(first) && len(word) > 3 {
			balance--
		}
	}
	return balance > 1
}
