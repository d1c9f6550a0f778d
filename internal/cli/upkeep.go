package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Verify the store",
		Long:    "Verify every checksum, and that episodes, passages and facts are what the log gives. Exit 1 on damage.",
		Example: `  yore check --db backup.db`,
		Args:    between(0, 0),
	}
	return a.maintains(cmd, func(ctx context.Context, m *yore.Memory, _ []string) (any, string, error) {
		c, err := m.Check(ctx)
		return c, fmt.Sprintf("The store is sound: %s, %s, %s and %s.", count(c.Records, "record"),
			count(c.Episodes, "episode"), count(c.Passages, "passage"), count(c.Facts, "fact")), err
	})
}

func (a *app) rebuild() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rebuild",
		Short:   "Derive facts and indexes from the log again",
		Long:    "Derive facts and indexes from the log again. It needs no model, and the store stays in use meanwhile.",
		Example: `  yore rebuild`,
		Args:    between(0, 0),
	}
	return a.maintains(cmd, func(ctx context.Context, m *yore.Memory, _ []string) (any, string, error) {
		return map[string]string{"store": m.Location()}, "Rebuilt " + m.Location() + " from its log.", m.Rebuild(ctx)
	})
}

func (a *app) backup() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "backup FILE",
		Short:             "Copy the store while it is in use",
		Long:              "Copy the store to a new file. To restore it, copy it back while nothing uses the store.",
		Example:           `  yore backup monday.db && yore check --db monday.db`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	return a.maintains(cmd, func(ctx context.Context, m *yore.Memory, args []string) (any, string, error) {
		return map[string]string{"backup": args[0]}, "Copied the store to " + args[0] + ".", m.Backup(ctx, args[0])
	})
}

// A chore works on the whole store, and returns its result for programs and for people.
type chore func(context.Context, *yore.Memory, []string) (result any, message string, err error)

// maintains makes cmd a command that runs do.
func (a *app) maintains(cmd *cobra.Command, do chore) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(a.scopes) > 0 {
			return usagef("%s works on the whole store: leave out --scope", cmd.Name())
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		var result any
		var message string
		if err := a.track(cmd.Context(), func(ctx context.Context) (err error) {
			result, message, err = do(ctx, memory, args)
			return err
		}); err != nil {
			return err
		}
		if a.json {
			return a.out.json(result)
		}
		if _, err := os.Stat(memory.File()); err != nil && memory.File() != "" {
			message = "There is no store at " + memory.File() + " yet."
		}
		for line := range strings.SplitSeq(message, "\n") {
			a.out.line("", styled(plain, line))
		}
		return nil
	}
	return cmd
}
