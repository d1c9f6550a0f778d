package cli

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yore/yore/internal/text"
)

var wordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN](?:\S*[\pL\pN+#])?`) })

// highlighter returns a function that picks out the keywords in a line.
func highlighter(asked text.Keywords) func(line string) string {
	paint := func(word string) string {
		if asked.CountIn(word) == 0 {
			return word
		}
		return styled(bold+";"+yellow, word).render(true)
	}
	return func(line string) string { return wordPattern().ReplaceAllStringFunc(line, paint) }
}

// block prints text with its own lines and indentation. A terminal gets long lines wrapped, and paint's colours.
func (p *printer) block(margin, body string, paint func(string) string) {
	p.setOverlay("")
	for line := range strings.Lines(strings.ToValidUTF8(body, "\uFFFD")) {
		line = strings.ReplaceAll(strings.TrimRight(line, " \t\r\n"), "\t", "    ")
		words := string(escape([]byte(strings.TrimLeft(line, " ")), `\x%02x`))
		if words == "" {
			p.blank()
			continue
		}
		lead := margin + line[:len(line)-len(strings.TrimLeft(line, " "))]
		parts := []string{words}
		if p.terminal {
			parts = wrap(words, max(20, min(p.columns, defaultColumns)-len(lead)))
		}
		for _, part := range parts {
			if p.colour {
				part = paint(part)
			}
			p.print(lead + part + "\n")
		}
	}
}
