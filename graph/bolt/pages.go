package bolt

import (
	"encoding/binary"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// pageMark follows an entity in the key of a page, where an edge has its direction.
const pageMark = byte(graph.In) + 1

// timelinePrefix returns scope, entity, side, predicate, 0 and context. A page's key goes on with its partition and its start.
func timelinePrefix(scope key, timeline graph.TimelineKey) key {
	k := binary.BigEndian.AppendUint64(scope.grown(len(timeline.Predicate)+40), uint64(timeline.Entity))
	k = append(append(append(k, pageMark+byte(timeline.Side)), timeline.Predicate...), 0)
	return binary.AppendUvarint(k, uint64(timeline.Context))
}

func pageKey(scope key, p *graph.Page) key {
	return appendInstant(binary.BigEndian.AppendUint64(timelinePrefix(scope, p.Timeline), uint64(p.Partition)), p.Start)
}

// pageAt returns what its key says of a page.
func pageAt(timeline graph.TimelineKey, k []byte) graph.Page {
	tail := k[len(k)-16:]
	return graph.Page{Timeline: timeline, Partition: graph.Key(binary.BigEndian.Uint64(tail)), Start: instantAt(tail[8:])}
}

func (t *tx) Shared(scope graph.Scope, timelines []graph.TimelineKey) ([]bool, error) {
	shared, prefix := make([]bool, len(timelines)), t.prefix(scope)
	for i, timeline := range timelines {
		partition := timelinePrefix(prefix, timeline).uint64(0)
		k, _ := first(t.bundled(entityTable).from(partition, partition))
		shared[i] = k != nil
	}
	return shared, nil
}

func (t *tx) Pages(scope graph.Scope, queries []graph.PageQuery) ([][]graph.Page, error) {
	found, prefix := make([][]graph.Page, len(queries)), t.prefix(scope)
	for i, query := range queries {
		found[i] = t.pages(prefix, query)
	}
	return found, nil
}

func (t *tx) pages(scope key, query graph.PageQuery) (pages []graph.Page) {
	entities := t.bundled(entityTable)
	within := timelinePrefix(scope, query.Timeline)
	start := within
	if !query.Whole {
		within = within.uint64(uint64(query.Partition))
		start = appendInstant(within.grown(8), query.From)
		if previous, _ := first(entities.before(within, start)); previous != nil {
			start = previous
		}
	}
	for k, value := range entities.from(within, start) {
		page := pageAt(query.Timeline, k)
		codec.Decode(value, &page, (*codec.Codec).Page)
		if pages = append(pages, page); !query.Whole && page.Start > query.Through {
			break
		}
	}
	return pages
}

func (t *tx) PutPages(scope graph.Scope, stale, fresh []graph.Page) error {
	prefix, changes := t.prefix(scope), make([]row, len(stale))
	keyOf := func(p *graph.Page) key { return pageKey(prefix, p) }
	for i := range stale {
		changes[i].key = keyOf(&stale[i])
	}
	t.bundled(entityTable).put(append(changes, encodeAll(fresh, (*codec.Codec).Page, keyOf)...)...)
	return nil
}
