package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yore/yore/extract/source/internal/sqlite"
)

// headBytes is how much of an input its format is judged by.
const headBytes = 64 << 10

var (
	errBinary   = errors.New("this is a binary file; yore reads Markdown, plain text and JSON, so convert it to text")
	errZstd     = errors.New("the file is compressed with zstd; run `zstd -dc FILE | yore ingest -`")
	errPacked   = errors.New("a zip file or a database is read only as a file of its own; save or unpack it, and give its path")
	errEncoding = errors.New("the text is not UTF-8, and no byte order mark says what it is; save it as UTF-8, " +
		"or convert it, as in `iconv -f WINDOWS-1252 -t UTF-8`")
)

// An input is the text of a file, in UTF-8 if its byte order mark named another encoding.
type input struct {
	file
	*bufio.Reader
	head []byte // its start, without leading space; valid until the first read
}

func newInput(r io.Reader, f file) (*input, error) {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), headBytes)
	head, err := text.Peek(headBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return nil, errZstd
	case bytes.HasPrefix(head, []byte(zipMagic)), bytes.HasPrefix(head, []byte(sqlite.Magic)):
		return nil, errPacked
	case bytes.HasPrefix(head, []byte("%PDF-")), manyZeros(head) && bytes.Contains(head, []byte{0, 0}):
		return nil, errBinary
	}
	return &input{f, text, bytes.TrimSpace(head)}, nil
}

// manyZeros tolerates a few, which a crash leaves in text.
func manyZeros(data []byte) bool { return bytes.Count(data, []byte{0}) > max(1, len(data)/50) }

func checkEncoding(data []byte) error {
	if !utf8.Valid(data) || manyZeros(data) {
		return errEncoding
	}
	return nil
}
