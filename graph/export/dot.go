package export

import (
	"bufio"
	"cmp"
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
	dotNoteWidth = 64   // and of a statement
	dotPiece     = 2000 // characters in one quoted string; Graphviz refuses one of more than 16 KiB
)

// dotStyles draws the edges that are not plainly current.
var dotStyles = map[graph.Status]string{
	graph.Deprecated: `, style=dashed, color="#a3a3a3", fontcolor="#858585"`,
	graph.Upcoming:   `, style=dotted, color="#2f855a", fontcolor="#2f855a"`,
	graph.Disputed:   `, color="#c2610c", fontcolor="#c2610c"`,
}

type dotEncoder struct {
	out        *bufio.Writer
	lastInFact nodeID
	linked     bool
}

func beginDOT(out *bufio.Writer) encoder {
	fmt.Fprint(out, dotHeader)
	return &dotEncoder{out: out}
}

// dotNotes colours the notes on which remarks stand.
var dotNotes = map[string]string{graph.Decision: "#e3f4e6", graph.Lesson: "#fff4d6"}

func (d *dotEncoder) node(n node) error {
	if n.remark == nil {
		_, err := fmt.Fprintf(d.out, "  %s [label=%s];\n", n.ID, dotLabel(n.Name, dotLineWidth))
		return err
	}
	_, err := fmt.Fprintf(d.out, "  %s [label=%s, shape=note, style=filled, fillcolor=%q, fontsize=10];\n",
		n.ID, dotLabel(n.label(), dotNoteWidth), cmp.Or(dotNotes[n.remark.Kind], "#f3e8fa"))
	return err
}

// link sets a name that is in no fact before one that is. Other links take no part in the ranks, which they would
// string out in long chains.
func (d *dotEncoder) link(l link) error {
	from, to := max(l.From, l.To), min(l.From, l.To)
	_, err := fmt.Fprintf(d.out, `  %s -> %s [dir=none, color="#b9c3d3", constraint=%t, predicate=%q, passages=%d];`+"\n",
		from, to, from > d.lastInFact && to <= d.lastInFact, mentionedWith, l.Passages)
	d.linked = true
	return err
}

func (d *dotEncoder) edge(e edge) error {
	d.lastInFact = max(d.lastInFact, e.from, e.to)
	width := dotLineWidth
	if e.Statement != "" {
		width = dotNoteWidth
	}
	fmt.Fprintf(d.out, "  %s -> %s [label=%s%s", e.from, e.to, dotLabel(caption(e.Fact), width), dotStyles[e.Status])
	for p, value := range e.properties() {
		fmt.Fprintf(d.out, ", %s=%s", p.name, dotString(value))
	}
	_, err := fmt.Fprintln(d.out, "];")
	return err
}

func (d *dotEncoder) finish() error {
	if d.linked {
		fmt.Fprintln(d.out, `  graph [label="Arrows are facts. Pale lines join names that are mentioned together.",`,
			`labelloc=t, fontname="Helvetica", fontcolor="#44597c"];`)
	}
	_, err := fmt.Fprintln(d.out, "}")
	return err
}

// dotLabel quotes text that is drawn. Graphviz reads HTML entities even in a plain label.
func dotLabel(s string, width int) string {
	return dotString(strings.ReplaceAll(wrap(s, width), "&", "&amp;"))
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
