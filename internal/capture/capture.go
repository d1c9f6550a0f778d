package capture

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

// A Stop says where the conversation of an agent's session is: in Transcript, or else in Messages.
type Stop struct {
	Host, Session string
	Dir           string          // the session's working directory, for exchanges that name none
	Transcript    string          // the path of its transcript
	LastReply     string          // the assistant's latest message, which the transcript may still lack
	Messages      json.RawMessage // a list of the host's own messages
	Late          bool            `json:",omitempty"` // the turn may have ended long ago
}

// bookmarks is the group of names under which each session's bookmark is kept.
const bookmarks = "bookmarks"

func (c Stop) bookmarkName() string {
	if path, err := filepath.Abs(c.Transcript); err == nil && c.Transcript != "" {
		c.Transcript = path // the hook and the worker run in different directories
	}
	return bookmarks + "/" + statedir.Key(c.Host, c.Session, c.Transcript)
}

// A bookmark says how far a session has been captured.
type bookmark struct {
	Cursor   source.Cursor `json:"cursor"`
	Read     time.Time     `json:"read,omitzero"`      // when it last moved
	Last     string        `json:"last,omitempty"`     // the latest exchange, which is read again as it may grow
	Withheld []string      `json:"withheld,omitempty"` // exchanges that are never to be captured
}

// Capture saves the exchanges that a session has gained, and returns their ids. They go through the inbox, and wait
// there if the store is not free before ctx ends: that is no error, and they count as Queued and as Pending. For a
// server they always wait, and the worker delivers them.
func (r *Recorder) Capture(ctx context.Context, c Stop) (_ ops.Receipt, ids []string, _ error) {
	if r.state == statedir.Nowhere {
		return ops.Receipt{}, nil, errNoState
	}
	c.Dir, _ = absolute(c.Dir) // which fails only where no path works
	name := c.bookmarkName()
	lock, err := r.state.Lock(ctx, name)
	if err != nil {
		return ops.Receipt{}, nil, err
	}
	defer lock.Release()
	w := r.newPass()
	// Giving up on a long transcript would only mean starting it again at every call.
	ids, err = w.queueSession(context.WithoutCancel(ctx), c, name)
	if err != nil || len(ids) == 0 {
		return w.Receipt, nil, err
	}
	if !r.settings.AtServer {
		if err = w.drain(ctx); err == nil {
			return w.Receipt, ids, nil
		}
	}
	w.Receipt.Queued = max(len(ids)-w.Receipt.Episodes-w.Receipt.Unchanged-w.Receipt.Blocked, 0)
	w.Receipt.Pending += w.Receipt.Queued
	if ctx.Err() != nil || errors.Is(err, graph.ErrBusy) {
		err = nil
	}
	return w.Receipt, ids, err
}

// queueSession puts a session's new exchanges in the inbox, and only then moves its bookmark.
func (w *pass) queueSession(ctx context.Context, c Stop, name string) (ids []string, err error) {
	var mark bookmark
	if err := w.state.Read(name, &mark); err != nil {
		return nil, err
	}
	items, err := mark.advance(ctx, c)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	placer, now := w.NewPlacer(), time.Now()
	var episodes []graph.Episode
	for i := range items {
		item, isLast := &items[i], i == len(items)-1
		c.locate(item, isLast)
		quiet, err := placer.pausesOn(ctx, item)
		if err != nil {
			return nil, err
		}
		if mark.isUnheard(item, isLast && !c.Late, quiet, now) {
			mark.withhold(item.Episode.ID)
		}
		if slices.Contains(mark.Withheld, item.Episode.ID) {
			continue
		}
		item.Episode.Scope = w.settings.CaptureScope(w.settings.Scope)
		if err := placer.place(ctx, item); err != nil {
			return nil, err
		}
		switch episode := item.Episode; {
		case item.Err != nil || w.Admit(&episode, "") != nil:
			w.Receipt.Skipped++
		case !ingest.IsEmpty(episode):
			if episode.At.IsZero() && w.settings.AtServer { // it may wait for days
				episode.At, episode.Dating = time.Now(), graph.DateOfClock
			}
			episodes, ids = append(episodes, episode), append(ids, episode.ID)
		}
	}
	mark.Read = now
	if err := cmp.Or(placer.Finish(ctx, func(string) {}), w.enqueue(episodes)); err != nil {
		return nil, err
	}
	return ids, w.state.Write(name, mark)
}

