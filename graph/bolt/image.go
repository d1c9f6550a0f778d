package bolt

import (
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"os"
	"sort"
	"unsafe"

	"go.etcd.io/bbolt"
)

// bbolt checksums only its two headers, and believes the rest of its pages. This file and tree.go read those pages
// themselves, so that bbolt is never led to one that is damaged.

var native = binary.NativeEndian

const (
	headerPages = 2
	headerMagic = 0xed0cdaed
	sealOffset  = pageSize / 2 // in a header's page, and in another sector than the header
	sealSize    = 8 + 3*crc32.Size
)

// A header is bbolt's meta page: the state after one commit.
type header struct {
	directory, freelist uint64 // the pages that name the tables, and that list the free pages
	pages, commit       uint64
	seal                seal // zero if it has none
}

// A seal holds the checksums of the two structures that no row's checksum vouches for.
type seal struct{ directory, freelist uint32 }

func parseHeader(data []byte) (h header, ok bool) {
	sum := fnv.New64a()
	_, _ = sum.Write(data[16:72])
	if native.Uint32(data[16:]) != headerMagic || native.Uint64(data[72:]) != sum.Sum64() {
		return h, false
	}
	h = header{
		directory: native.Uint64(data[32:]), freelist: native.Uint64(data[48:]),
		pages: native.Uint64(data[56:]), commit: native.Uint64(data[64:]),
	}
	s := data[sealOffset:][:sealSize]
	if native.Uint64(s) == h.commit && native.Uint32(s[16:]) == crc32.ChecksumIEEE(s[:16]) {
		h.seal = seal{native.Uint32(s[8:]), native.Uint32(s[12:])}
	}
	return h, true
}

// latestHeader returns the later of the sound headers at the start of a file, and how many are sound.
func latestHeader(start []byte) (latest header, sound int) {
	for i := range headerPages {
		if h, ok := parseHeader(start[i*pageSize:]); ok && page(start[i*pageSize:]).id() == uint64(i) {
			if sound++; h.commit >= latest.commit {
				latest = h
			}
		}
	}
	return latest, sound
}

// A freelist is the ascending numbers of the pages that hold nothing, eight bytes each.
type freelist []byte

func parseFreelist(p page, id uint64) freelist {
	ids, count := p[pageHeaderSize:], uint64(p.count())
	if count == 0xffff {
		ids, count = ids[8:], native.Uint64(ids)
	}
	if p.id() != id || p.kind() != freelistPage || count > uint64(len(ids)/8) {
		damaged("its list of free pages is malformed")
	}
	return freelist(ids[:8*count])
}

func (f freelist) at(i int) uint64 { return native.Uint64(f[8*i:]) }

// hasAny reports whether one of the n pages from first on is free.
func (f freelist) hasAny(first, n uint64) bool {
	i := sort.Search(len(f)/8, func(i int) bool { return f.at(i) >= first })
	return i < len(f)/8 && f.at(i) < first+n
}

// verify checks a list that is the content of p.
func (f freelist) verify(p page, h header) {
	previous := uint64(headerPages - 1)
	for i := range len(f) / 8 {
		if f.at(i) <= previous || f.at(i) >= h.pages {
			damaged("its list of free pages is out of order")
		}
		previous = f.at(i)
	}
	if h.seal != (seal{}) && h.seal.freelist != crc32.ChecksumIEEE(p) || f.hasAny(p.id(), p.span()) {
		damaged("its list of free pages fails its checksum")
	}
}

// An image is the file's pages as of the last commit.
type image struct {
	header
	data     []byte
	copies   *copies // may be nil
	free     freelist
	thorough bool     // check the order of keys too, as a write needs
	checked  []uint64 // a bit for each page that has passed
}

