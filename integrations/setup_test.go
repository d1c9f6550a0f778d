package integrations_test

import (
	"encoding/json"
	"testing"
)

func TestMemoryCrossesHostsAfterSetup(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, h := range allHosts {
		m.run(t, "yore", "setup", h.name)
	}

	m.expect(t, "yore mcp", "claude", "mcp", "list")
	m.expect(t, "yore", "codex", "mcp", "list")
	m.expect(t, "Connected", "gemini", "mcp", "list")
	m.expect(t, "yore", "copilot", "mcp", "list")
	m.expect(t, "connected", "opencode", "mcp", "list")
	m.run(t, "openclaw", "config", "validate")
	m.expect(t, "before_prompt_build", "openclaw", "plugins", "inspect", "yore", "--runtime", "--json")

	for i, from := range allHosts {
		m.relay(t, from, allHosts[(i+1)%len(allHosts)])
	}

	var stats struct{ Episodes int }
	if err := json.Unmarshal([]byte(m.run(t, "yore", "stats", "--json")), &stats); err != nil {
		t.Fatal(err)
	}
	if stats.Episodes == 0 || stats.Episodes > m.turns {
		t.Errorf("%d turns became %d episodes; want each saved once", m.turns, stats.Episodes)
	}
}
