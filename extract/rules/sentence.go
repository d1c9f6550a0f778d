package rules

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxSentenceBytes bounds the work on one sentence. A longer one is data, not prose, and is skipped.
const maxSentenceBytes = 800

// sentences yields the sentences of text that may state facts. It leaves out code, quotations, tables,
// open tasks, and whatever stands under a heading such as "Next steps".
func (lex *lexicon) sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for block := range lex.blocks(text) {
			for block != "" {
				end := lex.sentenceEnd(block)
				s := strings.TrimSpace(block[:end])
				block = block[end:]
				if s != "" && len(s) <= maxSentenceBytes && !yield(s) {
					return
				}
			}
		}
	}
}

func isQuestion(sentence string) bool {
	return strings.HasSuffix(strings.TrimRight(sentence, `!."”)*`), "?")
}

// blocks yields paragraphs and list items without their bullets.
func (lex *lexicon) blocks(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var closer string    // what ends the code block or comment that we are in
		var planSection bool // under a heading of plans
		var planList bool    // in a list that a line such as "To do:" opened
		for rest := text; rest != ""; {
			end := lineEnd(rest, closer == "")
			line := strings.TrimSpace(rest[:end])
			rest = rest[end:]
			item, bulleted := cutBullet(line)
			switch {
			case closer != "":
				if strings.Contains(line, closer) {
					closer = ""
				}
			case strings.HasPrefix(item, "```"), strings.HasPrefix(item, "~~~"):
				if !strings.Contains(item[3:], item[:3]) {
					closer = item[:3]
				}
			case strings.HasPrefix(line, "<!--"):
				if !strings.Contains(line, "-->") {
					closer = "-->"
				}
			case line == "", strings.ContainsAny(line[:1], ">|<{$"), strings.HasPrefix(item, "[ ]"):
			case line[0] == '#':
				planSection, planList = lex.announcesPlans(line), false
			case strings.HasSuffix(strings.TrimRight(line, "*"), ":") && lex.announcesPlans(line):
				planList = true
			default:
				planList = planList && bulleted
				if !planSection && !planList && !yield(item) {
					return
				}
			}
		}
	}
}

// lineEnd returns the end of the first line of s, with the lines that it wraps on to if unwrap is set.
func lineEnd(s string, unwrap bool) int {
	const wrapWidth = 60 // a shorter line was ended by its writer
	end := 0
	for line := range strings.Lines(s) {
		end += len(line)
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(s[end:], " \t"))
		if !unwrap || len(line) < wrapWidth || !unicode.IsLower(next) || line[0] == '#' {
			break
		}
	}
	return end
}

func cutBullet(line string) (item string, bulleted bool) {
	mark, item, _ := strings.Cut(line, " ")
	switch strings.TrimLeft(mark, "0123456789") {
	case "-", "*", "+", "•", ".", ")":
		return strings.TrimSpace(item), true
	}
	return line, false
}

func (lex *lexicon) announcesPlans(heading string) bool {
	for _, t := range lex.tokenize(nil, strings.TrimLeft(heading[:min(len(heading), maxSentenceBytes)], "#")) {
		if t.is(proposal | hedge) {
			return true
		}
	}
	return false
}

// sentenceEnd returns the length of the first sentence of s.
func (lex *lexicon) sentenceEnd(s string) int {
	wordStart := 0
	for i, r := range s {
		if !unicode.IsSpace(r) {
			continue
		}
		w := strings.TrimRight(s[wordStart:i], `"”)*`)
		wordStart = i + utf8.RuneLen(r)
		if stem, ok := strings.CutSuffix(w, "."); ok {
			initial := len(stem) == 1 && stem != "C" && stem != "R" && unicode.IsUpper(rune(stem[0]))
			milliseconds := stem == "ms" // and not "Ms"
			if milliseconds || !initial && lex.words[strings.ToLower(stem)].class&abbreviation == 0 {
				return i
			}
		} else if strings.HasSuffix(w, "!") || strings.HasSuffix(w, "?") {
			return i
		}
	}
	return len(s)
}
