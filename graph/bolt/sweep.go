package bolt

import "bytes"

// sweep yields the committed rows whose keys have the prefix: forwards (+1) from the first that is not below key, or
// backwards (-1) from the last that is. It needs no cursor of bbolt's, which would find each page a second time.
func (t *table) sweep(prefix, key []byte, side int, yield func(key, value []byte) bool) {
	// A row whose key is damaged may lie just outside either end of the range.
	if side < 0 {
		t.verifyNeighbour(t.tree.from(key))
	} else {
		t.verifyNeighbour(t.tree.below(key))
	}
	leaf := t.tree.leaf
	i, _ := leaf.search(key)
	i += min(side, 0)
	for {
		for ; 0 <= i && i < leaf.count(); i += side {
			r := leaf.row(i)
			if !bytes.HasPrefix(r.key, prefix) {
				t.verifyNeighbour(r)
				return
			}
			if !yield(r.key, t.verified(r.key, r.value)) {
				return
			}
		}
		if leaf = t.tree.beside(leaf, side); leaf == nil {
			return
		}
		i = max(0, -side*(leaf.count()-1))
	}
}

// beside returns the leaf before (-1) or after (+1) the given one, or nil. Other reads may have moved the tree since.
func (t *tree) beside(leaf page, side int) page {
	if leaf.count() == 0 {
		return nil
	}
	if t.descend(leaf.key(0)); t.leaf.id() != leaf.id() {
		damaged("the page %d is not where its keys belong", leaf.id())
	}
	next := t.neighbour(side)
	if next != nil && bytes.Compare(next.key(0), leaf.key(0)) != side {
		damaged("the page %d is out of order", next.id())
	}
	return next
}
