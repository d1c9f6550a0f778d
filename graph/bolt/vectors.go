package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/yore/yore/graph"
)

// A search first scans sketches, which keep one bit of each dimension, and then compares the vectors of the passages
// whose sketches are closest. A scope with no more passages than it would compare is searched exactly.
const (
	sketchesPerBlock = 1024
	leastCompared    = 3000
)

// spaceKey returns what the keys of a space's vectors and sketches begin with.
func (t *tx) spaceKey(scope graph.Scope, space graph.Space) key {
	return t.prefix(scope).uint32(t.space(scope, space).number)
}

// A spaceRecord says how many passages of a scope have a vector in a space.
type spaceRecord struct{ number, count uint32 }

func (c *codec) space(s *spaceRecord) {
	number(c, &s.number)
	number(c, &s.count)
}

func (c *codec) vector(v *graph.VectorRow) {
	c.key(&v.Text)
	scale := math.Float32bits(v.Scale)
	number(c, &scale)
	v.Scale = math.Float32frombits(scale)
	c.bytes(&v.Values)
}

func (t *tx) space(scope graph.Scope, space graph.Space) (record spaceRecord) {
	if value := t.table(spaceTable).get(t.prefix(scope).string(string(space))); value != nil {
		decode(value, &record, (*codec).space)
	}
	return record
}

func (t *tx) Embedded(scope graph.Scope) (map[graph.Space]uint32, error) {
	counts, prefix := map[graph.Space]uint32{}, t.prefix(scope)
	for k, value := range t.table(spaceTable).from(prefix, prefix) {
		var record spaceRecord
		decode(value, &record, (*codec).space)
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
	record.count += uint32(len(rows))
	prefix := t.prefix(scope).uint32(record.number)
	var blocks []row
	for _, r := range rows {
		k := prefix.uint32((r.Num - 1) / sketchesPerBlock)
		if len(blocks) == 0 || !bytes.Equal(k, blocks[len(blocks)-1].key) {
			blocks = append(blocks, row{k, bytes.Clone(t.table(sketchTable).get(k))})
		}
		last := &blocks[len(blocks)-1]
		last.value = append(last.value, sketch(r.Vector)...)
	}
	return cmp.Or(
		t.table(spaceTable).put(row{t.prefix(scope).string(string(space)), encode(&record, (*codec).space)}),
		putAll(t.table(vectorTable), rows, (*codec).vector,
			func(v *graph.VectorRow) key { return prefix.uint32(v.Num) }),
		t.table(sketchTable).put(blocks...),
	)
}

// sketch returns the sign bits of v, padded to whole words.
func sketch(v graph.Vector) []byte {
	signs := make([]byte, (len(v.Values)+63)/64*8)
	for i, value := range v.Values {
		signs[i/8] |= value >> 7 << (i % 8)
	}
	return signs
}

func (t *tx) Vectors(scope graph.Scope, space graph.Space, nums []uint32) ([]graph.VectorRow, error) {
	rows := t.vectors(t.spaceKey(scope, space), nums)
	for i := range rows {
		rows[i].Values = bytes.Clone(rows[i].Values)
	}
	return rows, nil
}

// vectors returns rows that are valid until the transaction ends.
func (t *tx) vectors(space key, nums []uint32) []graph.VectorRow {
	rows := make([]graph.VectorRow, 0, len(nums))
	for _, num := range nums {
		if value := t.table(vectorTable).get(space.uint32(num)); value != nil {
			rows = append(rows, graph.VectorRow{Num: num})
			decode(value, &rows[len(rows)-1], (*codec).vector)
		}
	}
	return rows
}

func (t *tx) Nearest(
	scope graph.Scope, view graph.View, space graph.Space, query graph.Vector, limit int,
) (found []graph.Similar, _ error) {
	prefix := t.spaceKey(scope, space)
	if first := t.vectors(prefix, []uint32{1}); len(first) == 0 || len(first[0].Values) != len(query.Values) {
		return nil, nil
	}
	distances := t.distances(prefix, sketch(query))
	for compared := max(leastCompared, 16*limit); ; compared *= 8 {
		var ranked []scored
		for _, row := range t.vectors(prefix, closest(distances, compared)) {
			ranked = append(ranked, scored{row.Num, float32(query.Similarity(row.Vector))})
		}
		exact := compared >= len(distances)
		if ranked = keepBest(ranked, len(ranked)); !exact {
			ranked = ranked[:len(ranked)/8] // further down, a passage that was not compared is likely to be better
		}
		found = found[:0]
		for _, r := range ranked {
			if len(found) < limit && t.inView(t.prefix(scope), graph.KindPassage, r.num, view) {
				ref := graph.Ref{Scope: scope, Num: r.num}
				found = append(found, graph.Similar{Ref: ref, Similarity: float64(r.score)})
			}
		}
		if len(found) == limit || exact {
			return found, nil
		}
	}
}

// distances returns for each passage, in order, in how many bits its sketch differs from the query's.
func (t *tx) distances(space key, query []byte) (distances []uint16) {
	words := make([]uint64, len(query)/8)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(query[8*i:])
	}
	for _, block := range t.table(sketchTable).from(space, space) {
		distances = slices.Grow(distances, sketchesPerBlock)
		for ; len(block) >= len(query); block = block[len(query):] {
			differing := 0
			for i, word := range words {
				differing += bits.OnesCount64(word ^ binary.LittleEndian.Uint64(block[8*i:]))
			}
			distances = append(distances, uint16(differing))
		}
	}
	return distances
}

// closest returns the numbers of the n passages at the least distance, and of those that tie with them, ascending.
func closest(distances []uint16, n int) (nums []uint32) {
	if len(distances) == 0 {
		return nil
	}
	histogram := make([]int, int(slices.Max(distances))+1)
	for _, d := range distances {
		histogram[d]++
	}
	bound := 0
	for within := histogram[0]; within < n && bound+1 < len(histogram); within += histogram[bound] {
		bound++
	}
	for i, d := range distances {
		if int(d) <= bound {
			nums = append(nums, uint32(i)+1)
		}
	}
	return nums
}
