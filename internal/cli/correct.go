package cli

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

func (a *app) retract() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retract ID",
		Short: "Say that a fact or an episode was wrong",
		Long: `Say that a fact, an episode or a verdict was wrong. What it displaced comes back, and nothing is erased.
For a fact that was true and no longer is, use yore end.`,
		Example: "  yore retract standup-12",
		Args:    between(1, 1),
	}
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		c, err := ops.Retract.Call(ctx, r, r.view, ops.ID{ID: r.args[0]})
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
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		c, err := ops.Restore.Call(ctx, r, r.view, ops.ID{ID: r.args[0]})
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
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		c, err := ops.Correct.Call(ctx, r, r.view, ops.CorrectIn{ID: r.args[0], Value: r.args[1]})
		if err != nil {
			return err
		}
		undo := a.commandLine("retract", c.Episode) + " and " + a.commandLine("restore", r.args[0])
		return a.printEffect(c, "Corrected", fmt.Sprintf("%s to %q.", corrected(c), c.Object), undo)
	})
}

// amends makes cmd a command that runs do on what the store believes now.
func (a *app) amends(cmd *cobra.Command, do func(context.Context, reader) error) *cobra.Command {
	cmd.RunE = a.onView(do)
	return cmd
}

// corrected names what a correction was about.
func corrected(c graph.Correction) string {
	if c.Fact != nil {
		return fmt.Sprintf("%q", c.Fact.Text())
	}
	if c.Verdict != "" {
		return "verdict " + c.Verdict
	}
	return "episode " + c.Episode
}

// printEffect says what was done, what that did to the facts that hold now, and how to undo it.
func (a *app) printEffect(c graph.Correction, verb, what, undo string) error {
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

// A ruling is what a command that merges, splits or declares works with.
type ruling struct {
	reader
	dryRun bool
}

// rules makes cmd a command that takes --dry-run and runs do in one scope.
func (a *app) rules(cmd *cobra.Command, do func(context.Context, ruling) error) *cobra.Command {
	dryRun := cmd.Flags().Bool("dry-run", false, "show the effect, and change nothing")
	return a.amends(cmd, func(ctx context.Context, r reader) error {
		if _, err := a.writeScope(); err != nil {
			return err
		}
		return do(ctx, ruling{r, *dryRun})
	})
}

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge ALIAS NAME",
		Short: "Say that two names are one entity",
		Long: `Make ALIAS another name of NAME, in the scope that knows it. Their facts then share one timeline,
so one may retire another; on a terminal, yore asks first. yore split undoes a merge.`,
		Example: "  yore merge payments billing --dry-run\n  yore merge payments billing",
		Args:    between(2, 2),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return a.rules(cmd, func(ctx context.Context, r ruling) error {
		if !*yes && !r.dryRun && a.attended() {
			if agreed, err := a.agreeToMerge(ctx, r); !agreed {
				return err
			}
		}
		c, err := ops.Merge.Call(ctx, r, r.view, ops.MergeIn{Alias: r.args[0], Into: r.args[1], DryRun: r.dryRun})
		if err != nil {
			return err
		}
		return a.printMerge(c, r)
	})
}

func (a *app) printMerge(c graph.Correction, r ruling) error {
	what := fmt.Sprintf("%q into %q in %s.", r.args[0], r.args[1], c.Scope)
	if r.dryRun {
		return a.printEffect(c, "Would merge", what, "")
	}
	return a.printEffect(c, "Merged", what, a.commandLine("split", r.args[0]))
}

// attended reports whether a person sees the output and can answer a question.
func (a *app) attended() bool {
	file, ok := a.stdin.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.out.terminal && !a.json
}

// agreeToMerge asks the user, if the merge would retire something.
func (a *app) agreeToMerge(ctx context.Context, r ruling) (bool, error) {
	r.dryRun = true
	c, err := ops.Merge.Call(ctx, r, r.view, ops.MergeIn{Alias: r.args[0], Into: r.args[1], DryRun: r.dryRun})
	if err != nil || len(c.Retired) == 0 {
		return err == nil, err
	}
	if err := a.printMerge(c, r); err != nil {
		return false, err
	}
	if a.confirm(ctx, "Merge, and retire "+count(len(c.Retired), "fact")+"?") {
		return true, nil
	}
	a.hint("Nothing was merged.")
	return false, ctx.Err()
}

func (a *app) split() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "split ALIAS",
		Short:   "Make an alias an entity of its own again",
		Example: "  yore split payments",
		Args:    between(1, 1),
	}
	return a.rules(cmd, func(ctx context.Context, r ruling) error {
		c, err := ops.Split.Call(ctx, r, r.view, ops.SplitIn{Alias: r.args[0], DryRun: r.dryRun})
		if err != nil {
			return err
		}
		verb := "Split off"
		if r.dryRun {
			verb = "Would split off"
		}
		return a.printEffect(c, verb, fmt.Sprintf("%q in %s.", r.args[0], c.Scope), "")
	})
}

