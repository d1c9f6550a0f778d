package statedir

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func TestUpdatesDoNotOverlap(t *testing.T) {
	folder := Dir(filepath.Join(t.TempDir(), "yore.db"))
	var updates sync.WaitGroup
	for range 8 {
		updates.Go(func() {
			if err := Update(t.Context(), folder, "counts/a", func(n *int) { *n++ }); err != nil {
				t.Error(err)
			}
		})
	}
	updates.Wait()
	var n int
	if err := folder.Read("counts/a", &n); err != nil || n != 8 {
		t.Errorf("got %d, %v", n, err)
	}
	if names, err := folder.List("counts"); err != nil || !slices.Equal(names, []string{"counts/a"}) {
		t.Errorf("got %v, %v", names, err)
	}
}
