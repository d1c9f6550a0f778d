//go:build !linux

package bolt

import "sync"

type slabArray = [pagesPerSlab * pageSize]byte

var spareSlabs = sync.Pool{New: func() any { return new(slabArray) }}

func takeSlab() []byte { return spareSlabs.Get().(*slabArray)[:] }

func returnSlab(slab []byte) { spareSlabs.Put((*slabArray)(slab)) }
