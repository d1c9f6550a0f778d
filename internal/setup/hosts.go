package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/setup/jsonedit"
)

// A Host is a coding agent, as this user has it.
type Host struct {
	Name  string // on the command line
	Title string
	Next  string // what the user must do after setup

	program         string // its command
	variable        string // that moves its folder, if any
	below           string // the folder's path from the variable's value
	usual           string // and from the home folder
	hookFormat      hookFormat
	parts           func(wiring) []part // beside the hooks and the skill
	history         func(Host) []Source
	plugins, unplug string // the file that lists its marketplace plugins, and the command that removes one

	home, dir string
}

type object = map[string]any

func hosts() []Host {
	return []Host{{
		Name: "claude-code", Title: "Claude Code", Next: "Start a new session to use it.", program: "claude",
		variable: "CLAUDE_CONFIG_DIR", usual: ".claude", parts: claudeParts, history: claudeHistory,
		plugins: "settings.json", unplug: "claude plugin uninstall",
		hookFormat: hookFormat{
			file: "settings.json", dialect: strict, fields: object{"type": "command", "timeout": 10},
			events: []string{
				"SessionStart", "UserPromptSubmit", "PostToolUseFailure", "Stop", "StopFailure", "PreCompact", "SessionEnd",
			},
		},
	}, {
		Name: "codex", Title: "Codex", Next: "Codex skips new hooks until you trust them: start it, and run /hooks.",
		program: "codex", variable: "CODEX_HOME", usual: ".codex", parts: codexParts, history: codexHistory,
		plugins: "config.toml", unplug: "codex plugin remove",
		hookFormat: hookFormat{
			file: "hooks.json", dialect: strict, fields: object{"type": "command", "timeout": 10},
			events:   []string{"SessionStart", "UserPromptSubmit", "Stop", "PreCompact", "SessionEnd"},
			timeouts: map[string]int{"SessionEnd": 3},
		},
	}, {
		Name: "cursor", Title: "Cursor", Next: "Open a new chat to use it.", program: "cursor",
		usual: ".cursor", parts: cursorParts, history: cursorHistory,
		hookFormat: hookFormat{
			file: "hooks.json", dialect: lenient, flat: true, powerShell: true, fields: object{"timeout": 10},
			events: []string{"sessionStart", "beforeSubmitPrompt", "stop", "sessionEnd"},
		},
	}, {
		Name: "gemini", Title: "Gemini CLI", Next: "Start a new session to use it.", program: "gemini",
		variable: "GEMINI_CLI_HOME", below: ".gemini", usual: ".gemini", parts: geminiParts, history: geminiHistory,
		hookFormat: hookFormat{
			file: "settings.json", dialect: lenient, powerShell: true,
			fields: object{"type": "command", "name": name, "timeout": 10_000}, // in milliseconds
			events: []string{"SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd"},
		},
	}, {
		Name: "copilot", Title: "GitHub Copilot CLI", Next: "Start a new session to use it.", program: "copilot",
		variable: "COPILOT_HOME", usual: ".copilot", parts: copilotParts, history: copilotHistory,
		hookFormat: hookFormat{
			file: "hooks/yore.json", dialect: strict, flat: true, powerShell: true,
			fields: object{"type": "command", "timeoutSec": 10},
			// Under these names, and not under its own, it sends events as Claude Code does.
			events: []string{"SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"},
		},
	}, {
		Name: "opencode", Title: "OpenCode", Next: "Restart OpenCode to use it.", program: "opencode",
		variable: "XDG_CONFIG_HOME", below: "opencode", usual: ".config/opencode", parts: openCodeParts,
	}, {
		Name: "openclaw", Title: "OpenClaw", Next: "Restart its gateway to use it.", program: "openclaw",
		variable: "OPENCLAW_STATE_DIR", usual: ".openclaw", parts: openClawParts, history: openClawHistory,
	}}
}

// allParts lists what yore adds to the host.
func (w wiring) allParts() (parts []part) {
	if w.hookFormat.file != "" {
		parts = append(parts, w.hooks())
	}
	return append(append(parts, w.parts(w)...), w.skill())
}

