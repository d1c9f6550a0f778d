package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) gizmo() *cobra.Command {
	var limits yore.GizmoLimits
	cmd := &cobra.Command{
		Use:     "gizmo SCRIPT",
		Short:   "Query the graph in Cayley's Gizmo language",
		Long:    "Run a Gizmo script on the facts that hold. Nodes are names. A SCRIPT of - is standard input.",
		Example: `  yore gizmo 'g.V("Priya").out("owns").out("runs_on").all()' --as-of 2024-12`,
		Args:    between(1, 1),
	}
	cmd.Flags().DurationVar(&limits.Timeout, "timeout", 0, "stop the script after this long (default 10s)")
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r read) error {
		script, err := a.text(ctx, r.args)
		if err != nil {
			return err
		}
		results, err := r.Gizmo(ctx, r.view, script, limits)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string][]json.RawMessage{"results": orEmpty(results)})
		case len(results) == 0:
			return a.explainEmpty(ctx, r, "The script found nothing.")
		}
		for _, result := range results {
			if err := a.out.jsonLine(result); err != nil {
				return err
			}
		}
		return nil
	})
}
