// Package export writes facts as a graph in the formats of other tools.
//
// Facts are read in one pass. Memory holds a number or a name for each entity, and what must wait is spilled to disk.
package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// ErrUnknownFormat is wrapped by the error for a name that is not among [Formats].
var ErrUnknownFormat = errors.New("unknown export format")

// An encoder writes one document. It is given each node once, before the first edge that touches it.
//
// Its writer remembers the first error, so a method need only check the last of its writes.
type encoder interface {
	node(node) error
	edge(edge) error
	finish() error
}

type format struct {
	name  string
	begin func(*bufio.Writer) encoder
}

var formats = []format{
	{"json", beginJSON},
	{"dot", beginDOT},
	{"graphml", beginGraphML},
	{"gexf", beginGEXF},
	{"mermaid", beginMermaid},
	{"nquads", beginNQuads},
	{HTML, beginHTML},
	{"jsonld", beginJSONLD},
	{"cypher", beginCypher},
}

// Formats returns the names that [Write] accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Write writes facts to w in the named format, with one node for each entity and one edge for each fact. After an
// error the document is left unfinished, so that it does not pass for a whole one.
func Write(w io.Writer, formatName string, facts iter.Seq2[graph.Fact, error]) error {
	i := slices.IndexFunc(formats, func(f format) bool { return f.name == formatName })
	if i < 0 {
		return fmt.Errorf("%w %q: choose one of %s", ErrUnknownFormat, formatName, strings.Join(Formats(), ", "))
	}
	out := bufio.NewWriter(w)
	doc := document{encoder: formats[i].begin(out), nodeIDs: map[graph.Key]nodeID{}}
	if spiller, ok := doc.encoder.(interface{ close() }); ok {
		defer spiller.close()
	}
	for f, err := range facts {
		if err != nil {
			return err
		}
		if err := doc.add(f); err != nil {
			return err
		}
	}
	if err := doc.finish(); err != nil {
		return err
	}
	return out.Flush()
}

// A document turns facts into nodes and edges.
type document struct {
	encoder
	nodeIDs map[graph.Key]nodeID
}

func (d document) add(f graph.Fact) error {
	from, err := d.declare(f.SubjectKey, f.Subject, f.SubjectType)
	if err != nil {
		return err
	}
	to, err := d.declare(f.ObjectKey, f.Object, f.ObjectType)
	if err != nil {
		return err
	}
	return d.edge(edge{Fact: f, from: from, to: to})
}

// declare returns the id of an entity's node, and writes the node if it is new.
func (d document) declare(key graph.Key, name, kind string) (nodeID, error) {
	if id, ok := d.nodeIDs[key]; ok {
		return id, nil
	}
	id := nodeID(len(d.nodeIDs))
	d.nodeIDs[key] = id
	return id, d.node(node{ID: id, Name: name, Type: kind})
}
