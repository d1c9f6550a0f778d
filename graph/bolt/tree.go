package bolt

import (
	"bytes"
	"sort"
)

// A page is one of bbolt's, with those that it overflows into: a header, a list of elements, their keys and values.
type page []byte

const (
	pageHeaderSize = 16
	elementSize    = 16

	branchPage   = 0x01
	leafPage     = 0x02
	freelistPage = 0x10
)

func (p page) id() uint64   { return native.Uint64(p) }
func (p page) kind() uint16 { return native.Uint16(p[8:]) }
func (p page) count() int   { return int(native.Uint16(p[10:])) }
func (p page) span() uint64 { return uint64(native.Uint32(p[12:])) + 1 }

// bounds returns where an element's key begins, where its value does, and where that ends.
func (p page) bounds(i int) (key, value, end uint64) {
	at := pageHeaderSize + i*elementSize
	e := p[at : at+elementSize]
	if p.kind() == branchPage {
		key = uint64(at) + uint64(native.Uint32(e))
		end = key + uint64(native.Uint32(e[4:]))
		return key, end, end
	}
	key = uint64(at) + uint64(native.Uint32(e[4:]))
	value = key + uint64(native.Uint32(e[8:]))
	return key, value, value + uint64(native.Uint32(e[12:]))
}

func (p page) key(i int) []byte {
	key, value, _ := p.bounds(i)
	return p[key:value:value]
}

func (p page) row(i int) row {
	key, value, end := p.bounds(i)
	return row{p[key:value:value], p[value:end:end]}
}

func (p page) child(i int) uint64 { return native.Uint64(p[pageHeaderSize+i*elementSize+8:]) }

// size returns how many bytes a branch or a leaf fills. bbolt leaves no gaps, so a damaged count, offset or length
// shows. The other methods are safe only on a page that is ok.
func (p page) size() (_ int, ok bool) {
	filled := uint64(pageHeaderSize + p.count()*elementSize)
	if p.kind() != branchPage && p.kind() != leafPage || filled > uint64(len(p)) {
		return 0, false
	}
	for i := range p.count() {
		key, value, end := p.bounds(i)
		if key != filled || value == key {
			return 0, false
		}
		filled = end
	}
	return int(filled), filled <= uint64(len(p))
}

func (p page) sorted() bool {
	for i := 1; i < p.count(); i++ {
		if bytes.Compare(p.key(i-1), p.key(i)) >= 0 {
			return false
		}
	}
	return true
}

// search returns the place of the first key that is not below key, and whether it is key.
func (p page) search(key []byte) (int, bool) {
	return sort.Find(p.count(), func(i int) int { return bytes.Compare(key, p.key(i)) })
}

// A tree goes ahead of bbolt's cursors through a table's committed pages, and checks those that they will visit. A
// cursor would follow a cycle until the stack overflows, and take a stale or a shortened page at its word.
type tree struct {
	image       *image
	root        page
	path        []step // from the root to the leaf
	leaf        page
	first, last []byte // the leaf's keys, if it has any
}

type step struct {
	page  page
	child int
}

const deepest = 64 // each level at least doubles the pages

// descend goes to the leaf where key belongs.
func (t *tree) descend(key []byte) {
	if t.first != nil && bytes.Compare(t.first, key) <= 0 && bytes.Compare(key, t.last) <= 0 {
		return
	}
	depth, p := len(t.path), t.root
	for t.path = t.path[:0]; p.kind() == branchPage && len(t.path) < deepest; {
		i, found := p.search(key)
		if !found && i > 0 {
			i--
		}
		t.path, p = append(t.path, step{p, i}), t.child(p, i)
	}
	if t.path = append(t.path, step{page: p}); p.kind() != leafPage || depth != 0 && depth != len(t.path) {
		damaged("the page %d is at the wrong depth", p.id())
	}
	if t.leaf = p; p.count() > 0 {
		t.first, t.last = p.key(0), p.key(p.count()-1)
	}
}

// child follows a branch, which names the first key of each of its children.
func (t *tree) child(branch page, i int) page {
	p := t.image.node(branch.child(i))
	if !bytes.Equal(p.key(0), branch.key(i)) ||
		t.image.thorough && i+1 < branch.count() && bytes.Compare(p.key(p.count()-1), branch.key(i+1)) >= 0 {
		damaged("the page %d does not belong under the page %d", p.id(), branch.id())
	}
	return p
}

// neighbour returns the leaf before (-1) or after (+1) the current one, or nil.
func (t *tree) neighbour(side int) page {
	for level := len(t.path) - 2; level >= 0; level-- {
		p := t.sibling(level, side)
		if p == nil {
			continue
		}
		for level++; level < len(t.path)-1 && p.kind() == branchPage; level++ {
			p = t.child(p, max(0, -side*(p.count()-1)))
		}
		if level != len(t.path)-1 || p.kind() != leafPage {
			damaged("the page %d is at the wrong depth", p.id())
		}
		return p
	}
	return nil
}

// sibling returns the page beside the one that the path takes below a level, or nil.
func (t *tree) sibling(level, side int) page {
	if at := t.path[level]; at.child+side >= 0 && at.child+side < at.page.count() {
		return t.child(at.page, at.child+side)
	}
	return nil
}

// admit checks the pages that a cursor visits to seek key, and to take a step either way from there.
func (t *tree) admit(key []byte) {
	t.descend(key)
	if bytes.Compare(key, t.first) <= 0 {
		t.neighbour(-1)
	}
	if bytes.Compare(key, t.last) >= 0 {
		t.neighbour(+1)
	}
}

// admitRemoval also checks the pages that a commit may merge with those that have lost key.
func (t *tree) admitRemoval(key []byte) {
	t.descend(key)
	for _, side := range []int{-1, +1} {
		t.neighbour(side)
		for level := range len(t.path) - 1 {
			t.sibling(level, side)
		}
	}
}

// from returns the first committed row that is not below key, as it is stored.
func (t *tree) from(key []byte) row {
	t.descend(key)
	if i, _ := t.leaf.search(key); i < t.leaf.count() {
		return t.leaf.row(i)
	} else if next := t.neighbour(+1); next != nil {
		return next.row(0)
	}
	return row{}
}

// below returns the last committed row that is below key, as it is stored.
func (t *tree) below(key []byte) row {
	t.descend(key)
	if i, _ := t.leaf.search(key); i > 0 {
		return t.leaf.row(i - 1)
	} else if previous := t.neighbour(-1); previous != nil {
		return previous.row(previous.count() - 1)
	}
	return row{}
}
