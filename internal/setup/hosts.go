package setup

import (
	"cmp"
	"fmt"
	"os"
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

	variable string // that moves its folder
	below    string // the folder's path from the variable's value
	usual    string // and from the home folder
	parts    func(wiring) []part
	history  func(Host) []Source

	home, dir string
}

func hosts() []Host {
	return []Host{{
		Name: "claude-code", Title: "Claude Code", Next: "Start a new session to use it.",
		variable: "CLAUDE_CONFIG_DIR", usual: ".claude", parts: claudeParts, history: claudeHistory,
	}, {
		Name: "codex", Title: "Codex", Next: "Codex skips new hooks until you trust them: start it, and run /hooks.",
		variable: "CODEX_HOME", usual: ".codex", parts: codexParts, history: codexHistory,
	}, {
		Name: "opencode", Title: "OpenCode", Next: "Restart OpenCode to use it.",
		variable: "XDG_CONFIG_HOME", below: "opencode", usual: ".config/opencode", parts: openCodeParts,
	}, {
		Name: "openclaw", Title: "OpenClaw", Next: "Restart its gateway to use it.",
		variable: "OPENCLAW_STATE_DIR", usual: ".openclaw", parts: openClawParts, history: openClawHistory,
	}}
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
		return h, fmt.Errorf("cannot find the folder of %s (%w): set %s", h.Title, err, h.variable)
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(h.dir), "~/"); ok {
		h.dir = filepath.Join(h.home, rest)
	}
	h.dir, err = filepath.Abs(h.dir)
	return h, err
}

// Present reports whether the host has a folder, as it does once it has been used.
func (h Host) Present() bool { return exists(h.dir) }

func claudeParts(w wiring) []part {
	state := filepath.Join(w.home, ".claude.json")
	if os.Getenv(w.variable) != "" {
		state = w.path(".claude.json")
	}
	server := strict.part(state, "the MCP server",
		func(doc *jsonedit.Document) { w.setServer(doc, "mcpServers", name) },
		func(doc *jsonedit.Document) { doc.Delete("mcpServers", name) })
	return []part{w.hooks(w.path("settings.json")), server, w.skill()}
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
	return []part{w.hooks(w.path("hooks.json")), server, w.skill()}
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
	return []part{plugin, w.locator(w.path("plugins")), server, w.skill()}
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
	return append(parts, w.locator(dir), lenient.part(settings, "the plugin's access and the MCP server", add, remove),
		w.skill())
}
