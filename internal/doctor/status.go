package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/agent"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

// Status says what was captured lately, what waits, and which model reads. It verifies nothing, and so is quick.
func (p Patient) Status(ctx context.Context, view ops.View) []Finding {
	if p.AtServer {
		return append([]Finding{p.examineCapture(ctx)}, p.examineServer(ctx, view)...)
	}
	stats, err := p.totals(ctx, temporal.Date{})
	if err != nil {
		return []Finding{p.examineStore(ctx, stats, err)}
	}
	return p.status(ctx, stats)
}

func (p Patient) status(ctx context.Context, stats read.Stats) []Finding {
	extractor, away := p.examineExtractor(ctx)
	findings := []Finding{p.examineCapture(ctx), p.examineGrowth(ctx, stats), p.examineBacklog(stats, away)}
	return slices.Concat(findings, extractor, p.examineSync(ctx))
}

// examineSync has nothing to say unless all scopes are synced.
func (p Patient) examineSync(ctx context.Context) []Finding {
	const part = "sync"
	status, err := p.Vault.Status()
	if err != nil {
		return []Finding{{part, Broken, err.Error(), ""}}
	} else if status.Dir == "" {
		return nil
	}
	finding := Finding{part, Limited, "all scopes, encrypted, with " + status.Dir, ""}
	if !status.Synced.IsZero() {
		finding.Detail += "; last at " + lastTime(status.Synced)
	}
	switch {
	case status.Fault != "":
		finding.Advice = status.Fault
	case status.Skipped > 0:
		finding.Advice = fmt.Sprintf("Files that are incomplete or damaged: %d. yore sync names them.", status.Skipped)
	case p.Vault.HasRival():
		finding.Advice = exchange.RivalAdvice
	case p.Vault.HasNews() || p.Vault.Lags(ctx):
		finding.Health, finding.Advice = Healthy, "There are changes, which go with the next session, or with yore sync."
	default:
		finding.Health = Healthy
	}
	return []Finding{finding}
}

func (p Patient) examineCapture(ctx context.Context) Finding {
	finding := Finding{Part: "capture", Health: Healthy, Detail: "no agent's session has been captured yet"}
	activity, _ := p.Recorder.HostActivity() // what cannot be read has its finding among the hosts
	var last time.Time
	for host, a := range activity {
		if a.LastCapture.After(last) {
			last, finding.Detail = a.LastCapture, fmt.Sprintf("last from %s, at %s", host, lastTime(a.LastCapture))
		}
	}
	if listening, err := p.Recorder.Listening(ctx, "."); err != nil {
		finding.Health, finding.Advice = Limited, err.Error()
	} else if !listening {
		finding.Health, finding.Advice = Limited, "Capture is paused, or this folder is ignored. yore resume ends a pause."
	}
	return finding
}

func (p Patient) examineGrowth(ctx context.Context, now read.Stats) Finding {
	const part = "lately"
	weekAgo, _ := ops.ParseDate(time.Now().AddDate(0, 0, -7).Format(time.RFC3339))
	then, err := p.totals(ctx, weekAgo)
	if err != nil {
		return Finding{part, Broken, err.Error(), ""}
	}
	detail := fmt.Sprintf("episodes saved in the last 7 days: %d, of %d in all", max(now.Episodes-then.Episodes, 0), now.Episodes)
	return Finding{part, Healthy, detail, ""}
}

func (p Patient) examineBacklog(stats read.Stats, modelAway bool) Finding {
	finding := Finding{Part: "backlog", Health: Limited}
	inbox, _, err := p.Recorder.Waiting("")
	switch {
	case err != nil:
		return Finding{finding.Part, Broken, err.Error(), ""}
	case stats.Pending+inbox.Waiting == 0:
		return Finding{finding.Part, Healthy, "nothing waits to be read", ""}
	case stats.Pending+inbox.Waiting == stats.GivenUp:
	case modelAway:
		finding.Advice = "They wait for the model. Their text can be recalled meanwhile."
	case p.Recorder.Working():
		finding.Health, finding.Advice = Healthy, "The background worker is at it."
	default:
		finding.Advice = "Run yore extract to read facts out of them. Their text is safe meanwhile."
	}
	if finding.Detail = fmt.Sprint("episodes that await extraction: ", stats.Pending+inbox.Waiting); stats.Failed > 0 {
		finding.Detail += fmt.Sprint(", of which failed: ", stats.Failed)
	}
	if stats.GivenUp > 0 {
		finding.Detail += fmt.Sprint(", and were given up on: ", stats.GivenUp)
		finding.Advice = strings.TrimSpace(finding.Advice +
			" What was given up on keeps its text and the rules' facts. yore extract --failed tries it again.")
	}
	return finding
}

// examineExtractor also reports whether the chosen model cannot read for now.
func (p Patient) examineExtractor(ctx context.Context) (_ []Finding, away bool) {
	const part = "extractor"
	switch p.Extractor {
	case ops.Rules:
		return []Finding{{part, Healthy, "the built-in rules", ""}}, false
	case ops.None:
		return []Finding{{part, Limited, "none: text is saved, and no facts are read out of it", ""}}, false
	}
	model, err := models.Choice(p.Options).LLM(ctx)
	if errors.Is(err, models.ErrNoModel) {
		advice := fmt.Sprintf("%v. yore setup can have Claude Code or Codex read instead.", err)
		return []Finding{{part, Limited, "the built-in rules, as no Ollama model is ready", advice}}, false
	}
	if err == nil {
		err = models.Probe(ctx, model)
	}
	if host, ok := model.(*agent.Model); ok && host != nil {
		findings := examineAgent(host, err)
		return findings, findings[0].Health != Healthy
	}
	if err != nil {
		return []Finding{{part, Broken, string(p.Extractor) + " is not ready, so new text stays pending", err.Error()}}, true
	}
	if name := models.Choice(p.Options).UnagreedFor(p.Extractor); name != "" {
		detail := fmt.Sprintf("%s is ready here, but the background worker does not go by this terminal's %s", model.Name(), name)
		return []Finding{{part, Limited, detail, "If that is meant for all projects, run yore setup here."}}, false
	}
	return []Finding{{part, Healthy, model.Name() + " is ready", ""}}, false
}

// examineAgent makes no call, which would cost the user, and so reports how the last one went.
func examineAgent(model *agent.Model, openErr error) []Finding {
	usage, err := model.Usage()
	if err != nil {
		return []Finding{{"extractor", Broken, err.Error(), ""}}
	}
	finding := Finding{"extractor", Healthy, model.Name() + " is ready", ""}
	switch {
	case openErr != nil && usage.Exhausted():
		finding = Finding{finding.Part, Limited, model.Name() + " is resting, so new text waits", openErr.Error()}
	case openErr != nil:
		finding = Finding{finding.Part, Broken, model.Name() + " is not ready, so new text stays pending", openErr.Error()}
	case usage.Failure != "" && usage.Resets.IsZero():
		finding = Finding{finding.Part, Limited, model.Name() + " failed at its last call", usage.Failure}
	}
	calls := fmt.Sprintf("today: %d of at most %d, with %d tokens; in all: %d",
		usage.Calls, usage.Cap, usage.Tokens, usage.TotalCalls)
	return []Finding{finding, {"calls", Healthy, calls, ""}}
}
