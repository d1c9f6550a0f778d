package cayley

import (
	"fmt"

	"github.com/cayleygraph/quad"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/names"
)

// A dictionary numbers the entities and predicates. An entity goes by the first of its spellings that it saw.
type dictionary struct {
	names      []string
	byKey      map[graph.Key]node
	bySpelling map[string]node
	byFolded   map[string]node // entities only
}

func newDictionary() dictionary {
	return dictionary{byKey: map[graph.Key]node{}, bySpelling: map[string]node{}, byFolded: map[string]node{}}
}

// intern returns the node for a string. Cayley requires equal values to be one node, whatever their place in a quad.
func (d *dictionary) intern(name string) node {
	n, ok := d.bySpelling[name]
	if !ok {
		n = node(len(d.names))
		d.names = append(d.names, name)
		d.bySpelling[name] = n
	}
	return n
}

// entity returns the node for key, and notes name as one of its spellings.
func (d *dictionary) entity(key graph.Key, name string) node {
	n, known := d.byKey[key]
	if !known {
		n = d.intern(name)
		d.byKey[key] = n
	}
	if !known || name != d.names[n] {
		d.byFolded[identity(name)] = n
	}
	return n
}

func (d *dictionary) find(v quad.Value) (node, bool) {
	switch v := v.(type) {
	case quad.String:
		return d.named(string(v))
	case quad.IRI:
		// Gizmo reads "<div>" as an IRI. It is a name with brackets, or else a Cayley user's way to write "div".
		if n, ok := d.named(v.String()); ok {
			return n, true
		}
		return d.named(string(v))
	case quad.Int, quad.Float, quad.Bool:
		return d.named(fmt.Sprint(v.Native()))
	}
	return d.named(quad.StringOf(v))
}

func (d *dictionary) named(name string) (node, bool) {
	n, ok := d.bySpelling[name]
	if !ok {
		n, ok = d.byFolded[identity(name)]
	}
	return n, ok
}

func identity(name string) string {
	folded := names.Fold(name)
	if canonical, ok := names.Aliases()[folded]; ok {
		return canonical
	}
	return folded
}
