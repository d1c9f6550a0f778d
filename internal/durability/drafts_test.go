//go:build unix

package durability

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"testing"
)

// lacks checks that no file of h holds text, in any case.
func (h home) lacks(text string) {
	h.t.Helper()
	must(h.t, fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bytes.Contains(bytes.ToLower(h.read(name)), bytes.ToLower([]byte(text))) {
			h.t.Errorf("%s still holds %q", name, text)
		}
		return err
	}))
}

// TestPurgeReachesDrafts plants what each kind of write leaves if it is killed just before its last step.
func TestPurgeReachesDrafts(t *testing.T) {
	t.Parallel()
	const secret = "Zanzibar"
	h, sync := newHome(t), []string{"sync", "folder", "--scope", "user"}
	h.run("remember", "Search uses Redis.", "--scope", "user")
	h.run(sync...)
	h.run("remember", "Priya lives in "+secret+".", "--scope", "user")
	h.write("yore.db.next", string(h.read("yore.db")))
	for _, dir := range append(h.glob("folder/*"), "yore.db.d/inbox", ".") {
		must(t, os.MkdirAll(h.path(dir), 0o700))
		h.write(path.Join(dir, ".draft-1"), secret)
	}
	h.run("purge", "--entity", secret, "--yes")
	h.run(sync...)
	h.lacks(secret)
}
