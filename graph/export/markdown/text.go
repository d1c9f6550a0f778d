package markdown

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// markup matches what Markdown, HTML, Obsidian or Claude Code (@file) would act on within a line or at its start.
var markup = lazy.Regexp("[\\\\`*\\[\\]<>#|~$^@]|&[#\\w]+;|\\b_+|_+\\b|==+|%%+|^[-+]|^\\d+[.)]( |$)|!$")

// Every match of markup has one of these.
const (
	markupAnywhere = "\\`*[]<>#|~$^@&_=%!"
	markupAtStart  = "-+0123456789"
)

// inline returns s as one line that shows as it is written.
func inline(s string) string {
	s = text.Squeeze(text.Visible(s))
	if s == "" || !strings.ContainsAny(s, markupAnywhere) && !strings.ContainsAny(s[:1], markupAtStart) {
		return s // the usual case, and far quicker than the expression
	}
	return markup().ReplaceAllStringFunc(s, func(match string) string {
		var escaped strings.Builder
		for _, r := range match {
			if unicode.IsPunct(r) || unicode.IsSymbol(r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
		return escaped.String()
	})
}

// fenced returns s as a code block that nothing in s can close.
func fenced(s string) string {
	s = strings.TrimSpace(strings.ReplaceAll(text.Visible(s), "\r", ""))
	longest, run := 2, 0
	for _, r := range s {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "text\n" + s + "\n" + fence
}

// clip shortens s to about limit characters.
func clip(s string, limit int) string {
	if runes := []rune(s); len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit])) + "…"
	}
	return s
}

// maxSlug keeps a file's name under 255 bytes in any script.
const maxSlug = 48

var (
	// plainName matches a name that its slug says in full, and that no file system spells in two ways.
	plainName = lazy.Regexp(`^[A-Za-z0-9][\w .-]{0,47}$`)
	// reserved matches the devices of Windows, and the files that agents load as instructions.
	reserved = lazy.Regexp(`^(con|prn|aux|nul|com\d|lpt\d|claude|agents|gemini|memory|skill)$`)
)

// nameFiles gives each entity a file. Where its slug alone could be mistaken, a part of its key follows.
func nameFiles(entities map[graph.Key]*entity) {
	users := map[string]int{}
	for _, e := range entities {
		if e.file = slug(e.name); plainName().MatchString(e.name) {
			users[e.file]++
		}
	}
	for _, e := range entities {
		if !plainName().MatchString(e.name) || users[e.file] > 1 || reserved().MatchString(e.file) {
			e.file = strings.TrimPrefix(fmt.Sprintf("%s--%012x", e.file, uint64(e.key)>>16), "--")
		}
		e.file = entityFolder + "/" + e.file + ".md"
	}
}

func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(clip(name, maxSlug)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "-")
}
