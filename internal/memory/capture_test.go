package memory

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/filelock"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

// A talk is a made-up Claude Code session.
type talk struct {
	trial
	capture capture.Stop
	lines   int
}

func newTalk(t *testing.T) *talk {
	dir := t.TempDir()
	m := newTrial(t)
	inside, err := m.InSession(t.Context(), dir)
	m.ok(err)
	return &talk{trial: trial{inside, t}, capture: capture.Stop{
		Host: "claude-code", Session: "s", Dir: dir, Transcript: filepath.Join(dir, "s.jsonl"),
	}}
}

func (s *talk) say(role, text string) {
	s.lines++
	f, err := os.OpenFile(s.capture.Transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	s.ok(err)
	s.ok(fmt.Fprintf(f, `{"type":%q,"uuid":"u%d","sessionId":"s","timestamp":%q,"message":{"role":%[1]q,"content":%[4]q}}`+
		"\n", role, s.lines, time.Now().Format(time.RFC3339Nano), text))
	s.ok(f.Close())
}

func (s *talk) stop() ops.Receipt {
	s.t.Helper()
	receipt, _, err := s.Capture(s.t.Context(), s.capture)
	s.ok(err)
	return receipt
}

// stopWhileBusy captures while another holds the store.
func (s *talk) stopWhileBusy() ops.Receipt {
	lock, err := filelock.Try(s.File()+".lock", filelock.Exclusive)
	s.ok(err)
	defer lock.Release()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Millisecond)
	defer cancel()
	receipt, _, err := s.Capture(ctx, s.capture)
	s.ok(err)
	return receipt
}

// onDisk reports whether any file of the store, or beside it, holds text.
func (m trial) onDisk(text string) (found bool) {
	m.ok(filepath.WalkDir(filepath.Dir(m.File()), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(text))
		return err
	}))
	return found
}

func (m trial) counts() read.Stats {
	stored, err := m.Scopes(m.t.Context())
	m.ok(err)
	stats, err := ops.Stats.Call(m.t.Context(), m, ops.View{Scopes: stored.Scopes}, ops.Nothing{})
	m.ok(err)
	return stats
}

func TestCaptureTakesWhatIsNewAndWorkReadsIt(t *testing.T) {
	s := newTalk(t)
	if got := s.stop(); !got.IsZero() {
		t.Errorf("with no transcript: %+v", got)
	}
	for i, text := range []string{"Hello.", "The kiosk uses Redis.", "Thanks."} {
		s.say("user", text)
		if got := s.stop(); got.Episodes != 1 || got.Unchanged != min(i, 1) || got.Facts != 0 {
			t.Errorf("after %q: %+v", text, got)
		}
	}
	s.ok(s.Work(t.Context(), ops.Observer{}))
	if got := s.counts(); got.Episodes != 3 || got.Facts != 1 || got.Pending != 0 || s.Working() {
		t.Errorf("after work: %+v, working %v", got, s.Working())
	}
}

func TestCaptureOfMessages(t *testing.T) {
	s := newTalk(t)
	var messages []string
	stop := func(text string) ops.Receipt {
		messages = append(messages, fmt.Sprintf(`{"role":"user","content":%q}`, text))
		s.capture = capture.Stop{Host: "openclaw", Session: "s", Messages: []byte("[" + strings.Join(messages, ",") + "]")}
		return s.stop()
	}
	stop("One.")
	s.ok(s.Pause(t.Context(), 0))
	messages = append(messages, `{"role":"user","content":"Aside."}`)
	s.ok(s.Resume(t.Context()))
	stop("With no date, this one may be from the pause too.")
	stop("Two.")
	if got := stop("Three."); got.Episodes != 1 || got.Unchanged != 1 || s.counts().Episodes != 3 || s.onDisk("Aside") {
		t.Errorf("got %+v and %+v", got, s.counts())
	}
	if _, _, err := s.Capture(t.Context(), capture.Stop{Messages: []byte(`{}`)}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("an object for messages: %v", err)
	}
}

func TestInboxIsRedactedAndDrained(t *testing.T) {
	ctx := t.Context()
	for name, next := range map[string]func(*talk){
		"remember": func(s *talk) { s.ok(s.Remember(ctx, graph.Episode{Text: "Other."}, ops.WriteOptions{})) },
		"ingest":   func(s *talk) { s.ok(s.Ingest(ctx, ops.WriteOptions{})) },
		"extract":  func(s *talk) { s.ok(s.Extract(ctx, local.ExtractOptions{})) },
		"work":     func(s *talk) { s.ok(s.Work(ctx, ops.Observer{})) },
		"capture":  func(s *talk) { s.stop() },
	} {
		s := newTalk(t)
		s.say("user", "Deploy the kiosk. <private>marmalade</private>")
		if got := s.stopWhileBusy(); got.Queued != 1 || got.Pending != 1 || !s.onDisk("kiosk") || s.onDisk("marmalade") {
			t.Errorf("%s: %+v", name, got)
		}
		next(s)
		if left, _ := s.state().List("inbox"); len(left) > 0 || !strings.Contains(s.exported(ops.View{}, "log"), "kiosk") {
			t.Errorf("%s left %v in the inbox", name, left)
		}
	}
}