// imageOf is valid until the map changes: when a transaction commits, or db is closed.
func imageOf(db *bbolt.DB) *image {
	start := (*byte)(unsafe.Add(nil, db.Info().Data)) //nolint:gosec // bbolt's map, which is no Go memory
	h, sound := latestHeader(unsafe.Slice(start, headerPages*pageSize))
	if sound < headerPages {
		// bbolt would go by the other one, which may hide the last commit, and the next write would destroy that.
		damaged("one of its two headers fails its checksum")
	}
	im := &image{header: h, data: unsafe.Slice(start, h.pages*pageSize), checked: make([]uint64, h.pages/64+1)}
	im.free = parseFreelist(im.extent(h.freelist), h.freelist)
	return im
}

// extent returns a page with those that it overflows into.
func (im *image) extent(id uint64) page {
	if id < headerPages || id >= im.pages {
		damaged("the page %d is outside the file", id)
	}
	if p := im.copies.page(id); p != nil {
		return p
	}
	p := page(im.data[id*pageSize:])
	if p.span() > im.pages-id {
		damaged("the page %d runs past the end of the file", id)
	}
	return p[:p.span()*pageSize]
}

// node returns a page of a tree.
func (im *image) node(id uint64) page {
	p := im.extent(id)
	if bit := uint64(1) << (id % 64); im.checked[id/64]&bit == 0 {
		if size, ok := p.size(); !ok || p.id() != id || p.count() == 0 || len(p)-size >= pageSize {
			damaged("the page %d is malformed", id)
		}
		if im.free.hasAny(id, p.span()) {
			damaged("the page %d is both in use and free", id)
		}
		if im.thorough && !p.sorted() {
			damaged("the keys of the page %d are out of order", id)
		}
		im.checked[id/64] |= bit
	}
	return p
}

func (im *image) directorySum() (sum uint32) {
	t := tree{image: im, root: im.node(im.directory)}
	for name := []byte{}; ; {
		t.descend(name)
		for _, at := range t.path {
			sum = crc32.Update(sum, crc32.IEEETable, at.page)
		}
		next := t.neighbour(+1)
		if next == nil {
			return sum
		}
		if string(next.key(0)) <= string(name) {
			damaged("its tables are out of order")
		}
		name = next.key(0)
	}
}

// tableRoot returns the first page of a table, given its entry in the directory.
func (im *image) tableRoot(entry []byte) page {
	const bucketHeaderSize = 16
	if len(entry) >= bucketHeaderSize && native.Uint64(entry) != 0 {
		return im.node(native.Uint64(entry))
	}
	if len(entry) >= bucketHeaderSize+pageHeaderSize { // a small table lies in its entry
		p := page(entry[bucketHeaderSize:])
		if size, ok := p.size(); ok && size == len(p) && p.kind() == leafPage && p.sorted() {
			return p
		}
	}
	damaged("its directory of tables is malformed")
	return nil
}

// tree returns the tree of a table, or nil if there is no such table.
func (im *image) tree(name []byte) *tree {
	directory := tree{image: im, root: im.node(im.directory)}
	found := directory.from(name)
	if string(found.key) != string(name) {
		return nil
	}
	return &tree{image: im, root: im.tableRoot(found.value)}
}

func (im *image) verifyDirectory() {
	if im.seal != (seal{}) && im.seal.directory != im.directorySum() {
		damaged("its directory of tables fails its checksum")
	}
}

func (im *image) verifyFreelist() { im.free.verify(im.extent(im.freelist), im.header) }

// writeSeal seals the last commit. It does not wait for the disk, since a commit is whole without its seal.
func (im *image) writeSeal(file *os.File) {
	s := native.AppendUint64(make([]byte, 0, sealSize), im.commit)
	s = native.AppendUint32(s, im.directorySum())
	s = native.AppendUint32(s, crc32.ChecksumIEEE(im.extent(im.freelist)))
	_, _ = file.WriteAt(native.AppendUint32(s, crc32.ChecksumIEEE(s)), int64(im.commit%headerPages)*pageSize+sealOffset)
}
