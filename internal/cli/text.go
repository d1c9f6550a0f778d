package cli

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
)

// commands reports whether a terminal would obey r rather than show it. Tabs and newlines only lay text out.
func commands(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' ||
		r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// clean returns s as one line that is safe to show: runs of white space are one space, and controls are spelt out.
func clean(s string) string {
	s = text.Squeeze(strings.ToValidUTF8(s, "\uFFFD"))
	return string(escape([]byte(s), `\x%02x`))
}

// escape replaces each character that commands a terminal with its number in the given format.
func escape(text []byte, format string) []byte {
	unusual := slices.IndexFunc(text, func(c byte) bool { return c < ' ' || c > '~' }) // far quicker than decoding
	if unusual < 0 || !bytes.ContainsFunc(text[unusual:], commands) {
		return text
	}
	var out []byte
	for _, r := range string(text) {
		if commands(r) {
			out = fmt.Appendf(out, format, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return out
}

// An escaper escapes what is written to it. Each write must hold whole characters.
type escaper struct {
	w      io.Writer
	format string
}

func (e escaper) Write(text []byte) (int, error) {
	if _, err := e.w.Write(escape(text, e.format)); err != nil {
		return 0, err
	}
	return len(text), nil
}

// wrap breaks a clean text into lines of at most the given width, at spaces where it has any.
func wrap(text string, columns int) (lines []string) {
	for text != "" {
		end, used := len(text), 0
		for letters := uniseg.NewGraphemes(text); letters.Next(); {
			i, _ := letters.Positions()
			if used += letters.Width(); used > columns && i > 0 {
				if end = strings.LastIndexByte(text[:i+1], ' '); end <= 0 {
					end = i
				}
				break
			}
		}
		lines, text = append(lines, text[:end]), strings.TrimLeft(text[end:], " ")
	}
	return lines
}

// number returns n with its thousands set apart.
func number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// count returns "1 fact" or "2 facts".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func list[T ~string](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = string(item)
	}
	return strings.Join(words, ", ")
}

var wordPattern = lazy.Regexp(`[\pL\pN](?:\S*[\pL\pN+#])?`)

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
