package hook

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachHostIsHeardAndAnsweredInItsOwnForm(t *testing.T) {
	const said = "The thumbnail queue stalls on animated files."
	for _, c := range []struct{ host, file, transcript, stop, prompt, answer string }{{
		"cursor", ".cursor/projects/shop/agent-transcripts/one/one.jsonl",
		`{"role":"user","message":{"content":"<user_query>` + said + `</user_query>"}}`,
		"stop", "beforeSubmitPrompt", `{"additional_context":"`,
	}, {
		"gemini", "chat.jsonl",
		`{"sessionId":"one","projectHash":"5b"}` + "\n" + `{"id":"1","type":"user","content":"` + said + `"}`,
		"AfterAgent", "BeforeAgent", `"hookEventName":"BeforeAgent"`,
	}, {
		"copilot", ".copilot/session-state/one/events.jsonl",
		`{"type":"session.start","data":{}}` + "\n" + `{"type":"user.message","data":{"content":"` + said + `"}}`,
		"Stop", "UserPromptSubmit", `{"additionalContext":"`,
	}} {
		t.Run(c.host, func(t *testing.T) {
			r, home := newRig(t), t.TempDir()
			r.Host = c.host
			for name, value := range map[string]string{
				"HOME": home, "USERPROFILE": home, "COPILOT_HOME": "", "CURSOR_PROJECT_DIR": "",
			} {
				t.Setenv(name, value)
			}
			file, named := filepath.Join(home, c.file), `"transcript_path": null`
			if c.host == "gemini" {
				named = `"transcript_path": "` + filepath.ToSlash(file) + `"`
			}
			if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(c.transcript+"\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			r.send(t, c.stop, "one", named)
			out := r.send(t, c.prompt, "two", `"prompt": "why does the thumbnail queue stall?"`)
			if !strings.Contains(out, "animated") || !strings.Contains(out, c.answer) {
				t.Errorf("got %q", out)
			}
		})
	}
}

func TestCursorNamesItsSessionAndFolderInItsOwnWay(t *testing.T) {
	t.Setenv("CURSOR_PROJECT_DIR", "")
	const sent = `{"hook_event_name":"stop","conversation_id":"c","workspace_roots":["/a","/b"],"transcript_path":"t"}`
	if e, err := readEvent(strings.NewReader(sent), dialects["cursor"]); err != nil || e.Session != "c" || e.Dir != "/a" {
		t.Errorf("got %+v, %v", e, err)
	}
	// Cursor also runs the hooks of Claude Code, which must not answer a second time.
	if e, _ := readEvent(strings.NewReader(sent), dialects["claude-code"]); e.handled() {
		t.Errorf("got %+v", e)
	}
}
