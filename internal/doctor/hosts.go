package doctor

import (
	"fmt"
	"time"

	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/setup"
)

// recentFault is for how long a hook's fault is reported.
const recentFault = 7 * 24 * time.Hour

// examineHosts has a finding for each coding agent that is installed, or has run yore's hooks.
func (p Patient) examineHosts() (findings []Finding) {
	activity, err := p.Recorder.HostActivity()
	if err != nil {
		findings = append(findings, Finding{Part: "hooks", Health: Limited, Detail: err.Error()})
	}
	hosts, _ := setup.All() // with no home folder there are none
	for _, host := range hosts {
		if seen, active := activity[host.Name]; active || host.Present() {
			findings = append(findings, examineHost(host, seen))
		}
	}
	return findings
}

func examineHost(host setup.Host, activity capture.Activity) Finding {
	finding := Finding{Part: host.Name, Health: Limited}
	seen := "last capture: " + lastTime(activity.LastCapture) + "; last recall: " + lastTime(activity.LastRecall)
	switch command, err := host.Wired(); {
	case err != nil:
		finding.Detail, finding.Advice = err.Error()+"; "+seen, "Run yore setup "+host.Name+" to repair it."
	case command != nil:
		finding.Health, finding.Detail = Healthy, "wired to "+setup.ShellLine(command...)+"; "+seen
	case host.PluginRemoval() != "":
		finding.Health, finding.Detail = Healthy, "wired by the plugin; "+seen
	case activity != capture.Activity{}:
		finding.Health, finding.Detail = Healthy, "not wired by setup; "+seen
	default:
		finding.Detail, finding.Advice = "not wired", "Run yore setup "+host.Name+" to connect it."
	}
	if time.Since(activity.LastFault) < recentFault {
		finding.Health = Limited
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
