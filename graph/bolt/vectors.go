package bolt

import (
	"bytes"
	"cmp"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

// spaceKey returns what the keys of a space's vectors and sketches begin with.
func (t *tx) spaceKey(scope graph.Scope, space graph.Space) key {
	return t.prefix(scope).uint32(t.space(scope, space).number)
}

// A spaceRecord says how many passages of a scope have a vector in a space.
type spaceRecord struct{ number, count uint32 }

func laySpace(c *codec.Codec, s *spaceRecord) {
	codec.Number(c, &s.number)
	codec.Number(c, &s.count)
}

func layVector(c *codec.Codec, v *graph.VectorRow) {
	c.Key(&v.Text)
	scale := math.Float32bits(v.Scale)
	codec.Number(c, &scale)
	v.Scale = math.Float32frombits(scale)
	layBytes(c, &v.Values)
}

func (t *tx) space(scope graph.Scope, space graph.Space) (record spaceRecord) {
	if value := t.table(spaceTable).get(t.prefix(scope).string(string(space))); value != nil {
		codec.Decode(value, &record, laySpace)
	}
	return record
}

func (t *tx) Embedded(scope graph.Scope) (map[graph.Space]uint32, error) {
	counts, prefix := map[graph.Space]uint32{}, t.prefix(scope)
	for k, value := range t.table(spaceTable).from(prefix, prefix) {
		var record spaceRecord
		codec.Decode(value, &record, laySpace)
		counts[graph.Space(k[len(prefix):])] = record.count
	}
	return counts, nil
}

func (t *tx) AppendVectors(scope graph.Scope, space graph.Space, rows []graph.VectorRow) error {
	record := t.space(scope, space)
	if record.number == 0 {
		others, _ := t.Embedded(scope)
		record.number = uint32(len(others)) + 1
	}
	before, prefix := record.count, t.prefix(scope).uint32(record.number)
	record.count += uint32(len(rows))
	err := cmp.Or(
		t.table(spaceTable).put(row{t.prefix(scope).string(string(space)), codec.Encode(&record, laySpace)}),
		t.table(vectorTable).put(encodeAll(rows, layVector, func(v *graph.VectorRow) key { return prefix.uint32(v.Num) })...),
	)
	for block := before / sketchesPerBlock; block < record.count/sketchesPerBlock && err == nil; block++ {
		err = t.sketch(t.prefix(scope), prefix, block)
	}
	return err
}

func (t *tx) Vectors(scope graph.Scope, space graph.Space, nums []uint32) ([]graph.VectorRow, error) {
	rows, prefix := make([]graph.VectorRow, 0, len(nums)), t.spaceKey(scope, space)
	for _, num := range nums {
		if row, ok := t.vector(prefix, num); ok {
			row.Values = bytes.Clone(row.Values)
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// vector returns a row that is valid until the transaction ends.
func (t *tx) vector(space key, num uint32) (row graph.VectorRow, ok bool) {
	value := t.table(vectorTable).get(space.uint32(num))
	if row.Num = num; value != nil {
		codec.Decode(value, &row, layVector)
	}
	return row, value != nil
}
