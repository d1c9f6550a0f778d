package bolt

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
	"github.com/yore/yore/internal/embed/kernel"
	"github.com/yore/yore/temporal"
)

// A sketch tells in a bit for each dimension, and a few numbers, about how similar a passage is to a query and whether
// it can be in view. The vectors of a model share a direction, the axis, which would fill their signs with what they
// have in common. So a sketch keeps the part along the axis as a number, and the signs of the rest. The estimate and
// its error are those of RaBitQ (Gao and Long, 2024), without its rotation.
//
// Sketches are written a whole block at a time: its summaries, then its signs. The axis is at the space's own key.
const sketchesPerBlock = 1024

// A summary is five numbers of 32 bits.
type summary [20]byte

const (
	alongAxis  = 4 * iota
	signWeight // times which the signs stand for the rest of the vector
	signError  // the standard error of their product with a unit vector
	validFrom  // the passage is in no view of an earlier time
	knownFrom
)

func (s *summary) get(field int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(s[field:]))
}

func (s *summary) set(field int, x float32) {
	binary.LittleEndian.PutUint32(s[field:], math.Float32bits(x))
}

// date notes when a passage first comes into view. Rounding keeps the order of instants, so it never hides a passage.
func (s *summary) date(beliefs graph.Beliefs) {
	valid, known := temporal.Forever, temporal.Forever
	for _, b := range beliefs {
		valid, known = min(valid, b.Valid.From), min(known, b.Known.From)
	}
	s.set(validFrom, float32(valid))
	s.set(knownFrom, float32(known))
}

type sketchBlock []byte

const summariesSize = sketchesPerBlock * len(summary{})

func sketchBlockSize(dimensions int) int {
	return summariesSize + kernel.SignsSize(sketchesPerBlock, dimensions)
}

func (b sketchBlock) summary(i int) *summary { return (*summary)(b[i*len(summary{}):]) }

func (b sketchBlock) signs() kernel.Signs { return kernel.Signs(b[summariesSize:]) }

// sketch writes a block whose vectors are all stored. The first block of a space also settles its axis.
func (t *tx) sketch(scope, space key, number uint32) error {
	first, vectors := number*sketchesPerBlock+1, make([]graph.Vector, sketchesPerBlock)
	for i := range vectors {
		row, _ := t.vector(space, first+uint32(i))
		if vectors[i] = row.Vector; len(row.Values) != len(vectors[0].Values) {
			damaged("the vector of passage %d is missing, or of another size", row.Num)
		}
	}
	if number == 0 {
		axis := graph.VectorRow{Vector: meanDirection(vectors)}
		if err := t.table(sketchTable).put(row{space, codec.Encode(&axis, layVector)}); err != nil {
			return err
		}
	}
	axis := t.axis(space, len(vectors[0].Values))
	block, rest := make(sketchBlock, sketchBlockSize(len(axis.Values))), make([]float32, len(axis.Values))
	for i, v := range vectors {
		along, squares, sizes := split(v, axis, rest)
		block.signs().Set(i, rest)
		s := block.summary(i)
		if s.set(alongAxis, along); sizes > 0 {
			weight := squares / sizes
			s.set(signWeight, weight)
			s.set(signError, sqrt(weight*weight-squares/float32(len(rest))))
		}
		var passage graph.PassageRow
		codec.Decode(t.bundled(passageTable).get(scope.uint32(first+uint32(i))), &passage, (*codec.Codec).Passage)
		s.date(passage.Beliefs)
	}
	return t.table(sketchTable).put(row{space.uint32(number), block})
}

func (t *tx) axis(space key, dimensions int) graph.Vector {
	var axis graph.VectorRow
	if codec.Decode(t.table(sketchTable).get(space), &axis, layVector); len(axis.Values) != dimensions {
		damaged("the sketches of a space do not fit its vectors")
	}
	return axis.Vector
}

func meanDirection(vectors []graph.Vector) graph.Vector {
	sum := make([]float32, len(vectors[0].Values))
	for _, v := range vectors {
		for d, value := range v.Values {
			sum[d] += float32(int8(value)) * v.Scale
		}
	}
	return graph.Quantise(sum)
}

// split returns how far v goes along the axis, and fills in the rest of it, of which it sums the squares and the sizes.
func split(v, axis graph.Vector, rest []float32) (along, squares, sizes float32) {
	along = float32(v.Similarity(axis))
	for d := range rest {
		x := float32(int8(v.Values[d]))*v.Scale - float32(int8(axis.Values[d]))*axis.Scale*along
		rest[d], squares, sizes = x, squares+x*x, sizes+float32(math.Abs(float64(x)))
	}
	return along, squares, sizes
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(max(x, 0)))) }

// redateSketches keeps the sketches of passages in step with their beliefs.
func (t *tx) redateSketches(scope graph.Scope, passages []graph.PassageRow) error {
	counts, err := t.Embedded(scope)
	if err != nil {
		return err
	}
	var changed []row
	for space, count := range counts {
		byBlock := map[uint32][]*graph.PassageRow{}
		for i, p := range passages {
			if number := (p.Num - 1) / sketchesPerBlock; number < count/sketchesPerBlock {
				byBlock[number] = append(byBlock[number], &passages[i])
			}
		}
		for number, within := range byBlock {
			k := t.spaceKey(scope, space).uint32(number)
			stored := t.table(sketchTable).get(k)
			if len(stored) < summariesSize {
				damaged("a block of sketches is cut short")
			}
			block := sketchBlock(bytes.Clone(stored))
			for _, p := range within {
				block.summary(int((p.Num - 1) % sketchesPerBlock)).date(p.Beliefs)
			}
			if !bytes.Equal(block, stored) {
				changed = append(changed, row{k, block})
			}
		}
	}
	return t.table(sketchTable).put(changed...)
}
