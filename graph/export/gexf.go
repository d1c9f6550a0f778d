package export

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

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
`

// gexfEncoder holds the edges back, since GEXF wants every node first and a node lasts as long as its edges. They
// wait compressed in memory: a temporary file could leave facts behind.
type gexfEncoder struct {
	out    *bufio.Writer
	nodes  []node
	spans  map[string]temporal.Interval // by node id
	count  int
	edges  *flate.Writer
	packed bytes.Buffer
}

func beginGEXF(out *bufio.Writer) encoder {
	fmt.Fprint(out, gexfHeader)
	for _, p := range properties {
		fmt.Fprintf(out, "      <attribute id=%q title=%[1]q type=%q/>\n", p.name, p.datatype.untimed())
	}
	fmt.Fprintln(out, "    </attributes>")
	g := &gexfEncoder{out: out, spans: map[string]temporal.Interval{}}
	g.edges, _ = flate.NewWriter(&g.packed, flate.BestSpeed) // only a bad level fails
	return g
}

func (g *gexfEncoder) node(n node) error {
	g.nodes = append(g.nodes, n)
	return nil
}

func (g *gexfEncoder) edge(e edge) error {
	span := e.Valid
	if span.Empty() { // GEXF has no empty interval, and without one the edge would always show
		span = temporal.Interval{From: e.Known.From, Until: e.Known.From + 1}
	}
	g.extend(e.from, span)
	g.extend(e.to, span)
	g.count++
	var values strings.Builder
	for p, value := range e.properties() {
		values.WriteString(gexfValue(p.name, value))
	}
	_, err := fmt.Fprintf(g.edges,
		"      <edge id=\"e%d\" source=%q target=%q label=%s%s><attvalues>%s</attvalues></edge>\n",
		g.count, e.from, e.to, xmlAttribute(e.Predicate), gexfDays(span), &values)
	return err
}

func (g *gexfEncoder) extend(nodeID string, span temporal.Interval) {
	if old, ok := g.spans[nodeID]; ok {
		span = temporal.Interval{From: min(old.From, span.From), Until: max(old.Until, span.Until)}
	}
	g.spans[nodeID] = span
}

func (g *gexfEncoder) finish() error {
	fmt.Fprintln(g.out, "    <nodes>")
	for _, n := range g.nodes {
		fmt.Fprintf(g.out, "      <node id=%q label=%s%s>", n.ID, xmlAttribute(n.Name), gexfDays(g.spans[n.ID]))
		if n.Type != "" {
			fmt.Fprintf(g.out, "<attvalues>%s</attvalues>", gexfValue("type", n.Type))
		}
		fmt.Fprintln(g.out, "</node>")
	}
	fmt.Fprint(g.out, "    </nodes>\n    <edges>\n")
	if err := g.edges.Close(); err != nil {
		return err
	}
	if _, err := io.Copy(g.out, flate.NewReader(&g.packed)); err != nil {
		return err
	}
	_, err := fmt.Fprint(g.out, "    </edges>\n  </graph>\n</gexf>\n")
	return err
}

// gexfDays returns the attributes for the first and the last day of span: GEXF includes both ends.
func gexfDays(span temporal.Interval) (attributes string) {
	if !isOpen(span.From) {
		attributes += fmt.Sprintf(" start=%q", day(span.From))
	}
	if !isOpen(span.Until) {
		attributes += fmt.Sprintf(" end=%q", day(span.Until-1))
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
