// Package spill holds and sorts more data than should stay in memory.
//
// What does not fit goes to temporary files. They are encrypted with keys that are never stored, so no remembered
// text outlives the process there, even if it is killed.
package spill

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"fmt"
	"io"
	"os"
)

// bufferBytes is how much a Buffer keeps in memory.
const bufferBytes = 256 << 10

// A Buffer is written and then read. Its zero value is empty, and it must be closed.
//
// It remembers the first error, so only the last write need be checked.
type Buffer struct {
	tail []byte
	err  error

	file   *os.File
	size   int64
	key    cipher.Block
	stream cipher.Stream
}

// Write appends p.
func (b *Buffer) Write(p []byte) (int, error) {
	if b.err != nil {
		return 0, b.err
	}
	if b.tail = append(b.tail, p...); len(b.tail) >= bufferBytes {
		if err := b.flush(); err != nil {
			b.err = fmt.Errorf("cannot write a temporary file; make room, or name another folder in TMPDIR: %w", err)
			return 0, b.err
		}
	}
	return len(p), nil
}

func (b *Buffer) flush() (err error) {
	if b.file == nil {
		key := make([]byte, 32)
		_, _ = rand.Read(key) // it does not fail
		if b.key, err = aes.NewCipher(key); err != nil {
			return err
		}
		if b.file, err = os.CreateTemp("", "yore-*"); err != nil {
			return err
		}
		_ = os.Remove(b.file.Name()) // Windows refuses while it is open, and Close tries again
		b.stream = b.keystream()
	}
	b.stream.XORKeyStream(b.tail, b.tail)
	n, err := b.file.Write(b.tail)
	b.size, b.tail = b.size+int64(n), b.tail[:0]
	return err
}

// keystream needs no nonce, since each file has a key of its own.
func (b *Buffer) keystream() cipher.Stream { return cipher.NewCTR(b.key, make([]byte, aes.BlockSize)) }

// Reader returns all that was written, or the error that a write met.
func (b *Buffer) Reader() (io.Reader, error) {
	tail := bytes.NewReader(b.tail)
	if b.file == nil {
		return tail, b.err
	}
	return io.MultiReader(cipher.StreamReader{S: b.keystream(), R: io.NewSectionReader(b.file, 0, b.size)}, tail), b.err
}

// Size returns how many bytes were written.
func (b *Buffer) Size() int64 { return b.size + int64(len(b.tail)) }

// WriteTo copies all that was written to w.
func (b *Buffer) WriteTo(w io.Writer) (int64, error) {
	r, err := b.Reader()
	if err != nil {
		return 0, err
	}
	return io.Copy(w, r)
}

// Close empties b.
func (b *Buffer) Close() {
	if b.file != nil {
		_ = b.file.Close() // nothing in it is wanted
		_ = os.Remove(b.file.Name())
	}
	*b = Buffer{}
}
