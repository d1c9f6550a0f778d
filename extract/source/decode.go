package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// headBytes is how much of an input its encoding and its format are judged by.
const headBytes = 64 << 10

var (
	errBinary   = errors.New("this is a binary file; yore reads Markdown, plain text and JSON, so convert it to text")
	errZstd     = errors.New("the file is compressed with zstd; run `zstd -dc FILE | yore ingest -`")
	errEncoding = errors.New("the encoding is not UTF-8, UTF-16 or Windows-1252; save the file as UTF-8")
)

// An input is the text of a file, in UTF-8 with "\n" line ends.
type input struct {
	file
	*bufio.Reader
	head []byte // its start, without leading space; valid until the first read
}

func newInput(r io.Reader, f file) (*input, error) {
	raw, head, err := peek(r)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) {
		return nil, errZstd
	}
	var text io.Reader = raw
	if wide := wideDecoder(head); wide != nil {
		text = transform.NewReader(raw, wide)
	} else if err := checkNarrow(head); err != nil {
		return nil, err
	}
	in := &input{file: f}
	if in.Reader, head, err = peek(transform.NewReader(text, cleaner{})); err != nil {
		return nil, err
	}
	if isBinary(head) {
		return nil, errBinary
	}
	in.head = bytes.TrimSpace(head)
	return in, nil
}

// peek returns the start of r, and a reader of all of it.
func peek(r io.Reader) (*bufio.Reader, []byte, error) {
	buffered := bufio.NewReaderSize(&onceEOF{r: r}, headBytes)
	head, err := buffered.Peek(headBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffered, head, err
}

// onceEOF does not read past an end of file, which a terminal would wait to be told of a second time.
type onceEOF struct {
	r     io.Reader
	ended bool
}

func (o *onceEOF) Read(p []byte) (int, error) {
	if o.ended {
		return 0, io.EOF
	}
	n, err := o.r.Read(p)
	o.ended = errors.Is(err, io.EOF)
	return n, err
}

// wideDecoder returns a decoder if head is UTF-16 or UTF-32, else nil.
func wideDecoder(head []byte) transform.Transformer {
	marked := func(bom string) bool { return bytes.HasPrefix(head, []byte(bom)) }
	// Without a mark, UTF-16 shows in the zero that is one half of each ASCII character.
	var zeros [2]int
	sample := head[:min(len(head), 1024)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	halfZero := func(side int) bool { return zeros[side] > len(sample)/4 && zeros[1-side] <= zeros[side]/8 }
	switch {
	case marked("\xff\xfe\x00\x00"), marked("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewDecoder()
	case marked("\xff\xfe"), halfZero(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()
	case marked("\xfe\xff"), halfZero(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder()
	}
	return nil
}

// checkNarrow refuses what Windows-1252 would turn into nonsense: in its languages, accented letters are the few.
func checkNarrow(head []byte) error {
	if utf8.Valid(head) {
		return nil
	}
	if isBinary(head) {
		return errBinary
	}
	stray := len(head) - len(bytes.ToValidUTF8(head, nil))
	if stray > 8 && stray > len(head)/3 {
		return errEncoding
	}
	return nil
}

// isBinary tolerates a few control characters, which pasted terminal output and a crash both leave in text.
func isBinary(head []byte) bool {
	if bytes.HasPrefix(head, []byte("%PDF-")) {
		return true
	}
	const escape = 0x1b
	controls := 0
	for _, b := range head {
		if b < '\b' || b > '\r' && b < ' ' && b != escape {
			controls++
		}
	}
	return controls > 1 && controls > len(head)/50 || controls > 0 && controls == len(head)
}

// A cleaner reads bytes that are not UTF-8 as Windows-1252, ends lines with "\n", and drops byte order marks, which
// joined files have in their middle too.
type cleaner struct{ transform.NopResetter }

func (cleaner) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	for nSrc < len(src) {
		if len(dst)-nDst < utf8.UTFMax {
			return nDst, nSrc, transform.ErrShortDst
		}
		if b := src[nSrc]; b < utf8.RuneSelf && b != '\r' {
			dst[nDst] = b
			nDst, nSrc = nDst+1, nSrc+1
			continue
		}
		rest := src[nSrc:]
		if !atEOF && (!utf8.FullRune(rest) || string(rest) == "\r") {
			return nDst, nSrc, transform.ErrShortSrc
		}
		r, size := cleanRune(rest)
		if r != '\ufeff' {
			nDst += utf8.EncodeRune(dst[nDst:], r)
		}
		nSrc += size
	}
	return nDst, nSrc, nil
}

func cleanRune(src []byte) (r rune, size int) {
	switch r, size = utf8.DecodeRune(src); {
	case bytes.HasPrefix(src, []byte("\r\n")):
		return '\n', 2
	case r == '\r':
		return '\n', 1
	case r == utf8.RuneError && size == 1:
		return charmap.Windows1252.DecodeByte(src[0]), 1
	}
	return r, size
}
