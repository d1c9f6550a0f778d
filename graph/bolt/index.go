package bolt

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/yore/yore/graph/internal/codec"
)

// An index maps terms to ascending lists of numbers. A B-tree would rewrite a page for each term of each commit, so
// instead a commit adds one immutable, sorted segment, and segments of like size are merged.
type index struct {
	tx   *tx
	name key // scope and kind
	manifest
}

type manifest struct {
	docs, length uint64 // how many documents, and how many terms in all
	segments     []segment
}

// A segment's blocks have the keys index, id and first term.
type segment struct {
	id   uint32
	size int
}

const (
	blockBytes = pageSize/2 - 128 // bbolt keeps at least two values on a page
	mergeWidth = 8                // so many segments of one tier become one
	mergeBytes = 32 << 20         // no merge reads more, which bounds the time that it holds the store
)

func (t *tx) index(name key) *index {
	x := &index{tx: t, name: name}
	if value := t.table(segmentTable).get(name); value != nil {
		codec.Decode(value, &x.manifest, layManifest)
	}
	return x
}

// A postings is the numbers of one term. Each is stored as its distance from the one before, then the payload that
// the index gives it.
type postings struct {
	term        []byte
	count, last uint64
	data        []byte
}

func (p *postings) add(num uint64) {
	p.data = binary.AppendUvarint(p.data, num-p.last)
	p.count, p.last = p.count+1, num
}

// extend appends postings whose numbers are no lower.
func (p *postings) extend(more postings) {
	lowest, size := binary.Uvarint(more.data)
	p.data = append(binary.AppendUvarint(p.data, lowest-p.last), more.data[size:]...)
	p.count, p.last = p.count+more.count, more.last
}

func layPostings(c *codec.Codec, p *postings) {
	layBytes(c, &p.term)
	codec.Number(c, &p.count)
	codec.Number(c, &p.last)
	layBytes(c, &p.data)
}

// bytes reads without copying.
func layBytes(c *codec.Codec, v *[]byte) {
	size := len(*v)
	if codec.Number(c, &size); c.Reading {
		*v = c.Take(uint64(size))
	} else {
		c.Data = append(c.Data, *v...)
	}
}

// lookup returns the postings of each term in each segment that has it, oldest first. It takes the terms in order, so
// that those in one block share a pass over it.
func (x *index) lookup(terms []string) [][]postings {
	found, order := make([][]postings, len(terms)), make([]int, len(terms))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(terms[a], terms[b]) })
	for _, s := range x.segments {
		prefix, block := x.name.uint32(s.id), blockReader{}
		for _, i := range order {
			if !block.seek(terms[i]) && terms[i] >= block.until {
				block = x.blockOf(prefix, terms[i])
			}
			if block.term != nil && string(block.term) == terms[i] {
				found[i] = append(found[i], block.postings)
			}
		}
	}
	return found
}

// A blockReader steps through the postings of a block.
type blockReader struct {
	postings
	rest  []byte
	until string // the next block's first term, once that is known
}

// aboveAllTerms is no UTF-8, and longer than a tag.
const aboveAllTerms = "\xff\xff\xff\xff\xff\xff\xff\xff\xff"

// seek moves on to the first term that is not below the given one, and reports whether there is one.
func (r *blockReader) seek(term string) bool {
	c := codec.Codec{Data: r.rest, Reading: true}
	for (r.term == nil || string(r.term) < term) && len(c.Data) > 0 {
		layPostings(&c, &r.postings)
	}
	r.rest = c.Data
	return r.term != nil && string(r.term) >= term
}

// blockOf returns the block of a segment in which a term belongs, read up to that term. Segments change only at the
// commit.
func (x *index) blockOf(segment key, term string) (block blockReader) {
	blocks, above := x.tx.table(postingTable), segment.string(term+"\x00")
	if stored := blocks.tree.below(above); bytes.HasPrefix(stored.key, segment) {
		block.rest = blocks.verified(stored.key, stored.value)
	} else {
		blocks.verifyNeighbour(stored)
	}
	if !block.seek(term) {
		next := blocks.tree.from(above)
		blocks.verifyNeighbour(next) // if its key is damaged, it may be the right one
		if block.until = aboveAllTerms; bytes.HasPrefix(next.key, segment) {
			block.until = string(next.key[len(segment):])
		}
	}
	return block
}

