package export

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yore/yore/graph"
)

const dotHeader = `digraph yore {
  graph [rankdir=LR, nodesep=0.3, ranksep=0.5, pad=0.3];
  node [shape=box, style="rounded,filled", color="#7c93b8", fillcolor="#eef3fb", fontcolor="#16233a",
        fontname="Helvetica", fontsize=12, margin="0.18,0.08", height=0.4];
  edge [color="#44597c", fontcolor="#2c3e5c", fontname="Helvetica", fontsize=9, arrowsize=0.7];
`

const (
	dotLineWidth = 28   // characters in a line of a label
	dotPiece     = 2000 // characters in one quoted string; Graphviz refuses one of more than 16 KiB
)

// dotStyles draws the edges that are not plainly current.
var dotStyles = map[graph.Status]string{
	graph.Deprecated: `, style=dashed, color="#a3a3a3", fontcolor="#858585"`,
	graph.Upcoming:   `, style=dotted, color="#2f855a", fontcolor="#2f855a"`,
	graph.Disputed:   `, color="#c2610c", fontcolor="#c2610c"`,
}

type dotEncoder struct{ out *bufio.Writer }

func beginDOT(out *bufio.Writer) encoder {
	fmt.Fprint(out, dotHeader)
	return dotEncoder{out}
}

func (d dotEncoder) node(n node) error {
	_, err := fmt.Fprintf(d.out, "  %s [label=%s];\n", n.ID, dotLabel(n.Name))
	return err
}

func (d dotEncoder) edge(e edge) error {
	fmt.Fprintf(d.out, "  %s -> %s [label=%s%s", e.from, e.to, dotLabel(caption(e.Fact)), dotStyles[e.Status])
	for p, value := range e.properties() {
		fmt.Fprintf(d.out, ", %s=%s", p.name, dotString(value))
	}
	_, err := fmt.Fprintln(d.out, "];")
	return err
}

func (d dotEncoder) finish() error {
	_, err := fmt.Fprintln(d.out, "}")
	return err
}

// dotLabel quotes text that is drawn. Graphviz reads HTML entities even in a plain label.
func dotLabel(s string) string {
	return dotString(strings.ReplaceAll(wrap(s, dotLineWidth), "&", "&amp;"))
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func dotString(s string) string {
	var pieces []string
	for piece := range slices.Chunk([]rune(visible(s)), dotPiece) {
		pieces = append(pieces, dotEscaper.Replace(string(piece)))
	}
	return `"` + strings.Join(pieces, `" + "`) + `"`
}

// wrap breaks the lines of s at spaces to fit width. Only a word of more than twice that is cut.
func wrap(s string, width int) string {
	var lines []string
	for paragraph := range strings.SplitSeq(s, "\n") {
		line := ""
		for word := range strings.SplitSeq(paragraph, " ") {
			for part := range slices.Chunk([]rune(word), 2*width) {
				if line != "" && utf8.RuneCountInString(line)+1+len(part) > width {
					lines, line = append(lines, line), ""
				}
				line = strings.TrimPrefix(line+" "+string(part), " ")
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
