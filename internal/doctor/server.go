package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/ops"
)

const doctorWait = 5 * time.Second

// examineServer is Examine for a server, whose models are its operator's concern.
func (p Patient) examineServer(ctx context.Context, view ops.View) []Finding {
	ctx, cancel := context.WithTimeout(ctx, doctorWait)
	defer cancel()
	caller, err := ops.WhoAmI.Call(ctx, p.Service, ops.View{}, ops.Nothing{})
	server := Finding{"server", Healthy, p.Location + " answers; it reads and embeds what is saved", ""}
	switch {
	case errors.Is(err, graph.ErrUnauthorized):
		return []Finding{server, {"token", Broken, err.Error(), ""}, p.examineInbox("")}
	case err != nil:
		return []Finding{{"server", Broken, err.Error(), ""}, p.examineInbox("")}
	}
	scope := p.examineScope(view)
	scope.Detail += fmt.Sprintf("; captures go to %s", p.CaptureScope(p.Scope))
	return []Finding{server, p.examineToken(caller, view), scope, p.examineInbox(capture.Holder(caller))}
}

func (p Patient) examineToken(caller ops.Identity, view ops.View) Finding {
	finding := Finding{"token", Healthy, "you are " + capture.Holder(caller), ""}
	if caller.Token == nil {
		finding.Detail += "; this server keeps no scope private"
		return finding
	}
	finding.Detail += " (token " + caller.Token.ID + ")"
	for _, scope := range []graph.Scope{p.ScopesIn(view)[0], p.CaptureScope(p.Scope)} {
		if _, err := caller.Token.Writable(scope); err != nil {
			finding.Health, finding.Advice = Limited, fmt.Sprintf("It may not write to %s. Ask for one that may.", scope)
		}
	}
	return finding
}

func (p Patient) examineInbox(holder string) Finding {
	const part = "inbox"
	left, folder, err := p.Recorder.Waiting(holder)
	detail := fmt.Sprintf("captured episodes that wait in %s: %d", folder, left.Waiting)
	switch {
	case err != nil:
		return Finding{part, Broken, err.Error(), ""}
	case left.Waiting == 0:
		return Finding{part, Healthy, "no capture waits for the server", ""}
	}
	return Finding{part, Limited, detail, left.Advice()}
}
