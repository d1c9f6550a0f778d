package source

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
)

// All the transcripts here are made up.

func claudeSays(kind, uuid, body, extra string) string {
	return fmt.Sprintf(`{"type":%q,"uuid":%q,"cwd":"/src/kiosk","timestamp":"2025-03-10T09:00:00Z",`+
		`"message":{"content":%s}%s}`+"\n", kind, uuid, body, extra)
}

func codexSays(kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2025-03-10T09:00:00Z","type":%q,"payload":%s}`+"\n", kind, payload)
}

var claudeSample = `{"type":"summary","summary":"NOISE","leafUuid":"0"}` + "\n" +
	claudeSays("user", "1", `"<command-name>/clear</command-name>"`, "") +
	claudeSays("user", "2", `"<system-reminder>NOISE</system-reminder>Build the café."`, "") +
	claudeSays("assistant", "3", `[{"type":"thinking","thinking":"NOISE"},`+
		`{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make\nNOISE"}}]`, "") +
	claudeSays("user", "4", `[{"type":"tool_result","tool_use_id":"t","is_error":true,`+
		`"content":"Exit code 2\nno rule\nNOISE"}]`, "") +
	claudeSays("user", "5", `"NOISE"`, `,"isMeta":true`) +
	claudeSays("assistant", "6", `"NOISE"`, `,"isSidechain":true`) +
	claudeSays("assistant", "7", `[{"type":"text","text":"It has no rule."}]`, "") +
	claudeSays("user", "8", `"NOISE"`, `,"isCompactSummary":true`) +
	claudeSays("user", "9", `"NOISE"`, `,"origin":{"kind":"task"}`) +
	`{"type":"attachment","uuid":"10","timestamp":"2025-03-10T09:01:00Z",` +
	`"attachment":{"type":"queued_command","commandMode":"prompt","prompt":"Add one."}}` + "\n" +
	claudeSays("assistant", "11", `"Added."`, "")

var codexSample = codexSays("session_meta", `{"id":"s","cwd":"/src/kiosk","source":"cli"}`) +
	codexSays("response_item", `{"type":"message","role":"user","content":[{"type":"input_text","text":"NOISE"}]}`) +
	codexSays("event_msg", `{"type":"user_message","message":"Test."}`) +
	codexSays("response_item", `{"type":"function_call","name":"shell","call_id":"c",`+
		`"arguments":"{\"command\":[\"bash\",\"-lc\",\"make test\"]}"}`) +
	codexSays("response_item", `{"type":"function_call_output","call_id":"c","output":"Exit code: 1\nOutput:\nred"}`) +
	codexSays("event_msg", `{"type":"agent_message","message":"Red."}`) +
	codexSays("event_msg", `{"type":"item_completed","item":{"type":"UserMessage","content":[{"text":"More."}]}}`) +
	codexSays("event_msg", `{"type":"item_completed","item":{"type":"AgentMessage",`+
		`"content":[{"type":"Text","text":"Green."}]}}`)

const (
	askSample      = `{"role":"user","content":"Port?"}`
	answerSample   = `{"role":"assistant","content":[{"type":"text","text":"8080."}]}`
	chatSample     = `[{"role":"system","content":"NOISE"},` + askSample + "," + answerSample + "]"
	openCodeSample = `[{"info":{"id":"m1","role":"user","summary":{},"time":{"created":1741597200000}},
		"parts":[{"type":"text","text":"Look."},{"type":"text","text":"NOISE","synthetic":true}]},
		{"info":{"id":"m2","role":"assistant","path":{"cwd":"/src/kiosk"}},"parts":[{"type":"reasoning","text":"NOISE"},
		{"type":"tool","id":"p","tool":"read","state":{"status":"error","input":{"filePath":"a.go"},"error":"gone"}}]},
		{"info":{"id":"m3","role":"assistant","summary":true},"parts":[{"type":"text","text":"NOISE"}]}]`
	openCodeExport = `{"info":{"id":"s","directory":"/src/kiosk"},"messages":` + openCodeSample + "}"
	openClawSample = `{"origin":"openclaw","cwd":"/w","messages":[{"role":"user","timestamp":1741597200000,"content":
		"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>NOISE<<<END_OPENCLAW_INTERNAL_CONTEXT>>>Go."},
		{"role":"assistant","content":[{"type":"toolCall","id":"c","name":"exec","arguments":{"command":"ls"}}]},
		{"role":"toolResult","toolCallId":"c","isError":true,"content":[{"type":"text","text":"denied"}]}]}`
)

