package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/doctor"
	"github.com/yore/yore/internal/ops"
)

func (a *app) status() *cobra.Command {
	return a.examines(&cobra.Command{
		Use:     "status",
		Short:   "Say what was captured lately, what waits, and which model reads",
		Example: `  yore status`,
	}, func(ctx context.Context, p doctor.Patient, view ops.View, _ *config.Config) []doctor.Finding {
		return p.Status(ctx, view)
	})
}

func (a *app) doctor() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up",
		Long:    "Check the settings, the store, the models and the agents. The exit status is 1 if one is broken.",
		Example: `  yore doctor --extractor ollama`,
	}
	extractorFlags(cmd)
	return a.examines(cmd, func(ctx context.Context, p doctor.Patient, view ops.View, c *config.Config) []doctor.Finding {
		settings := doctor.Finding{Part: "settings", Health: doctor.Healthy, Detail: c.File}
		if !c.Found {
			settings.Detail = "no file " + c.File
		}
		return append(p.Examine(ctx, view), settings)
	})
}

type examination func(context.Context, doctor.Patient, ops.View, *config.Config) []doctor.Finding

// examines makes cmd a command that prints findings, and fails if one is broken.
func (a *app) examines(cmd *cobra.Command, do examination) *cobra.Command {
	cmd.Args = between(0, 0)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		findings := a.examine(cmd.Context(), do)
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

func (a *app) examine(ctx context.Context, do examination) []doctor.Finding {
	settings, loadErr := config.Load(a.flag)
	memory, openErr := a.open()
	view, viewErr := a.view()
	if err := cmp.Or(loadErr, openErr, viewErr); err != nil {
		return []doctor.Finding{{Part: "settings", Health: doctor.Broken, Detail: err.Error()}}
	}
	return do(ctx, memory.Doctor(), view, settings)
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
