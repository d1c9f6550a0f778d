package source

import (
	"archive/zip"
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

func testdata(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func zipped(t testing.TB, namesAndContents ...string) string {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndContents, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1]), ModTime: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}
	}
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	if err := w.AddFS(files); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return b.String()
}

// summarize gives a line for each item of a file.
func summarize(t *testing.T, content string) (lines []string) {
	saved := time.Date(2025, 12, 1, 0, 0, 0, 0, time.UTC)
	for item := range ReadFS(t.Context(), fstest.MapFS{"in": {Data: []byte(content), ModTime: saved}}, "in") {
		e := item.Episode
		words := []string{e.At.UTC().Format("01-02 15:04"), item.Dir, e.Kind, e.Title, e.Text, item.Notice}
		for _, turn := range e.Turns {
			words = append(words, turn.Speaker+": "+turn.Text)
		}
		for _, c := range e.Facts {
			words = append(words, c.Subject+" "+c.Predicate+" "+c.Object)
		}
		if item.Err != nil {
			words = []string{item.Err.Error()}
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), " | "))
	}
	return lines
}

func TestExports(t *testing.T) {
	const (
		glaze = "03-10 09:01 | Firing | user: These bowls are in celadon. | tool: Saved to memory: Uses celadon. | " +
			"assistant: Fire it in Oslo."
		clay   = "03-10 09:01 | Clay | user: I throw with raku clay. | assistant: Wedge it well."
		memory = `{"id":"a","memory":"Likes tea","user_id":"ada","categories":["food"],"metadata":null,` +
			`"created_at":"2025-03-10T02:00:00.123456-07:00","updated_at":null}`
		tea = "03-10 09:00 | ada (food) | Likes tea"
	)
	chatGPT, claudeAI := testdata(t, "chatgpt.json"), testdata(t, "claude-ai.json")
	for _, c := range []struct {
		name, content string
		want          []string
	}{
		{"ChatGPT", chatGPT, []string{glaze}},
		{"ChatGPT without its current node", strings.Replace(chatGPT, "current_node", "other", 1), []string{glaze}},
		{"ChatGPT back on an older branch", strings.Replace(chatGPT, `node": "end"`, `node": "old"`, 1),
			[]string{"03-10 09:00 | Firing | user: My glaze is celadon."}},
		{"ChatGPT zipped", zipped(t, "x/conversations-000.json", chatGPT, "x/user.json", "{}", "x/file-1.md", "Attached"),
			[]string{glaze}},
		{"Claude.ai", claudeAI, []string{clay}},
		{"Claude.ai without parents", strings.ReplaceAll(claudeAI, "parent_message_uuid", "other"),
			[]string{"03-10 09:00 | Clay | user: I throw with porcelain. | assistant: Good luck.", clay}},
		{"Claude.ai zipped", zipped(t, "conversations.json", claudeAI, "users.json", `[{"uuid":"u"}]`,
			"memories.json", `[{"conversations_memory":"Ada is a potter.","account_uuid":"u"}]`,
			"projects/p.json", `{"uuid":"p","name":"Kiln","prompt_template":"Be brief.","created_at":"2025-03-01T00:00:00Z"}`),
			[]string{clay, "12-01 00:00 | Claude's memory | Ada is a potter.", "03-01 00:00 | Kiln | Be brief."}},
		{"mem0's page", `{"count":1,"next":null,"results":[` + memory + `]}`, []string{tea}},
		{"mem0's list", `[` + memory + `,{"id":"b"}]`,
			[]string{tea, `in, line 1: this is not a memory of mem0: it has no "memory"`}},
		{"mem0's graph", `{"results":[` + strings.Replace(memory, `"updated_at":null`, `"updated_at":"2025-04-01"`, 1) +
			`],"relations":[{"source":"ada","relationship":"likes","target":"tea"}]}`,
			[]string{"04-01 00:00 | ada (food) | Likes tea", "12-01 00:00 | ada likes tea"}},
		{"mem0's empty page", `{"results":[]}`, nil},
		{"claude-mem", testdata(t, "claude-mem.db"), []string{
			"03-10 09:00 | kiln | user: Pick a queue.",
			"03-10 09:01 | kiln | decision | Queue chosen | Kafka was too heavy.\n\n- The kiln uses NATS\n\nFiles changed: queue.go",
			"03-11 09:00 | glaze | Glazes dry slowly.",
			"03-10 09:02 | kiln | Pick a queue | ## Request\nPick a queue\n\n## Next steps\nWrite the consumer",
		}},
		{"Basic Memory", "---\ntitle: Kiln\ntype: note\npermalink: k\ncreated: 2025-03-10T09:00Z\n---\n" +
			"- [decision] Fire slowly #heat\n- [x] Buy clay\n- depends_on [[Gas Line]] (for now)\n- Ask [[Ada]] first",
			[]string{"03-10 09:00 | Kiln | - decision: Fire slowly. #heat\n- [x] Buy clay\n" +
				"- depends_on Gas Line (for now)\n- Ask Ada first | Kiln depends_on Gas Line"}},
		{"zipped notes", zipped(t, "vault/till.md", "---\ndate: 2025-03-10T09:00Z\n---\nx"), []string{"03-10 09:00 | till | x"}},
		{"another zip file", zipped(t, "word/document.xml", "<w/>"),
			[]string{"in: the archive holds no notes and no conversations; if it holds other archives, unpack it"}},
		{"half a zip file", zipped(t, "conversations.json", chatGPT)[:200],
			[]string{"in: the zip file is damaged or incomplete; download or make it again (zip: not a valid zip file)"}},
	} {
		if got := summarize(t, c.content); !slices.Equal(got, c.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", c.name, got, c.want)
		}
	}
}

func FuzzExports(f *testing.F) {
	for _, name := range []string{"chatgpt.json", "claude-ai.json", "claude-mem.db"} {
		f.Add(testdata(f, name))
	}
	f.Add(zipped(f, "conversations.json", `[{"id":"a","mapping":{"a":{"parent":"a","message":{}}}}]`))
	f.Add(`{"results":[{"id":1,"memory":"a"}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		if first, again := summarize(t, content), summarize(t, content); !slices.Equal(first, again) {
			t.Errorf("read as %q, and then as %q", first, again)
		}
	})
}
