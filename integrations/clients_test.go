package integrations_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/yore/yore/internal/testenv"
)

// TestClients runs each client's own tests, which start the real server.
func TestClients(t *testing.T) {
	home, bin := homeWithYore(t)
	for _, client := range []struct {
		dir, needs, program  string
		sources, probe, test []string
	}{
		{
			dir: "python", needs: "Python 3.11", program: "python3", sources: []string{"yore_client", "tests"},
			probe: []string{"-c", "from typing import Self"},
			test:  []string{"-B", "-m", "unittest", "tests/test_client.py"},
		},
		{
			dir: "typescript", needs: "Node 24", program: "node", sources: []string{"src", "test"},
			probe: []string{"-e", "process.exit(process.features.typescript ? 0 : 1)"},
			test:  []string{"--test", "test/client.test.mjs"},
		},
	} {
		t.Run(client.dir, func(t *testing.T) {
			if exec.Command(client.program, client.probe...).Run() != nil {
				testenv.Missing(t, client.needs, "put it or a later version on PATH as "+client.program)
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			cmd := exec.CommandContext(ctx, client.program, client.test...)
			cmd.Dir, cmd.WaitDelay = filepath.Join(home, client.dir), 10*time.Second
			copyClient(t, client.dir, cmd.Dir, client.sources)
			cmd.Env = []string{
				"HOME=" + cmd.Dir,
				"TMPDIR=" + cmd.Dir,
				"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
				"YORE_EXTRACTOR=rules",
				"YORE_EMBEDDER=none",
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
		})
	}
}

// copyClient takes a client's sources out of this repository, whose scope the server would adopt. Reading them also
// tells Go's test cache that the result depends on them.
func copyClient(t *testing.T, from, to string, sources []string) {
	t.Helper()
	for _, dir := range sources {
		if err := os.CopyFS(filepath.Join(to, dir), os.DirFS(filepath.Join(from, dir))); err != nil {
			t.Fatal(err)
		}
	}
}
