package export

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/yore/yore/graph"
)

type mermaidEncoder struct{ out *bufio.Writer }

func beginMermaid(out *bufio.Writer) encoder {
	fmt.Fprintln(out, "flowchart LR")
	return mermaidEncoder{out}
}

func (m mermaidEncoder) node(n node) error {
	_, err := fmt.Fprintf(m.out, "  %s[%s]\n", n.ID, mermaidLabel(n.label()))
	return err
}

func (m mermaidEncoder) edge(e edge) error {
	arrow, label := "-->", caption(e.Fact)
	if e.Status == graph.Deprecated || e.Status == graph.Upcoming {
		arrow = "-.->"
	}
	if e.Status != graph.Current {
		label += "\n" + string(e.Status)
	}
	_, err := fmt.Fprintf(m.out, "  %s %s|%s| %s\n", e.from, arrow, mermaidLabel(label), e.to)
	return err
}

func (m mermaidEncoder) link(l link) error {
	_, err := fmt.Fprintf(m.out, "  %s -.-|mentioned with| %s\n", l.From, l.To)
	return err
}

func (mermaidEncoder) finish() error { return nil }

// mermaidLabel quotes s. Even between quotes Mermaid reads HTML, Markdown, icons, formulas and directives, so all
// that is not known to be plain is written as a character code.
func mermaidLabel(s string) string {
	s = cmp.Or(visible(s), " ")
	var b strings.Builder
	for i, r := range s {
		switch {
		case r == '\n':
			b.WriteString("<br>")
		case plainInMermaid(s[:i], r, s[i+len(string(r)):]):
			b.WriteRune(r)
		default:
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return `"` + b.String() + `"`
}

func plainInMermaid(before string, r rune, after string) bool {
	inside := before != "" && after != ""
	switch r {
	case ' ': // "direction TB" is a statement wherever it stands
		return inside && !strings.HasSuffix(before, "direction")
	case '-', ',':
		return inside
	case '.': // before a space it may start a list, and before a letter a link
		return inside && '0' <= after[0] && after[0] <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
}
