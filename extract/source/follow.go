package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
)

// A Cursor is where the last exchange of a transcript begins, and what is needed to read on from there. It holds none
// of the dialogue. Callers keep it as JSON between calls of [Follow]; the zero value is the start of the file.
type Cursor struct {
	Offset   int64  `json:"offset"`
	ID       string `json:"id,omitempty"`    // of the exchange at Offset
	After    string `json:"after,omitempty"` // id of the one before
	Host     string `json:"host,omitempty"`
	Session  string `json:"session,omitempty"`
	Dir      string `json:"dir,omitempty"`  // where the session began
	Here     string `json:"here,omitempty"` // where it was at Offset
	Branch   string `json:"branch,omitempty"`
	Remote   string `json:"remote,omitempty"`
	Subagent bool   `json:"subagent,omitempty"`
}

// Follow reads a coding agent's transcript from a cursor on. It returns the exchange there, which may have grown,
// those after it, and the cursor to use once they are saved. They are the episodes that [ReadPath] gives, but their
// lines count from the cursor. If the file no longer has that exchange there, or the user has rewound earlier ones,
// all of it is read.
//
// lastReply, if not empty, is the assistant's latest message, which a host may report before it has written it.
func Follow(ctx context.Context, path string, from Cursor, lastReply string) ([]Item, Cursor, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, from, err
	}
	if !info.Mode().IsRegular() {
		return nil, from, fmt.Errorf("%s is not a file; give the path of a transcript", path)
	}
	r, err := os.Open(path)
	if err != nil {
		return nil, from, err
	}
	defer func() { _ = r.Close() }()
	t, root := locate(path)
	f := follower{r: r, file: t.describe(root), lastReply: lastReply}
	f.modified = info.ModTime()
	items, next, err := f.read(ctx, from)
	if errors.Is(err, errStaleCursor) {
		items, next, err = f.read(ctx, Cursor{})
	}
	if err != nil {
		return nil, from, fmt.Errorf("%s: %w", path, err)
	}
	return items, next, nil
}

var (
	errStaleCursor   = errors.New("the transcript has changed before the cursor")
	errNotFollowable = errors.New("this is not a coding agent's transcript; ingest it instead")
)

// A follower reads bytes as they are, so that offsets are the file's own. Hosts write UTF-8.
type follower struct {
	file
	r         io.ReaderAt
	lastReply string
}

func (f *follower) read(ctx context.Context, from Cursor) ([]Item, Cursor, error) {
	if from.Offset <= 0 {
		from = Cursor{}
	}
	h, err := f.host()
	if h == nil {
		return nil, Cursor{}, err
	}
	var items []Item
	s := &scan{ctx: ctx, offset: from.Offset, yield: func(item Item) bool { items = append(items, item); return true }}
	keep := func(item Item) bool {
		if item.Err == nil {
			item.Err = f.complete(&item.Episode)
		}
		return s.emit(f.file, item)
	}
	c := &conversation{Cursor: from, file: f.id, offset: from.Offset}
	c.Host, c.partial = h.name, from.Offset > 0
	if !c.readOn(h, s, io.NewSectionReader(f.r, from.Offset, math.MaxInt64-from.Offset), keep) || c.outrun {
		return nil, from, errStaleCursor
	}
	next := c.Cursor
	c.catchUp(f.lastReply)
	c.finish()
	c.flush(keep)
	return items, next, ctx.Err()
}

// host returns nil and no error while the file has too little in it to tell.
func (f *follower) host() (*host, error) {
	in, err := newInput(io.NewSectionReader(f.r, 0, headBytes), f.file)
	if err != nil {
		return nil, err
	}
	if h := hostOf(in.head); h != nil && h.logs {
		return h, nil
	} else if h == nil && (len(in.head) == 0 || !bytes.Contains(in.head, []byte("\n")) && isCutOff(in.head)) {
		return nil, nil
	}
	return nil, errNotFollowable
}

// readOn reads the lines of r, noting where each begins, and reports whether the first opened the cursor's exchange.
func (c *conversation) readOn(h *host, s *scan, r io.Reader, yield func(Item) bool) (found bool) {
	from, buffered := c.Cursor, bufio.NewReaderSize(meter{r, s}, headBytes)
	found = from.Offset == 0
	c.read(h, func(next func(record) bool) {
		for rec := range lineRecords(buffered) {
			rec.data = bytes.TrimPrefix(rec.data, []byte("\ufeff"))
			if !next(rec) {
				return
			}
			if rec.err != nil {
				continue // a line that is too long is reported before its end
			}
			if found = found || c.open != nil && c.ID == from.ID; !found {
				return
			}
			c.offset = s.offset - int64(buffered.Buffered())
		}
	}, true, yield)
	return found
}

// catchUp adds the assistant's latest message, unless the transcript has it already.
func (c *conversation) catchUp(reply string) {
	if c.open == nil {
		return
	}
	var written []string
	if last := c.open.last(); last.Speaker == graph.SpeakerAssistant {
		written = strings.Fields(last.Text)
	}
	if said := strings.Fields(tidy(reply)); !slices.Equal(written[max(len(written)-len(said), 0):], said) {
		c.reply(stamp{}, reply)
	}
}
