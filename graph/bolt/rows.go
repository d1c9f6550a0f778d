package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// logBatchBytes bounds what one call of Log returns.
const logBatchBytes = 8 << 20

var headKey = []byte("head")

func (t *tx) Head() (head graph.Head, _ error) {
	if value := t.table(metaTable).get(headKey); value != nil {
		codec.Decode(value, &head, (*codec.Codec).Head)
	}
	return head, nil
}

func (t *tx) PutHead(head graph.Head) error {
	return t.table(metaTable).put(row{headKey, codec.Encode(&head, (*codec.Codec).Head)})
}

func (t *tx) Log(after uint64, limit int) (records []graph.Record, _ error) {
	size := 0
	for _, value := range t.table(logTable).from(nil, key{}.uint64(after+1)) {
		var record graph.Record
		codec.Decode(value, &record, (*codec.Codec).Record)
		records, size = append(records, record), size+len(value)
		if len(records) == limit || size > logBatchBytes {
			break
		}
	}
	return records, nil
}

func (t *tx) Records(seqs []uint64) ([]graph.Record, error) {
	records := make([]graph.Record, 0, len(seqs))
	for _, seq := range seqs {
		if value := t.table(logTable).get(key{}.uint64(seq)); value != nil {
			records = append(records, graph.Record{})
			codec.Decode(value, &records[len(records)-1], (*codec.Codec).Record)
		}
	}
	return records, nil
}

func (t *tx) Append(records []graph.Record) error {
	rows := encodeAll(records, (*codec.Codec).Record, func(r *graph.Record) key { return key{}.uint64(r.Seq) })
	return cmp.Or(t.keepSpares(records), t.table(logTable).put(rows...))
}

// keepSpares writes each correction a second time, on another page, where a salvage's scan finds it like any record.
// A lost episode only leaves a gap, but a lost retraction would bring back what was wrong.
func (t *tx) keepSpares(records []graph.Record) error {
	var spares []row
	for i, r := range records {
		if r.Type == graph.TypeEpisode || r.Type == graph.TypeReading || r.Type == graph.TypeSettle {
			continue
		}
		value, seq := codec.Encode(&records[i], (*codec.Codec).Record), key{}.uint64(r.Seq)
		sealed := binary.BigEndian.AppendUint32(value, checksum(t.table(logTable).seed, seq, value))
		spares = append(spares, row{key{}.uint32(0).uint64(r.Seq), sealed}) // no scope has the number 0
	}
	if len(spares) == 0 {
		return nil
	}
	return t.table(postingTable).put(spares...)
}

func encodeAll[T any](items []T, layout func(*codec.Codec, *T), keyOf func(*T) key) []row {
	rows := make([]row, len(items))
	for i := range items {
		rows[i] = row{keyOf(&items[i]), codec.Encode(&items[i], layout)}
	}
	return rows
}

func (t *tx) Pending(scopes []graph.Scope, after uint64, limit int) (rows []graph.PendingRow, _ error) {
	for k, value := range t.bundled(pendingTable).from(nil, key{}.uint64(after+1)) {
		pending := graph.PendingRow{Seq: binary.BigEndian.Uint64(k)}
		if codec.Decode(value, &pending, (*codec.Codec).Pending); len(scopes) == 0 || slices.Contains(scopes, pending.Scope) {
			rows = append(rows, pending)
		}
		if len(rows) == limit {
			break
		}
	}
	return rows, nil
}

func (t *tx) PutPending(rows []graph.PendingRow, done []uint64) error {
	changes := encodeAll(rows, (*codec.Codec).Pending, func(p *graph.PendingRow) key { return key{}.uint64(p.Seq) })
	for _, seq := range done {
		changes = append(changes, row{key: key{}.uint64(seq)})
	}
	t.bundled(pendingTable).put(changes...)
	return nil
}

func (t *tx) Scopes() (scopes []graph.Scope, _ error) {
	for name := range t.table(scopeTable).from(nil, nil) {
		scopes = append(scopes, graph.Scope(name))
	}
	return scopes, nil
}

func (t *tx) Scope(scope graph.Scope) (graph.ScopeRow, error) {
	found := t.scope(scope).ScopeRow
	found.Rulings = slices.Clone(found.Rulings)
	return found, nil
}

