package derive

import (
	"crypto/rand"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/crypto/argon2"

	"github.com/yore/yore/graph"
)

// A Trace is a mark that is made from purged words. Every machine must be able to test text against it, and so can
// whoever guesses at the words. A tombstone therefore bears it only sealed: salted, and slow to work out.
type Trace struct {
	// Gate is borne as it is, and tells no more than an id or a [shape]. Text that passes no gate needs no seal.
	Gate graph.Key
	Mark graph.Key
}

// shape returns the lengths of s and of its first words, and how many words it has. With the length alone, a few dozen
// purged sentences would make nearly every new one pay for a seal.
func shape(s string) string {
	const firstWords = 4
	lengths, words := binary.AppendUvarint(nil, uint64(len(s))), uint64(0)
	for word := range strings.FieldsSeq(s) {
		if words++; words <= firstWords {
			lengths = binary.AppendUvarint(lengths, uint64(len(word)))
		}
	}
	return string(binary.AppendUvarint(lengths, words))
}

// A Seal is how one purge hides its traces.
type Seal struct {
	Salt string `json:"salt"`
	KiB  int    `json:"kib"` // the memory that Argon2id fills for each
}

// The bounds of a seal's cost. New text that passes a gate pays it too, while the store is held.
const (
	leastKiB = 32
	mostKiB  = 1 << 10
	mostSalt = 64
	purgeKiB = 256 << 10 // shared by the traces of one purge
)

// NewSeal returns the dearest seal that a purge with so many traces can afford.
func NewSeal(traces int) Seal {
	return Seal{rand.Text(), min(max(purgeKiB/max(traces, 1), leastKiB), mostKiB)}
}

// Of returns the mark that a tombstone bears for t.
func (s Seal) Of(t Trace) graph.Key {
	kib, salt := min(max(s.KiB, leastKiB), mostKiB), s.Salt[:min(len(s.Salt), mostSalt)] // it may come from another store
	sum := argon2.IDKey([]byte(graph.KeyBytes(t.Mark)), []byte(salt), 1, uint32(kib), 1, 8)
	return graph.Key(max(binary.BigEndian.Uint64(sum), 1))
}

// bears reports whether a tombstone in scope has any of the traces. Those of the first release have them unsealed.
func (y TombstoneSet) bears(scope graph.Scope, traces ...Trace) bool {
	return slices.ContainsFunc(traces, func(t Trace) bool {
		return y.Has(scope, t.Mark) || slices.ContainsFunc(y[ScopedKey{scope, t.Gate}].seals, func(seal Seal) bool {
			return y.Has(scope, seal.Of(t))
		})
	})
}

// keysOf returns the keys by which to find the tombstones that may have the traces.
func keysOf(traces []Trace) (keys []graph.Key) {
	for _, t := range traces {
		keys = append(keys, t.Gate, t.Mark)
	}
	return keys
}
