package hook

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/yore/yore/internal/lazy"
)

// A dialect is how a host's hooks differ from Claude Code's. The zero value is Claude Code's own.
type dialect struct {
	names    map[string]string                // Claude Code's names for the host's events
	complete func(*event)                     // fills in what the host leaves out, or says in another way
	inject   func(text string) map[string]any // the answer that adds text to the model's context
}

var dialects = map[string]dialect{
	"cursor": {
		names: map[string]string{
			"sessionStart": "SessionStart", "beforeSubmitPrompt": "UserPromptSubmit", "stop": "Stop",
			"preCompact": "PreCompact", "sessionEnd": "SessionEnd",
		},
		complete: completeCursor,
		inject:   func(text string) map[string]any { return map[string]any{"continue": true, "additional_context": text} },
	},
	"gemini": {
		names:    map[string]string{"BeforeAgent": "UserPromptSubmit", "AfterAgent": "Stop"},
		complete: func(e *event) { e.Prompt = geminiContext().ReplaceAllString(e.Prompt, "") },
	},
	"copilot": {
		complete: completeCopilot,
		inject:   func(text string) map[string]any { return map[string]any{"additionalContext": text} },
	},
}

// geminiContext is the briefing, which Gemini CLI puts before the first prompt.
var geminiContext = lazy.Regexp(`(?s)<hook_context>.*?</hook_context>\s*`)

// translate puts an event in Claude Code's form.
func (d dialect) translate(e *event) {
	e.hostName, e.Name = e.Name, cmp.Or(d.names[e.Name], e.Name)
	if d.complete != nil {
		d.complete(e)
	}
}

func (d dialect) answer(e event, text string) map[string]any {
	if d.inject != nil {
		return d.inject(text)
	}
	specific := map[string]string{"hookEventName": e.hostName, "additionalContext": text}
	return map[string]any{"hookSpecificOutput": specific}
}

func completeCursor(e *event) {
	e.Session = cmp.Or(e.Conversation, e.Session)
	e.Dir = cmp.Or(os.Getenv("CURSOR_PROJECT_DIR"), cmp.Or(e.Roots...), e.Dir)
	if e.Transcript == "" { // as its command line leaves it
		file := e.Session + ".jsonl"
		const folder = ".cursor/projects/*/agent-transcripts"
		e.Transcript = cmp.Or(inHome(folder, file), inHome(folder, e.Session, file))
	}
}

func completeCopilot(e *event) {
	if e.Transcript == "" && e.Session != "" { // only Stop names it
		home, _ := os.UserHomeDir() // with none, the file is not found
		folder := cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
		e.Transcript = filepath.Join(folder, "session-state", e.Session, "events.jsonl")
	}
	// Copilot writes its log a moment late, and the last thing that it has logged is the start of this hook.
	for tries := 0; e.Name == "Stop" && tries < 20 && !copilotStopLogged().Match(tail(e.Transcript)); tries++ {
		time.Sleep(25 * time.Millisecond)
	}
}

var copilotStopLogged = lazy.Regexp(`"hook\.start".*"agentStop".*\n$`)

// tail returns the last few lines of a file, or nothing if it cannot be read.
func tail(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-8<<10, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	return data
}

// inHome returns the first file in the home folder that matches a pattern, or "".
func inHome(pattern ...string) string {
	home, err := os.UserHomeDir()
	if found, _ := fs.Glob(os.DirFS(home), path.Join(pattern...)); err == nil && len(found) > 0 {
		return filepath.Join(home, found[0])
	}
	return ""
}
