package rules

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/yore/yore/temporal"
)

// A token is a word, an idiom, a quoted name, a date phrase or a mark of punctuation.
type token struct {
	word
	text       string // as written, without quotation marks
	lower      string
	start, end int
	when       *temporal.Phrase
}

func (t *token) is(c class) bool { return t.class&c != 0 }

func (t *token) isAuxiliary() bool { return t.lemma == "be" || t.lemma == "have" || t.lemma == "do" }

var (
	arrows     = []string{"-->", "->", "=>", "→", "⇒", "➜"}
	quotePairs = map[rune]string{'`': "`", '"': `"`, '“': "”"}
	clitics    = map[string]string{"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "is"}
	negated    = map[string]string{"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}
)

// tokenize appends the tokens of one sentence to tokens.
func (lex *lexicon) tokenize(tokens []token, s string) []token {
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		t := token{start: i, end: i + size}
		if n := arrowLength(s[i:]); n > 0 {
			t.class, t.lower, t.end = arrow|preposition, "to", i+n
		} else if closer, ok := quotePairs[r]; ok {
			if n := strings.Index(s[t.end:], closer); n > 0 {
				t.text, t.end = s[t.end:t.end+n], t.end+n+len(closer)
				t.class = literal | lex.words[strings.ToLower(t.text)].class&(tech|host|runtime|common)
				if isCommitHash(t.text) || strings.Trim(t.text, "0123456789.") == "" {
					t.class = lex.classify(t.text, 0, 0).class
				} else if isCode(t.text) || r == '`' && !t.is(tech) && t.text != strings.ToLower(t.text) {
					t.class |= common
				}
			}
		} else if startsWord(r, s[t.end:]) {
			t.end = wordEnd(s, t.end)
			tokens, i = lex.appendWord(tokens, s, i, t.end), t.end
			continue
		} else {
			t.class, t.lower = punctuation(r), s[i:t.end]
		}
		if i = t.end; t.class != 0 {
			tokens = append(tokens, t)
		}
	}
	return lex.joinIdioms(tokens, s)
}

func arrowLength(s string) int {
	for _, a := range arrows {
		if s[0] == a[0] && strings.HasPrefix(s, a) {
			return len(a)
		}
	}
	return 0
}

func punctuation(r rune) class {
	switch r {
	case ',', '(', ')', '[', ']':
		return comma
	case ':', '=':
		return colon
	case ';', '—', '–', '-', '|':
		return subordinator
	case '&', '+':
		return conjunction
	}
	return 0
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func startsWord(r rune, rest string) bool {
	if isAlphanumeric(r) {
		return true
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return strings.ContainsRune(".@$€£/#'’", r) && isAlphanumeric(next) && (next == 's' || r != '\'' && r != '’')
}

// wordEnd finds the end of a word, which may hold the punctuation of names: Node.js, C++, eu-west-1, 10,000.
func wordEnd(s string, i int) int {
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		if !isAlphanumeric(r) && r != '+' && r != '#' && r != '%' {
			next, _ := utf8.DecodeRuneInString(s[i+size:])
			inside := strings.ContainsRune(".-_/@&'’", r) && (isAlphanumeric(next) || next == '/') ||
				r == ':' && (next == '/' || unicode.IsDigit(next)) ||
				r == ',' && unicode.IsDigit(next) && unicode.IsDigit(rune(s[i-1]))
			if !inside {
				break
			}
		}
		i += size
	}
	return i
}

// appendWord appends s[start:end], as two tokens if it is a contraction or a genitive.
func (lex *lexicon) appendWord(tokens []token, s string, start, end int) []token {
	text := s[start:end]
	at := strings.LastIndexAny(text, "'’")
	if at < 0 {
		return append(tokens, lex.classify(text, start, end))
	}
	stem, suffix := text[:at], strings.ToLower(strings.TrimLeft(text[at:], "'’"))
	full, ok := clitics[suffix]
	if suffix == "t" && at > 1 {
		stem, full = text[:at-1], "not"
		if verb, ok := negated[strings.ToLower(stem)]; ok {
			stem = verb
		}
	} else if !ok {
		return append(tokens, lex.classify(text, start, end))
	}
	first, second := lex.classify(stem, start, start+at), lex.classify(full, start+at, end)
	if suffix == "s" && !first.is(pronoun|relative|adverb) {
		second.word = word{class: genitive}
	}
	if first.lower == "let" {
		return append(tokens, first) // the "us" of "let's" adds nothing
	}
	if stem != "" {
		tokens = append(tokens, first)
	}
	return append(tokens, second)
}

func (lex *lexicon) classify(text string, start, end int) token {
	t := token{text: text, lower: strings.ToLower(text), start: start, end: end}
	t.word = lex.words[t.lower]
	if singular, ok := strings.CutSuffix(t.lower, "s"); ok && t.class == 0 {
		t.class = lex.words[singular].class & (component | vague | unit | kin | wrapper | group | environment |
			pet | domestic)
	}
	first, size := utf8.DecodeRuneInString(text)
	digits := strings.TrimLeft(t.lower, "v$€£")
	switch {
	case isCommitHash(text):
		t.class = vague
	case digits != "" && unicode.IsDigit(rune(digits[0])):
		t.class |= number
	case text == "US" || text == "IT" || strings.ContainsAny(text, "0123456789._/+#@"):
		t.word = word{class: t.class&^(closed|ourselves) | literal}
		if isRegion(t.lower) {
			t.class |= place
		} else if strings.Contains(text, "_") && text == strings.ToUpper(text) {
			t.class |= setting // LOG_LEVEL
		} else if !t.is(tech) && isCode(text) {
			t.class |= common
		}
	case unicode.IsUpper(first) && text != "I":
		t.class |= capital
		if t.lemma == "" && !t.is(closed) && text[size:] != t.lower[min(size, len(t.lower)):] {
			t.class |= literal
		}
		if isTypeName(text) {
			t.class |= common
		}
	case t.word == word{} && strings.IndexFunc(text, unicode.IsUpper) > 2: // camelCase
		t.class = common
	case t.word == word{} && len(text) > 5 && strings.HasSuffix(text, "ly"):
		t.class = adverb
	}
	return t
}

// joinIdioms makes one token of each run of words that the lexicon lists as one.
func (lex *lexicon) joinIdioms(tokens []token, s string) []token {
	joined := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		var buffer [64]byte
		key, first := append(buffer[:0], t.lower...), i
		for j := first + 1; j < min(first+lex.opens[tokens[first].lower], len(tokens)); j++ {
			key = append(append(key, '_'), tokens[j].lower...)
			if w, ok := lex.words[string(key)]; ok {
				w.class |= t.class & capital
				t, i = token{word: w, text: s[t.start:tokens[j].end], lower: string(key), start: t.start,
					end: tokens[j].end}, j
			}
		}
		for j, verb := first+1, t.lemma; verb != "" && j < min(first+lex.opens[t.lemma], len(tokens)); j++ {
			if verb += "_" + tokens[j].lower; lex.idioms[verb] != "" {
				t.word, i = word{lemma: lex.idioms[verb], form: t.form}, j
				break
			}
		}
		joined = append(joined, t)
	}
	return joined
}

// joinDates makes one token of each date phrase.
func joinDates(tokens []token, sentence string, said time.Time) []token {
	phrases := temporal.FindPhrases(sentence, said)
	joined := tokens[:0]
	for _, t := range tokens {
		for len(phrases) > 0 && phrases[0].End <= t.start {
			phrases = phrases[1:]
		}
		if len(phrases) > 0 && t.start >= phrases[0].Start {
			if n := len(joined); n > 0 && joined[n-1].when == &phrases[0] {
				continue
			}
			// Leaving "early today" is a passing thing; "early May" is only a date.
			if t.lower == "early" && !strings.HasSuffix(sentence[:phrases[0].End], "day") {
				t.class = 0
			}
			t = token{word: word{class: date | t.class&(nowadays|formerly|briefly)}, when: &phrases[0]}
		}
		joined = append(joined, t)
	}
	return joined
}
