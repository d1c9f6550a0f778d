package yore

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yore/yore/internal/remote"
)

const doctorWait = 5 * time.Second

// examineServer is [Memory.Doctor] for a server, whose models are its operator's concern.
func (m *Memory) examineServer(ctx context.Context, view View) []Finding {
	ctx, cancel := context.WithTimeout(ctx, doctorWait)
	defer cancel()
	caller, err := remote.Get[identity](ctx, m.server, "whoami", nil)
	server := Finding{"server", Healthy, m.name + " answers; it reads and embeds what is saved", ""}
	switch {
	case errors.Is(err, ErrUnauthorized):
		return []Finding{server, {"token", Broken, err.Error(), ""}, m.examineInbox(m.holderOf(m.sender))}
	case err != nil:
		return []Finding{{"server", Broken, err.Error(), ""}, m.examineInbox(m.holderOf(m.sender))}
	}
	scope := m.examineScope(ctx, view)
	scope.Detail += fmt.Sprintf("; captures go to %s", m.captureScope(m.opts.Scope))
	return []Finding{server, m.examineToken(caller, view), scope, m.examineInbox(caller.holder())}
}

func (m *Memory) examineToken(caller identity, view View) Finding {
	finding := Finding{"token", Healthy, "you are " + caller.holder(), ""}
	if caller.Token == nil {
		finding.Detail += "; this server keeps no scope private"
		return finding
	}
	finding.Detail += " (token " + caller.Token.ID + ")"
	for _, scope := range []Scope{m.ScopesIn(view)[0], m.captureScope(m.opts.Scope)} {
		if _, err := caller.Token.Writable(scope); err != nil {
			finding.Health, finding.Advice = Limited, fmt.Sprintf("It may not write to %s. Ask for one that may.", scope)
		}
	}
	return finding
}

func (m *Memory) examineInbox(holder string) Finding {
	const part = "inbox"
	left, err := m.undelivered(holder)
	detail := fmt.Sprintf("captured episodes that wait in %s: %d", m.sidecar().Path(inbox), left.Waiting)
	switch {
	case err != nil:
		return Finding{part, Broken, err.Error(), ""}
	case left.Waiting == 0:
		return Finding{part, Healthy, "no capture waits for the server", ""}
	}
	return Finding{part, Limited, detail, left.Advice()}
}

// Advice says why captures wait and what to do, or nothing if none does.
func (d Delivery) Advice() (advice string) {
	switch {
	case d.Refusal != "":
		advice = "The last delivery was refused: " + d.Refusal + ". Once that is mended, run yore deliver."
	case d.Waiting > d.Foreign:
		advice = "The next hook or write sends them, as does yore deliver."
	}
	if d.Foreign > 0 {
		advice += fmt.Sprintf(" Captured under another token, or none: %d. If those are yours, run yore deliver --adopt.",
			d.Foreign)
	}
	return strings.TrimSpace(advice)
}