func (t *tx) scope(scope graph.Scope) scopeRecord {
	record, cached := t.scopes[scope]
	if !cached {
		if value := t.table(scopeTable).get([]byte(scope)); value != nil {
			codec.Decode(value, &record, layScope)
		} else if t.btx != nil && t.btx.Writable() {
			number, _ := t.table(scopeTable).bucket.NextSequence() // fails only in a transaction that cannot write
			record.number = uint32(number)
		}
		t.scopes[scope] = record
	}
	return record
}

// prefix returns what the keys of a scope's rows begin with.
func (t *tx) prefix(scope graph.Scope) key { return key{}.uint32(t.scope(scope).number) }

func (t *tx) PutScope(scope graph.Scope, scopeRow graph.ScopeRow) error {
	record := scopeRecord{t.scope(scope).number, scopeRow}
	t.scopes[scope] = record
	return t.table(scopeTable).put(row{[]byte(scope), codec.Encode(&record, layScope)})
}

func (t *tx) Episodes(scope graph.Scope, ids []string) ([]graph.EpisodeRow, error) {
	rows, prefix := make([]graph.EpisodeRow, len(ids)), t.prefix(scope)
	for i, id := range ids {
		rows[i].ID = id
		if value := t.bundled(episodeTable).get(prefix.string(id)); value != nil {
			codec.Decode(value, &rows[i], (*codec.Codec).Episode)
		}
	}
	return rows, nil
}

func (t *tx) ScanEpisodes(scope graph.Scope, after string, limit int) (rows []graph.EpisodeRow, _ error) {
	prefix := t.prefix(scope)
	for k, value := range t.bundled(episodeTable).from(prefix, prefix.string(after).byte(0)) {
		episode := graph.EpisodeRow{ID: string(bytes.TrimPrefix(k, prefix))}
		codec.Decode(value, &episode, (*codec.Codec).Episode)
		if rows = append(rows, episode); len(rows) == limit {
			break
		}
	}
	return rows, nil
}

func (t *tx) PutEpisodes(scope graph.Scope, rows []graph.EpisodeRow) error {
	prefix := t.prefix(scope)
	keyOf := func(e *graph.EpisodeRow) key { return prefix.string(e.ID) }
	t.bundled(episodeTable).put(encodeAll(rows, (*codec.Codec).Episode, keyOf)...)
	return nil
}

func (t *tx) Passages(scope graph.Scope, nums []uint32) ([]graph.PassageRow, error) {
	rows, prefix := make([]graph.PassageRow, 0, len(nums)), t.prefix(scope)
	for _, num := range nums {
		if value := t.bundled(passageTable).get(prefix.uint32(num)); value != nil {
			rows = append(rows, graph.PassageRow{Num: num})
			codec.Decode(value, &rows[len(rows)-1], (*codec.Codec).Passage)
		}
	}
	return rows, nil
}

func (t *tx) PutPassages(scope graph.Scope, rows []graph.PassageRow) error {
	prefix := t.prefix(scope)
	keyOf := func(p *graph.PassageRow) key { return prefix.uint32(p.Num) }
	t.bundled(passageTable).put(encodeAll(rows, (*codec.Codec).Passage, keyOf)...)
	return cmp.Or(t.redateSketches(scope, rows), putFirstDays(t, prefix.byte(byte(graph.KindPassage)), rows, passageStart))
}

func (t *tx) Facts(scope graph.Scope, nums []uint32) ([]graph.FactRow, error) {
	rows, prefix := make([]graph.FactRow, 0, len(nums)), t.prefix(scope)
	for _, num := range nums {
		if value := t.bundled(factTable).get(prefix.uint32(num)); value != nil {
			rows = append(rows, graph.FactRow{Num: num})
			codec.Decode(value, &rows[len(rows)-1], (*codec.Codec).Fact)
		}
	}
	return rows, nil
}

func (t *tx) PutFacts(scope graph.Scope, rows []graph.FactRow) error {
	prefix := t.prefix(scope)
	keyOf := func(f *graph.FactRow) key { return prefix.uint32(f.Num) }
	t.bundled(factTable).put(encodeAll(rows, (*codec.Codec).Fact, keyOf)...)
	t.putEdges(prefix, rows)
	return putFirstDays(t, prefix.byte(byte(graph.KindFact)), rows, factStart)
}
