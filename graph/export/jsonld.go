package export

import (
	"bufio"
	"fmt"
)

type object = map[string]any

// jsonLDEncoder writes the dataset of [quadEncoder], an entity or a fact a line. Its context is inline, so that a
// reader fetches nothing.
type jsonLDEncoder struct {
	jsonArray
	entities *entityIRIs
}

func beginJSONLD(out *bufio.Writer) encoder {
	fmt.Fprintf(out, `{"@context": {"@vocab": %q, "label": %q`, string(iri("property", "")), string(rdfsLabel))
	for _, p := range properties {
		if p.datatype != words {
			fmt.Fprintf(out, `, %q: {"@type": %q}`, p.name, xsd+p.datatype)
		}
	}
	fmt.Fprint(out, `}, "@graph": [`)
	return &jsonLDEncoder{jsonArray{out: out}, newEntityIRIs()}
}

func (j *jsonLDEncoder) node(n node) error {
	entity := object{"@id": j.entities.add(n), "label": n.Name}
	if n.Type != "" {
		entity["type"] = n.Type
	}
	return j.value(entity)
}

func (j *jsonLDEncoder) edge(e edge) error {
	triple := object{
		"@id":                                 j.entities.of(e.from),
		string(iri("predicate", e.Predicate)): object{"@id": j.entities.of(e.to)},
	}
	fact := object{"@id": iri("fact", e.ID), "@graph": []object{triple}}
	for p, value := range e.properties() {
		fact[p.name] = value
	}
	return j.value(fact)
}

func (j *jsonLDEncoder) link(l link) error {
	return j.value(object{"@id": j.entities.of(l.From), mentionedWith: object{"@id": j.entities.of(l.To)}})
}

func (j *jsonLDEncoder) finish() error {
	_, err := fmt.Fprint(j.out, "\n]}\n")
	return err
}