func (a *app) predicate() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "predicate [NAME]",
		Aliases: []string{"predicates"},
		Short:   "List predicates, or say whether one has a single value at a time",
		Example: `  yore predicate
  yore predicate owned_by
  yore predicate on_call --single --dry-run
  yore predicate ship_to --into ships_to`,
		Args: between(0, 1),
	}
	single := cmd.Flags().Bool("single", false, "a new value retires the old one, in past claims too")
	many := cmd.Flags().Bool("many", false, "values hold side by side, in past claims too")
	into := cmd.Flags().String("into", "", "fold it into this `predicate`, in past claims too")
	unfold := cmd.Flags().Bool("unfold", false, "undo a fold")
	cmd.MarkFlagsMutuallyExclusive("single", "many", "into", "unfold")
	return a.rules(cmd, func(ctx context.Context, r ruling) error {
		switch declares, folds := *single || *many, *into != "" || *unfold; {
		case (declares || folds) && len(r.args) == 0:
			return usagef("name the predicate to declare, as in yore predicate on_call --single")
		case folds:
			return a.fold(ctx, r, *into)
		case declares:
			return a.declare(ctx, r, *single)
		case len(r.args) == 0:
			return a.listPredicates(ctx, r)
		}
		return a.describePredicate(ctx, r)
	})
}

func (a *app) declare(ctx context.Context, r ruling, single bool) error {
	c, err := ops.Declare.Call(ctx, r, r.view, ops.DeclareIn{Predicate: r.args[0], Single: single, DryRun: r.dryRun})
	if err != nil {
		return err
	}
	verb, values, opposite := "Declared", "many values", " --single"
	if single {
		values, opposite = "one value", " --many"
	}
	var undo string
	if r.dryRun {
		verb = "Would declare"
	} else if len(c.Added)+len(c.Retired) > 0 {
		undo = a.commandLine("predicate"+opposite, r.args[0])
	}
	return a.printEffect(c, verb, fmt.Sprintf("that %s has %s at a time in %s.", r.args[0], values, c.Scope), undo)
}

func (a *app) fold(ctx context.Context, r ruling, into string) error {
	c, err := ops.Fold.Call(ctx, r, r.view, ops.FoldIn{Predicate: r.args[0], Into: into, DryRun: r.dryRun})
	if err != nil {
		return err
	}
	verb, undo := "Declared", a.unfoldCommand(c.Scope, r.args[0])
	what := fmt.Sprintf("that %s means %s in %s.", r.args[0], into, c.Scope)
	if into == "" {
		what, undo = fmt.Sprintf("that %s stands for itself in %s.", r.args[0], c.Scope), ""
	}
	if r.dryRun {
		verb, undo = "Would declare", ""
	}
	return a.printEffect(c, verb, what, undo)
}

func (a *app) unfoldCommand(scope graph.Scope, predicate string) string {
	if len(a.scopes) > 0 {
		return a.commandLine("predicate --unfold", predicate)
	}
	return a.commandLine("predicate --unfold --scope "+shellLiteral(string(scope)), predicate)
}

func (a *app) listPredicates(ctx context.Context, r ruling) error {
	predicates, err := ops.Predicates.Call(ctx, r, r.view, ops.Nothing{})
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]any{"predicates": predicates})
	}
	rows := make([][]cell, len(predicates))
	for i, p := range predicates {
		rows[i] = []cell{styled(bold, p.Name), styled(plain, behaviour(p))}
	}
	a.out.table(rows)
	a.hint("Any other word is a predicate too, with many values until you declare it --single.")
	return nil
}

func (a *app) describePredicate(ctx context.Context, r ruling) error {
	p, err := r.Predicate(ctx, r.view, r.args[0])
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(p)
	}
	a.out.line("", cell{{bold, p.Name + ":"}, {plain, behaviour(p)}})
	if len(p.Synonyms) > 0 {
		a.out.paragraph(indent, dim, "also written "+list(p.Synonyms), math.MaxInt)
	}
	if len(p.Inverses) > 0 {
		a.out.paragraph(indent, dim, "in reverse "+list(p.Inverses), math.MaxInt)
	}
	return nil
}

// behaviour says in a few words how the facts of p end.
func behaviour(p ops.Predicate) string {
	traits := []string{"many values"}
	if p.Single {
		traits[0] = "one value at a time"
	}
	if p.InverseSingle {
		traits = append(traits, "one subject for each value")
	}
	if p.Versioned {
		traits = append(traits, "a new version retires the old")
	}
	if p.ExpiresDays > 0 {
		traits = append(traits, "expires after "+count(int(math.Ceil(p.ExpiresDays)), "day"))
	}
	if p.Declared {
		traits = append(traits, "declared by you")
	} else if !p.BuiltIn {
		traits = append(traits, "not built in")
	}
	return strings.Join(traits, "; ")
}
