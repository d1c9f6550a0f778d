package export

import (
	"bufio"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/yore/yore/internal/spill"
	"github.com/yore/yore/temporal"
)

// The timeline counts days, as NetworkX refuses the time format "dateTime".
const gexfHeader = `<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
  <graph mode="dynamic" defaultedgetype="directed" timeformat="date">
    <attributes class="node" mode="static">
      <attribute id="type" title="type" type="string"/>
    </attributes>
    <attributes class="edge" mode="static">
      <attribute id="passages" title="passages" type="integer"/>
`

// gexfEncoder holds the edges back, since GEXF wants every node first and a node lasts as long as its edges.
type gexfEncoder struct {
	out    *bufio.Writer
	nodes  spill.Buffer        // a line for each: the label, a tab and the values, all as XML
	spans  []temporal.Interval // by node id
	count  int
	edges  *flate.Writer
	packed spill.Buffer
}

func beginGEXF(out *bufio.Writer) encoder {
	fmt.Fprint(out, gexfHeader)
	for _, p := range properties {
		fmt.Fprintf(out, "      <attribute id=%q title=%[1]q type=%q/>\n", p.name, p.datatype.untimed())
	}
	fmt.Fprintln(out, "    </attributes>")
	g := &gexfEncoder{out: out}
	g.edges, _ = flate.NewWriter(&g.packed, flate.BestSpeed) // only a bad level fails
	return g
}

func (g *gexfEncoder) node(n node) error {
	values := ""
	if n.Type != "" {
		values = "<attvalues>" + gexfValue("type", n.Type) + "</attvalues>"
	}
	g.spans = append(g.spans, temporal.Interval{From: temporal.Forever, Until: temporal.Dawn}) // any edge widens it
	_, err := fmt.Fprintf(&g.nodes, "%s\t%s\n", xmlAttribute(n.Name), values)
	return err
}

func (g *gexfEncoder) close() {
	g.nodes.Close()
	g.packed.Close()
}

func (g *gexfEncoder) edge(e edge) error {
	span := e.Valid
	if span.Empty() { // GEXF has no empty interval, and without one the edge would always show
		span = temporal.Interval{From: e.Known.From, Until: e.Known.From + 1}
	}
	var values strings.Builder
	for p, value := range e.properties() {
		values.WriteString(gexfValue(p.name, value))
	}
	return g.hold(e.from, e.to, e.Predicate, span, values.String())
}

func (g *gexfEncoder) link(l link) error {
	values := gexfValue("predicate", mentionedWith) + gexfValue("passages", strconv.Itoa(l.Passages))
	return g.hold(l.From, l.To, mentionedWith, temporal.Interval{From: l.since, Until: temporal.Forever}, values)
}

func (g *gexfEncoder) hold(from, to nodeID, label string, span temporal.Interval, values string) error {
	g.extend(from, span)
	g.extend(to, span)
	g.count++
	_, err := fmt.Fprintf(g.edges,
		"      <edge id=\"e%d\" source=%q target=%q label=%s%s><attvalues>%s</attvalues></edge>\n",
		g.count, from, to, xmlAttribute(label), gexfDays(span), values)
	return err
}

func (g *gexfEncoder) extend(id nodeID, span temporal.Interval) {
	old := g.spans[id]
	g.spans[id] = temporal.Interval{From: min(old.From, span.From), Until: max(old.Until, span.Until)}
}

func (g *gexfEncoder) finish() error {
	fmt.Fprintln(g.out, "    <nodes>")
	if err := g.writeNodes(); err != nil {
		return err
	}
	fmt.Fprint(g.out, "    </nodes>\n    <edges>\n")
	if err := g.edges.Close(); err != nil {
		return err
	}
	packed, err := g.packed.Reader()
	if err != nil {
		return err
	}
	if _, err := io.Copy(g.out, flate.NewReader(packed)); err != nil {
		return err
	}
	_, err = fmt.Fprint(g.out, "    </edges>\n  </graph>\n</gexf>\n")
	return err
}

func (g *gexfEncoder) writeNodes() error {
	waiting, err := g.nodes.Reader()
	if err != nil {
		return err
	}
	lines := bufio.NewReader(waiting)
	for id, span := range g.spans {
		line, err := lines.ReadString('\n')
		if err != nil {
			return err
		}
		label, values, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		fmt.Fprintf(g.out, "      <node id=%q label=%s%s>%s</node>\n", nodeID(id), label, gexfDays(span), values)
	}
	return nil
}

// gexfDays returns the attributes for the first and the last day of span: GEXF includes both ends.
func gexfDays(span temporal.Interval) (attributes string) {
	if !isOpen(span.From) {
		attributes += fmt.Sprintf(" start=%q", span.From.Time().Format(time.DateOnly))
	}
	if !isOpen(span.Until) {
		attributes += fmt.Sprintf(" end=%q", (span.Until - 1).Time().Format(time.DateOnly))
	}
	return attributes
}

func gexfValue(name, value string) string {
	return fmt.Sprintf("<attvalue for=%q value=%s/>", name, xmlAttribute(value))
}

func xmlAttribute(s string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(visible(s))) // a Builder does not fail
	return `"` + b.String() + `"`
}
