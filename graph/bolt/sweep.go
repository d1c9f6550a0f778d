package bolt

import "bytes"

// sweep yields the committed rows whose keys have the prefix, from the first that is not below key. It needs no cursor
// of bbolt's, which would find each page a second time.
func (t *table) sweep(prefix, key []byte, yield func(key, value []byte) bool) {
	t.verifyNeighbour(t.tree.below(key)) // a row whose key is damaged may lie just outside either end of the range
	leaf := t.tree.leaf
	for i, _ := leaf.search(key); leaf != nil; leaf, i = t.tree.after(leaf), 0 {
		for ; i < leaf.count(); i++ {
			r := leaf.row(i)
			if !bytes.HasPrefix(r.key, prefix) {
				t.verifyNeighbour(r)
				return
			}
			if !yield(r.key, t.verified(r.key, r.value)) {
				return
			}
		}
	}
}

// after returns the leaf that follows the given one, or nil. Other reads may have moved the tree since.
func (t *tree) after(leaf page) page {
	if leaf.count() == 0 {
		return nil
	}
	if t.descend(leaf.key(0)); t.leaf.id() != leaf.id() {
		damaged("the page %d is not where its keys belong", leaf.id())
	}
	next := t.neighbour(+1)
	if next != nil && bytes.Compare(next.key(0), leaf.key(0)) <= 0 {
		damaged("the page %d is out of order", next.id())
	}
	return next
}
