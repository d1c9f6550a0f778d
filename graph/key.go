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

// KeyOf hashes a list of parts.
func KeyOf(parts ...string) Key {
	buffer := make([]byte, 0, 128)
	for _, part := range parts {
		buffer = append(binary.AppendUvarint(buffer, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(buffer)
	return Key(max(binary.BigEndian.Uint64(sum[:]), 1))
}

// DigestOf hashes content.
func DigestOf(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest(idEncoding.EncodeToString(sum[:10]))
}

// KeyBytes lets a number take part in [KeyOf].
func KeyBytes[T ~uint64 | ~int64](n T) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(n)))
}

// FormatID spells a key as the id that users see.
func FormatID(key Key) string { return idEncoding.EncodeToString([]byte(KeyBytes(key))) }

// ParseID is the inverse of [FormatID].
func ParseID(id string) (Key, bool) {
	raw, err := idEncoding.DecodeString(id)
	if err != nil || len(raw) != 8 {
		return 0, false
	}
	return Key(binary.BigEndian.Uint64(raw)), true
}
