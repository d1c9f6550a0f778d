package spawn

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "mkdir" {
		_ = os.Mkdir(os.Args[2], 0o700)
		return
	}
	m.Run()
}

func TestDetachedRunsThisProgram(t *testing.T) {
	sign := filepath.Join(t.TempDir(), "a sign")
	if err := Detached(nil, "mkdir", sign); err != nil {
		t.Fatal(err)
	}
	for range 3000 {
		if _, err := os.Stat(sign); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the child left no sign")
}
