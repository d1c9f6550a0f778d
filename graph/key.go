package graph

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"

	"github.com/yore/yore/temporal"
)

// A Key is a hash of a name, the same on every machine. Zero means none.
type Key = temporal.Key

// A Digest identifies the content of one revision of an episode.
type Digest string

// A Ref locates a fact or a passage in one store. Numbers start at 1 in each scope, and change on a rebuild.
type Ref struct {
	Scope Scope
	Num   uint32
}

// A ClaimRef locates a claim in the log.
type ClaimRef struct {
	Record  uint64
	Index   int
	Passage uint32 // the passage that holds its quote, else its episode's first, else 0
}

// idEncoding spells ids without the letters that are mistaken for digits.
var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

func keyOf(parts ...string) Key {
	buffer := make([]byte, 0, 128)
	for _, part := range parts {
		buffer = append(binary.AppendUvarint(buffer, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(buffer)
	return Key(max(binary.BigEndian.Uint64(sum[:]), 1))
}

func digestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest(idEncoding.EncodeToString(sum[:10]))
}

// keyBytes lets a number take part in keyOf.
func keyBytes[T ~uint64 | ~int64](n T) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(n)))
}

func formatID(key Key) string { return idEncoding.EncodeToString([]byte(keyBytes(key))) }

func parseID(id string) (Key, bool) {
	raw, err := idEncoding.DecodeString(id)
	if err != nil || len(raw) != 8 {
		return 0, false
	}
	return Key(binary.BigEndian.Uint64(raw)), true
}
