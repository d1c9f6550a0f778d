package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/storetest"
)

func newStore(t *testing.T) *Store { return New(filepath.Join(t.TempDir(), "memory", "yore.db")) }

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) graph.Store { return newStore(t) })
}

func writeEpisode(w graph.Writer) error {
	return errors.Join(w.PutScope(graph.User, graph.ScopeRow{}),
		w.PutEpisodes(graph.User, []graph.EpisodeRow{{ID: "needle", Records: []uint64{'r', 'o', 'w', 's', '!'}}}))
}

func readEpisode(r graph.Reader) error {
	_, err := r.Episodes(graph.User, []string{"needle"})
	return err
}

func TestBadFileIsRefusedAndLeftAlone(t *testing.T) {
	s := newStore(t)
	ok(t, s.Update(t.Context(), writeEpisode))
	whole, err := os.ReadFile(s.path)
	ok(t, err)
	swap := func(from, to string) []byte { return bytes.ReplaceAll(whole, []byte(from), []byte(to)) }
	ok(t, s.Update(t.Context(), func(w graph.Writer) error {
		return w.(*tx).btx.Bucket(tableNames[metaTable]).Put(formatKey, []byte("99"))
	}))
	newer := must(os.ReadFile(s.path))
	for name, test := range map[string]struct {
		content []byte
		want    error
	}{
		"short text":     {[]byte("notes\n"), graph.ErrNotAStore},
		"long text":      {bytes.Repeat([]byte("notes\n"), 9000), graph.ErrNotAStore},
		"other bbolt":    {swap("yore format", "your format"), graph.ErrNotAStore},
		"empty":          {nil, graph.ErrNotAStore},
		"truncated":      {whole[:3*pageSize], graph.ErrCorrupt},
		"flipped value":  {swap("rows!", "rowz!"), graph.ErrCorrupt},
		"raised key":     {swap("needle", "needlf"), graph.ErrCorrupt},
		"lowered key":    {swap("needle", "needld"), graph.ErrCorrupt},
		"newer format":   {newer, graph.ErrNewerStore},
		"flipped format": {swap(fmt.Sprint("yore format", FormatVersion), "yore format9"), graph.ErrCorrupt},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(filepath.Join(t.TempDir(), "yore.db"))
			ok(t, os.WriteFile(s.path, test.content, 0o600))
			if err := s.View(t.Context(), readEpisode); !errors.Is(err, test.want) {
				t.Errorf("View: %v, want %v", err, test.want)
			}
			if err := s.Update(t.Context(), func(w graph.Writer) error { return readEpisode(w) }); !errors.Is(err, test.want) {
				t.Errorf("Update: %v, want %v", err, test.want)
			}
			if after, err := os.ReadFile(s.path); err != nil || !bytes.Equal(after, test.content) {
				t.Errorf("the file changed (%v)", err)
			}
		})
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	s := newStore(t)
	ok(t, s.Update(t.Context(), writeEpisode))
	for path, want := range map[string]os.FileMode{
		filepath.Dir(s.path): 0o700, s.path: 0o600, s.path + ".lock": 0o600, s.path + ".gate": 0o600,
	} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("the mode of %s is not %v (%v)", path, want, err)
		}
	}
}

func TestReadingAMissingStoreCreatesNothing(t *testing.T) {
	dir := t.TempDir()
	ok(t, New(filepath.Join(dir, "yore.db")).View(t.Context(), readEpisode))
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers, commits = 6, 5
	s := newStore(t)
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range commits {
				ok(t, New(s.path).Update(t.Context(), func(w graph.Writer) error {
					head, err := w.Head()
					head.Seq++
					return errors.Join(err, w.PutHead(head))
				}))
				ok(t, s.View(t.Context(), readEpisode))
			}
		})
	}
	group.Wait()
	ok(t, s.View(t.Context(), func(r graph.Reader) error {
		head, err := r.Head()
		if head.Seq != writers*commits {
			t.Errorf("%d commits remain of %d", head.Seq, writers*commits)
		}
		return err
	}))
}

func TestAFailureOfTheSystemIsNoDamage(t *testing.T) {
	for _, cause := range []error{syscall.ENOMEM, syscall.ENOLCK, fmt.Errorf("unmap error: %w", syscall.ENODEV)} {
		err := newStore(t).cannotOpen(cause, true)
		if !errors.Is(err, cause) || isReported(err) || strings.Contains(err.Error(), "salvage") {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}
