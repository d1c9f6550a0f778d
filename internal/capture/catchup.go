package capture

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/yore/yore/internal/statedir"
)

// liveGroup is the group of names under which the sessions of the last days are listed. They hold paths, and no text.
const liveGroup = "live"

// catchUpTime is how long a starting session waits for what others have left unsaved. The worker does the rest.
const catchUpTime = 700 * time.Millisecond

// A liveSession is one that may end without a word.
type liveSession struct {
	deferredCapture       // its Dir is where it began
	Size            int64 `json:",omitempty"` // of its transcript when that was last captured
}

func (c Stop) liveName() string { return liveGroup + "/" + statedir.Key(c.Host, c.Session) }

// Attend notes that a session is under way, and returns the folder that it began in.
func (r *Recorder) Attend(c Stop) (start string, _ error) { return r.noteLive(c, -1) }

// noteLive leaves the size as it was if the one given is negative.
func (r *Recorder) noteLive(c Stop, size int64) (start string, err error) {
	if c, err = c.portable(); err != nil || c.Session == "" {
		return c.Dir, err
	}
	var before liveSession
	_ = r.state.Read(c.liveName(), &before) // if it is damaged, the session begins here
	if before.Dir == "" {
		before.Dir = r.recordedStart(c)
	}
	if c.Dir, c.Transcript = cmp.Or(before.Dir, c.Dir), cmp.Or(c.Transcript, before.Transcript); size < 0 {
		size = before.Size
	}
	if c.Transcript == "" {
		return c.Dir, nil
	}
	return c.Dir, r.state.WriteUnsynced(c.liveName(), liveSession{deferredCapture{c, r.sender}, size})
}

// recordedStart returns where a session began by what was captured of it, if that is on this machine.
func (r *Recorder) recordedStart(c Stop) string {
	var mark bookmark
	_ = r.state.Read(c.bookmarkName(), &mark) // a capture reports its fault
	if _, err := os.Stat(mark.Cursor.Dir); err != nil {
		return ""
	}
	return mark.Cursor.Dir
}

// portable returns c as it can be kept for a process in another directory: without its text, which is not redacted.
func (c Stop) portable() (_ Stop, err error) {
	if c.Dir, err = absolute(c.Dir); err == nil {
		c.Transcript, err = absolute(c.Transcript)
	}
	return Stop{Host: c.Host, Session: c.Session, Dir: c.Dir, Transcript: c.Transcript, Late: true}, err
}

// CatchUp captures what sessions have gained since their hooks last ran, as one has that was killed in mid-turn. It
// reports whether there is work that no worker will see to.
func (r *Recorder) CatchUp(ctx context.Context) (needsWorker bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, catchUpTime)
	defer cancel()
	pruneErr := r.pruneSessions(liveGroup)
	sessions, faults := readGroup[liveSession](r, liveGroup)
	for _, s := range sessions {
		if size := s.size(); size == 0 || size == s.Size {
			continue
		}
		theirs := r.onBehalfOf(s.Sender)
		if ctx.Err() == nil {
			gained, err := theirs.Stop(ctx, s.Stop)
			if needsWorker = needsWorker || gained; err == nil {
				continue
			}
		}
		// The worker has time, and notes a fault as the other host's.
		faults, needsWorker = errors.Join(faults, theirs.deferCapture(s.Stop)), true
	}
	return needsWorker && !r.Working(), errors.Join(pruneErr, faults)
}

// size returns that of the transcript, or 0 if there is none.
func (c Stop) size() int64 {
	info, err := os.Stat(c.Transcript)
	if err != nil {
		return 0
	}
	return info.Size()
}

// absolute leaves an empty path empty.
func absolute(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	return filepath.Abs(path)
}