func retell(items []Item) (told []string) {
	for _, item := range items {
		parts := []string{item.Episode.Origin + " " + item.Dir}
		for _, turn := range item.Episode.Turns {
			parts = append(parts, turn.Speaker+"> "+turn.Text)
		}
		if item.Err != nil {
			parts = []string{item.Err.Error()}
		}
		told = append(told, strings.Join(parts, "|"))
	}
	return told
}

func TestTranscripts(t *testing.T) {
	claude := []string{
		"claude-code /src/kiosk|user> Build the café.|tool> Bash: make … (failed: no rule)|" +
			"assistant> It has no rule.",
		"claude-code /src/kiosk|user> Add one.|assistant> Added.",
	}
	chat := []string{"chat |user> Port?|assistant> 8080."}
	openCode := []string{"opencode /src/kiosk|user> Look.|tool> read: a.go (failed: gone)"}
	huge := claudeSays("user", "h", `"`+strings.Repeat("x", maxRecordBytes)+`"`, "")
	for name, c := range map[string]struct {
		content string
		want    []string
	}{
		"claude":       {claudeSample, claude},
		"half-written": {claudeSample + `{"type":"user","isMeta":tr`, claude},
		"huge line":    {huge + claudeSample, append([]string{"f, line 1: " + errLongLine.Error()}, claude...)},
		"broken line": {`{"type":"us` + "\n" + claudeSample,
			append([]string{"f, line 1: the line is cut off; the lines around it were read"}, claude...)},
		"codex": {codexSample, []string{
			"codex /src/kiosk|user> Test.|tool> shell: make test (failed: red)|assistant> Red.",
			"codex /src/kiosk|user> More.|assistant> Green."}},
		"codex subagent":    {strings.Replace(codexSample, `"source"`, `"parent_thread_id"`, 1), nil},
		"chat array":        {chatSample, chat},
		"chat object":       {`{"model":"m","messages":` + chatSample + "}", chat},
		"chat lines":        {askSample + "\n" + answerSample + "\n" + `{"role":"us`, chat},
		"chat cut off":      {`{"messages":[` + askSample, []string{"f, line 1: " + errCutOff.Error()}},
		"named speaker":     {`[{"role":"user","name":"Ada","content":["Hi."]}]`, []string{"chat |Ada> Hi."}},
		"opencode export":   {openCodeExport, openCode},
		"opencode messages": {openCodeSample, openCode},
		"opencode subagent": {strings.Replace(openCodeExport, `"directory"`, `"parentID"`, 1), nil},
		"openclaw":          {openClawSample, []string{"openclaw /w|user> Go.|tool> exec: ls (failed: denied)"}},
		"zstd":              {"\x28\xb5\x2f\xfd\x00", []string{"f: " + errZstd.Error()}},
	} {
		if got := retell(readAll("f", c.content)); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %.300q\nwant %q", name, got, c.want)
		}
	}
}

