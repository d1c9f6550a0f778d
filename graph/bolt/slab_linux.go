package bolt

import "syscall"

// spareSlabs are kept for the next transactions: as many as a few can use at once.
var spareSlabs = make(chan []byte, 4*mostCopies/pagesPerSlab)

// takeSlab returns memory for pages, or nil. It comes from the system ready for use, because a process that lives for
// one recall would spend more on faults and on collecting a heap this large than on reading the pages.
func takeSlab() []byte {
	select {
	case slab := <-spareSlabs:
		return slab
	default:
	}
	const flags = syscall.MAP_ANON | syscall.MAP_PRIVATE | syscall.MAP_POPULATE
	slab, _ := syscall.Mmap(-1, 0, pagesPerSlab*pageSize, syscall.PROT_READ|syscall.PROT_WRITE, flags)
	return slab
}

func returnSlab(slab []byte) {
	select {
	case spareSlabs <- slab:
	default:
		_ = syscall.Munmap(slab) // fails only for memory that Mmap did not give
	}
}
