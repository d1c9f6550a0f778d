package bolt

import (
	"os"
	"sync"
)

// Each transaction maps the file anew, so its first touch of a page is a fault, which maps the pages around it too
// and costs several times as much as a read. A short transaction visits scattered pages, so it reads them instead.
const (
	pagesPerSlab = 32
	mostCopies   = 2048 // a longer transaction goes on in the map, which takes no memory of its own
)

type slab [pagesPerSlab][pageSize]byte

var slabs = sync.Pool{New: func() any { return new(slab) }}

// copies are the pages that one transaction has read from the file.
type copies struct {
	file  *os.File
	pages map[uint64]page
	slabs []*slab
}

func newCopies(file *os.File) *copies { return &copies{file: file, pages: map[uint64]page{}} }

// page returns nil if the map is to be used: for one that overflows, for one too many, and if c is nil.
func (c *copies) page(id uint64) page {
	if c == nil {
		return nil
	}
	p, ok := c.pages[id]
	if n := len(c.pages); !ok && n < mostCopies {
		if n%pagesPerSlab == 0 {
			c.slabs = append(c.slabs, slabs.Get().(*slab))
		}
		p = c.slabs[n/pagesPerSlab][n%pagesPerSlab][:]
		if _, err := c.file.ReadAt(p, int64(id)*pageSize); err != nil || p.span() != 1 {
			p = nil
		}
		c.pages[id] = p
	}
	return p
}

// release ends the life of the pages.
func (c *copies) release() {
	for _, s := range c.slabs {
		slabs.Put(s)
	}
}