func TestBookmarkStaysUntilTheTextIsSafe(t *testing.T) {
	s := newTalk(t)
	s.say("user", "One.")
	s.say("user", "Two.")
	s.ok(s.Resume(t.Context()))
	s.ok(os.WriteFile(s.state().Path("inbox"), nil, 0o600))
	if _, _, err := s.Capture(t.Context(), s.capture); !errors.As(err, new(*fs.PathError)) {
		t.Fatalf("without an inbox, the error is %v", err)
	}
	s.ok(os.Remove(s.state().Path("inbox")))
	if got := s.stop(); got.Episodes != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestPurgeReachesTheInboxAndLasts(t *testing.T) {
	s := newTalk(t)
	s.say("user", "Zanzibar is the code name.")
	s.stopWhileBusy()
	s.ok(os.WriteFile(s.state().Path("inbox/.draft-1"), []byte("Zanzibar"), 0o600))
	s.ok(purge(t.Context(), s, write.Selection{Scopes: []graph.Scope{s.Scope}, All: true}))
	s.say("assistant", "Noted.")
	if s.stop(); s.onDisk("Zanzibar") {
		t.Error("the purged text is on disk")
	}
}

func TestWhatIsSaidInASilenceIsNeverCaptured(t *testing.T) {
	ctx := t.Context()
	pause, resume := func(s *talk) error { return s.Pause(ctx, time.Hour) }, func(s *talk) error { return s.Resume(ctx) }
	for name, c := range map[string]struct {
		begin, end func(*talk) error
		stops      bool
	}{
		"pause":              {pause, resume, true},
		"pause with no stop": {pause, resume, false},
		"ignore above": {
			func(s *talk) error { return s.Ignore(ctx, filepath.Dir(s.capture.Dir)) },
			func(s *talk) error { return s.Unignore(ctx, filepath.Dir(s.capture.Dir)) }, false,
		},
	} {
		s := newTalk(t)
		s.say("user", "Before.")
		s.stop()
		s.ok(c.begin(s))
		if on, err := s.Listening(t.Context(), s.capture.Dir); on || err != nil {
			t.Errorf("%s: listening %v, %v", name, on, err)
		}
		if s.say("user", "Aside."); c.stops {
			s.stop()
		}
		s.ok(c.end(s))
		s.say("user", "After.")
		if s.stop(); s.onDisk("Aside") || s.counts().Episodes != 2 {
			t.Errorf("%s: %s", name, s.exported(ops.View{}, "log"))
		}
	}
}

func TestAnIgnoredFolderStaysSoUnderAnotherName(t *testing.T) {
	for _, byFirstRelease := range []bool{false, true} {
		s, ctx := newTalk(t), t.Context()
		top, err := filepath.EvalSymlinks(t.TempDir())
		s.ok(err)
		expect := func(dir string, want bool) {
			t.Helper()
			if on, err := s.Listening(ctx, filepath.Join(top, dir)); on != want || err != nil {
				t.Errorf("first release %v: listening in %s: %v, %v", byFirstRelease, dir, on, err)
			}
		}
		before, after := filepath.Join(top, "clients"), filepath.Join(top, "customers")
		if s.ok(os.MkdirAll(filepath.Join(before, "acme"), 0o700)); project.FolderID(before) == 0 {
			t.Skip("this file system does not tell when a folder was made")
		}
		if byFirstRelease {
			s.ok(statedir.Dir(s.statePath).Write("silences", []capture.Pause{{From: time.Now(), Dir: before}}))
			expect("clients", false)
		} else {
			s.ok(s.Ignore(ctx, before))
		}
		s.ok(os.Rename(before, after))
		expect("customers", false)
		expect("customers/acme", false)
		expect("clients/acme", false)
		expect(".", true)
		s.ok(os.Mkdir(before, 0o700))
		s.ok(s.Ignore(ctx, before))
		expect("customers", false)
		s.ok(s.Unignore(ctx, after))
		expect("customers/acme", true)
	}
}

func TestPauseWithinAnExchange(t *testing.T) {
	s := newTalk(t)
	s.say("user", "Look at this.")
	s.ok(s.Pause(t.Context(), 0))
	s.say("assistant", "Aside.")
	s.ok(s.Resume(t.Context()))
	s.stop()
	s.say("user", "After.")
	if s.stop(); s.onDisk("Aside") || !s.onDisk("After") {
		t.Error(s.exported(ops.View{}, "log"))
	}
}

func TestPurgeLeavesNoWorkingDirectory(t *testing.T) {
	s := newTalk(t)
	const line = `{"type":"user","uuid":"u0","cwd":"/src/zanzibar","message":{"role":"user","content":"Hello there."}}`
	s.ok(os.WriteFile(s.capture.Transcript, []byte(line+"\n"), 0o600))
	if receipt := s.stop(); receipt.Episodes != 1 {
		t.Fatalf("captured %+v", receipt)
	}
	s.ok(purge(t.Context(), s, write.Selection{Scopes: []graph.Scope{s.Scope}, All: true}))
	if s.onDisk("zanzibar") {
		t.Error("the session's folder is on disk")
	}
}
