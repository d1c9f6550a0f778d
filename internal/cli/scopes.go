package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) scopesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scopes",
		Short: "List the scopes, or move one into another",
		Example: `  yore scopes
  yore scopes move project:old-name project:shop`,
		Args: between(0, 0),
		RunE: a.onView(a.listScopes),
	}
	cmd.Flags().Bool("all", false, "expired sessions too")
	move := &cobra.Command{
		Use:               "move FROM TO",
		Short:             "Move all of one scope into another, with its history",
		Example:           `  yore scopes move project:old-name project:shop --dry-run`,
		Args:              between(2, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              a.onView(a.moveScope),
	}
	move.Flags().Bool("dry-run", false, "report the effect, and change nothing")
	cmd.AddCommand(move)
	return cmd
}

func (a *app) listScopes(ctx context.Context, r read) error {
	summaries, err := r.SummariseScopes(ctx, r.view)
	if err != nil {
		return err
	}
	former, err := r.FormerScopes(ctx, ".")
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(map[string]any{"scopes": summaries, "former": orEmpty(former)})
	}
	var rows [][]cell
	for _, s := range summaries {
		row := []cell{
			styled(bold, string(s.Scope)), styled(plain, count(s.Episodes, "episode")), styled(plain, count(s.Facts, "fact")),
		}
		if s.Expired {
			row = append(row, styled(dim, "expired"))
		} else if s.Read {
			row = append(row, styled(dim, "read here"))
		}
		rows = append(rows, row)
	}
	a.out.table(rows)
	if len(former) > 0 && len(r.view.Scopes) == 0 {
		a.log.note(yore.MoveAdvice(former[0], summaries[0].Scope))
	}
	return nil
}

func (a *app) moveScope(ctx context.Context, r read) error {
	from, to := yore.Scope(r.args[0]), yore.Scope(r.args[1])
	opts := yore.MoveOptions{DryRun: a.flag("dry-run") == "true", Observer: yore.Observer{Warn: a.warnOnce()}}
	move, err := r.MoveScope(ctx, from, to, opts)
	if err != nil {
		return err
	}
	if a.json {
		return a.out.json(move)
	}
	verb := "Moved"
	if opts.DryRun {
		verb = "Would move"
	}
	a.out.line("", styled(plain, fmt.Sprintf("%s %s from %s to %s.", verb, count(move.Episodes, "episode"), from, to)))
	if move.Joined > 0 {
		a.out.line("", styled(plain, "Both had "+count(move.Joined, "episode")+", kept once."))
	}
	for _, id := range slices.Sorted(maps.Keys(move.Renamed)) {
		a.out.line("", styled(plain, fmt.Sprintf("The id %s is taken there, and becomes %s.", id, move.Renamed[id])))
	}
	return nil
}
