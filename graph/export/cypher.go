package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"
)

const cypherHeader = "CREATE INDEX yore_entity IF NOT EXISTS FOR (e:Entity) ON (e.id);\n"

// cypherEncoder writes a statement a line. Each merges on an id that outlasts the export, so loading twice adds
// nothing. Users' text stands only in strings, never in a label or a relationship's type.
type cypherEncoder struct {
	out      *bufio.Writer
	entities *entityIRIs
}

func beginCypher(out *bufio.Writer) encoder {
	fmt.Fprint(out, cypherHeader)
	return cypherEncoder{out, newEntityIRIs()}
}

func (c cypherEncoder) node(n node) error {
	fmt.Fprintf(c.out, "MERGE (e:Entity {id: %q}) SET e.name = %s", string(c.entities.add(n)), cypherString(n.Name))
	if n.Type != "" {
		fmt.Fprintf(c.out, ", e.type = %s", cypherString(n.Type))
	}
	_, err := fmt.Fprintln(c.out, ";")
	return err
}

func (c cypherEncoder) edge(e edge) error {
	var fields []string
	for p, value := range e.properties() {
		switch p.datatype {
		case words:
			value = cypherString(value)
		case dateTime:
			value = "datetime(" + cypherString(value) + ")"
		}
		fields = append(fields, p.name+": "+value)
	}
	_, err := fmt.Fprintf(c.out,
		"MATCH (a:Entity {id: %q}), (b:Entity {id: %q}) MERGE (a)-[f:FACT {fact: %s}]->(b) SET f = {%s};\n",
		string(c.entities.of(e.from)), string(c.entities.of(e.to)), cypherString(e.ID), strings.Join(fields, ", "))
	return err
}

func (c cypherEncoder) link(l link) error {
	_, err := fmt.Fprintf(c.out,
		"MATCH (a:Entity {id: %q}), (b:Entity {id: %q}) MERGE (a)-[m:MENTIONED_WITH]-(b) SET m.passages = %d;\n",
		string(c.entities.of(l.From)), string(c.entities.of(l.To)), l.Passages)
	return err
}

func (cypherEncoder) finish() error { return nil }

// Neo4j expands \uXXXX before it parses, so a "u" after a backslash in the text must not look like one.
var cypherEscaper = strings.NewReplacer(`\\u`, `\\\u0075`, `\\`, `\\`)

// cypherString quotes s. Every escape of JSON's is one of Cypher's too.
func cypherString(s string) string {
	quoted, _ := json.Marshal(s) // a string does not fail
	return cypherEscaper.Replace(string(quoted))
}
