package capture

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
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
)

// A Stop says where the conversation of an agent's session is: in Transcript, or else in Messages.
type Stop struct {
	Host, Session string
	Dir           string          // the session's working directory, which decides the scope
	Transcript    string          // the path of a Claude Code or Codex transcript
	LastReply     string          // the assistant's latest message, which the transcript may still lack
	Messages      json.RawMessage // a list of the host's own messages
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
	place, err := w.placeOf(c.Dir)
	if err != nil {
		return nil, err
	}
	pauses, err := w.pausesAt(place)
	if err != nil {
		return nil, err
	}
	mark.withholdUnheard(items, pauses)
	var episodes []graph.Episode
	for _, item := range items {
		switch episode := item.Episode; {
		case slices.Contains(mark.Withheld, episode.ID):
		case item.Err != nil || w.Admit(&episode, w.settings.CaptureScope(place.Scope)) != nil:
			w.Receipt.Skipped++
		case !ingest.IsEmpty(episode):
			if episode.At.IsZero() && w.settings.AtServer { // it may wait for days
				episode.At, episode.Dating = time.Now(), graph.DateOfClock
			}
			episodes, ids = append(episodes, episode), append(ids, episode.ID)
		}
	}
	if err := w.enqueue(episodes); err != nil {
		return nil, err
	}
	return ids, w.state.Write(name, mark)
}

// advance returns the exchanges from b on, and moves b to the last of them.
func (b *bookmark) advance(ctx context.Context, c Stop) (items []source.Item, err error) {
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

// withholdUnheard notes the exchanges that fall in a pause: all of them while it lasts, and afterwards those that
// began in it, and the one that has just ended if it ran into it. One with no date was said since the last look.
func (b *bookmark) withholdUnheard(items []source.Item, quiet pauses) {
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
func (r *Recorder) withholdPurged(ctx context.Context, purge write.Purge) error {
	purged := map[string]bool{}
	for _, episode := range purge.Episodes {
		purged[episode.ID] = true
	}
	names, err := r.state.List(bookmarks)
	for _, name := range names {
		var mark bookmark
		if r.state.Read(name, &mark) == nil && purged[mark.Last] {
			err = errors.Join(err, statedir.Update(ctx, r.state, name, func(b *bookmark) { b.withhold(mark.Last) }))
		}
	}
	return err
}
