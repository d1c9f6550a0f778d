package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"iter"
	"maps"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/yore/yore/graph"
)

// The tables, each a bucket. Keys are big-endian, and those of a scope's rows begin with the scope's number. The
// pending, episode, passage, fact and entity tables are [bundled].
const (
	metaTable    = iota // the format version and the head
	logTable            // seq → record
	pendingTable        // seq → scope, failure, tries
	scopeTable          // name → number, row
	episodeTable        // scope, id → row
	passageTable        // scope, number → row
	factTable           // scope, number → row
	entityTable         // scope, entity, … → its edges and the pages of its timelines, which change together
	segmentTable        // scope, index → its segments; scope, index, block → the first days of its documents
	postingTable        // segment, first term → a block of postings; 0, seq → a spare of a record
	spaceTable          // scope, name → number, count
	vectorTable         // scope, space, passage → vector
	sketchTable         // scope, space, block → the sketches of its vectors
	tableCount
)

var tableNames = [tableCount][]byte{
	[]byte("meta"), []byte("log"), []byte("pending"), []byte("scopes"), []byte("episodes"), []byte("passages"),
	[]byte("facts"), []byte("entities"), []byte("segments"), []byte("postings"), []byte("spaces"), []byte("vectors"),
	[]byte("sketches"),
}

// A tx is a [graph.Writer] on one bbolt transaction, or a [graph.Reader] of an empty store if there is none.
type tx struct {
	btx      *bbolt.Tx
	image    *image
	tables   [tableCount]*table
	bundleds [tableCount]*bundled
	scopes   map[graph.Scope]scopeRecord
	unmerged map[string]*memIndex // what this transaction adds to each index
	lookups  map[lookup][]postings
}

var _ graph.Writer = (*tx)(nil)

func newTx(btx *bbolt.Tx) *tx {
	t := &tx{btx: btx, scopes: map[graph.Scope]scopeRecord{}, unmerged: map[string]*memIndex{}}
	if btx != nil {
		t.image = imageOf(btx.DB())
		t.image.thorough = btx.Writable()
	}
	return t
}

func (t *tx) table(id int) *table {
	if t.tables[id] == nil {
		t.tables[id] = &table{name: tableNames[id], seed: crc32.ChecksumIEEE(tableNames[id])}
		if t.btx != nil {
			t.tables[id].open(t.btx, t.image, fill(id))
		}
	}
	return t.tables[id]
}

// fill returns how full a page of a table is left when it is split.
func fill(id int) float64 {
	switch id {
	case entityTable, episodeTable: // rows arrive in no order
		return 0.7
	case factTable: // rows are appended, and some grow by a version
		return 0.9
	}
	return 1
}

// flush writes what the transaction has held back.
func (t *tx) flush() error {
	for _, b := range t.bundleds {
		if b == nil {
			continue
		}
		if err := b.flush(); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.unmerged)) {
		if err := t.index([]byte(name)).add(t.unmerged[name]); err != nil {
			return err
		}
	}
	return nil
}

// A table is a bucket whose values end in a checksum of its name, key and value. Its tree admits every key before
// bbolt sees it.
type table struct {
	name   []byte
	seed   uint32
	tree   *tree
	bucket *bbolt.Bucket // nil in an empty store
	lookup *bbolt.Cursor // spares get an allocation
	dirty  bool          // this transaction has changed it, so the tree no longer has all of it
}

func (t *table) open(btx *bbolt.Tx, im *image, fill float64) {
	if t.tree, t.bucket = im.tree(t.name), btx.Bucket(t.name); t.tree == nil || t.bucket == nil {
		damaged("the table %q is missing", t.name)
	}
	t.lookup, t.bucket.FillPercent = t.bucket.Cursor(), fill
}

const checksumSize = crc32.Size

func checksum(seed uint32, key, value []byte) uint32 {
	return crc32.Update(crc32.Update(seed, crc32.IEEETable, key), crc32.IEEETable, value)
}

// verified returns a value without its checksum.
func (t *table) verified(key, sealed []byte) []byte {
	n := len(sealed) - checksumSize
	if n < 0 || checksum(t.seed, key, sealed[:n]) != binary.BigEndian.Uint32(sealed[n:]) {
		damaged("a checksum fails in the table %q, at the key %.32x", t.name, key)
	}
	return sealed[:n:n]
}

// get returns the value at key, or nil. It is valid until the transaction ends.
func (t *table) get(key []byte) []byte {
	if t.bucket == nil {
		return nil
	}
	from := t.tree.from(key)
	found, sealed := from.key, from.value
	if t.dirty {
		t.tree.admit(key)
		found, sealed = t.lookup.Seek(key)
	}
	if bytes.Equal(found, key) {
		return t.verified(key, sealed)
	}
	// A row whose key is damaged looks absent, but lies next to where it should.
	t.verifyNeighbour(t.tree.below(key))
	t.verifyNeighbour(from)
	return nil
}

func (t *table) verifyNeighbour(stored row) {
	if stored.key != nil && !bytes.Equal(stored.key, formatKey) {
		t.verified(stored.key, stored.value)
	}
}

// from yields the rows whose keys have the prefix, from the first that is not below start.
func (t *table) from(prefix, start []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if t.bucket == nil {
			return
		}
		if !t.dirty {
			t.sweep(prefix, start, yield)
			return
		}
		t.verifyNeighbour(t.tree.below(start))
		t.tree.admit(start)
		c := t.bucket.Cursor()
		key, sealed := c.Seek(start)
		for ; key != nil && bytes.HasPrefix(key, prefix); key, sealed = c.Next() {
			if !yield(key, t.verified(key, sealed)) {
				return
			}
			t.tree.admit(key)
		}
		t.verifyNeighbour(row{key, sealed})
	}
}

// first returns the first row of a scan, or nils.
func first(rows iter.Seq2[[]byte, []byte]) (key, value []byte) {
	for key, value = range rows {
		break
	}
	return key, value
}

// A row is a key and a value to be written.
type row struct{ key, value []byte }

// inOrder returns rows by their keys. Of rows with one key, it keeps the last.
func inOrder(rows []row) []row {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(bytes.Compare(rows[a].key, rows[b].key), a-b) })
	sorted := make([]row, 0, len(rows))
	for n, i := range order {
		if n+1 == len(order) || !bytes.Equal(rows[i].key, rows[order[n+1]].key) {
			sorted = append(sorted, rows[i])
		}
	}
	return sorted
}

// put writes rows, and takes them over. It sorts them, because bbolt splits pages only at the commit, which makes
// many insertions in any other order quadratic.
func (t *table) put(rows ...row) error {
	for _, r := range inOrder(rows) {
		t.dirty = true
		t.tree.descend(r.key)
		sealed := binary.BigEndian.AppendUint32(r.value, checksum(t.seed, r.key, r.value))
		if err := t.bucket.Put(r.key, sealed); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) delete(keys ...[]byte) error {
	for _, key := range keys {
		t.dirty = true
		t.tree.admitRemoval(key)
		if err := t.bucket.Delete(key); err != nil {
			return err
		}
	}
	return nil
}

// A key is built by appending. Each step copies, so that a prefix can be shared.
type key []byte

func (k key) grown(n int) key { return append(make(key, 0, len(k)+n), k...) }

func (k key) byte(b byte) key { return append(k.grown(1), b) }

func (k key) uint32(n uint32) key { return binary.BigEndian.AppendUint32(k.grown(4), n) }

func (k key) uint64(n uint64) key { return binary.BigEndian.AppendUint64(k.grown(8), n) }

func (k key) string(s string) key { return append(k.grown(len(s)), s...) }
