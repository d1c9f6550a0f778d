package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/setup"
)

// unplaced takes what was imported from directories that are gone, where no project's session will see it.
const unplaced graph.Scope = "project:unplaced"

// A setupRun is one run of setup: what was asked for, and what was done.
type setupRun struct {
	Host     string         `json:"host"`
	Changes  []setup.Change `json:"changes"`
	Applied  bool           `json:"applied"`
	Imported *ops.Receipt   `json:"imported,omitempty"`

	remove, dryRun, imports bool
}

func (a *app) setup() *cobra.Command {
	var r setupRun
	cmd := &cobra.Command{
		Use:   "setup HOST",
		Short: "Connect a coding agent: " + strings.Join(setup.Names(), ", "),
		Long: `Add yore's hooks or plugin, its MCP server and its recall skill to your own settings of a coding agent.
HOST is one of ` + strings.Join(setup.Names(), ", ") + `. Your other settings stay as they are.
Run it again after you move or upgrade yore.`,
		Example: `  yore setup claude-code --import
  yore setup codex --dry-run
  yore setup opencode --remove`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(setup.Names(), cobra.ShellCompDirectiveNoFileComp),
	}
	cmd.Flags().BoolVar(&r.remove, "remove", false, "undo the set-up; the store stays")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "show the lines that would change, and change nothing")
	cmd.Flags().BoolVar(&r.imports, "import", false, "also import the agent's past sessions and notes, without asking")
	cmd.MarkFlagsMutuallyExclusive("import", "remove")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		host, err := setup.Find(args[0])
		if err != nil {
			return usageError{err}
		}
		if err := a.changeHost(host, &r); err != nil {
			return err
		}
		if !r.remove && !r.dryRun {
			err = a.importHistory(cmd.Context(), host, &r)
		}
		if a.json {
			return errors.Join(err, a.out.json(r))
		}
		return err
	}
	return cmd
}

// chosenStore returns the store that this run was given in a way that a host's runs will not be, or "".
func (a *app) chosenStore() string { return cmp.Or(a.flag(config.DB.Flag), os.Getenv(config.DB.Env)) }

func (a *app) planSetup(host setup.Host, remove bool) (*setup.Plan, error) {
	if remove {
		return host.Remove()
	}
	if _, err := a.open(); err != nil { // every hook would fail in the same way
		return nil, err
	}
	command, err := setup.Command(a.chosenStore())
	if err != nil {
		return nil, err
	}
	return host.Install(command)
}

func (a *app) changeHost(host setup.Host, r *setupRun) error {
	plan, err := a.planSetup(host, r.remove)
	if err != nil {
		return err
	}
	r.Host, r.Changes, r.Applied = host.Name, orEmpty(plan.Changes), !r.dryRun
	if !a.json {
		a.printChanges(plan.Changes, r.dryRun)
	}
	if r.Applied {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if !a.json {
		a.out.line("", styled(plain, r.outcome(host)))
	}
	if r.Applied && !r.remove && len(r.Changes) > 0 {
		a.hint(host.Next)
	}
	if !r.remove {
		a.hintTokenFile()
	}
	return nil
}

// hintTokenFile speaks up if a host's hooks would depend on YORE_TOKEN, which they may not see.
func (a *app) hintTokenFile() {
	if settings, store, err := a.settings(); err == nil && config.IsServer(store) && !settings.HasTokenFile(store) {
		a.hint(fmt.Sprintf("An agent may not pass YORE_TOKEN on. Save your token in a file that only you can read, "+
			"and set db = %q and token_file = \"ITS PATH\" in %s.", store, settings.File))
	}
}

func (r *setupRun) outcome(host setup.Host) string {
	switch {
	case len(r.Changes) == 0 && r.remove:
		return host.Title + " is not set up, so there is nothing to remove."
	case len(r.Changes) == 0:
		return host.Title + " is set up already."
	case r.dryRun:
		return "Nothing was changed. To make these changes, leave out --dry-run."
	case r.remove:
		return "Removed yore from " + host.Title + ". What it remembers is still in the store."
	}
	return host.Title + " is set up. To undo this, run yore setup " + host.Name + " --remove."
}

func (a *app) printChanges(changes []setup.Change, withLines bool) {
	rows := make([][]cell, len(changes))
	for i, c := range changes {
		rows[i] = []cell{styled(bold, string(c.Action)), styled(plain, c.Path), styled(dim, c.What)}
	}
	widths := columnWidths(rows)
	for i, c := range changes {
		if a.out.row(rows[i], widths); !withLines {
			continue
		}
		removed, added := c.Lines()
		a.printLines("- ", red, removed)
		a.printLines("+ ", green, added)
	}
}

func (a *app) printLines(mark string, s style, lines []string) {
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		a.out.line(indent+indent+mark+strings.TrimSuffix(line, text), styled(s, text))
	}
}

// importHistory ingests what the host has kept, if the user wants that.
func (a *app) importHistory(ctx context.Context, host setup.Host, r *setupRun) error {
	sources := host.History()
	if len(sources) == 0 {
		if r.imports {
			a.hint("Found nothing of " + host.Title + " to import. yore ingest reads a transcript or an export.")
		}
		return nil
	}
	if !r.imports && !a.offerImport(ctx, host, len(r.Changes) > 0) {
		return nil
	}
	scope, err := a.writeScope()
	if err != nil {
		return err
	}
	memory, err := a.open()
	if err != nil {
		return err
	}
	inputs := make([]ingest.Input, len(sources))
	for i, source := range sources {
		inputs[i] = memory.FromHost(source.Path, source.Dir)
	}
	receipt, err := a.watch(func(observer ops.Observer) (ops.Receipt, error) {
		return memory.Ingest(ctx, ops.WriteOptions{Scope: scope, Unplaced: unplaced, Observer: observer}, inputs...)
	})
	if r.Imported = &receipt; a.json {
		return err
	}
	return a.printReceipt("Imported", receipt, err)
}

// offerImport asks on a first run at a terminal, and otherwise says how to import later.
func (a *app) offerImport(ctx context.Context, host setup.Host, first bool) bool {
	if first && a.attended() && a.confirm(ctx, "Import the past sessions and notes of "+host.Title+"?") {
		return true
	}
	words := []string{"yore", "setup", host.Name, "--import"}
	if store := a.flag(config.DB.Flag); store != "" {
		words = append(words, "--db", store)
	}
	a.hint("To import its past sessions and notes, each into its own project, run " + setup.ShellLine(words...))
	return false
}
