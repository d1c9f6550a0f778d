// Package export writes facts as a graph in the formats of other tools.
//
// Facts are read in one pass. Memory holds a number or a name for each entity, and what must wait is spilled to disk.
//
// A new format is an encoder with a row in formats. Give it a reader in the tests' consumers too, which then try it
// with awkward names.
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
	"github.com/yore/yore/graph/mention"
)

// ErrUnknownFormat is wrapped by the error for a name that is not among [Formats].
var ErrUnknownFormat = errors.New("unknown export format")

// An encoder writes one document. It is given each node once, before the first edge that touches it.
//
// Its writer remembers the first error, so a method need only check the last of its writes.
type encoder interface {
	node(node) error
	edge(edge) error
	link(link) error
	finish() error
}

type format struct {
	name  string
	begin func(*bufio.Writer) encoder
	density
}

var formats = []format{
	{"json", beginJSON, inData},
	{"dot", beginDOT, inPicture},
	{"graphml", beginGraphML, inData},
	{"gexf", beginGEXF, inData},
	{"mermaid", beginMermaid, inPicture},
	{"nquads", beginNQuads, inData},
	{"jsonld", beginJSONLD, inData},
	{"cypher", beginCypher, inData},
}

// Formats returns the names that [Write] accepts.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Links finds what is mentioned together, as [mention.Census.Among] does.
type Links func(drawn func(graph.Key) bool, room, each int) (links []mention.Link, more bool)

// A density is how many names that are in no fact a document takes, and how many links for each name.
type density struct{ names, links int }

var (
	inPicture = density{24, 2} // it has to stay legible
	inData    = density{1000, 5}
)

// Write writes facts to w in the named format, with one node for each entity and one edge for each fact. Then come
// links, if that is not nil, in a form that no reader takes for facts. After an error the document is left unfinished,
// so that it does not pass for a whole one.
func Write(w io.Writer, formatName string, facts iter.Seq2[graph.Fact, error], links Links) error {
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
	if links != nil {
		found, _ := links(doc.has, formats[i].names, formats[i].links)
		for _, l := range found {
			if err := doc.join(l); err != nil {
				return err
			}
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
	from, err := d.declare(f.SubjectKey, node{Name: f.Subject, Type: f.SubjectType})
	if err != nil {
		return err
	}
	object := node{Name: f.Object, Type: f.ObjectType}
	if f.IsRemark() {
		object.remark = &f
	}
	to, err := d.declare(f.ObjectKey, object)
	if err != nil {
		return err
	}
	return d.edge(edge{Fact: f, from: from, to: to})
}

func (d document) join(l mention.Link) error {
	from, err := d.declare(l.From.Key, node{Name: l.From.Name})
	if err != nil {
		return err
	}
	to, err := d.declare(l.To.Key, node{Name: l.To.Name})
	if err != nil {
		return err
	}
	return d.link(link{From: from, To: to, Passages: l.Passages, since: l.Since})
}

func (d document) has(key graph.Key) bool {
	_, ok := d.nodeIDs[key]
	return ok
}

// declare returns the id of an entity's node, and writes the node if it is new.
func (d document) declare(key graph.Key, n node) (nodeID, error) {
	if id, ok := d.nodeIDs[key]; ok {
		return id, nil
	}
	n.ID = nodeID(len(d.nodeIDs))
	d.nodeIDs[key] = n.ID
	return n.ID, d.node(n)
}
