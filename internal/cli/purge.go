package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/yore/yore/internal/ops"
)

const beyondPurge = "A purge does not reach backups, exports, git history, the files that were ingested, " +
	"or your agent's own transcripts."

func (a *app) purge() *cobra.Command {
	var (
		selection ops.PurgeIn
		yes       bool
	)
	cmd := &cobra.Command{
		Use:   "purge [ID...]",
		Short: "Erase episodes, an entity or a scope for good",
		Long: `Erase episodes from the store's bytes and from its history. This cannot be undone, and their sentences are
left out from then on, also when their note is edited. The id of a passage takes its episode, and that of a fact
every episode that states it. With --scope alone, it erases that whole scope.
` + beyondPurge,
		Example: `  yore purge notes/salaries.md~5d41402a
  yore purge --entity "Dana Reyes"
  yore purge --scope project:shop --yes`,
	}
	cmd.Flags().StringVar(&selection.Entity, "entity", "", "every episode that mentions this `name` or an alias of it")
	cmd.Flags().BoolVar(&selection.Session, "session", false, "also the other exchanges of the ids' conversations")
	cmd.Flags().BoolVar(&yes, "yes", false, "erase without asking")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		// An --entity that is empty, as from an unset variable, must not widen to the whole scope.
		selection.Episodes = r.args
		selection.All = len(r.args) == 0 && !cmd.Flags().Changed("entity") && !selection.Session
		if !yes {
			if goOn, err := a.offerPurge(ctx, r, selection); !goOn {
				return err
			}
		}
		selection.Yes = true
		var purge ops.Erasure
		if err := a.track(ctx, func(ctx context.Context) (err error) {
			purge, err = ops.Purge.Call(ctx, r.Memory, r.view, selection)
			return err
		}); err != nil {
			return err
		}
		return a.printPurge(purge)
	})
	return cmd
}

// offerPurge lists what would be erased, and reports whether the person at the terminal agrees.
func (a *app) offerPurge(ctx context.Context, r reader, selection ops.PurgeIn) (bool, error) {
	purge, err := ops.Purge.Call(ctx, r, r.view, selection)
	if err == nil {
		err = a.printPurge(purge)
	}
	if err != nil || erasesNothing(purge) {
		return false, err
	}
	if file, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || !a.log.terminal || a.json {
		return false, usagef("nothing was erased: to erase this for good, run the same command with --yes")
	}
	if !a.confirm(ctx, "Erase this for good?") {
		return false, errors.New("nothing was erased")
	}
	return true, nil
}

func erasesNothing(purge ops.Erasure) bool { return len(purge.Episodes) == 0 && purge.Rulings == 0 }

func (a *app) printPurge(purge ops.Erasure) error {
	switch {
	case a.json:
		if err := a.out.json(purge); err != nil {
			return err
		}
	case erasesNothing(purge):
		a.out.line("", styled(plain, "Nothing to erase in these scopes. To look in another, name it with --scope."))
	default:
		a.listPurge(purge)
	}
	if !a.json {
		a.listWhatStays(purge)
	}
	if !erasesNothing(purge) {
		a.hint(beyondPurge)
	}
	return nil
}

// listWhatStays says what is left that the user may have meant.
func (a *app) listWhatStays(purge ops.Erasure) {
	if purge.SessionLeft > 0 {
		a.out.line("", cell{{yellow, "Not erased:"}, {plain, count(purge.SessionLeft, "other exchange") +
			" of the same conversation. To include the whole of it, add --session."}})
	}
	for _, scope := range slices.Sorted(maps.Keys(purge.Elsewhere)) {
		a.out.line("", cell{{yellow, "Not erased:"}, {plain, count(purge.Elsewhere[scope], "episode") + " with the name in " +
			string(scope) + ". To include that, add --scope " + shellLiteral(string(scope)) + "."}})
	}
	if len(purge.Longer) > 0 {
		a.out.line("", cell{{yellow, "Not erased:"}, {plain, "the longer names " + strings.Join(purge.Longer, ", ") +
			". To include one, give it to --entity."}})
	}
}

func (a *app) listPurge(purge ops.Erasure) {
	head, what := span{yellow, "Would erase"}, count(len(purge.Episodes), "episode")
	if purge.Erased {
		head = span{green, "Erased"}
	}
	if purge.Rulings > 0 {
		what += " and " + count(purge.Rulings, "other record")
	}
	a.out.line("", cell{head, {plain, what + "."}})
	for _, episode := range purge.Episodes {
		a.out.line(indent, cell{{plain, episode.ID}, {dim, "(" + string(episode.Scope) + ")"}})
	}
}
