// Package cayley shows a time slice of facts to Cayley as a read-only quad store, and runs Gizmo scripts on it.
//
// A script runs in a child process, because a bad one can panic beyond recover or take all memory. The child is the
// running program, started again with an environment variable that this package's init recognises, so a program
// needs no set-up beyond the import.
package cayley

import (
	"context"
	"errors"
	"fmt"
	"iter"

	cayleygraph "github.com/cayleygraph/cayley/graph"
	"github.com/cayleygraph/cayley/graph/iterator"
	"github.com/cayleygraph/cayley/graph/refs"
	"github.com/cayleygraph/quad"

	"github.com/yore/yore/graph"
)

// ErrReadOnly is the answer to every write to a [Store].
var ErrReadOnly = errors.New("the Cayley view is read-only: add facts through yore")

// A Store is a Cayley QuadStore that holds a snapshot of facts in memory. Entities and predicates are plain strings,
// and a triple that several facts state is one quad, without a label. It is safe for concurrent reads.
type Store struct {
	nodes  dictionary
	edges  []triple
	edgeAt [len(triple{})]map[node][]edge // by position in the triple
}

var _ cayleygraph.QuadStore = (*Store)(nil)

type (
	node   uint32  // index into dictionary.names
	edge   uint32  // index into Store.edges
	triple [3]node // subject, predicate, object
)

func (n node) Key() any { return n }
func (e edge) Key() any { return e }

// A statement is the part of a fact that Cayley sees. Its fields are exported for gob.
type statement struct {
	Subject, Predicate, Object string
	SubjectKey, ObjectKey      graph.Key
}

func statementOf(f graph.Fact) statement {
	return statement{f.Subject, f.Predicate, f.Object, f.SubjectKey, f.ObjectKey}
}

// Load reads facts into a Store, for Cayley's path API.
func Load(facts iter.Seq2[graph.Fact, error]) (*Store, error) {
	b := newBuilder()
	for f, err := range facts {
		if err != nil {
			return nil, err
		}
		b.add(statementOf(f))
	}
	return b.store, nil
}

type builder struct {
	store *Store
	seen  map[triple]bool
}

func newBuilder() builder {
	return builder{
		store: &Store{nodes: newDictionary(), edgeAt: [...]map[node][]edge{{}, {}, {}}},
		seen:  map[triple]bool{},
	}
}

func (b builder) add(st statement) {
	s := b.store
	t := triple{
		s.nodes.entity(st.SubjectKey, st.Subject),
		s.nodes.intern(st.Predicate),
		s.nodes.entity(st.ObjectKey, st.Object),
	}
	if b.seen[t] {
		return
	}
	b.seen[t] = true
	for i, n := range t {
		s.edgeAt[i][n] = append(s.edgeAt[i][n], edge(len(s.edges)))
	}
	s.edges = append(s.edges, t)
}

// position returns the place of d in a triple, which has none for a label.
func position(d quad.Direction) (int, bool) {
	return int(d - quad.Subject), quad.Subject <= d && d <= quad.Object
}

// ValueOf returns the node that v names, in any spelling, or nil.
func (s *Store) ValueOf(v quad.Value) (refs.Ref, error) {
	if n, ok := s.nodes.find(v); ok {
		return n, nil
	}
	return nil, nil
}

// NameOf returns the name of a node, or nil for anything else.
func (s *Store) NameOf(ref refs.Ref) (quad.Value, error) {
	switch ref := ref.(type) {
	case node:
		return quad.String(s.nodes.names[ref]), nil
	case refs.PreFetchedValue:
		return ref.NameOf(), nil
	}
	return nil, nil
}

// Quad returns the quad that ref stands for.
func (s *Store) Quad(ref refs.Ref) (quad.Quad, error) {
	t, err := s.triple(ref)
	if err != nil {
		return quad.Quad{}, err
	}
	return quad.Make(s.nodes.names[t[0]], s.nodes.names[t[1]], s.nodes.names[t[2]], nil), nil
}

// QuadDirection returns the node on side d of a quad.
func (s *Store) QuadDirection(ref refs.Ref, d quad.Direction) (refs.Ref, error) {
	t, err := s.triple(ref)
	if i, ok := position(d); ok && err == nil {
		return t[i], nil
	}
	return nil, err
}

func (s *Store) triple(ref refs.Ref) (triple, error) {
	e, ok := ref.(edge)
	if !ok {
		return triple{}, fmt.Errorf("%v is not a quad", ref)
	}
	return s.edges[e], nil
}

// QuadIterator returns the quads that have the node ref on side d.
func (s *Store) QuadIterator(d quad.Direction, ref refs.Ref) iterator.Shape {
	return s.edgesWith(d, ref)
}

// QuadIteratorSize counts the quads that have the node ref on side d.
func (s *Store) QuadIteratorSize(_ context.Context, d quad.Direction, ref refs.Ref) (refs.Size, error) {
	return exactly(s.edgesWith(d, ref).size), nil
}

func (s *Store) edgesWith(d quad.Direction, ref refs.Ref) *set {
	i, inTriple := position(d)
	n, isNode := ref.(node)
	if !inTriple || !isNode {
		return firstN[edge](0)
	}
	edges := s.edgeAt[i][n]
	return &set{
		size: len(edges),
		at:   func(k int) refs.Ref { return edges[k] },
		has: func(ref refs.Ref) bool {
			e, ok := ref.(edge)
			return ok && s.edges[e][i] == n
		},
	}
}

// NodesAllIterator returns every entity and, as in any Cayley store, every predicate.
func (s *Store) NodesAllIterator() iterator.Shape { return firstN[node](len(s.nodes.names)) }

// QuadsAllIterator returns every quad.
func (s *Store) QuadsAllIterator() iterator.Shape { return firstN[edge](len(s.edges)) }

// Stats counts nodes and quads.
func (s *Store) Stats(context.Context, bool) (cayleygraph.Stats, error) {
	return cayleygraph.Stats{Nodes: exactly(len(s.nodes.names)), Quads: exactly(len(s.edges))}, nil
}

// ApplyDeltas returns [ErrReadOnly].
func (*Store) ApplyDeltas([]cayleygraph.Delta, cayleygraph.IgnoreOpts) error { return ErrReadOnly }

// NewQuadWriter returns [ErrReadOnly].
func (*Store) NewQuadWriter() (quad.WriteCloser, error) { return nil, ErrReadOnly }

// Close does nothing: a Store holds only memory.
func (*Store) Close() error { return nil }
