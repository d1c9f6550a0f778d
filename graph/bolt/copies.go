package bolt

import "os"

// Each transaction maps the file anew, so its first touch of a page is a fault, which maps the pages around it too
// and costs several times as much as a read. A short transaction visits scattered pages, so it reads them instead.
const (
	pagesPerSlab = 32
	mostCopies   = 2048 // a longer transaction goes on in the map, which takes no memory of its own
)

// copies are the pages that one transaction has read from the file.
type copies struct {
	file  *os.File
	slots map[uint64]uint16 // by page
	slabs [][]byte
}

func newCopies(file *os.File) *copies { return &copies{file: file, slots: map[uint64]uint16{}} }

// page returns nil if the map is to be used: for one that overflows, for one too many, and if c is nil.
func (c *copies) page(id uint64) page {
	if c == nil {
		return nil
	}
	slot, ok := c.slots[id]
	if !ok {
		slot, ok = c.read(id)
	}
	if !ok || c.at(slot).span() != 1 {
		return nil
	}
	return c.at(slot)
}

func (c *copies) at(slot uint16) page {
	return c.slabs[slot/pagesPerSlab][int(slot%pagesPerSlab)*pageSize:][:pageSize:pageSize]
}

func (c *copies) read(id uint64) (slot uint16, ok bool) {
	if slot = uint16(len(c.slots)); slot == mostCopies {
		return 0, false
	}
	if len(c.slots) == len(c.slabs)*pagesPerSlab {
		slab := takeSlab()
		if slab == nil {
			return 0, false
		}
		c.slabs = append(c.slabs, slab)
	}
	if _, err := c.file.ReadAt(c.at(slot), int64(id)*pageSize); err != nil {
		return 0, false // the map meets the same failure, and reports it
	}
	c.slots[id] = slot
	return slot, true
}

// release ends the life of the pages.
func (c *copies) release() {
	for _, slab := range c.slabs {
		returnSlab(slab)
	}
}
