//go:build unix

package durability

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	_ "github.com/yore/yore/internal/cli" // so that a change to the binary ends a cached result
)

// binary is the yore that is tested.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "yore-durability")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "yore")
	out, err := exec.Command("go", "build", "-o", binary, "../../cmd/yore").CombinedOutput()
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil { // one test runs it as another user
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

// setting returns the number in an environment variable, which chooses a long form.
func setting(t *testing.T, name string, otherwise int) int {
	t.Helper()
	if os.Getenv(name) == "" {
		return otherwise
	}
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A home is a folder with a store, in which commands run.
type home struct {
	t      *testing.T
	dir    string
	adjust func(*exec.Cmd) // if set, it changes how each command runs
}

func newHome(t *testing.T) home { return home{t: t, dir: t.TempDir()} }

func (h home) path(name string) string { return filepath.Join(h.dir, name) }
func (h home) store() string           { return h.path("yore.db") }

func (h home) read(name string) []byte {
	h.t.Helper()
	data, err := os.ReadFile(h.path(name))
	must(h.t, err)
	return data
}

func (h home) write(name, content string) {
	h.t.Helper()
	must(h.t, os.WriteFile(h.path(name), []byte(content), 0o600))
}

// copyTo returns a home in dir with the files of h.
func (h home) copyTo(t *testing.T, dir string) home {
	t.Helper()
	must(t, os.CopyFS(dir, os.DirFS(h.dir)))
	return home{t: t, dir: dir}
}

// A process is a running command.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	done           chan struct{} // closed when it has ended
}

// start may be called on any goroutine.
func (h home) start(stdin io.Reader, args ...string) *process {
	p := &process{Cmd: exec.CommandContext(h.t.Context(), binary, args...)}
	p.done = make(chan struct{})
	p.Dir, p.Stdin, p.Stdout, p.Stderr = h.dir, stdin, &p.stdout, &p.stderr
	p.Env = []string{
		"HOME=" + h.dir, "YORE_DB=" + h.store(), "YORE_EXTRACTOR=rules", "YORE_EMBEDDER=none", "YORE_NO_DREAM=true",
	}
	if h.adjust != nil {
		h.adjust(p.Cmd)
	}
	if err := p.Start(); err != nil {
		h.t.Errorf("start yore %s: %v", args[0], err)
	}
	go func() {
		_ = p.Wait() // its state tells
		close(p.done)
	}()
	return p
}

// begin starts a command in a home that nothing else uses, and returns once it has got as far as the store.
func (h home) begin(args ...string) *process {
	gate := h.store() + ".gate"
	_ = os.Remove(gate) // every transaction makes it anew
	p := h.start(nil, args...)
	p.await(func() bool { return exists(gate) })
	return p
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// await returns when ready does, or p has ended.
func (p *process) await(ready func() bool) {
	for p.running() && !ready() {
		time.Sleep(time.Millisecond)
	}
}

func (p *process) running() bool {
	select {
	case <-p.done:
		return false
	default:
		return true
	}
}

// status waits for p, and returns its exit status; -1 if a signal ended it.
func (p *process) status() int {
	<-p.done
	return p.ProcessState.ExitCode()
}

func (p *process) String() string {
	return fmt.Sprintf("%s: status %d: %s", strings.Join(p.Args, " "), p.status(), &p.stderr)
}

// run runs a command that must succeed, and returns its output.
func (h home) run(args ...string) string {
	h.t.Helper()
	return h.finish(h.start(nil, args...))
}

func (h home) finish(p *process) string {
	h.t.Helper()
	if p.status() != 0 {
		h.t.Fatal(p)
	}
	return p.stdout.String()
}

// ends checks how p ends, and that it says all the given words.
func (h home) ends(p *process, status int, words ...string) {
	h.t.Helper()
	if p.status() != status {
		h.t.Fatalf("want status %d of %v", status, p)
	}
	for _, word := range words {
		if !strings.Contains(p.stderr.String(), word) {
			h.t.Errorf("want %q from %v", word, p)
		}
	}
}

// refuses runs a command that must fail with the given words, and leave the store's bytes alone.
func (h home) refuses(args []string, words ...string) {
	h.t.Helper()
	before := h.read("yore.db")
	h.ends(h.start(nil, args...), 1, words...)
	if !bytes.Equal(before, h.read("yore.db")) {
		h.t.Errorf("yore %s changed the store", args[0])
	}
}
