package integrations_test

import (
	"slices"
	"testing"
)

// A host says how to take a turn with the fake model.
type host struct {
	name  string
	files map[string]string // by path in the home; $MODEL stands for the model's URL
	ask   []string          // the prompt follows
}

var allHosts = []host{claudeCode, codex, gemini, copilot, openCode, openClaw}

var claudeCode = host{name: "claude-code", ask: []string{"claude", "-p"}}

var codex = host{
	name: "codex",
	// The flag stands in for the user, who trusts new hooks in /hooks.
	ask: []string{"codex", "exec", "--dangerously-bypass-hook-trust"},
	files: map[string]string{".codex/config.toml": `
model = "fake"
model_provider = "fake"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.fake]
name = "fake"
base_url = "$MODEL/v1"
wire_api = "responses"
`},
}

var gemini = host{
	name: "gemini",
	ask:  []string{"gemini", "--model", "gemini-2.5-flash", "--prompt"},
	files: map[string]string{".gemini/settings.json": `{
		"security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
		"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false}}`},
}

var copilot = host{name: "copilot", ask: []string{"copilot", "--prompt"}}

var openCode = host{
	name: "opencode",
	ask:  []string{"opencode", "run", "--title", "test"},
	files: map[string]string{
		".config/opencode/opencode.json": `{"model": "fake/fake", "enabled_providers": ["fake"], "provider": {"fake": {
			"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "$MODEL/v1"}, "models": {"fake": {}}}}}`,
		// OpenCode fetches its plugin types at start unless they look installed.
		".config/opencode/node_modules/.keep": "",
		".config/opencode/package-lock.json":  `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`,
	},
}

var openClaw = host{
	name: "openclaw",
	ask:  []string{"openclaw", "agent", "--local", "--agent", "main", "--message"},
	files: map[string]string{".openclaw/openclaw.json": `{
		"update": {"checkOnStart": false},
		"plugins": {"allow": ["yore"], "slots": {"memory": "none"}},
		"agents": {"defaults": {"model": {"primary": "fake/fake"}, "workspace": "~/kiosk", "skipBootstrap": true}},
		"models": {"mode": "replace", "providers": {"fake": {"baseUrl": "$MODEL/v1", "apiKey": "made-up",
			"api": "openai-completions", "models": [{"id": "fake", "name": "fake"}]}}}}`},
}

// turn has a host answer a prompt, and returns what it sent to the model.
func (m *machine) turn(t *testing.T, h host, prompt string) string {
	t.Helper()
	m.turns++
	m.expect(t, reply, append(slices.Clone(h.ask), prompt)...)
	return m.model.take()
}
