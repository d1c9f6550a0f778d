package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/doctor"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/setup"
)

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up",
		Long:    "Check the settings, the store, the models and the agents. The exit status is 1 if one is broken.",
		Example: `  yore doctor --extractor ollama`,
		Args:    between(0, 0),
	}
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		findings := a.examine(cmd.Context())
		var err error
		if slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Health == doctor.Broken }) {
			err = errReported
		}
		if a.json {
			return errors.Join(err, a.out.json(map[string]any{"version": version(), "findings": findings}))
		}
		a.printFindings(findings)
		return err
	}
	return cmd
}

func (a *app) examine(ctx context.Context) []doctor.Finding {
	settings, loadErr := config.Load(a.flag)
	memory, openErr := a.open()
	view, viewErr := a.view()
	if err := cmp.Or(loadErr, openErr, viewErr); err != nil {
		return []doctor.Finding{{Part: "settings", Health: doctor.Broken, Detail: err.Error()}}
	}
	finding := doctor.Finding{Part: "settings", Health: doctor.Healthy, Detail: settings.File}
	if !settings.Found {
		finding.Detail = "no file " + settings.File
	}
	return slices.Concat([]doctor.Finding{finding}, memory.Doctor().Examine(ctx, view), examineHosts(memory))
}

func (a *app) printFindings(findings []doctor.Finding) {
	marks := map[doctor.Health]span{doctor.Healthy: {green, "✓"}, doctor.Limited: {yellow, "!"}, doctor.Broken: {red, "✗"}}
	rows := make([][]cell, len(findings))
	for i, f := range findings {
		rows[i] = []cell{{marks[f.Health], {bold, f.Part}}, styled(plain, f.Detail)}
	}
	widths := columnWidths(rows)
	for i, f := range findings {
		a.out.row(rows[i], widths)
		a.out.paragraph(indent+strings.Repeat(" ", widths[0])+gutter, dim, f.Advice, math.MaxInt)
	}
}

// recentFault is for how long a hook's fault is reported.
const recentFault = 7 * 24 * time.Hour

// examineHosts has a finding for each coding agent.
func examineHosts(memory *memory.Memory) (findings []doctor.Finding) {
	activity, err := memory.HostActivity()
	if err != nil {
		findings = append(findings, doctor.Finding{Part: "hooks", Health: doctor.Limited, Detail: err.Error()})
	}
	for _, name := range setup.Names() {
		findings = append(findings, examineHost(name, activity[name]))
	}
	return findings
}

func examineHost(name string, activity capture.Activity) doctor.Finding {
	finding := doctor.Finding{Part: name, Health: doctor.Limited}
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
		finding.Health, finding.Detail = doctor.Healthy, "wired to "+setup.ShellLine(command...)+"; "+seen
	case activity != capture.Activity{}:
		finding.Health, finding.Detail = doctor.Healthy, "not wired by setup; "+seen
	case host.Present():
		finding.Detail, finding.Advice = "not wired", "Run yore setup "+name+" to connect it."
	default:
		finding.Health, finding.Detail = doctor.Healthy, "not wired, and not in use here"
	}
	if time.Since(activity.LastFault) < recentFault {
		finding.Health = doctor.Limited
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
