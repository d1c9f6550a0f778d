package models

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/yore/yore/extract/agent"
	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ops"
)

// ParseAgent checks a choice for [ops.Options.AgentExtractor].
func ParseAgent(choice string) (string, error) {
	name, _, _ := strings.Cut(choice, ":")
	if _, found := agent.Find(name); !found && choice != ops.NoModel {
		return "", fmt.Errorf("no agent %q can read: choose %s, %s or %s", choice, ops.Claude, ops.Codex, ops.NoModel)
	}
	return choice, nil
}

// ParseDailyCalls checks a choice for [ops.Options.DailyCalls].
func ParseDailyCalls(text string) (int, error) {
	calls, err := strconv.Atoi(text)
	if err != nil || calls < 1 {
		return 0, fmt.Errorf("%.40q is no number of calls: give 1 or more, such as %d", text, agent.DefaultDailyCalls)
	}
	return calls, nil
}

func (o Choice) hasAgent() bool { return o.AgentExtractor != "" && o.AgentExtractor != ops.NoModel }

// newAgent counts calls in the user's data folder, since one account pays for those of all stores.
func (o Choice) newAgent(name, model string) (llm.Model, error) {
	host, found := agent.Find(name)
	if !found {
		_, err := ParseAgent(name)
		return nil, err
	}
	dir, err := config.CallsDir()
	if err != nil {
		return nil, err
	}
	return agent.New(host, agent.Config{
		Model: model, Timeout: o.ModelTimeout, DailyCalls: o.DailyCalls, StateDir: dir, Unattended: o.Unattended,
	})
}
