package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) retract() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retract ID",
		Short: "Say that a fact or an episode was wrong",
		Long: `Say that a fact or an episode was wrong. What it displaced comes back, and nothing is erased.
For a fact that was true and no longer is, use yore end.`,
		Example: "  yore retract standup-12",
		Args:    between(1, 1),
	}
	return a.amends(cmd, func(ctx context.Context, r read) error {
		c, err := r.Retract(ctx, r.view.Scopes, r.args[0])
		if err != nil {
			return err
		}
		return a.printEffect(c, "Retracted", corrected(c)+".", a.commandLine("restore", r.args[0]))
	})
}

func (a *app) restore() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore ID",
		Short:   "Undo a retraction",
		Example: "  yore restore standup-12",
		Args:    between(1, 1),
	}
	return a.amends(cmd, func(ctx context.Context, r read) error {
		c, err := r.Restore(ctx, r.view.Scopes, r.args[0])
		if err != nil {
			return err
		}
		return a.printEffect(c, "Restored", corrected(c)+".", "")
	})
}

func (a *app) correct() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "correct FACT VALUE",
		Short:   "Give a fact the value that it should have had",
		Long:    "Retract a fact and state it again with another value, for the same time. FACT is its id.",
		Example: "  yore facts billing\n  yore correct ID \"Java 17\"",
		Args:    between(2, 2),
	}
	return a.amends(cmd, func(ctx context.Context, r read) error {
		c, err := r.Correct(ctx, r.view.Scopes, r.args[0], r.args[1])
		if err != nil {
			return err
		}
		undo := a.commandLine("retract", c.Episode) + " and " + a.commandLine("restore", r.args[0])
		return a.printEffect(c, "Corrected", fmt.Sprintf("%s to %q.", corrected(c), c.Object), undo)
	})
}

// amends makes cmd a command that runs do on what the store believes now.
func (a *app) amends(cmd *cobra.Command, do func(context.Context, read) error) *cobra.Command {
	cmd.RunE = a.onView(do)
	return cmd
}

// corrected names what a correction was about.
func corrected(c yore.Correction) string {
	if c.Fact != nil {
		return fmt.Sprintf("%q", c.Fact.Text())
	}
	return "episode " + c.Episode
}

// printEffect says what was done, what that did to the facts that hold now, and how to undo it.
func (a *app) printEffect(c yore.Correction, verb, what, undo string) error {
	if a.json {
		return a.out.json(c)
	}
	a.out.line("", cell{{green, verb}, {plain, what}})
	facts := oneSpelling(slices.Concat(c.Retired, c.Added))
	if len(facts) == 0 {
		a.out.line(indent, styled(dim, "What holds now is the same. For the past, see yore history."))
	}
	rows := make([][]cell, len(facts))
	for i, f := range facts {
		effect := f.Period()
		if i < len(c.Retired) {
			effect = "no longer holds"
		}
		rows[i] = []cell{sentence(f), styled(dim, effect), styled(dim, f.ID)}
	}
	a.out.table(signed(c.Difference, rows))
	if undo != "" {
		a.hint("To undo: " + undo)
	}
	return nil
}

// commandLine returns a command to paste into a shell, with this run's store and scopes.
func (a *app) commandLine(name, arg string) string {
	words := []string{"yore", name}
	if db := a.flag("db"); db != "" {
		words = append(words, "--db", shellLiteral(db))
	}
	for _, scope := range a.scopes {
		words = append(words, "--scope", shellLiteral(scope))
	}
	if strings.HasPrefix(arg, "-") {
		words = append(words, "--")
	}
	return strings.Join(append(words, shellLiteral(arg)), " ")
}

// shellLiteral quotes text so that a POSIX shell reads it as one word, and expands nothing in it.
func shellLiteral(text string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"
	if text != "" && strings.Trim(text, safe) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
