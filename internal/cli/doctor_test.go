package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorRejectsWhatCheckRejects(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	store := filepath.Join(home, "yore.db")
	for name, value := range map[string]string{
		"HOME": home, "USERPROFILE": home, "AppData": home, "XDG_CONFIG_HOME": home, "YORE_CONFIG": "", "PATH": "",
		"CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "YORE_DB": store, "YORE_EXTRACTOR": "rules", "YORE_EMBEDDER": "none",
	} {
		t.Setenv(name, value)
	}
	yore := func(stdin string, args ...string) int {
		return run(t.Context(), args, strings.NewReader(stdin), new(bytes.Buffer), new(bytes.Buffer))
	}
	var episodes strings.Builder
	for i := range 300 { // enough that counting them does not read every page
		fmt.Fprintf(&episodes, `{"text": "Shelf %d holds Jar%dx."}`+"\n", i, i)
	}
	if yore(episodes.String(), "ingest", "-") != 0 || yore("", "doctor") != 0 {
		t.Fatal("the sound store was refused")
	}
	data, err := os.ReadFile(store)
	if err == nil {
		err = os.WriteFile(store, bytes.ReplaceAll(data, []byte("Jar150x"), []byte("Jar150y")), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	if status, check, doctor := yore("", "status"), yore("", "check"), yore("", "doctor"); status != 0 || check != 1 ||
		doctor != 1 {
		t.Errorf("status, check and doctor exited with %d, %d and %d; want 0, 1 and 1", status, check, doctor)
	}
}

func TestEachQuestionGetsItsOwnReply(t *testing.T) {
	a := &app{stdin: strings.NewReader("n\ny\n"), out: newPrinter(new(bytes.Buffer)), log: newPrinter(new(bytes.Buffer))}
	if a.confirm(t.Context(), "First?") || !a.confirm(t.Context(), "Second?") {
		t.Error("want a no, and then a yes")
	}
}
