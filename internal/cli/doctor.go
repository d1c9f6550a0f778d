package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/config"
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
		if slices.ContainsFunc(findings, func(f yore.Finding) bool { return f.Health == yore.Broken }) {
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

func (a *app) examine(ctx context.Context) []yore.Finding {
	settings, loadErr := config.Load(a.flag)
	memory, openErr := a.open()
	view, viewErr := a.view()
	if err := cmp.Or(loadErr, openErr, viewErr); err != nil {
		return []yore.Finding{{Part: "settings", Health: yore.Broken, Detail: err.Error()}}
	}
	finding := yore.Finding{Part: "settings", Health: yore.Healthy, Detail: settings.File}
	if !settings.Found {
		finding.Detail = "no file " + settings.File
	}
	return slices.Concat([]yore.Finding{finding}, memory.Doctor(ctx, view), examineHosts(memory))
}

func (a *app) printFindings(findings []yore.Finding) {
	marks := map[yore.Health]span{yore.Healthy: {green, "✓"}, yore.Limited: {yellow, "!"}, yore.Broken: {red, "✗"}}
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
