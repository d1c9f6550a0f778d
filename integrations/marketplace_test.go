package integrations_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestMarketplacePlugin(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t)

	m.run(t, "claude", "plugin", "validate", "--strict", root)
	m.run(t, "claude", "plugin", "validate", "--strict", filepath.Join(root, "integrations", "claude-code"))
	m.run(t, "claude", "plugin", "marketplace", "add", root)
	m.run(t, "claude", "plugin", "install", "yore@yore")
	m.expect(t, "yore@yore", "claude", "plugin", "list")

	m.run(t, "codex", "plugin", "marketplace", "add", root)
	m.run(t, "codex", "plugin", "add", "yore@yore")
	m.expect(t, "yore", "codex", "mcp", "list")

	for _, h := range []host{claudeCode, codex} {
		if !strings.Contains(m.turn(t, h, "Hello."), "yore:yore") {
			t.Errorf("%s did not offer the recall skill to its model", h.name)
		}
	}
	m.relay(t, claudeCode, codex)
	m.relay(t, codex, claudeCode)
}
