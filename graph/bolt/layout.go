package bolt

import (
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// A change to the layout of a value, here or in package codec, is a new FormatVersion.

// A scopeRecord is a scope's row, and the number that stands for it in keys. No scope has the number 0.
type scopeRecord struct {
	number uint32
	graph.ScopeRow
}

func layScope(c *codec.Codec, s *scopeRecord) {
	codec.Number(c, &s.number)
	c.Scope(&s.ScopeRow)
}

func layEdge(c *codec.Codec, e *edge) {
	codec.Number(c, &e.fact)
	c.Key(&e.other)
	if c.Bool(&e.believed); e.believed {
		c.Instant(&e.until)
	}
}

func layManifest(c *codec.Codec, m *manifest) {
	codec.Number(c, &m.docs)
	codec.Number(c, &m.length)
	codec.List(c, &m.segments, func(c *codec.Codec, s *segment) {
		codec.Number(c, &s.id)
		codec.Number(c, &s.size)
	})
}
