package bolt

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/internal/codec"
)

const (
	scanBytes     = 1 << 20
	mostHeadBytes = 256
	// mostRecordBytes allows for an episode whose every byte needs the longest escape of JSON.
	mostRecordBytes = 16 * graph.MaxEpisodeBytes
)

// A wreck is a file of which nothing is trusted but checksums.
type wreck struct {
	file io.ReaderAt
	size int64
}

// read returns up to n bytes, with zeros for the pages that the disk cannot read.
func (w wreck) read(at, n int64) []byte {
	data := make([]byte, max(0, min(n, w.size-at)))
	for done := int64(0); done < int64(len(data)); {
		got, _ := w.file.ReadAt(data[done:], at+done)
		done += int64(got)
		done += pageSize - (at+done)%pageSize
	}
	return data
}

// A find is where an intact copy of a record lies. Free pages hold stale copies, and those of unfinished commits.
type find struct {
	seq   uint64
	at    int64
	size  int32
	inUse bool // its page belongs to the last commit
}

// scan visits every intact record and head, with its offset.
func (w wreck) scan(ctx context.Context, record func(find), head func(int64, graph.Head)) error {
	for start := int64(0); start < w.size && ctx.Err() == nil; start += scanBytes {
		window := w.read(start, scanBytes+pageSize)
		eachIndex(window, []byte(codec.RecordMark), func(i int) {
			at := start + int64(i)
			r, size, short := parseRecord(window[i:])
			for n := int64(len(window) - i); short && n < min(mostRecordBytes, w.size-at); {
				n *= 4
				r, size, short = parseRecord(w.read(at, n))
			}
			if size > 0 {
				record(find{seq: r.Seq, at: at, size: int32(size)})
			}
		})
		eachIndex(window, headKey, func(i int) {
			value := window[i+len(headKey) : min(i+mostHeadBytes, len(window))]
			h, size, _ := parseRow(metaTable, value, (*codec.Codec).Head, func(*graph.Head) key { return headKey })
			if size > 0 {
				head(start+int64(i), h)
			}
		})
	}
	return ctx.Err()
}

// eachIndex visits the marks that begin in a window's own bytes. The rest is the next window's.
func eachIndex(window, mark []byte, visit func(int)) {
	for i := 0; ; i++ {
		skip := bytes.Index(window[i:], mark)
		if i += skip; skip < 0 || i >= scanBytes {
			return
		}
		visit(i)
	}
}

// parseRecord needs no key, since a record holds its own number.
func parseRecord(data []byte) (r graph.Record, size int, short bool) {
	return parseRow(logTable, data, (*codec.Codec).Record, func(r *graph.Record) key { return key{}.uint64(r.Seq) })
}

// parseRow reads the value at the start of data. Its size is 0 unless it is intact, and if short, more data may help.
func parseRow[T any](
	table int, data []byte, layout func(*codec.Codec, *T), keyOf func(*T) key,
) (v T, size int, short bool) {
	defer func() {
		if cause := recover(); cause != nil {
			if _, short = cause.(damage); !short {
				panic(cause)
			}
		}
	}()
	c := codec.Codec{Data: data, Reading: true}
	layout(&c, &v)
	value := data[:len(data)-len(c.Data)]
	if binary.BigEndian.Uint32(c.Take(crc32.Size)) != checksum(crc32.ChecksumIEEE(tableNames[table]), keyOf(&v), value) {
		return v, 0, false
	}
	return v, len(value) + crc32.Size, false
}

// lastCommit returns the test for whether an offset belongs to the last commit that the file still shows, and whether
// no later one can have been made.
func (w wreck) lastCommit() (inUse func(at int64) bool, final bool) {
	inUse = func(int64) bool { return false }
	if w.size < headerPages*pageSize {
		return inUse, false
	}
	h, sound := latestHeader(w.read(0, headerPages*pageSize))
	if sound == 0 || h.freelist >= uint64(w.size/pageSize) {
		return inUse, false
	}
	defer func() {
		if cause := recover(); cause != nil && !isDamage(cause) {
			panic(cause)
		}
	}()
	at := int64(h.freelist) * pageSize
	span := min(page(w.read(at, pageSize)).span(), uint64(w.size)/pageSize*8/pageSize+2) // room to list every page
	p := page(w.read(at, int64(span)*pageSize))
	free := parseFreelist(p, h.freelist)
	free.verify(p, h)
	return func(at int64) bool {
		id := uint64(at / pageSize)
		return id < h.pages && !free.hasAny(id, 1)
	}, sound == headerPages
}
