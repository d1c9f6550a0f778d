package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// Models returns the folder YORE_MODELS, and ends the test as [Missing] does unless it has the named models.
func Models(t testing.TB, names ...string) string {
	t.Helper()
	dir := os.Getenv("YORE_MODELS")
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name, "model.safetensors")); dir == "" || err != nil {
			Missing(t, "the model "+name, "set YORE_MODELS to a folder, and run yore model pull "+name)
		}
	}
	return dir
}
