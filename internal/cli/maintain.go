package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
)

func (a *app) model() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "model",
		Short:   "Fetch and list the models that search by meaning",
		Example: `  yore model pull`,
		Args:    cobra.NoArgs,
		RunE:    a.listModels,
	}
	cmd.AddCommand(a.pullModels(), &cobra.Command{
		Use:   "list",
		Short: "List the models that yore can fetch, and which are in use",
		Args:  between(0, 0),
		RunE:  a.listModels,
	})
	return cmd
}

func (a *app) listModels(*cobra.Command, []string) error {
	memory, err := a.open()
	if err != nil {
		return err
	}
	known := memory.Models().LocalModels()
	err = a.printModels(known)
	if !a.json && !slices.ContainsFunc(known, func(m models.LocalModel) bool { return m.Installed }) {
		a.hint("To search by meaning as well as by words, run yore model pull.")
	}
	return err
}

func (a *app) pullModels() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [NAME...]",
		Short: "Download an embedder and a reranker from Hugging Face",
		Long:  "Download models into the folder YORE_MODELS, unless they are there and whole.",
		Example: `  yore model pull
  yore model pull e5-small-v2`,
		Args: between(0, math.MaxInt),
	}
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		memory, err := a.open()
		if err != nil {
			return err
		}
		var pulled []models.LocalModel
		_, err = a.watch(func(observer ops.Observer) (_ ops.Receipt, err error) {
			pulled, err = memory.Models().PullModels(cmd.Context(), observer, names...)
			return ops.Receipt{}, err
		})
		if len(pulled) > 0 {
			err = cmp.Or(err, a.printModels(pulled))
		}
		if err == nil && !a.json {
			a.hint("To embed the text that is already saved, run yore extract.")
		}
		return err
	}
	return cmd
}

func (a *app) printModels(known []models.LocalModel) error {
	if a.json {
		return a.out.json(map[string]any{"models": known})
	}
	rows := make([][]cell, len(known))
	for i, m := range known {
		state := styled(dim, "not installed")
		if m.InUse {
			state = styled(green, "in use")
		} else if m.Installed {
			state = styled(plain, "installed")
		}
		size := fmt.Sprintf("%.0f MB", float64(m.Bytes)/1e6)
		rows[i] = []cell{styled(bold, m.Name), styled(plain, m.Role), styled(dim, size), state}
	}
	a.out.table(rows)
	return nil
}

// warnOnce returns a function that prints a warning unless it repeats the last, as it would for each of a batch.
func (a *app) warnOnce() func(error) {
	var (
		mu   sync.Mutex
		last string
	)
	return func(err error) {
		mu.Lock()
		defer mu.Unlock()
		if err.Error() != last {
			last = err.Error()
			a.log.problem(yellow, "warning:", err)
		}
	}
}

func (a *app) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the store, and look for secrets in it",
		Long: "Verify every checksum, and that episodes, passages and facts are what the log gives. Exit 1 on damage.\n" +
			"It also finds the secrets that an older version stored, and offers to erase them.",
		Example: `  yore check --db backup.db
  yore check --erase-secrets`,
		Args: between(0, 0),
	}
	erase := cmd.Flags().Bool("erase-secrets", false, "redact them without asking; the text around them stays")
	var found local.Secrets
	check := a.maintains(cmd, func(ctx context.Context, m wholeStore, _ []string) (any, string, error) {
		c, err := m.Graph.Check(ctx)
		if err == nil {
			found, err = m.FindSecrets(ctx)
		}
		if err == nil && *erase && found.Count > 0 {
			err, found.Erased = m.EraseSecrets(ctx), true
		}
		return checked{c, found}, fmt.Sprintf("The store is sound: %s, %s, %s and %s.", count(c.Records, "record"),
			count(c.Episodes, "episode"), count(c.Passages, "passage"), count(c.Facts, "fact")) + describeSecrets(found), err
	}).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		if err != nil || found.Count == 0 || found.Erased || !a.attended() || !a.confirm(cmd.Context(), "Erase them now?") {
			return err
		}
		*erase = true
		return check(cmd, args)
	}
	return cmd
}

// checked is what check prints for programs.
type checked struct {
	write.Census
	Secrets local.Secrets `json:"secrets"`
}