// add writes a transaction's additions as a segment.
func (x *index) add(m *memIndex) error {
	m.adding.Wait()
	x.docs, x.length = x.docs+m.docs, x.length+m.length
	if err := x.write(len(x.segments), m.sorted); err != nil {
		return err
	}
	for from := x.mergeable(); from < len(x.segments); from = x.mergeable() {
		if err := x.write(from, x.merged(x.segments[from:])); err != nil {
			return err
		}
	}
	return x.tx.table(segmentTable).put(row{x.name, codec.Encode(&x.manifest, layManifest)})
}

// mergeable returns where the run of latest segments begins that should become one, or the number of segments.
func (x *index) mergeable() int {
	tier := func(s segment) int { return bits.Len(uint(s.size/blockBytes)) / 3 }
	n := len(x.segments)
	from, size := n, 0
	for from > 0 && tier(x.segments[from-1]) <= tier(x.segments[n-1]) && size+x.segments[from-1].size <= mergeBytes {
		from, size = from-1, size+x.segments[from-1].size
	}
	if n-from >= mergeWidth || n-from >= 2 && (size > mergeBytes*3/4 || size < blockBytes) {
		return from
	}
	return n
}

// write puts a segment of the given postings in the place of the segments from the given one on.
func (x *index) write(from int, sorted iter.Seq[postings]) error {
	var fresh segment
	if n := len(x.segments); n > 0 {
		fresh.id = x.segments[n-1].id + 1
	}
	var blocks []row
	for p := range sorted {
		if n := len(blocks); n == 0 || len(blocks[n-1].value)+len(p.term)+len(p.data) > blockBytes {
			blocks = append(blocks, row{x.name.uint32(fresh.id).string(string(p.term)), make([]byte, 0, blockBytes+32)})
		}
		block := &blocks[len(blocks)-1]
		c := codec.Codec{Data: block.value}
		layPostings(&c, &p)
		fresh.size, block.value = fresh.size+len(c.Data)-len(block.value), c.Data
	}
	if len(blocks) == 0 {
		return nil
	}
	var stale [][]byte
	for _, s := range x.segments[from:] {
		prefix := x.name.uint32(s.id)
		for k := range x.tx.table(postingTable).from(prefix, prefix) {
			stale = append(stale, bytes.Clone(k))
		}
	}
	x.segments = append(x.segments[:from:from], fresh)
	if err := x.tx.table(postingTable).put(blocks...); err != nil {
		return err
	}
	return x.tx.table(postingTable).delete(stale...)
}

// A segmentReader steps through the postings of a segment.
type segmentReader struct {
	blocks [][]byte
	head   postings // its term is nil at the end
}

func (r *segmentReader) advance() {
	for len(r.blocks) > 0 && len(r.blocks[0]) == 0 {
		r.blocks = r.blocks[1:]
	}
	if r.head = (postings{}); len(r.blocks) > 0 {
		c := codec.Codec{Data: r.blocks[0], Reading: true}
		layPostings(&c, &r.head)
		r.blocks[0] = c.Data
	}
}

// merged yields the postings of consecutive segments, joined by term.
func (x *index) merged(segments []segment) iter.Seq[postings] {
	return func(yield func(postings) bool) {
		readers := make([]segmentReader, len(segments))
		for i, s := range segments {
			prefix := x.name.uint32(s.id)
			for _, block := range x.tx.table(postingTable).from(prefix, prefix) {
				readers[i].blocks = append(readers[i].blocks, block)
			}
			readers[i].advance()
		}
		for joined := (postings{}); ; {
			joined = postings{data: joined.data[:0]}
			for i := range readers {
				if term := readers[i].head.term; term != nil && (joined.term == nil || bytes.Compare(term, joined.term) < 0) {
					joined.term = term
				}
			}
			for i := range readers {
				if r := &readers[i]; r.head.term != nil && bytes.Equal(r.head.term, joined.term) {
					joined.extend(r.head)
					r.advance()
				}
			}
			if joined.term == nil || !yield(joined) {
				return
			}
		}
	}
}
