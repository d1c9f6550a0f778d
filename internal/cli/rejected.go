package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) rejected() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "rejected [EPISODE]",
		Short:   "List the claims that the checks refused, and why",
		Example: "  yore rejected\n  yore rejected standup-12",
		Args:    between(0, 1),
	}
	cmd.Flags().IntVar(&limit, "limit", yore.DefaultRejectedLimit, "how many claims to list")
	cmd.RunE = a.onView(func(ctx context.Context, r read) error {
		if limit < 1 {
			return usagef("--limit is %d, and must be at least 1", limit)
		}
		all, err := r.Rejected(ctx, r.view, strings.Join(r.args, ""), limit)
		switch {
		case err != nil:
			return err
		case a.json:
			return a.out.json(map[string]any{"rejected": all})
		case len(all) == 0:
			a.hint("Nothing was rejected.")
		}
		a.printRejected(all)
		if len(all) == limit {
			a.hint("There may be more: raise --limit.")
		}
		return nil
	})
	return cmd
}

func (a *app) printRejected(all []yore.Rejected) {
	for i, r := range all {
		if i == 0 || r.Episode != all[i-1].Episode || r.Scope != all[i-1].Scope {
			a.out.line("", cell{{cyan, r.Episode}, {dim, "read by " + r.Extractor}})
		}
		a.out.line(indent, cell{{bold, r.Claim.Subject}, {plain, r.Claim.Predicate}, {bold, r.Claim.Object}})
		a.out.line(indent+indent, styled(dim, r.Reason))
	}
}
