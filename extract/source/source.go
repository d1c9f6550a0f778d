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

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
)

// An Item is one episode or record, or one line or file that could not be read. It may also hold only a Notice, or
// only a Note that is empty.
type Item struct {
	Episode graph.Episode // its Scope is empty unless the input states one
	Record  *graph.Record // in place of Episode, for a line of an exported log
	Place                 // of an exchange, as far as its transcript says
	File    string
	Line    int   // where it starts, from 1; 0 for a file as a whole
	Offset  int64 // bytes consumed so far, out of Size
	Err     error // names the file and line; reading goes on, unless it is the context's error

	Notice   string       // what the user should know of how the file was read; it names the file
	Redacted redact.Tally // what its file had to lose before it was split
	Personal bool         // it is about the user, wherever it is read, and not about the project at hand
	Note     *Note        // which the episode is part of, if it is a note in a file
	// Edited is when a part of a note last changed. It is zero for the record of a day, which an edit only corrects.
	Edited time.Time

	exchange int // its number in its conversation
}

// A Place is where an exchange was said, and until when.
type Place struct {
	Dir     string   // the working directory at its prompt
	Start   string   // the one that its session began in
	Visited []string // others that the agent went to meanwhile
	Branch  string   // of the repository at Dir
	Remote  string   // the address of the repository at Start

	Until   time.Time // of its last message, if that is known
	ByAgent bool      // a coding agent kept it
}

// Position names the item's file and line.
func (item *Item) Position() string {
	if item.Line > 0 {
		return fmt.Sprintf("%s, line %d", item.File, item.Line)
	}
	return item.File
}

// A Note is a file whose episodes are all those that have its ID, alone or before a "#".
type Note struct {
	ID    string
	Path  string // absolute; empty if it is not on a disk
	Stamp Stamp
}

// Read reads a stream, such as standard input, that messages call name. A stream has no place and no modification
// time, so episodes that state no id or date are left without.
func Read(ctx context.Context, r io.Reader, name string) iter.Seq[Item] {
	return run(ctx, func(s *scan) { s.read(r, file{name: name}) })
}

// A file is what is known of an input besides its content.
type file struct {
	name     string // for messages
	id       string // of the note that it may hold
	path     string // absolute, if it is on a disk
	size     int64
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
		if !s.offer(f, item) {
			return
		}
	}
}

// offer emits what a reader found, once it is complete.
func (s *scan) offer(f file, item Item) bool {
	if item.Err == nil && item.Record == nil && (item.Note == nil || item.Episode.ID != "") {
		item.Err = f.complete(&item.Episode)
	}
	return s.emit(f, item)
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
		item.Episode, item.Err = graph.Episode{}, fmt.Errorf("%s: %w", item.Position(), item.Err)
	}
	if item.Notice != "" {
		item.Notice = item.Position() + ": " + item.Notice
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
