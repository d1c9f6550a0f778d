package names_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph/names"
)

var markedCases = []struct{ text, want string }{
	{"Swapped `left-pad` for `padStart()` in src/util/pad.ts.", "left-pad|padStart|src/util/pad.ts"},
	{"Set `retry: { maxDelay: 5 }` and ran `make all`; it is `null` or `42`.", "maxDelay"},
	{"The retry_count of HttpClient, see config.yaml, ./run and docs/.", "retry_count|HttpClient|config.yaml|./run|docs/"},
	{"Closes #412 and PAY-31, in colour #001122.", "#412|PAY-31"},
	{"It fails at `main.go:12` and in main.go:40-44, as Check 3 showed.", "main.go"},
	{"See [[Release plan|the plan]] and [[Budget#2025]].", "Release plan|Budget"},
	{"Yesterday Ana Roe met Ben in New York. Nothing came of it.", "Ana Roe|Ben|New York"},
	{"Fixed Order Tracker. Order Tracker is in C++ and/or C#.", "Order Tracker|C++|C#"},
	{"We tried Redis/Valkey, then `redis` again, e.g. on v1.2.", "Redis|Valkey"},
	{"Do NOT send the PDF on Monday; ALWAYS check the IDs in Phase 2.", "PDF"},
	{"Pushed a1b2c3d and `9f8e7d6c` to https://example.com/Some/Page.html", ""},
	{"## Faster Start And Smaller Files for `loader`\n- **Root Cause**: Slow disks\n1. Check it", "loader"},
	{"```go\nfunc mainLoop() {}\n```\nDone with Kafka's topics.", "Kafka"},
	{"我们改用PostgreSQL了。Вчера звонила Ольга.", "PostgreSQL|Ольга"},
}

func TestMarked(t *testing.T) {
	for _, c := range markedCases {
		if got := strings.Join(names.Marked(c.text), "|"); got != c.want {
			t.Errorf("Marked(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzMarked(f *testing.F) {
	for _, c := range markedCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		found := names.Marked(text)
		for i, name := range found {
			if !strings.Contains(text, name) || slices.Contains(found[:i], name) {
				t.Errorf("Marked(%q) = %q", text, found)
			}
		}
	})
}

func BenchmarkMarked(b *testing.B) {
	var text string
	for _, c := range markedCases {
		text += c.text + "\n"
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		names.Marked(text)
	}
}
