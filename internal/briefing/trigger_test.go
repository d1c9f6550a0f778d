package briefing

import (
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/query"
)

func TestGlobsCoverFiles(t *testing.T) {
	for _, tt := range []struct {
		glob, file string
		want       bool
	}{
		{"src/**/*.ts", "/home/ana/shop/src/a/b/c.ts", true},
		{"src/**/*.ts", "./src/c.ts", true},
		{"src/*.ts", "src/a/c.ts", false},
		{"*.{sql,proto}", "db/one.sql", true},
		{"db/", "db/one.sql", true},
		{"db", "olddb/one.sql", false},
		{"db/one.sql", "one.sql", true},
		{"[", "a.go", false},
		{strings.Repeat("{a,a}", 40) + "b", strings.Repeat("a", 41), false},
	} {
		if got := covers(tt.glob, tt.file); got != tt.want {
			t.Errorf("covers(%q, %q) = %t", tt.glob, tt.file, got)
		}
	}
}

func TestFilesIn(t *testing.T) {
	got := filesIn("Is @cmd/main.go:12 built by the Makefile? See the profile (docs/a.md).")
	if want := []string{"cmd/main.go", "Makefile", "docs/a.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNarration(t *testing.T) {
	for text, want := range map[string]bool{
		"Now let me find the parseDate function:":            true,
		"Perfect! Next, I'll update the ledger tests.":       true,
		"I'll use a mutex, because the map is shared.":       false,
		"The cache is keyed by tenant. Let me check it out:": false,
	} {
		got := isNarration(query.Result{Speaker: "assistant", Text: text})
		if got != want || isNarration(query.Result{Speaker: "user", Text: text}) {
			t.Errorf("%q: want %t, and only of an assistant", text, want)
		}
	}
}
