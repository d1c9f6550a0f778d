package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func namesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestAKillWouldFindNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "copy")
	if errors.Is(createUnnamed(filepath.Join(t.TempDir(), "probe"), func(string) error { return nil }), errors.ErrUnsupported) {
		t.Skip("this system has no files without a name")
	}
	err := Create(path, func(draft string) error {
		err := os.WriteFile(draft, []byte("whole"), 0o600)
		if names := namesIn(t, dir); len(names) > 0 {
			t.Errorf("the folder holds %v", names)
		}
		return err
	})
	if data, _ := os.ReadFile(path); err != nil || string(data) != "whole" {
		t.Errorf("the file holds %q: %v", data, err)
	}
	if err := Create(path, nil); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create gives %v", err)
	}
}

func TestTheNextCreateTakesAwayANamedDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "copy")
	func() {
		defer func() { _ = recover() }()
		_ = createNamed(path, func(string) error { panic("killed") })
	}()
	err := createNamed(path, func(string) error { return nil })
	if names := namesIn(t, dir); err != nil || len(names) != 1 || names[0] != "copy" {
		t.Errorf("the folder holds %v: %v", names, err)
	}
}
