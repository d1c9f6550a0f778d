package bolt

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"sort"
)

// A bundled table keeps its rows in bundles, because they are hardly larger than what bbolt and a checksum add to a
// value. A row is in the first bundle whose key is above its own. Its methods mirror those of a [table].
//
// Changes wait for the commit, so that a bundle is given to bbolt once however often it changes.
type bundled struct {
	stored *table
	edited map[string]run // by the key of the stored bundle
}

// A run is the bundles that stand in the place of a stored one: itself, or what this transaction has made of it.
type run []row

// lastBound is the key of the last bundle, and above that of every row.
var lastBound = []byte{0xff}

func (r run) bound() []byte { return r[len(r)-1].key }

// index returns which of the bundles a key belongs in.
func (r run) index(k []byte) int {
	return sort.Search(len(r)-1, func(i int) bool { return bytes.Compare(r[i].key, k) > 0 })
}

func (t *tx) bundled(id int) *bundled {
	if t.bundleds[id] == nil {
		t.bundleds[id] = &bundled{t.table(id), map[string]run{}}
	}
	return t.bundleds[id]
}

// run takes a bundle as it is stored, or none for the end of the table.
func (b *bundled) run(stored row) run {
	bound := stored.key
	if bound == nil {
		bound = lastBound
	}
	if edited := b.edited[string(bound)]; edited != nil {
		return edited
	} else if stored.key == nil {
		return run{{key: bound}}
	}
	return run{{bound, b.stored.verified(bound, stored.value)}}
}

// runOf returns the run in which a key belongs.
func (b *bundled) runOf(k []byte) run {
	if b.stored.tree == nil {
		return b.run(row{})
	}
	above := append(append(make([]byte, 0, 64), k...), 0)
	r := b.run(b.stored.tree.from(above))
	if lowest := bundle(r[0].value).firstKey(); lowest == nil || bytes.Compare(k, lowest) < 0 {
		b.stored.verifyNeighbour(b.stored.tree.below(above)) // if its key is damaged, it may be the right one
	}
	return r
}

// runBefore returns nil for the first.
func (b *bundled) runBefore(r run) run {
	if b.stored.tree != nil {
		if below := b.stored.tree.below(r.bound()); below.key != nil {
			return b.run(below)
		}
	}
	return nil
}

func (b *bundled) get(k key) []byte {
	r := b.runOf(k)
	for found, value := range bundle(r[r.index(k)].value).from(k) {
		if bytes.Equal(found, k) {
			return value
		}
		break
	}
	return nil
}

// from yields keys that are valid until it yields the next.
func (b *bundled) from(prefix, start key) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for bytes.HasPrefix(start, prefix) && !bytes.Equal(start, lastBound) {
			r := b.runOf(start)
			holder := r[r.index(start)]
			for k, value := range bundle(holder.value).from(start) {
				if !bytes.HasPrefix(k, prefix) || !yield(k, value) {
					return
				}
			}
			start = holder.key
		}
	}
}

// before yields, backwards, the rows whose keys have the prefix, from the last that is below end. A key is valid until
// it yields the next.
func (b *bundled) before(prefix, end key) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		var (
			found []row // since a bundle can only be read forwards
			keys  []byte
		)
		for r := b.runOf(end); r != nil; r = b.runBefore(r) {
			for _, holder := range slices.Backward(r[:r.index(end)+1]) {
				found, keys = found[:0], keys[:0]
				for k, value := range bundle(holder.value).from(prefix) {
					if bytes.Compare(k, end) >= 0 {
						break
					}
					keys = append(keys, k...)
					found = append(found, row{keys[len(keys)-len(k):], value})
				}
				for _, next := range slices.Backward(found) {
					if !yield(next.key, next.value) {
						return
					}
				}
				if lowest := bundle(holder.value).firstKey(); lowest != nil && bytes.Compare(lowest, prefix) < 0 {
					return
				}
			}
		}
	}
}

// put also removes the rows that have a nil value.
func (b *bundled) put(rows ...row) {
	var merged bundler
	for rows = inOrder(rows); len(rows) > 0; {
		r := b.runOf(rows[0].key)
		i := r.index(rows[0].key)
		n := 1
		for n < len(rows) && bytes.Compare(rows[n].key, r[i].key) < 0 {
			n++
		}
		merged.merge(r[i].value, rows[:n])
		b.edited[string(r.bound())], rows = slices.Replace(r, i, i+1, merged.take().cut(r[i].key)...), rows[n:]
	}
}

func (b *bundled) flush() error {
	var (
		filled  []row
		emptied [][]byte
	)
	for _, r := range b.edited {
		for _, part := range r {
			if len(part.value) > 0 {
				filled = append(filled, part)
			} else {
				emptied = append(emptied, part.key)
			}
		}
	}
	return cmp.Or(b.stored.put(filled...), b.stored.delete(emptied...))
}
