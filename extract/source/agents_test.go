package source

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// These transcripts are made up, in the shapes that the hosts write.

const (
	geminiHead   = `"sessionId":"s","projectHash":"5b","kind":"main"`
	geminiPrompt = `{"id":"1","timestamp":"2025-03-10T09:00:00Z","type":"user","content":[` +
		`{"text":"<hook_context>NOISE</hook_context>\n\nBuild @a.go"},` +
		`{"text":"--- Content from referenced files ---"},{"text":"NOISE"}]}`
	geminiCalling = `{"id":"2","type":"gemini","content":"Building.","toolCalls":[` +
		`{"id":"a","name":"run_shell_command","args":{"command":"make"},"status":"success","result":` +
		`[{"functionResponse":{"response":{"output":"Output: no rule\nExit Code: 2\nNOISE"}}}]},`
	geminiCalled = geminiCalling + `{"id":"b","name":"read_file","args":{"file_path":"b.go"},"status":"error",` +
		`"result":[{"functionResponse":{"response":{"error":"gone"}}}]}]}`
	geminiTold = "user> Build @a.go|assistant> Building.|tool> run_shell_command: make (failed: no rule)|" +
		"tool> read_file: b.go (failed: gone)"
	cursorYes = `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nYes.\n</user_query>"}]}}`
)

var agentSamples = []struct {
	host        string
	lines, want []string
}{{
	"gemini",
	[]string{
		"{" + geminiHead + "}",
		`{"id":"0","type":"user","content":[{"text":"<session_context>\nNOISE\n- **Workspace Directories:**\n` +
			`  - /src/kiosk\nNOISE</session_context>"}]}`,
		geminiPrompt,
		`{"$set":{"lastUpdated":"2025-03-10T09:00:01Z"}}`,
		`{"id":"2","type":"gemini","content":"Building.","thoughts":[{"subject":"NOISE"}]}`,
		geminiCalling + `{"id":"b","name":"read_file","args":{"file_path":"b.go"},"status":"scheduled"}]}`,
		geminiCalled,
		`{"id":"3","type":"user","content":[{"functionResponse":{"response":{"output":"NOISE"}}}]}`,
		`{"id":"4","type":"user","content":[{"text":"<state_snapshot>NOISE</state_snapshot>"}]}`,
		`{"id":"5","type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]}`,
		`{"id":"6","timestamp":"2025-03-10T09:05:00Z","type":"user","content":"NOISE","displayContent":"More."}`,
	},
	[]string{"/src/kiosk|" + geminiTold, "/src/kiosk|user> More."},
}, {
	"gemini", // as older versions wrote it
	[]string{"{" + geminiHead + `,"messages":[` + geminiPrompt + "," + geminiCalled + "]}"},
	[]string{"|" + geminiTold},
}, {
	"gemini",
	[]string{`{"sessionId":"s","projectHash":"5b","kind":"subagent"}`, geminiPrompt},
	nil,
}, {
	"copilot",
	[]string{
		`{"type":"session.start","data":{"sessionId":"s","context":{"cwd":"/src/kiosk"}},"id":"0"}`,
		`{"type":"user.message","data":{"content":"Build.","transformedContent":"NOISE"},"id":"1",` +
			`"timestamp":"2025-03-10T09:00:00Z"}`,
		`{"type":"system.message","data":{"content":"NOISE"}}`,
		`{"type":"user.message","data":{"content":"NOISE","source":"skill-pdf"}}`,
		`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"make"}}}`,
		`{"type":"tool.execution_complete","data":{"toolCallId":"a","success":true,"shellExecution":{"exitCode":2},` +
			`"result":{"content":"no rule\nNOISE"}}}`,
		`{"type":"assistant.message","agentId":"helper","data":{"content":"NOISE"}}`,
		`{"type":"assistant.message","data":{"content":"It has no rule."}}`,
	},
	[]string{"/src/kiosk|user> Build.|tool> bash: make (failed: no rule)|assistant> It has no rule."},
}, {
	"cursor",
	[]string{
		`{"role":"user","message":{"content":[{"type":"text","text":"<timestamp>Monday, Mar 10, 2025, 5:30 AM ` +
			`(UTC-3:30)</timestamp>\n<attached_files>NOISE</attached_files><user_query>\nBuild.\n</user_query>"}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"text","text":"May I?"},` +
			`{"type":"tool_use","name":"Shell","input":{"command":"make"}}]}}`,
		cursorYes, strings.Replace(cursorYes, "Yes", "Go on", 1), cursorYes,
	},
	[]string{"|user> Build.|assistant> May I?|tool> Shell: make", "|user> Yes.", "|user> Go on.", "|user> Yes."},
}}

// Each transcript is followed as it grows, which must give what reading it whole does.
func TestTranscriptsOfMoreAgents(t *testing.T) {
	for _, c := range agentSamples {
		path := filepath.Join(t.TempDir(), "s.jsonl")
		followed, cursor := map[string]bool{}, Cursor{}
		for i := range c.lines {
			if err := os.WriteFile(path, []byte(strings.Join(c.lines[:i+1], "\n")+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			items, next, err := Follow(t.Context(), path, cursor, "")
			if cursor = next; err != nil {
				t.Fatal(c.host, err)
			}
			for _, item := range items {
				followed[item.Episode.ID] = true
			}
		}
		var got []string
		for item := range ReadPath(t.Context(), path) {
			e := item.Episode
			if item.Err != nil || e.Origin != c.host || !followed[e.ID] ||
				got == nil && !e.At.Equal(time.Date(2025, 3, 10, 9, 0, 0, 0, time.UTC)) {
				t.Errorf("%s: got %+v", c.host, item)
			}
			told := item.Dir
			for _, turn := range e.Turns {
				told += "|" + turn.Speaker + "> " + turn.Text
			}
			got = append(got, told)
		}
		if !slices.Equal(got, c.want) || len(followed) != len(c.want) {
			t.Errorf("%s: followed %d, and read\n%q, want\n%q", c.host, len(followed), got, c.want)
		}
	}
}