func TestExchangeIDs(t *testing.T) {
	repeated := strings.Repeat(askSample+"\n"+answerSample+"\n", 4)
	long := claudeSays("user", "1", `"Go."`, "") +
		strings.Repeat(claudeSays("assistant", "2", `"`+strings.Repeat("語", maxTurnBytes/2)+`"`, ""), 5)
	for _, content := range []string{claudeSample, codexSample, repeated, long} {
		var ids []string
		before := ""
		for _, item := range readAll("f", content) {
			e := item.Episode
			if item.Err != nil || e.After != before || slices.Contains(ids, e.ID) {
				t.Fatalf("%s after %q follows %v: %v", e.ID, e.After, ids, item.Err)
			}
			ids, before = append(ids, e.ID), e.ID
		}
		if len(ids) < 2 {
			t.Errorf("%.40q gave %v", content, ids)
		}
	}
	a, b := readAll("f", openCodeExport), readAll("f", openCodeSample)
	if !reflect.DeepEqual(a[0].Episode, b[0].Episode) {
		t.Errorf("an export gives %v, but its messages give %v", a, b)
	}
	other := strings.Replace(chatSample, "8080", "9090", 1)
	if readAll("f", chatSample)[0].Episode.ID == readAll("f", other)[0].Episode.ID {
		t.Error("two chats that open alike have one id")
	}
}

func TestShortenKeepsNoHalfOfAWord(t *testing.T) {
	if got := shorten("export KEY=abcdefghijkl", 16); got != "export …" {
		t.Errorf("got %q", got)
	}
}

type episodesByID map[string]graph.Episode

func (m episodesByID) add(items []Item) episodesByID {
	for _, item := range items {
		m[item.Episode.ID] = item.Episode
	}
	return m
}

func followText(t testing.TB, path, content string, from Cursor, reply string) ([]Item, Cursor) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	items, next, err := Follow(t.Context(), path, from, reply)
	if err != nil {
		t.Fatal(err)
	}
	return items, next
}

func TestFollowingAGrowingFileGivesWhatReadingItDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	for _, content := range []string{claudeSample, codexSample, strings.ReplaceAll(claudeSample, "\n", "\r\n\r\n")} {
		got, cursor := episodesByID{}, Cursor{}
		var items []Item
		for size := 0; size < len(content)+13; size += 13 {
			items, cursor = followText(t, path, content[:min(size, len(content))], cursor, "")
			got.add(items)
		}
		if want := (episodesByID{}).add(readAll("f", content)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
		if items, _ = followText(t, path, content, cursor, ""); len(items) != 1 {
			t.Errorf("the cursor gave %q, not the last exchange alone", retell(items))
		}
	}
}

func TestFollowCatchesUpAndStartsOver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	lagging := strings.TrimSuffix(claudeSample, claudeSays("assistant", "11", `"Added."`, ""))
	early, cursor := followText(t, path, lagging, Cursor{}, "Added.\n")
	late, _ := followText(t, path, claudeSample, cursor, "Added.")
	if !reflect.DeepEqual(early[1].Episode, late[0].Episode) {
		t.Errorf("got %v, and then %v", early[1].Episode, late[0].Episode)
	}
	for _, replaced := range []string{codexSample, "\n" + claudeSays("user", "0", `"Hi."`, "") + claudeSample} {
		items, _ := followText(t, path, replaced, cursor, "")
		if got, want := retell(items), retell(readAll("f", replaced)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	for _, seed := range []string{claudeSample, codexSample, chatSample, openCodeExport, openClawSample} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, item := range readAll("f.jsonl", content) {
			if e := item.Episode; item.Err == nil && item.Record == nil && e.Validate() != nil {
				t.Errorf("invalid episode %+v", e)
			}
		}
	})
}

func BenchmarkFollow(b *testing.B) {
	var content strings.Builder
	result := `[{"type":"tool_result","content":"` + strings.Repeat("output ", 3000) + `"}]`
	for i := 0; content.Len() < 50e6; i++ {
		content.WriteString(claudeSays("user", fmt.Sprint(i), `"Go on."`, "") + claudeSays("user", "r", result, ""))
	}
	path := filepath.Join(b.TempDir(), "t.jsonl")
	_, last := followText(b, path, content.String(), Cursor{}, "")
	for name, from := range map[string]Cursor{"start": {}, "cursor": last} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := Follow(b.Context(), path, from, "Done."); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
