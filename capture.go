package yore

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/sidecar"
)

// A Capture says where the conversation of an agent's session is: in Transcript, or else in Messages.
type Capture struct {
	Host, Session string
	Dir           string          // the session's working directory, which decides the scope
	Transcript    string          // the path of a Claude Code or Codex transcript
	LastReply     string          // the assistant's latest message, which the transcript may still lack
	Messages      json.RawMessage // a list of the host's own messages
}

// bookmarks is the group of names under which each session's bookmark is kept.
const bookmarks = "bookmarks"

func (c Capture) bookmarkName() string {
	if path, err := filepath.Abs(c.Transcript); err == nil && c.Transcript != "" {
		c.Transcript = path // the hook and the worker run in different directories
	}
	return bookmarks + "/" + sidecar.Key(c.Host, c.Session, c.Transcript)
}

// A bookmark says how far a session has been captured.
type bookmark struct {
	Cursor   source.Cursor `json:"cursor"`
	Read     time.Time     `json:"read,omitzero"`      // when it last moved
	Last     string        `json:"last,omitempty"`     // the latest exchange, which is read again as it may grow
	Withheld []string      `json:"withheld,omitempty"` // exchanges that are never to be captured
}

// Capture saves the exchanges that a session has gained, and leaves their reading to [Memory.Work]. They go through
// the inbox, redacted, and wait there if the store is not free before ctx ends: that is no error, and they count as
// Queued and as Pending. For a server they always wait, and the worker delivers them.
//
// Call it even when m is not [Memory.Listening]: it then saves nothing, and notes what to leave out later.
func (m *Memory) Capture(ctx context.Context, c Capture) (Receipt, error) {
	receipt, _, err := m.capture(ctx, c)
	return receipt, err
}

func (m *Memory) capture(ctx context.Context, c Capture) (_ Receipt, ids []string, _ error) {
	if m.sidecar() == sidecar.Nowhere {
		return Receipt{}, nil, errNoState
	}
	name := c.bookmarkName()
	lock, err := m.sidecar().Lock(ctx, name)
	if err != nil {
		return Receipt{}, nil, err
	}
	defer lock.Release()
	w := m.newWriter(Observer{})
	// Giving up on a long transcript would only mean starting it again at every call.
	ids, err = w.queueSession(context.WithoutCancel(ctx), c, name)
	if err != nil || len(ids) == 0 {
		return w.receipt, nil, err
	}
	if m.server == nil {
		if err = w.drain(ctx); err == nil {
			return w.receipt, ids, nil
		}
	}
	w.receipt.Queued = max(len(ids)-w.receipt.Episodes-w.receipt.Unchanged-w.receipt.Blocked, 0)
	w.receipt.Pending += w.receipt.Queued
	if ctx.Err() != nil || errors.Is(err, ErrBusy) {
		err = nil
	}
	return w.receipt, ids, err
}

// queueSession puts a session's new exchanges in the inbox, and only then moves its bookmark.
func (w *writer) queueSession(ctx context.Context, c Capture, name string) (ids []string, err error) {
	var mark bookmark
	if err := w.sidecar().Read(name, &mark); err != nil {
		return nil, err
	}
	items, err := mark.advance(ctx, c)
	if err != nil || len(items) == 0 {
		return nil, err
	}
	place, err := w.placeOf(c.Dir)
	if err != nil {
		return nil, err
	}
	silences, err := w.silencesAt(place)
	if err != nil {
		return nil, err
	}
	mark.withholdUnheard(items, silences)
	var episodes []Episode
	for _, item := range items {
		switch episode := item.Episode; {
		case slices.Contains(mark.Withheld, episode.ID):
		case item.Err != nil || w.admit(&episode, w.captureScope(place.Scope)) != nil:
			w.receipt.Skipped++
		case !isEmpty(episode):
			if episode.At.IsZero() && w.server != nil { // it may wait for days
				episode.At, episode.Dating = time.Now(), graph.DateOfClock
			}
			episodes, ids = append(episodes, episode), append(ids, episode.ID)
		}
	}
	if err := w.enqueue(episodes); err != nil {
		return nil, err
	}
	return ids, w.sidecar().Write(name, mark)
}

// advance returns the exchanges from b on, and moves b to the last of them.
func (b *bookmark) advance(ctx context.Context, c Capture) (items []source.Item, err error) {
	if c.Transcript != "" {
		items, b.Cursor, err = source.Follow(ctx, c.Transcript, b.Cursor, c.LastReply)
		b.Cursor.Dir = "" // c.Dir decides the scope, and a purge would not reach this copy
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
func (c Capture) exchanges(ctx context.Context) ([]source.Item, error) {
	if len(c.Messages) == 0 {
		return nil, nil
	}
	var messages []json.RawMessage
	if err := json.Unmarshal(c.Messages, &messages); err != nil {
		return nil, fmt.Errorf("%w: the messages of a capture must be a JSON array", ErrInvalid)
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

// withholdUnheard notes the exchanges that fall in a silence: all of them while it lasts, and afterwards those that
// began in it, and the one that has just ended if it ran into it. One with no date was said since the last look.
func (b *bookmark) withholdUnheard(items []source.Item, quiet silences) {
	now := time.Now()
	for i, item := range items {
		id, from, until := item.Episode.ID, item.Episode.At, item.Episode.At
		if undated := from.IsZero() || item.Episode.Dating != graph.DateStated; undated {
			from, until = cmp.Or(b.Read, now), now
		} else if i == len(items)-1 {
			until = from.Add(longestTurn)
		}
		if id != "" && (quiet.at(now) || quiet.overlap(from, until)) {
			b.withhold(id)
		}
	}
	b.Read = now
}

func (b *bookmark) withhold(id string) {
	if !slices.Contains(b.Withheld, id) {
		b.Withheld = append(b.Withheld, id)
	}
}

// withholdPurged keeps the last exchange of a session from coming back, grown, once it is purged.
func (m *Memory) withholdPurged(ctx context.Context, purge Purge) error {
	purged := map[string]bool{}
	for _, episode := range purge.Episodes {
		purged[episode.ID] = true
	}
	names, err := m.sidecar().List(bookmarks)
	for _, name := range names {
		var mark bookmark
		if m.sidecar().Read(name, &mark) == nil && purged[mark.Last] {
			err = errors.Join(err, sidecar.Update(ctx, m.sidecar(), name, func(b *bookmark) { b.withhold(mark.Last) }))
		}
	}
	return err
}
