package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/yore/yore/graph"
)

func readAll(name, content string) []Item {
	return slices.Collect(Read(context.Background(), strings.NewReader(content), name))
}

func TestRead(t *testing.T) {
	const note = "# Menu\n\nThe café opens."
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(note)
	unmarked, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(note)
	const a, b = `{"text":"a"}`, `{"text":"b"}`
	for _, c := range []struct {
		name, content string
		want          []string // each item's text, or "!" and the start of its error after the name
	}{
		{"lines", a + "\r\n\r\n" + b, []string{"a", "b"}},
		{"lines of an old Mac", a + "\r" + b, []string{"a", "b"}},
		{"bad line", a + "\n{oops}\n" + b, []string{"a", "!, line 2: not valid JSON", "b"}},
		{"bad first line", `{"text":` + "\n" + a + "\n" + b, []string{"!, line 1: the JSON is cut off", "a", "b"}},
		{"half-written", a + "\n" + `{"te`, []string{"a", "!, line 2: the JSON is cut off"}},
		{"array", "[" + a + ",\n7,\n" + b + "]", []string{"a", "!, line 2: an episode must be an object", "b"}},
		{"open array", "[" + a, []string{"a", "!, line 1: the JSON is cut off"}},
		{"indented", "{\n \"text\": \"}\\\"\"\n}\n" + b, []string{`}"`, "b"}},
		{"wrong type", `{"text":1}`, []string{`!, line 1: "text" must be a string`}},
		{"bad date", `{"text":"a","at":"2025-11-31"}`, []string{`!, line 1: "at"`}},
		{"bad other date", `{"text":"a","date":"soon"}`, []string{`!, line 1: "date"`}},
		{"no number", `{"facts":[{"confidence":"high"}]}`, []string{`!, line 1: "confidence" must be a number`}},
		{"piped zip", zipped(t, "a.md", "a"), []string{"!: a zip file or a database is read only as a file"}},
		{"long line", `{"text":"` + strings.Repeat("x", maxRecordBytes) + "\"}\n" + b, []string{"!, line 1: ", "b"}},
		{"long note", strings.Repeat("x", graph.MaxEpisodeBytes+1), []string{"!: the note is over"}},
		{"link", "[a](b) c", []string{"[a](b) c"}},
		{"blank", " \n", nil},
		{"BOM and CRLF", "\ufeff" + strings.ReplaceAll(note, "\n", "\r\n"), []string{note}},
		{"UTF-16", utf16, []string{note}},
		{"unmarked UTF-16", unmarked, []string{"!: the text is not UTF-8"}},
		{"Windows-1252", strings.ReplaceAll(note, "é", "\xe9"), []string{"!: the text is not UTF-8"}},
		{"one line in Windows-1252", a + "\n{\"text\":\"\xe9\"}\n" + b, []string{"a", "!, line 2: the text is not UTF-8", "b"}},
		{"joined files", "\ufeff" + a + "\r\n\ufeff" + b, []string{"a", "b"}},
		{"binary", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", []string{"!: this is a binary file"}},
		{"front matter", "---\ndescription: d\nowner: o\ntitle: t\n---\nbody", []string{"d\n\nbody\n\nowner: o"}},
		{"ambiguous", "# Notes 01/02/2025\nx", []string{"!: the date in the first heading"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := readAll(c.name, c.content)
			if !slices.EqualFunc(got, c.want, func(item Item, want string) bool {
				if message, bad := strings.CutPrefix(want, "!"); bad {
					return strings.HasPrefix(fmt.Sprint(item.Err), c.name+message)
				}
				return item.Err == nil && item.Episode.Text == want
			}) {
				t.Errorf("got %.100v, want %q", got, c.want)
			}
		})
	}
}

func TestDates(t *testing.T) {
	const stated, modified = "2025-03-10", "2025-12-01"
	mtime, _ := time.Parse(time.DateOnly, modified)
	for _, c := range []struct{ name, content, want string }{
		{"2025-03-10-topic.MD", "# 2024-01-01\nx", stated},
		{"log_20250310.txt", "x", stated},
		{"a.md", "# Monday, March 10th, 2025\nx", stated},
		{"a.txt", "10 March 2025\nx", stated},
		{"2024-01-01.md", "---\ndate: 2025-03-10\n---\nx", stated},
		{"a.md", "# Freeze until 2025-03-10\nx", modified},
		{"a.md", "```\n# 2025-03-10\n```\n# Roadmap 2026", modified},
		{"a.jsonl", `{"text":"x","at":1741600000}`, stated},
		{"a.jsonl", `{"text":"x","at":"1741600000000"}`, stated},
		{"a.jsonl", `{"text":"x","created_at":"2025-03-10T09:00:00Z"}`, stated},
		{"a.jsonl", `{"text":"x","timestamp":1741600000}`, stated},
		{"a.jsonl", `{"text":"x","date":"10 March 2025"}`, stated},
		{"a.jsonl", `{"text":"x","time":"2025-03-10T09:00:00Z"}`, stated},
		{"a.jsonl", `{"text":"x","datetime":"2025-03-10 09:00"}`, stated},
		{"a.jsonl", `{"text":"x","date":"2025-03-10","time":"09:00"}`, stated},
		{"a.jsonl", `{"text":"x","date":"2024-01-01","at":"2025-03-10"}`, stated},
		{"a.jsonl", `{"text":"x","at":null}`, modified},
		{"a.jsonl", `{"text":"x","time":1500}`, modified},
		{"a.jsonl", `{"text":"x","time":{"spent":2}}`, modified},
	} {
		fsys := fstest.MapFS{c.name: {Data: []byte(c.content), ModTime: mtime}}
		item := slices.Collect(ReadFS(t.Context(), fsys, "."))[0]
		e := item.Episode
		if e.At.Format(time.DateOnly) != c.want || (e.Dating == graph.DateOfFile) != (c.want == modified) {
			t.Errorf("%s %q: dated %v by %q (%v), want %s", c.name, c.content, e.At, e.Dating, item.Err, c.want)
		}
	}
}

func TestFolder(t *testing.T) {
	dir, note := t.TempDir(), &fstest.MapFile{Data: []byte("x")}
	if err := os.CopyFS(dir, fstest.MapFS{
		"a/memory/n.md": note, "b/memory/n.md": note, ".git/n.md": note, "node_modules/n.md": note, "a/main.go": note,
		"a/vm.json":      {Data: []byte(`{"id":"vm","memory":"2Gi"}`)},
		"a/package.json": {Data: []byte(`{"name":"x"}`)}, "a/photo.md": {Data: make([]byte, 99)},
	}); err != nil {
		t.Fatal(err)
	}
	all := slices.Collect(ReadPath(t.Context(), dir))
	if len(all) != 2 || all[0].Episode.ID == all[1].Episode.ID || all[1].Offset != Size(dir) {
		t.Fatalf("got %v, want two notes with their own ids, ending at %d", all, Size(dir))
	}
	t.Chdir(filepath.Join(dir, "a", "memory"))
	id := slices.Collect(ReadPath(t.Context(), "n.md"))[0].Episode.ID
	if id != all[0].Episode.ID || !strings.HasPrefix(id, "memory/n.md~") {
		t.Errorf("id %q when named, %q when found", id, all[0].Episode.ID)
	}
	if err := slices.Collect(ReadPath(t.Context(), "gone.md"))[0].Err; !errors.Is(err, os.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestWhatAFolderLeavesOutIsNamed(t *testing.T) {
	dir, note := t.TempDir(), &fstest.MapFile{Data: []byte("x")}
	if err := os.CopyFS(dir, fstest.MapFS{
		".git/HEAD": note, ".gitignore": {Data: []byte("dist/\ndiary.md")},
		"notes/a.md": note, "notes/dist/b.md": note, "notes/diary.md": note, "vault/c.md": note,
	}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	if err := os.Symlink("../vault", "notes/shop"); err != nil {
		t.Skip(err)
	}
	for name, want := range map[string][]string{
		"notes": {"notes/a.md", "notes/shop: this link to a folder was not followed; name it to have it read",
			"notes: left out what git ignores (diary.md, dist); name a path to have it read"},
		"notes/shop": {"notes/shop/c.md"}, "notes/dist": {"notes/dist/b.md"}, "notes/diary.md": {"notes/diary.md"},
	} {
		var got []string
		for item := range ReadPath(t.Context(), name) {
			got = append(got, filepath.ToSlash(cmp.Or(item.Notice, item.File)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestEpisodesWithOneIDAndDateAreAllKept(t *testing.T) {
	var got []string
	for _, item := range readAll("in", `{"id":"a","at":"2025-03-10","text":"x"}
{"id":"a","at":"2025-03-10","text":"y"}
{"id":"a","at":"2025-03-10","text":"x"}
{"id":"a","at":"2025-03-11","text":"z"}`) {
		got = append(got, fmt.Sprint(item.Episode.ID, " ", item.Notice != ""))
	}
	if want := []string{"a false", "a#2 true", "a false", "a false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNumbersGivenAsText(t *testing.T) {
	got, err := DecodeEpisodes([]byte(`{"pinned":"TRUE","facts":[{"subject":7,"predicate":"is","object":"odd",
		"confidence":"0.8","importance":"","exclusive":"true","from":2019}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if c := got[0].Facts[0]; !got[0].Pinned || c.Subject != "7" || *c.Confidence != 0.8 || c.Importance != nil ||
		!c.Exclusive || c.From.String() != "2019" {
		t.Errorf("got %+v", got[0])
	}
}

func TestDecodeEpisodes(t *testing.T) {
	got, err := DecodeEpisodes([]byte(`[{"id":7,"facts":[{"subject":"api","predicate":"listens_on","object":80}]}]`))
	if err != nil || got[0].ID != "7" || got[0].Facts[0].Object != "80" {
		t.Errorf("got %v, %v", got, err)
	}
	for _, bad := range []string{``, `{}`, `[`, `[{"text":"a"},null]`, `{"text":"a"} x`} {
		if _, err := DecodeEpisodes([]byte(bad)); !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	seeds := []string{`[{"text":"a"},1]`, "{\n\"at\":1}\n{", "---\na: &x [*x]\n---\n# 1 May 2025", "\xff\xfea"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, item := range readAll("in", content) {
			if item.Err != nil && !strings.HasPrefix(item.Err.Error(), "in") || !utf8.ValidString(item.Episode.Text) {
				t.Errorf("an error without its file, or text that is not UTF-8: %+v", item)
			}
		}
	})
}