// Names lists the hosts.
func Names() (names []string) {
	for _, h := range hosts() {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the host with one of the [Names].
func Find(host string) (h Host, err error) {
	i := slices.Index(Names(), host)
	if i < 0 {
		return h, fmt.Errorf("%q is not a host: choose from %s", host, strings.Join(Names(), ", "))
	}
	h = hosts()[i]
	h.home, err = os.UserHomeDir()
	if moved := os.Getenv(h.variable); moved != "" {
		h.dir = filepath.Join(moved, h.below)
	} else if h.dir = filepath.Join(h.home, h.usual); err != nil {
		return h, fmt.Errorf("cannot find the folder of %s (%w): set %s", h.Title, err, cmp.Or(h.variable, "HOME"))
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(h.dir), "~/"); ok {
		h.dir = filepath.Join(h.home, rest)
	}
	h.dir, err = filepath.Abs(h.dir)
	return h, err
}

// All returns every host.
func All() (all []Host, _ error) {
	for _, name := range Names() {
		h, err := Find(name)
		if err != nil {
			return nil, err
		}
		all = append(all, h)
	}
	return all, nil
}

// Present reports whether the host is installed: it has a folder, as it does once it has been used, or is on PATH.
func (h Host) Present() bool {
	_, err := exec.LookPath(h.program)
	return err == nil || exists(h.dir)
}

// PluginRemoval returns the command that removes yore's plugin, if the host has it from its marketplace, or else "".
func (h Host) PluginRemoval() string {
	const plugin = name + "@" + name
	if text, _, _ := readFile(filepath.Join(h.dir, h.plugins)); !strings.Contains(text, `"`+plugin+`"`) {
		return ""
	}
	return h.unplug + " " + plugin
}

func claudeParts(w wiring) []part {
	state := filepath.Join(w.home, ".claude.json")
	if os.Getenv(w.variable) != "" {
		state = w.path(".claude.json")
	}
	return []part{w.mcpServer(strict, state, nil)}
}

func cursorParts(w wiring) []part { return []part{w.mcpServer(lenient, w.path("mcp.json"), nil)} }

func geminiParts(w wiring) []part { return []part{w.mcpServer(lenient, w.path("settings.json"), nil)} }

func copilotParts(w wiring) []part {
	return []part{w.mcpServer(strict, w.path("mcp-config.json"), object{"type": "local", "tools": []string{"*"}})}
}

func codexParts(w wiring) []part {
	// Codex gives a server only the variables that are listed, and the server must find what the hooks find.
	variables := []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "YORE_CONFIG"}
	for _, setting := range config.All() {
		if strings.HasPrefix(setting.Env, "YORE_") || setting == config.OllamaHost {
			variables = append(variables, setting.Env)
		}
	}
	server := tomlServer(w.path("config.toml"), map[string]any{
		"command": w.server()[0], "args": tomlList(w.server()[1:]), "env_vars": tomlList(variables),
	})
	return []part{server}
}

// tomlList returns words as the TOML decoder would.
func tomlList(words []string) (list []any) {
	for _, word := range words {
		list = append(list, word)
	}
	return list
}

func openCodeParts(w wiring) []part {
	settings := w.path("opencode.json")
	if text, _, _ := readFile(settings); !strings.Contains(text, `"`+name+`"`) && exists(settings+"c") {
		settings += "c"
	}
	server := lenient.part(settings, "the MCP server",
		func(doc *jsonedit.Document) {
			doc.Set("local", "mcp", name, "type")
			doc.Set(w.server(), "mcp", name, "command")
		},
		func(doc *jsonedit.Document) { doc.Delete("mcp", name) })
	plugin := shipped(w.path("plugins", "yore.ts"), "the plugin", "opencode/yore.ts")
	return []part{plugin, w.locator(w.path("plugins")), server}
}

func openClawParts(w wiring) (parts []part) {
	dir := w.path("extensions", name)
	for _, file := range []string{"index.ts", "openclaw.plugin.json", "package.json"} {
		parts = append(parts, shipped(filepath.Join(dir, file), "the plugin", "openclaw/"+file))
	}
	allowed := func(doc *jsonedit.Document) (keys []string, ours int) {
		keys = doc.Keys("plugins", "allow")
		return keys, slices.IndexFunc(keys, func(key string) bool { return doc.Get("plugins", "allow", key) == name })
	}
	add := func(doc *jsonedit.Document) {
		doc.Set(true, "plugins", "entries", name, "enabled")
		doc.Set(true, "plugins", "entries", name, "hooks", "allowConversationAccess")
		if keys, ours := allowed(doc); len(keys) > 0 && ours < 0 { // an empty list allows every plugin
			doc.Append(name, "plugins", "allow")
		}
		w.setServer(doc, "mcp", "servers", name)
	}
	remove := func(doc *jsonedit.Document) {
		doc.Delete("mcp", "servers", name)
		if keys, ours := allowed(doc); len(keys) > 1 && ours >= 0 {
			doc.Delete("plugins", "allow", keys[ours])
		}
		doc.Delete("plugins", "entries", name)
	}
	settings := cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), w.path("openclaw.json"))
	return append(parts, w.locator(dir), lenient.part(settings, "the plugin's access and the MCP server", add, remove))
}
