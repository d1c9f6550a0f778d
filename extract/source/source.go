// Package source reads files, folders and streams into episodes.
//
// Every input takes the same road: decode.go turns its bytes into UTF-8, the table in format.go chooses a reader by
// what the text begins with, and each episode is dated and validated on its way out. A bad line or file is an Item
// like any other, so it never costs the good ones around it.
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"time"

	"github.com/yore/yore/graph"
)

// An Item is one episode or record, or one line or file that could not be read.
type Item struct {
	Episode graph.Episode // its Scope is empty unless the input states one
	Record  *graph.Record // in place of Episode, for a line of an exported log
	Place                 // of an exchange, as far as its transcript says
	File    string
	Line    int   // where it starts, from 1; 0 for a file as a whole
	Offset  int64 // bytes consumed so far, out of Size
	Err     error // names the file and line; reading goes on, unless it is the context's error

	exchange int // its number in its conversation
}

// A Place is where an exchange was said.
type Place struct {
	Dir     string   // the working directory at its prompt
	Start   string   // the one that its session began in
	Visited []string // others that the agent went to meanwhile
	Branch  string   // of the repository at Dir
	Remote  string   // the address of the repository at Start
}

// Read reads a stream, such as standard input, that messages call name. A stream has no place and no modification
// time, so episodes that state no id or date are left without.
func Read(ctx context.Context, r io.Reader, name string) iter.Seq[Item] {
	return run(ctx, func(s *scan) { s.read(r, file{name: name}) })
}

// A file is what is known of an input besides its content.
type file struct {
	name     string    // for messages
	id       string    // of the note that it may hold
	modified time.Time // zero if unknown
	found    bool      // met in a folder rather than named, so skipped if it is not for us
}

// A scan is one pass over one or more files.
type scan struct {
	ctx     context.Context
	yield   func(Item) bool
	offset  int64
	stopped bool // the caller wants no more
}

func run(ctx context.Context, body func(*scan)) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		s := &scan{ctx: ctx, yield: yield}
		body(s)
		if err := ctx.Err(); err != nil && !s.stopped {
			yield(Item{Offset: s.offset, Err: err})
		}
	}
}

func (s *scan) active() bool { return !s.stopped && s.ctx.Err() == nil }

func (s *scan) read(r io.Reader, f file) {
	in, err := newInput(meter{r, s}, f)
	if err != nil {
		if !f.found || !errors.Is(err, errBinary) {
			s.fail(f, err)
		}
		return
	}
	read := detect(in)
	if read == nil {
		return
	}
	for item := range read(in) {
		if item.Err == nil && item.Record == nil {
			item.Err = f.complete(&item.Episode)
		}
		if !s.emit(f, item) {
			return
		}
	}
}

// complete dates an episode by its file if nothing else does, and validates it.
func (f file) complete(e *graph.Episode) error {
	if e.At.IsZero() && !f.modified.IsZero() {
		e.At, e.Dating = f.modified, graph.DateOfFile
	}
	return e.Validate()
}

func (s *scan) fail(f file, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // emit names the file
	}
	s.emit(f, Item{Err: err})
}

// emit hands an item to the caller, and reports whether to go on.
func (s *scan) emit(f file, item Item) bool {
	if !s.active() {
		return false
	}
	item.File, item.Offset = f.name, s.offset
	if item.Err != nil {
		place := f.name
		if item.Line > 0 {
			place = fmt.Sprintf("%s, line %d", f.name, item.Line)
		}
		item.Episode, item.Err = graph.Episode{}, fmt.Errorf("%s: %w", place, item.Err)
	}
	s.stopped = !s.yield(item)
	return !s.stopped
}

// A meter counts the bytes that a scan reads, and cuts them off when it is cancelled.
type meter struct {
	r    io.Reader
	scan *scan
}

func (m meter) Read(p []byte) (int, error) {
	if err := m.scan.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.scan.offset += int64(n)
	return n, err
}
