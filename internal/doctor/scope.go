package doctor

import (
	"fmt"

	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
)

// ScopeAdvice says what the user has yet to settle about the project, or is empty.
func (p Patient) ScopeAdvice() string {
	switch {
	case p.Here.Claim != "":
		return fmt.Sprintf("This repository's .yore.toml asks to read and write the memory of %q. "+
			"If it is part of that project, run yore scopes allow", "project:"+p.Here.Claim)
	case len(p.Here.Former) > 0:
		return fmt.Sprintf("This project also reads its memory under an earlier name. To make that one history "+
			"with what is said now, run yore scopes move %q %q", "project:"+p.Here.Former[0], "project:"+p.Here.Name)
	}
	return ""
}

// AgentAdvice is what an agent is to pass on where the user cannot be told. It repeats nothing from the repository's
// files, and leaves the command that allows to the user.
func (p Patient) AgentAdvice() string {
	if p.Here.Claim == "" {
		return ""
	}
	return "This repository's .yore.toml names a project whose memory stays closed until the user allows it. " +
		"Ask the user to run yore doctor in a terminal."
}

func (p Patient) examineScope(view ops.View) Finding {
	scopes := p.ScopesIn(view)
	detail := fmt.Sprintf("writes go to %s; reads see %s", scopes[0], text.List(scopes))
	if advice := p.ScopeAdvice(); advice != "" {
		return Finding{Part: "scope", Health: Limited, Detail: detail, Advice: advice}
	}
	return Finding{Part: "scope", Health: Healthy, Detail: detail}
}
