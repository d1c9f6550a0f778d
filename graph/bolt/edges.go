package bolt

import (
	"bytes"
	"encoding/binary"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/temporal"
)

// An edge's key is scope, entity, direction, predicate, 0, start and the fact's id. Its value repeats what the store
// now believes of the fact's end, so that a walk reads no fact.
type edge struct {
	fact     uint32
	other    graph.Key
	believed bool
	until    temporal.Instant
}

const edgeKeyTail = 8 + 8

func appendInstant(k key, t temporal.Instant) key {
	return binary.BigEndian.AppendUint64(k, uint64(t)^1<<63)
}

func instantAt(k []byte) temporal.Instant {
	return temporal.Instant(binary.BigEndian.Uint64(k) ^ 1<<63)
}

func edgeKey(scope key, f *graph.FactKey, direction graph.Direction) key {
	entity := f.Subject
	if direction == graph.In {
		entity = f.Object
	}
	k := binary.BigEndian.AppendUint64(scope.grown(10+len(f.Predicate)+edgeKeyTail), uint64(entity))
	k = append(append(append(k, byte(direction)), f.Predicate...), 0)
	return binary.BigEndian.AppendUint64(appendInstant(k, f.Start), uint64(f.ID))
}

func (t *tx) putEdges(scope key, facts []graph.FactRow) {
	rows := make([]row, 0, 2*len(facts))
	for i := range facts {
		f := &facts[i]
		valid, believed := f.In(graph.Latest)
		rows = append(rows,
			row{edgeKey(scope, &f.FactKey, graph.Out), codec.Encode(&edge{f.Num, f.Object, believed, valid.Until}, layEdge)},
			row{edgeKey(scope, &f.FactKey, graph.In), codec.Encode(&edge{f.Num, f.Subject, believed, valid.Until}, layEdge)})
	}
	t.bundled(entityTable).put(rows...)
}

func (t *tx) FindFacts(scope graph.Scope, facts []graph.FactKey) ([]uint32, error) {
	nums, prefix := make([]uint32, len(facts)), t.prefix(scope)
	for i := range facts {
		if value := t.bundled(entityTable).get(edgeKey(prefix, &facts[i], graph.Out)); value != nil {
			var e edge
			codec.Decode(value, &e, layEdge)
			nums[i] = e.fact
		}
	}
	return nums, nil
}

func (t *tx) Edges(scope graph.Scope, view graph.View, query graph.EdgeQuery) ([]graph.Edge, error) {
	scan := edgeScan{tx: t, scope: scope, prefix: t.prefix(scope), view: view, query: query, startedBy: temporal.Forever}
	if !view.All {
		scan.startedBy = view.AsOf
	}
	if query.StartedBy != nil {
		scan.startedBy = min(scan.startedBy, *query.StartedBy)
	}
	for _, entity := range query.Entities {
		scan.entity(entity)
	}
	return scan.edges, nil
}

// An edgeScan collects edges. It visits one predicate after another, and seeks past what it does not need of each,
// so that a hub costs no more than the limits allow.
type edgeScan struct {
	tx        *tx
	scope     graph.Scope
	prefix    key
	view      graph.View
	query     graph.EdgeQuery
	startedBy temporal.Instant
	edges     []graph.Edge
}

func (s *edgeScan) entity(entity graph.Key) {
	own, full := s.prefix.uint64(uint64(entity)), -1
	if s.query.PerEntity > 0 {
		full = len(s.edges) + s.query.PerEntity
	}
	for _, direction := range []graph.Direction{graph.Out, graph.In} {
		if s.query.Direction != 0 && s.query.Direction != direction {
			continue
		}
		side := own.byte(byte(direction))
		template := graph.Edge{Entity: entity, Outgoing: direction == graph.Out, Predicate: s.query.Predicate}
		if s.query.Predicate != "" {
			s.predicate(side, template, full)
			continue
		}
		for next := side; len(s.edges) != full; next = side.string(template.Predicate + "\x01") {
			k, _ := first(s.tx.bundled(entityTable).from(side, next))
			if k == nil {
				break
			}
			template.Predicate = string(k[len(side) : len(k)-edgeKeyTail-1])
			s.predicate(side, template, full)
		}
	}
}

func (s *edgeScan) predicate(side key, template graph.Edge, full int) {
	group, start := side.string(template.Predicate+"\x00"), len(s.edges)
	end := append(appendInstant(group.grown(edgeKeyTail+1), s.startedBy), bytes.Repeat([]byte{0xff}, 9)...)
	for k, value := range s.tx.bundled(entityTable).before(group, end) {
		var stored edge
		if codec.Decode(value, &stored, layEdge); s.query.Other != 0 && s.query.Other != stored.other {
			continue
		}
		valid, ok := s.inView(k, stored)
		if !ok {
			continue
		}
		if len(s.edges) == full || s.query.PerPredicate > 0 && len(s.edges)-start == s.query.PerPredicate {
			for i := start; i < len(s.edges); i++ {
				s.edges[i].Crowded = true
			}
			return
		}
		template.Fact, template.Other, template.Valid = graph.Ref{Scope: s.scope, Num: stored.fact}, stored.other, valid
		s.edges = append(s.edges, template)
	}
}

func (s *edgeScan) inView(k []byte, stored edge) (temporal.Interval, bool) {
	if s.view.KnownAt != temporal.Forever {
		return s.tx.factInView(s.prefix, stored.fact, s.view)
	}
	valid := temporal.Interval{From: instantAt(k[len(k)-edgeKeyTail:]), Until: stored.until}
	return valid, stored.believed && s.view.Admits(valid)
}

func (t *tx) factInView(scope key, num uint32, view graph.View) (temporal.Interval, bool) {
	var fact graph.FactRow
	codec.Decode(t.bundled(factTable).get(scope.uint32(num)), &fact, (*codec.Codec).FactVersions)
	return fact.In(view)
}
