package doctor

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/yore/yore/extract/agent"
	"github.com/yore/yore/graph/read"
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
	findings := []Finding{p.examineCapture(ctx), p.examineGrowth(ctx, stats), p.examineBacklog(stats)}
	return append(findings, p.examineExtractor(ctx)...)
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

func (p Patient) examineBacklog(stats read.Stats) Finding {
	finding := Finding{Part: "backlog", Health: Limited}
	inbox, _, err := p.Recorder.Waiting("")
	switch {
	case err != nil:
		return Finding{finding.Part, Broken, err.Error(), ""}
	case stats.Pending+inbox.Waiting == 0:
		return Finding{finding.Part, Healthy, "nothing waits to be read", ""}
	case p.Recorder.Working():
		finding.Health, finding.Advice = Healthy, "The background worker is at it."
	default:
		finding.Advice = "Run yore extract to read facts out of them. Their text is safe meanwhile."
	}
	finding.Detail = fmt.Sprintf("episodes that await extraction: %d, of which failed: %d",
		stats.Pending+inbox.Waiting, stats.Failed)
	return finding
}

func (p Patient) examineExtractor(ctx context.Context) []Finding {
	const part = "extractor"
	switch p.Extractor {
	case ops.Rules:
		return []Finding{{part, Healthy, "the built-in rules", ""}}
	case ops.None:
		return []Finding{{part, Limited, "none: text is saved, and no facts are read out of it", ""}}
	}
	model, err := models.Choice(p.Options).LLM(ctx)
	if errors.Is(err, models.ErrNoModel) {
		advice := fmt.Sprintf("%v. yore setup can have Claude Code or Codex read instead.", err)
		return []Finding{{part, Limited, "the built-in rules, as no Ollama model is ready", advice}}
	}
	if err == nil {
		err = models.Probe(ctx, model)
	}
	if host, ok := model.(*agent.Model); ok && host != nil {
		return examineAgent(host, err)
	}
	if err != nil {
		return []Finding{{part, Broken, string(p.Extractor) + " is not ready, so new text stays pending", err.Error()}}
	}
	return []Finding{{part, Healthy, model.Name() + " is ready", ""}}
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
