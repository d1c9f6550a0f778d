package memory

import (
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/yore/yore/internal/ops"
)

// The rebuild of a large store takes longer than namesWait. Here it cannot be done at all.
func TestAProjectIsKnownBeforeItsStoreIsUpgraded(t *testing.T) {
	packed, err := os.Open("../../graph/bolt/testdata/format1.db.gz")
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	file, err := io.ReadAll(unpacked)
	path := filepath.Join(t.TempDir(), "yore.db")
	err = errors.Join(err, packed.Close(), os.WriteFile(path, file, 0o600), os.MkdirAll(path+".next/in-the-way", 0o700))
	if err != nil {
		t.Fatal(err)
	}

	m := Open(path, ops.Options{})
	if names, err := m.projectNames(t.Context()); !slices.Equal(names, []string{"harbour"}) {
		t.Errorf("the projects are %q, %v", names, err)
	}
	if begun, err := m.projectBegun(t.Context(), "harbour"); begun.Year() != 2025 {
		t.Errorf("it began at %v, %v", begun, err)
	}
	if !m.isStore(t.Context()) {
		t.Error("it is not taken for a store")
	}
}