// locate completes the place of an exchange with what the hook knows.
func (c Stop) locate(item *source.Item, isLast bool) {
	if _, err := os.Stat(item.Start); err != nil && c.Dir != "" && !project.IsWithin(c.Dir, item.Start) {
		item.Start, item.Dir = c.Dir, c.Dir // the host names no folder, or sees another file system
	}
	if isLast && !c.Late && c.Host != "claude-code" { // the only host that notes each change of branch
		item.Branch = project.CheckedOut(item.Dir)
	}
}

// advance returns the exchanges from b on, and moves b to the last of them.
func (b *bookmark) advance(ctx context.Context, c Stop) (items []source.Item, err error) {
	if c.Transcript != "" {
		items, b.Cursor, err = source.Follow(ctx, c.Transcript, b.Cursor, c.LastReply)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil // a host may keep no transcript, or not have begun it
		}
	} else if items, err = c.exchanges(ctx); err == nil {
		last := slices.IndexFunc(items, func(item source.Item) bool { return item.Episode.ID == b.Last })
		if b.Last != "" && last > 0 {
			items = items[last:]
		}
	}
	for _, item := range items {
		b.Last = cmp.Or(item.Episode.ID, b.Last)
	}
	return items, err
}

// exchanges reads c.Messages as one chat log.
func (c Stop) exchanges(ctx context.Context) ([]source.Item, error) {
	if len(c.Messages) == 0 {
		return nil, nil
	}
	var messages []json.RawMessage
	if err := json.Unmarshal(c.Messages, &messages); err != nil {
		return nil, fmt.Errorf("%w: the messages of a capture must be a JSON array", graph.ErrInvalid)
	}
	if len(messages) == 0 {
		return nil, nil
	}
	chat, err := json.Marshal(struct {
		Messages []json.RawMessage `json:"messages"`
		ID       string            `json:"id"`
		Origin   string            `json:"origin"`
	}{messages, c.Session, c.Host})
	if err != nil {
		return nil, err
	}
	items := slices.Collect(source.Read(ctx, bytes.NewReader(chat), "messages"))
	if len(items) == 1 && items[0].Err != nil {
		return nil, items[0].Err
	}
	return items, nil
}

// longestTurn is how long an assistant is taken to work on one prompt, at most.
const longestTurn = 12 * time.Hour

// isUnheard reports whether an exchange falls in a pause: all do while it lasts, and afterwards those that ran into it.
// One that has just ended may have run until now, and one with no date was said since the last look.
func (b *bookmark) isUnheard(item *source.Item, justEnded bool, quiet pauses, now time.Time) bool {
	from := item.Episode.At
	until := cmp.Or(item.Until, from)
	if undated := from.IsZero() || item.Episode.Dating != graph.DateStated; undated {
		from, until = cmp.Or(b.Read, now), now
	} else if justEnded {
		until = from.Add(longestTurn)
	}
	return item.Episode.ID != "" && (quiet.at(now) || quiet.overlap(from, until))
}

// allWithheld returns the exchanges that hooks have kept out.
func (r *Recorder) allWithheld() (map[string]bool, error) {
	marks, err := readGroup[bookmark](r, bookmarks)
	ids := map[string]bool{}
	for _, mark := range marks {
		for _, id := range mark.Withheld {
			ids[id] = true
		}
	}
	return ids, err
}

func (b *bookmark) withhold(id string) {
	if !slices.Contains(b.Withheld, id) {
		b.Withheld = append(b.Withheld, id)
	}
}

// withholdPurged keeps the last exchange of a session from coming back, grown, once it is purged, and forgets where
// that session was.
func (r *Recorder) withholdPurged(ctx context.Context, purge write.Purge) error {
	purged := map[string]bool{}
	for _, episode := range purge.Episodes {
		purged[episode.ID] = true
	}
	sessions, _ := readGroup[liveSession](r, liveGroup) // one that cannot be read is soon pruned
	names, err := r.state.List(bookmarks)
	for _, name := range names {
		var mark bookmark
		if r.state.Read(name, &mark) != nil || !purged[mark.Last] {
			continue
		}
		err = errors.Join(err, statedir.Update(ctx, r.state, name, func(b *bookmark) {
			b.withhold(mark.Last)
			b.Cursor.Dir, b.Cursor.Here, b.Cursor.Branch, b.Cursor.Remote = "", "", "", ""
		}))
		for _, s := range sessions {
			if s.bookmarkName() == name {
				err = errors.Join(err, r.state.Remove(s.liveName()))
			}
		}
	}
	return err
}
