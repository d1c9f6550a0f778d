package sqlite

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

const (
	walMagic         = 0x377f0682 // its last bit is set if checksums read words as big-endian
	walHeaderBytes   = 32
	frameHeaderBytes = 24
)

// committed returns the latest pages of the transactions that a write-ahead log holds whole.
func committed(wal []byte, pageSize int) map[uint32][]byte {
	if len(wal) < walHeaderBytes || be.Uint32(wal)&^1 != walMagic {
		return nil
	}
	sum := checksum{order: binary.LittleEndian}
	if wal[3]&1 == 1 {
		sum.order = be
	}
	sum.add(wal[:24])
	salt := wal[16:24]
	pages, pending := map[uint32][]byte{}, map[uint32][]byte{}
	for frame := range slices.Chunk(wal[walHeaderBytes:], frameHeaderBytes+pageSize) {
		if len(frame) < frameHeaderBytes+pageSize || !bytes.Equal(frame[8:16], salt) {
			break
		}
		sum.add(frame[:8])
		if sum.add(frame[frameHeaderBytes:]); sum.a != be.Uint32(frame[16:]) || sum.b != be.Uint32(frame[20:]) {
			break
		}
		pending[be.Uint32(frame)] = frame[frameHeaderBytes:]
		if commits := be.Uint32(frame[4:]) != 0; commits {
			maps.Copy(pages, pending)
			clear(pending)
		}
	}
	return pages
}

type checksum struct {
	order binary.ByteOrder
	a, b  uint32
}

func (c *checksum) add(data []byte) {
	for words := range slices.Chunk(data, 8) {
		c.a += c.order.Uint32(words) + c.b
		c.b += c.order.Uint32(words[4:]) + c.a
	}
}
