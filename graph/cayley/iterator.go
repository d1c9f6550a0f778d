package cayley

import (
	"context"
	"fmt"

	"github.com/cayleygraph/cayley/graph/iterator"
	"github.com/cayleygraph/cayley/graph/refs"
)

// A set is the leaf of every query plan. Unlike Cayley's iterator.Fixed, it tests membership in constant time and
// stops when its context ends, which stops the whole query.
type set struct {
	size int
	at   func(int) refs.Ref
	has  func(refs.Ref) bool
}

// firstN returns the set of the nodes or edges numbered below n.
func firstN[T interface {
	node | edge
	refs.Ref
}](n int) *set {
	return &set{
		size: n,
		at:   func(i int) refs.Ref { return T(i) },
		has: func(ref refs.Ref) bool {
			i, ok := ref.(T)
			return ok && int(i) < n
		},
	}
}

func exactly(n int) refs.Size { return refs.Size{Value: int64(n), Exact: true} }

func (s *set) String() string                                  { return fmt.Sprintf("Set(%d)", s.size) }
func (s *set) Iterate() iterator.Scanner                       { return &cursor{set: s} }
func (s *set) Lookup() iterator.Index                          { return &cursor{set: s} }
func (s *set) Optimize(context.Context) (iterator.Shape, bool) { return s, false }
func (s *set) SubIterators() []iterator.Shape                  { return nil }

func (s *set) Stats(context.Context) (iterator.Costs, error) {
	return iterator.Costs{ContainsCost: 1, NextCost: 1, Size: exactly(s.size)}, nil
}

// A cursor scans or probes a set.
type cursor struct {
	set    *set
	next   int
	result refs.Ref
	err    error
}

func (c *cursor) Next(ctx context.Context) bool {
	if c.err = ctx.Err(); c.err != nil || c.next == c.set.size {
		return false
	}
	c.result = c.set.at(c.next)
	c.next++
	return true
}

func (c *cursor) Contains(ctx context.Context, ref refs.Ref) bool {
	if c.err = ctx.Err(); c.err != nil || !c.set.has(ref) {
		return false
	}
	c.result = ref
	return true
}

func (c *cursor) String() string                 { return c.set.String() }
func (c *cursor) Result() refs.Ref               { return c.result }
func (c *cursor) Err() error                     { return c.err }
func (c *cursor) TagResults(map[string]refs.Ref) {}
func (c *cursor) NextPath(context.Context) bool  { return false }
func (c *cursor) Close() error                   { return nil }
