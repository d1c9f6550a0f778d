package bolt

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Beside each keyword index lies the first day on which each of its documents may hold, in two bytes. With it, a search
// of the far past passes over later documents without reading their rows. Day 0 rules nothing out.

const daysPerBlock = blockBytes / 2

func dayNumber(t temporal.Instant) uint16 {
	return uint16(min(max(int64(t)/(24*time.Hour).Microseconds(), 0), math.MaxUint16))
}

// putFirstDays notes when each of some rows starts.
func putFirstDays[T any](t *tx, index key, rows []T, start func(*T) (uint32, temporal.Instant)) error {
	blocks, changed := map[uint32][]byte{}, map[uint32]bool{}
	for i := range rows {
		num, from := start(&rows[i])
		number := num / daysPerBlock
		if blocks[number] == nil {
			blocks[number] = bytes.Clone(t.dayBlock(index, number))
		}
		if cell, day := blocks[number][num%daysPerBlock*2:], dayNumber(from); binary.BigEndian.Uint16(cell) != day {
			binary.BigEndian.PutUint16(cell, day)
			changed[number] = true
		}
	}
	var written []row
	for number := range changed {
		written = append(written, row{index.uint32(number), blocks[number]})
	}
	return t.table(segmentTable).put(written...)
}

func factStart(f *graph.FactRow) (uint32, temporal.Instant) { return f.Num, f.Start }

func passageStart(p *graph.PassageRow) (uint32, temporal.Instant) {
	start := temporal.Forever
	for _, belief := range p.Beliefs {
		start = min(start, belief.Valid.From)
	}
	return p.Num, start
}

func (t *tx) dayBlock(index key, number uint32) []byte {
	block := t.table(segmentTable).get(index.uint32(number))
	if block == nil {
		return make([]byte, 2*daysPerBlock)
	} else if len(block) != 2*daysPerBlock {
		damaged("a block of days is cut short")
	}
	return block
}

// startedBy returns a test that every document passes that starts by the given time, and few others.
func (x *index) startedBy(at temporal.Instant) func(num uint32) bool {
	day, blocks := dayNumber(at), make([][]byte, 0, x.docs/daysPerBlock+1)
	return func(num uint32) bool {
		number := num / daysPerBlock
		for len(blocks) <= int(number) {
			blocks = append(blocks, nil)
		}
		if blocks[number] == nil {
			blocks[number] = x.tx.dayBlock(x.name, number)
		}
		return binary.BigEndian.Uint16(blocks[number][num%daysPerBlock*2:]) <= day
	}
}
