package cli

import (
	"fmt"
	"time"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/setup"
)

// recentFault is for how long a hook's fault is reported.
const recentFault = 7 * 24 * time.Hour

// examineHosts has a finding for each coding agent.
func examineHosts(memory *yore.Memory) (findings []yore.Finding) {
	activity, err := memory.HostActivity()
	if err != nil {
		findings = append(findings, yore.Finding{Part: "hooks", Health: yore.Limited, Detail: err.Error()})
	}
	for _, name := range setup.Names() {
		findings = append(findings, examineHost(name, activity[name]))
	}
	return findings
}

func examineHost(name string, activity yore.Activity) yore.Finding {
	finding := yore.Finding{Part: name, Health: yore.Limited}
	host, err := setup.Find(name)
	if err != nil {
		finding.Detail = err.Error()
		return finding
	}
	seen := "last capture: " + lastTime(activity.LastCapture) + "; last recall: " + lastTime(activity.LastRecall)
	switch command, err := host.Wired(); {
	case err != nil:
		finding.Detail, finding.Advice = err.Error()+"; "+seen, "Run yore setup "+name+" to repair it."
	case command != nil:
		finding.Health, finding.Detail = yore.Healthy, "wired to "+setup.ShellLine(command...)+"; "+seen
	case activity != yore.Activity{}:
		finding.Health, finding.Detail = yore.Healthy, "not wired by setup; "+seen
	case host.Present():
		finding.Detail, finding.Advice = "not wired", "Run yore setup "+name+" to connect it."
	default:
		finding.Health, finding.Detail = yore.Healthy, "not wired, and not in use here"
	}
	if time.Since(activity.LastFault) < recentFault {
		finding.Health = yore.Limited
		finding.Detail += fmt.Sprintf("; a hook failed at %s: %s", lastTime(activity.LastFault), activity.Fault)
	}
	return finding
}

func lastTime(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format("2006-01-02 15:04")
}
