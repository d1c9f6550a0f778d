package viewer

import (
	"bufio"
	"encoding/json"
	"fmt"

	"github.com/yore/yore/graph"
)

// A Document writes the read-only page with its facts inside. They are JSON with "<" escaped, so none can end the
// element that holds them.
type Document struct {
	out   *bufio.Writer // it remembers the first error
	links []graph.Fact  // what communities are found from
	after string
}

// Begin starts a document.
func Begin(out *bufio.Writer) *Document {
	before, after := page("'none'")
	fmt.Fprint(out, before, `{"facts":[`)
	return &Document{out: out, after: after}
}

// Add writes a fact.
func (d *Document) Add(f graph.Fact) error {
	encoded, err := json.Marshal(f)
	if err != nil {
		return fmt.Errorf("fact %s: %w", f.ID, err)
	}
	if len(d.links) > 0 {
		fmt.Fprint(d.out, ",\n")
	}
	d.links = append(d.links, graph.Fact{
		Subject: f.Subject, SubjectKey: f.SubjectKey, Object: f.Object, ObjectKey: f.ObjectKey,
	})
	_, err = d.out.Write(encoded)
	return err
}

// Finish writes the entities and the rest of the page.
func (d *Document) Finish() error {
	entities, err := json.Marshal(Entities(d.links))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(d.out, `],"entities":%s}%s`, entities, d.after)
	return err
}
