package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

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
	c, err := r.Declare(ctx, r.args[0], single, r.opts)
	if err != nil {
		return err
	}
	verb, values, opposite := "Declared", "many values", " --single"
	if single {
		values, opposite = "one value", " --many"
	}
	var undo string
	if r.opts.DryRun {
		verb = "Would declare"
	} else if len(c.Added)+len(c.Retired) > 0 {
		undo = a.commandLine("predicate"+opposite, r.args[0])
	}
	return a.printEffect(c, verb, fmt.Sprintf("that %s has %s at a time in %s.", r.args[0], values, c.Scope), undo)
}

func (a *app) fold(ctx context.Context, r ruling, into string) error {
	c, err := r.Fold(ctx, r.args[0], into, r.opts)
	if err != nil {
		return err
	}
	verb, undo := "Declared", a.unfoldCommand(c.Scope, r.args[0])
	what := fmt.Sprintf("that %s means %s in %s.", r.args[0], into, c.Scope)
	if into == "" {
		what, undo = fmt.Sprintf("that %s stands for itself in %s.", r.args[0], c.Scope), ""
	}
	if r.opts.DryRun {
		verb, undo = "Would declare", ""
	}
	return a.printEffect(c, verb, what, undo)
}

func (a *app) unfoldCommand(scope yore.Scope, predicate string) string {
	if len(a.scopes) > 0 {
		return a.commandLine("predicate --unfold", predicate)
	}
	return a.commandLine("predicate --unfold --scope "+shellLiteral(string(scope)), predicate)
}

func (a *app) listPredicates(ctx context.Context, r ruling) error {
	predicates, err := r.Predicates(ctx, r.opts.Scope)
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
	p, err := r.Predicate(ctx, r.opts.Scope, r.args[0])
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
func behaviour(p yore.Predicate) string {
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
