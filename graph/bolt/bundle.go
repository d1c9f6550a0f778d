package bolt

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"

	"github.com/yore/yore/graph/internal/codec"
)

// bundleBytes lets four bundles share a page, since bbolt splits no page that has fewer than five values.
const bundleBytes = pageSize/4 - 64

// A bundle is a run of rows in order. Each has three numbers: how many bytes of its key are those of the key before,
// how many follow, and the size of its value. Then come the rest of the key, and the value.
type bundle []byte

// next returns the first row, and the rows after it.
func (b bundle) next() (shared int, rest, value []byte, others bundle) {
	c := codec.Codec{Data: b, Reading: true}
	n, restSize, valueSize := c.Uvarint(), c.Uvarint(), c.Uvarint()
	rest, value = c.Take(restSize), c.Take(valueSize)
	return int(min(n, math.MaxInt32)), rest, value, c.Data
}

// firstKey returns nil for an empty bundle.
func (b bundle) firstKey() (key []byte) {
	if len(b) > 0 {
		_, key, _, _ = b.next()
	}
	return key
}

// skip passes the rows whose keys are below start. It returns the others, and how many bytes the last one that it
// passed has in common with start. The next one shares no more than those, so start can stand in for its key.
func (b bundle) skip(start []byte) (others bundle, common int) {
	for len(b) > 0 {
		shared, rest, _, after := b.next()
		if shared < common {
			break
		} else if shared == common {
			n := sharedBytes(rest, start[common:])
			if common+n == len(start) || n < len(rest) && rest[n] > start[common+n] {
				break
			}
			common += n
		}
		b = after
	}
	return b, common
}

// from yields the rows whose keys are not below start, each key in the same memory as the one before.
func (b bundle) from(start []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		b, common := b.skip(start)
		key := append(make([]byte, 0, 64), start[:common]...)
		for len(b) > 0 {
			shared, rest, value, after := b.next()
			if shared > len(key) || len(rest) == 0 || shared < len(key) && rest[0] <= key[shared] {
				damaged("a bundle of rows is malformed")
			}
			if key, b = append(key[:shared], rest...), after; !yield(key, value) {
				return
			}
		}
	}
}

// A bundler makes a bundle.
type bundler struct {
	bundle
	last []byte
}

func (b *bundler) add(key, value []byte) {
	shared := sharedBytes(b.last, key)
	for _, n := range [...]int{shared, len(key) - shared, len(value)} {
		b.bundle = binary.AppendUvarint(b.bundle, uint64(n))
	}
	b.bundle = append(append(b.bundle, key[shared:]...), value...)
	b.last = append(b.last[:shared], key[shared:]...)
}

// take returns the bundle, with room for its checksum, and starts another.
func (b *bundler) take() bundle {
	made := append(make(bundle, 0, len(b.bundle)+checksumSize), b.bundle...)
	b.bundle, b.last = b.bundle[:0], b.last[:0]
	return made
}

func sharedBytes(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// merge adds the rows of old, with the changes applied. The changes are in order, and a nil value removes its row.
func (b *bundler) merge(old bundle, changes []row) {
	apply := func() {
		if change := changes[0]; change.value != nil {
			b.add(change.key, change.value)
		}
		changes = changes[1:]
	}
	for key, value := range old.from(nil) {
		for len(changes) > 0 && bytes.Compare(changes[0].key, key) < 0 {
			apply()
		}
		if len(changes) == 0 || !bytes.Equal(changes[0].key, key) {
			b.add(key, value)
		}
	}
	for len(changes) > 0 {
		apply()
	}
}

// cut returns b in even parts of no more than about bundleBytes. Each has a key that is above its rows, and not above
// those of the next part. The last part's is bound.
func (b bundle) cut(bound []byte) (parts []row) {
	if len(b) <= bundleBytes {
		return []row{{bound, b}}
	}
	share := len(b) / (len(b)/bundleBytes + 1)
	var part bundler
	for key, value := range b.from(nil) {
		if size := len(part.bundle); size >= share || size > 0 && size+len(value) > bundleBytes {
			between := bytes.Clone(key[:sharedBytes(part.last, key)+1])
			parts = append(parts, row{between, part.take()})
		}
		part.add(key, value)
	}
	return append(parts, row{bound, part.take()})
}
