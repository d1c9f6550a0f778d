package redact

import (
	"strings"

	"github.com/yore/yore/internal/lazy"
)

const minStrayBytes = 10

// announcement matches the words of a sentence that goes on to give a secret.
var announcement = lazy.Regexp(
	`(?i)\b(?:(pass(?:word|phrase|code)|pwd?|creds|credentials)|secret|token|(?:api|access|` +
		`licen[sc]e|admin|the|my|our|new|this) key)s?\b(?:[^.!?\n]|[.!?]\S)*(?::\s*(?:\x60{3}\w*\s*)?)?[\x60"'*]*$`)

// findStrays finds the secrets that hang on no anchor: a vendor's key anywhere, and a scrambled word that its sentence
// has announced.
func findStrays(s string) (found []span) {
	for end := 0; end < len(s); end++ {
		start := end
		if end = skip(s, start, func(c byte) bool { return c > ' ' }); end-start < minStrayBytes {
			continue
		}
		word := s[start:end]
		if !has(word, isDigit) && !has(word[1:], isUpper) {
			continue
		}
		if key := findVendorKey(word[:min(len(word), maxValueBytes)]).from(start); key.isNew(s) {
			found = append(found, key)
		} else if secret := findAnnounced(s, start, word); secret.isNew(s) {
			found = append(found, secret)
		}
	}
	return found
}

func findAnnounced(s string, start int, word string) span {
	bare := strings.TrimLeft(word, "`\"'*(")
	start += len(word) - len(bare)
	bare = strings.TrimRight(bare, "`\"'*).,;:")
	if len(bare) < minStrayBytes || strings.ContainsAny(bare, "/\"`") || strings.Contains(bare, Mark) {
		return span{}
	}
	if !isScrambled(bare) || isCode(bare) || labelled().MatchString(bare) {
		return span{}
	}
	switch m := announcement().FindStringSubmatch(s[max(start-200, 0):start]); {
	case m == nil:
		return span{}
	case m[1] != "":
		return span{start, start + len(bare), Password}
	}
	return span{start, start + len(bare), Key}
}

// labelled matches a word that says what it is, such as a setting, a file or an id with its kind before it.
var labelled = lazy.Regexp(`^(?:[A-Za-z_-]{3,}[=:]|[a-z]{2,}_|@)|\.[a-z]{1,4}(?::\d+)?$`)

// findColumns finds the cells of a table that stand under a secret's name. Bars or commas divide them.
func findColumns(s string) (found []span) {
	var (
		kinds   []secrecy // of each column, while in a table that has secrets
		divider string
		start   int
	)
	for line := range strings.Lines(s) {
		if kinds == nil || strings.Count(line, divider) != len(kinds)-1 {
			kinds, divider = secretColumns(line, lineAt(s, start+len(line), 8))
		} else {
			at := start
			for i, cell := range strings.Split(line, divider) {
				text := strings.Trim(cell, " \t\r\n`*\"")
				secret := span{0, len(text), kinds[i].reason()}.from(at + strings.Index(cell, text))
				if kinds[i].resembles(text) && !isName(text) && !isCode(text) && !strings.Contains(text, " ") {
					found = append(found, secret)
				}
				at += len(cell) + len(divider)
			}
		}
		start += len(line)
	}
	return found
}

// secretColumns reads line as a table's header. It returns nil unless some column is of secrets.
func secretColumns(line, next string) (kinds []secrecy, divider string) {
	if divider = ","; strings.HasPrefix(strings.TrimLeft(next, "|: "), "-") && strings.Contains(line, "|") {
		divider = "|"
	} else if strings.HasSuffix(strings.TrimSpace(line), divider) {
		return nil, ""
	}
	dividers := strings.Count(line, divider)
	if dividers == 0 || len(line) > 24*(dividers+1) || !secretWord().MatchString(line) {
		return nil, ""
	}
	secret := false
	for cell := range strings.SplitSeq(line, divider) {
		kind := secrecyOf(strings.Trim(cell, " \t\r\n`*\""))
		kinds, secret = append(kinds, kind), secret || kind > vague
	}
	if !secret {
		return nil, ""
	}
	return kinds, divider
}
