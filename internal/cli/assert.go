package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/temporal"
)

func (a *app) assert() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assert SUBJECT PREDICATE OBJECT",
		Short: "Record one fact",
		Example: `  yore assert billing runs_on "Java 21" --since 2025-03-09
  yore assert shop uses pnpm --role "package manager"
  yore assert main state frozen --ttl 3d`,
		Args: between(3, 3),
	}
	var s statement
	s.addFlags(cmd, "when it was said")
	flags := cmd.Flags()
	flags.Var(dateFlag{&s.From}, "from", "when it began; a value that began later still wins")
	flags.Var(dateFlag{&s.Since}, "since", "when it began, and it is still so; corrects what was said before")
	flags.Var(dateFlag{&s.Until}, "until", "the last year, month or day of it, or the instant that it ends")
	flags.Func("ttl", "it ends after this `duration`, such as 12h or 7d", func(text string) (err error) {
		if s.TTL, err = temporal.ParseDuration(text); err == nil && s.TTL <= 0 {
			return usagef("it must be longer than zero")
		}
		return err
	})
	flags.BoolVar(&s.Exclusive, "exclusive", false, "end the subject's other values for this predicate")
	flags.StringVar(&s.Role, "role", "", "what the object serves as; ends another value in this `role`")
	cmd.MarkFlagsMutuallyExclusive("from", "since")
	cmd.MarkFlagsMutuallyExclusive("until", "ttl")
	return a.writes(cmd, func(ctx context.Context, w write) (yore.Receipt, error) {
		return w.Assert(ctx, s.about(w.args), w.opts)
	})
}

func (a *app) end() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "end SUBJECT PREDICATE OBJECT",
		Short:   "Record that a fact stopped being so",
		Example: `  yore end shop uses Jenkins --at 2025-06-01`,
		Args:    between(3, 3),
	}
	var s statement
	s.addFlags(cmd, "when it stopped")
	return a.writes(cmd, func(ctx context.Context, w write) (yore.Receipt, error) {
		receipt, err := w.End(ctx, s.about(w.args), w.opts)
		if err == nil && receipt.Episodes > 0 && receipt.Retired == 0 {
			w.opts.Notice("This retires no fact as things stand. To see what holds, run yore facts.")
		}
		return receipt, err
	})
}

// A statement is an assertion as flags fill it in.
type statement struct {
	yore.Assertion
	at yore.Date
}

func (s *statement) addFlags(cmd *cobra.Command, atUsage string) {
	episodeFlags(cmd, &s.ID, &s.at, atUsage)
	cmd.Flags().StringVar(&s.Context, "context", "", "the `place` where it holds, such as staging")
}

func (s *statement) about(triple []string) yore.Assertion {
	s.Subject, s.Predicate, s.Object, s.At = triple[0], triple[1], triple[2], startOf(s.at)
	return s.Assertion
}
