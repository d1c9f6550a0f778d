package export

import (
	"bufio"
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/cayleygraph/quad"
	"github.com/cayleygraph/quad/nquads"

	"github.com/yore/yore/graph/names"
)

const (
	rdfsLabel = quad.IRI("http://www.w3.org/2000/01/rdf-schema#label")
	xsd       = "http://www.w3.org/2001/XMLSchema#"
)

// quadEncoder writes RDF to any of Cayley's quad writers. Each fact is a named graph of one triple, and the default
// graph holds the facts' properties and the entities' names.
type quadEncoder struct {
	out      quad.WriteCloser
	entities *entityIRIs
}

func beginNQuads(out *bufio.Writer) encoder {
	return quadEncoder{out: nquads.NewWriter(out), entities: newEntityIRIs()}
}

func (q quadEncoder) node(n node) error {
	entity := q.entities.add(n)
	quads := []quad.Quad{{Subject: entity, Predicate: rdfsLabel, Object: literal(n.Name)}}
	if n.Type != "" {
		quads = append(quads, quad.Quad{Subject: entity, Predicate: iri("property", "type"), Object: literal(n.Type)})
	}
	_, err := q.out.WriteQuads(quads)
	return err
}

func (q quadEncoder) edge(e edge) error {
	fact := iri("fact", e.ID)
	from, to := q.entities.of(e.from), q.entities.of(e.to)
	quads := []quad.Quad{{Subject: from, Predicate: iri("predicate", e.Predicate), Object: to, Label: fact}}
	for p, value := range e.properties() {
		var object quad.Value = literal(value)
		if p.datatype != words {
			object = quad.TypedString{Value: quad.String(value), Type: quad.IRI(xsd + p.datatype)}
		}
		quads = append(quads, quad.Quad{Subject: fact, Predicate: iri("property", p.name), Object: object})
	}
	_, err := q.out.WriteQuads(quads)
	return err
}

// link is a triple of the default graph, where no fact stands.
func (q quadEncoder) link(l link) error {
	_, err := q.out.WriteQuads([]quad.Quad{{
		Subject: q.entities.of(l.From), Predicate: iri("property", mentionedWith), Object: q.entities.of(l.To),
	}})
	return err
}

func (q quadEncoder) finish() error { return q.out.Close() }

// entityIRIs gives nodes ids that come from their names, and so hold from one export to the next.
type entityIRIs struct {
	names []string // by node id
	taken map[string]struct{}
}

func newEntityIRIs() *entityIRIs { return &entityIRIs{taken: map[string]struct{}{}} }

func (e *entityIRIs) add(n node) quad.IRI {
	name := strings.Clone(url.PathEscape(names.Fold(n.Name))) // or it may keep the fact's whole row alive
	if _, taken := e.taken[name]; taken {                     // one name, but two entities: it is merged with another in one scope only
		name += "/" + n.ID.String()
	}
	e.names, e.taken[name] = append(e.names, name), struct{}{}
	return e.of(n.ID)
}

func (e *entityIRIs) of(id nodeID) quad.IRI { return iri("entity", "") + quad.IRI(e.names[id]) }

func iri(kind, name string) quad.IRI {
	return quad.IRI("urn:yore:" + kind + ":" + url.PathEscape(name))
}

// A literal is a quad.String that also escapes control characters, and all that some parsers take for a line's end.
type literal string

func (l literal) Native() any { return string(l) }

func (l literal) String() string {
	var b strings.Builder
	for _, r := range quad.String(l).String() {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&b, `\u%04X`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
