package derive

import (
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/argon2"

	"github.com/yore/yore/graph"
)

// A Trace is a mark that is made from purged words. Every machine must be able to test text against it, and so can
// whoever guesses at the words. A tombstone therefore bears it only sealed: salted, and slow to work out.
type Trace struct {
	// Gate is borne as it is, and tells no more than an id or a length. Text that passes no gate needs no seal.
	Gate graph.Key
	Mark graph.Key
}

// sealKiB is the memory that one seal fills. A purge pays for one for each sentence, which keeps it this small.
const sealKiB = 256

// Sealed returns the mark for a tombstone with the given salt.
func (t Trace) Sealed(salt string) graph.Key {
	sum := argon2.IDKey([]byte(graph.KeyBytes(t.Mark)), []byte(salt), 1, sealKiB, 1, 8)
	return graph.Key(max(binary.BigEndian.Uint64(sum), 1))
}

// bears reports whether a tombstone in scope has any of the traces. Those of the first release have them unsealed.
func (y TombstoneSet) bears(scope graph.Scope, traces ...Trace) bool {
	return slices.ContainsFunc(traces, func(t Trace) bool {
		return y.Has(scope, t.Mark) || slices.ContainsFunc(y[ScopedKey{scope, t.Gate}].salts, func(salt string) bool {
			return y.Has(scope, t.Sealed(salt))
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