func describeSecrets(s local.Secrets) string {
	const shown = 10
	switch {
	case s.Count == 0:
		return ""
	case s.Erased:
		return fmt.Sprintf("\nErased %s. Change them all the same: backups, sync folders and other machines keep their "+
			"copies.\nRun this on each machine. Only yore purge takes an episode out of a sync folder.", s.Kinds)
	}
	text := fmt.Sprintf("\nIt holds what looks like %s, stored before yore knew their kind.", s.Kinds)
	for _, episode := range s.Episodes[:min(len(s.Episodes), shown)] {
		text += fmt.Sprintf("\n%s%s (%s)", indent, episode.ID, episode.Scope)
	}
	if more := len(s.Episodes) - shown; more > 0 {
		text += fmt.Sprintf("\n%sand %s more", indent, number(more))
	}
	return text + "\nTo erase them and keep the text around them, run yore check --erase-secrets."
}

func (a *app) rebuild() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rebuild",
		Short:   "Derive facts and indexes from the log again",
		Long:    "Derive facts and indexes from the log again. It needs no model, and the store stays in use meanwhile.",
		Example: `  yore rebuild`,
		Args:    between(0, 0),
	}
	return a.maintains(cmd, func(ctx context.Context, m wholeStore, _ []string) (any, string, error) {
		return map[string]string{"store": m.Location()}, "Rebuilt " + m.Location() + " from its log.", m.Graph.Rebuild(ctx)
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
	return a.maintains(cmd, func(ctx context.Context, m wholeStore, args []string) (any, string, error) {
		return map[string]string{"backup": args[0]}, "Copied the store to " + args[0] + ".", m.memory.Backup(ctx, args[0])
	})
}

// A task works on the whole store, and returns its result for programs and for people.
type task func(context.Context, wholeStore, []string) (result any, message string, err error)

// A wholeStore is a store, and the memory that it is of.
type wholeStore struct {
	*local.Store
	memory *memory.Memory
}

// maintains makes cmd a command that runs do.
func (a *app) maintains(cmd *cobra.Command, do task) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(a.scopes) > 0 {
			return usagef("%s works on the whole store: leave out --scope", cmd.Name())
		}
		m, err := a.openOutside()
		if err != nil {
			return err
		}
		store, err := m.Store(cmd.Name())
		if err != nil {
			return err
		}
		var result any
		var message string
		if err := a.track(cmd.Context(), func(ctx context.Context) (err error) {
			result, message, err = do(ctx, wholeStore{store, m}, args)
			return err
		}); err != nil {
			return err
		}
		if a.json {
			return a.out.json(result)
		}
		if _, err := os.Stat(store.File()); err != nil && store.File() != "" {
			message = "There is no store at " + store.File() + " yet."
		}
		for line := range strings.SplitSeq(message, "\n") {
			a.out.line("", styled(plain, line))
		}
		return nil
	}
	return cmd
}

func (a *app) salvage() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "salvage NEWFILE",
		Short: "Recover a damaged store into a new file",
		Long: "Recover every intact record of a damaged store into a new file, and say what is missing. " +
			"The damaged file is left as it is.",
		Example:           `  yore salvage rescued.db && yore facts --db rescued.db`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	return a.maintains(cmd, func(ctx context.Context, m wholeStore, args []string) (any, string, error) {
		s, err := m.Salvage(ctx, args[0])
		return s, describeSalvage(s, m.File()), err
	})
}

func describeSalvage(s bolt.Salvage, damaged string) string {
	lines := []string{fmt.Sprintf("Recovered %s into %s.", count(s.Records, "record"), s.Store)}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch {
	case s.Missing > 0 && s.EndKnown:
		say("Missing: %s.", count(s.Missing, "record"))
	case s.Missing > 0:
		say("Missing: at least %s. The file no longer shows where its log ended.", count(s.Missing, "record"))
	case s.EndKnown:
		say("None is missing.")
	default:
		say("The latest records may be missing: the file no longer shows where its log ended.")
	}
	if s.Unfinished > 0 {
		say("Left out: %s of writes that were cut off and never acknowledged.", count(s.Unfinished, "record"))
	}
	say("Next, while nothing uses the store, move %s aside and put %s in its place.", damaged, s.Store)
	say("If you use an embedder, yore extract then makes the vectors again.")
	if s.Missing > 0 || !s.EndKnown {
		say("A backup may have what is missing: yore export --format log --db BACKUP | yore ingest -")
	}
	return strings.Join(lines, "\n")
}
