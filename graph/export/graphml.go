package export

import (
	"bufio"
	"fmt"
	"html"
	"strconv"
)

const graphMLHeader = `<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="type" for="node" attr.name="type" attr.type="string"/>
  <key id="passages" for="edge" attr.name="passages" attr.type="int"/>
`

type graphMLEncoder struct{ out *bufio.Writer }

func beginGraphML(out *bufio.Writer) encoder {
	fmt.Fprint(out, graphMLHeader)
	for _, p := range properties {
		fmt.Fprintf(out, "  <key id=%q for=\"edge\" attr.name=%[1]q attr.type=%q/>\n", p.name, p.datatype.untimed())
	}
	fmt.Fprintln(out, `  <graph id="yore" edgedefault="directed">`)
	return graphMLEncoder{out}
}

func (g graphMLEncoder) node(n node) error {
	fmt.Fprintf(g.out, "    <node id=%q>\n", n.ID)
	g.data("label", n.Name)
	if n.Type != "" {
		g.data("type", n.Type)
	}
	_, err := fmt.Fprintln(g.out, "    </node>")
	return err
}

func (g graphMLEncoder) edge(e edge) error {
	fmt.Fprintf(g.out, "    <edge source=%q target=%q>\n", e.from, e.to)
	for p, value := range e.properties() {
		g.data(p.name, value)
	}
	_, err := fmt.Fprintln(g.out, "    </edge>")
	return err
}

func (g graphMLEncoder) link(l link) error {
	fmt.Fprintf(g.out, "    <edge source=%q target=%q>\n", l.From, l.To)
	g.data("predicate", mentionedWith)
	g.data("passages", strconv.Itoa(l.Passages))
	_, err := fmt.Fprintln(g.out, "    </edge>")
	return err
}

func (g graphMLEncoder) data(key, value string) {
	fmt.Fprintf(g.out, "      <data key=%q>%s</data>\n", key, html.EscapeString(visible(value)))
}

func (g graphMLEncoder) finish() error {
	_, err := fmt.Fprint(g.out, "  </graph>\n</graphml>\n")
	return err
}
