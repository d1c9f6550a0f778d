//go:build unix

package durability

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
)

var (
	aRead  = []string{"recall", "Redis", "--scope", witnesses}
	writes = [][]string{
		{"remember", "Search uses Valkey."}, {"rebuild"}, {"purge", "--scope", witnesses, "--yes"},
	}
)

// withRoomFor returns h for commands that cannot make a file larger than size.
func (h home) withRoomFor(size int64) home {
	h.adjust = func(cmd *exec.Cmd) {
		const block = 512
		script := fmt.Sprintf(`ulimit -f %d && exec "$0" "$@"`, size/block)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", script}, cmd.Args...)
	}
	return h
}

// TestFullDisk gives each job more and more room, in YORE_STEPS steps, until it has enough.
func TestFullDisk(t *testing.T) {
	for _, j := range jobs {
		t.Run(j.name(), func(t *testing.T) {
			t.Parallel()
			h := j.in(t, killSize)
			h.finish(h.witness("first"))
			want, steps := h.undisturbed(j), int64(setting(t, "YORE_STEPS", 2))
			for step, most := int64(0), h.size(); step < steps; step++ {
				p := h.withRoomFor(most*step/steps).start(nil, j.args...)
				if step > 0 && p.status() == 0 {
					break
				}
				h.ends(p, 1, "space", "file too large")
				h.run("check")
			}
			h.completes(j, want)
			h.holds("first")
		})
	}
}

func TestFullDiskLeavesNoHalfMadeStore(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.ends(h.withRoomFor(8<<10).witness("first"), 1, "cannot write to the store", "space")
	if left := append(h.glob("yore.db"), h.glob("yore.db.new")...); len(left) > 0 {
		t.Errorf("%v was left behind", left)
	}
	h.finish(h.witness("first"))
	h.holds("first")
}

// readOnly returns a copy of h in which nothing can be written.
func (h home) readOnly() home {
	dir, err := os.MkdirTemp("", "yore-read-only") // another user cannot enter a test's own folder
	must(h.t, err)
	h = h.copyTo(h.t, dir)
	chmodAll := func(mode fs.FileMode) error {
		return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, mode) })
	}
	h.t.Cleanup(func() { _, _ = chmodAll(0o700), os.RemoveAll(dir) })
	must(h.t, chmodAll(0o555))
	if os.Getuid() == 0 { // permissions do not bind root
		const nobody = 65534
		h.adjust = func(cmd *exec.Cmd) {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		probe := exec.Command(binary, "--version")
		h.adjust(probe)
		if err := probe.Run(); err != nil {
			h.t.Skipf("permissions do not bind root, and yore cannot be run as another user: %v", err)
		}
	}
	return h
}

func TestReadOnlyFolder(t *testing.T) {
	for _, name := range []string{"with lock files", "without"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.finish(h.witness("first"))
			if name == "without" {
				must(t, os.Remove(h.store()+".lock"))
				must(t, os.Remove(h.store()+".gate"))
			}
			h = h.readOnly()
			for _, write := range writes {
				h.refuses(write, "cannot write to the store", "permission denied")
			}
			h.holds("first")
			if !strings.Contains(h.run(aRead...), "first") {
				t.Error("recall found nothing")
			}
		})
	}
}

func TestNewerStore(t *testing.T) {
	for name, advance := range map[string]func(home) error{"format": advanceFormat, "rules": advanceRules} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			h.finish(h.witness("first"))
			must(t, advance(h))
			for _, args := range append([][]string{aRead, {"check"}, {"extract"}}, writes...) {
				h.refuses(args, "written by a newer yore", "upgrade yore")
			}
		})
	}
}

func advanceFormat(h home) error {
	db, err := bbolt.Open(h.store(), 0o600, nil)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	return db.Update(func(tx *bbolt.Tx) error {
		return tx.Bucket([]byte("meta")).Put([]byte("yore format"), []byte(strconv.Itoa(bolt.FormatVersion+1)))
	})
}

func advanceRules(h home) error {
	return bolt.New(h.store()).Update(h.t.Context(), func(w graph.Writer) error {
		head, err := w.Head()
		if err != nil {
			return err
		}
		head.Rules++
		return w.PutHead(head)
	})
}
