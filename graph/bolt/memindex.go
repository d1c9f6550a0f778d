package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
)

// asideFrom is how many additions are worth a goroutine.
const asideFrom = 256

// A memIndex is what one transaction adds to an index. Wait for adding before reading it.
type memIndex struct {
	adding       sync.WaitGroup
	terms        map[string]*postings
	order        []orderedPostings
	unsorted     bool
	docs, length uint64

	// Most terms occur once or twice, so their postings are cut from larger pieces.
	spare      []postings
	spareBytes []byte
}

type orderedPostings struct {
	head uint64 // the first bytes of the term, which decide nearly every comparison
	*postings
}

func (t *tx) memIndex(name key) *memIndex {
	if t.unmerged[string(name)] == nil {
		t.unmerged[string(name)] = &memIndex{terms: map[string]*postings{}}
	}
	return t.unmerged[string(name)]
}

// extend calls add, which makes n additions. Many are made beside the transaction, since they need no page of it.
func (m *memIndex) extend(n int, add func()) {
	if m.adding.Wait(); n < asideFrom {
		add()
		return
	}
	m.adding.Go(func() {
		add()
		m.sort()
	})
}

func (m *memIndex) postings(term string) *postings {
	if p := m.terms[term]; p != nil {
		return p
	}
	const piece, firstPostings = 64, 8
	size := len(term) + firstPostings
	if len(m.spare) == 0 {
		m.spare = make([]postings, piece)
	}
	if len(m.spareBytes) < size {
		m.spareBytes = make([]byte, piece*size)
	}
	p, n := &m.spare[0], copy(m.spareBytes, term)
	p.term, p.data = m.spareBytes[:n:n], m.spareBytes[n:n:size]
	m.spare, m.spareBytes = m.spare[1:], m.spareBytes[size:]

	var head [8]byte
	copy(head[:], term)
	m.terms[term], m.unsorted = p, true
	m.order = append(m.order, orderedPostings{binary.BigEndian.Uint64(head[:]), p})
	return p
}

func (m *memIndex) sort() {
	if !m.unsorted {
		return
	}
	m.unsorted = false
	slices.SortFunc(m.order, func(a, b orderedPostings) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return bytes.Compare(a.term, b.term)
	})
}

func (m *memIndex) sorted(yield func(postings) bool) {
	m.sort()
	for _, p := range m.order {
		if !yield(*p.postings) {
			return
		}
	}
}
