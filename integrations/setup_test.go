package integrations_test

import "testing"

func TestMemoryCrossesHostsAfterSetup(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, h := range allHosts {
		m.run(t, "yore", "setup", h.name)
	}

	m.expect(t, "yore mcp", "claude", "mcp", "list")
	m.expect(t, "yore", "codex", "mcp", "list")
	m.expect(t, "connected", "opencode", "mcp", "list")
	m.run(t, "openclaw", "config", "validate")
	m.expect(t, "before_prompt_build", "openclaw", "plugins", "inspect", "yore", "--runtime", "--json")

	for i, from := range allHosts {
		m.relay(t, from, allHosts[(i+1)%len(allHosts)])
	}
}
