package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/setup"
)

// A setupRequest is the flags of setup.
type setupRequest struct {
	remove, dryRun, imports, yes bool
	readWith                     string
}

// A setupRun is one run of setup: what was asked for, and what was done.
type setupRun struct {
	setupRequest
	Found    []string   `json:"found"` // the hosts that are installed, or the one that was named
	Hosts    []*hostRun `json:"hosts"`
	ReadWith string     `json:"read_with,omitempty"`
}

// A hostRun is what was done about one host.
type hostRun struct {
	Host     string         `json:"host"`
	Changes  []setup.Change `json:"changes"`
	Applied  bool           `json:"applied"`
	Imported *ops.Receipt   `json:"imported,omitempty"`
}

func (r *setupRun) changed() bool {
	return slices.ContainsFunc(r.Hosts, func(h *hostRun) bool { return len(h.Changes) > 0 })
}

func (a *app) setup() *cobra.Command {
	r := setupRun{Found: []string{}, Hosts: []*hostRun{}}
	cmd := &cobra.Command{
		Use:   "setup [HOST]",
		Short: "Connect your coding agents",
		Long: `Add yore's hooks or plugin, its MCP server and its recall skill to your own settings of a coding agent.
HOST is one of ` + strings.Join(setup.Names(), ", ") + `.
With none, it finds those that are installed, and offers each. Your other settings stay as they are.
Run it again after you move or upgrade yore.`,
		Example: `  yore setup
  yore setup claude-code --import --read-with claude
  yore setup codex --dry-run
  yore setup opencode --remove`,
		Args:              between(0, 1),
		ValidArgsFunction: cobra.FixedCompletions(setup.Names(), cobra.ShellCompDirectiveNoFileComp),
	}
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "connect every agent that is installed, without asking")
	cmd.Flags().BoolVar(&r.imports, "import", false, "also import the agent's past sessions and notes, without asking")
	cmd.Flags().StringVar(&r.readWith, "read-with", "",
		"the `agent` that reads facts when Ollama cannot, which sends saved text to its vendor: claude, codex or none")
	cmd.Flags().BoolVar(&r.remove, "remove", false, "undo the set-up of HOST; the store stays")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "show the lines that would change, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("import", "remove")
	cmd.MarkFlagsMutuallyExclusive("read-with", "remove")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := models.ParseAgent(cmp.Or(r.readWith, ops.NoModel)); err != nil {
			return usageError{err}
		}
		hosts, err := a.chooseHosts(cmd.Context(), &r, args)
		if err != nil {
			return err
		}
		switch err = a.setUp(cmd.Context(), &r, hosts); {
		case !a.json || err != nil && len(r.Hosts) == 0:
			return err
		case len(args) == 1:
			return errors.Join(err, a.out.json(r.Hosts[0]))
		}
		return errors.Join(err, a.out.json(r))
	}
	return cmd
}

// chooseHosts returns the host that was named, or else those of the installed ones that the user wants.
func (a *app) chooseHosts(ctx context.Context, r *setupRun, args []string) (chosen []setup.Host, _ error) {
	switch {
	case len(args) == 1:
		host, err := setup.Find(args[0])
		if err != nil {
			return nil, usageError{err}
		}
		return []setup.Host{host}, nil
	case r.remove:
		return nil, usagef("name the host to remove; yore uninstall removes them all")
	case r.readWith != "" && !r.yes && !r.imports:
		return nil, nil
	}
	hosts, err := setup.All()
	var left [][]cell
	for _, host := range slices.DeleteFunc(hosts, func(h setup.Host) bool { return !h.Present() }) {
		r.Found = append(r.Found, host.Name)
		switch command, _ := host.Wired(); { // broken wiring is repaired
		case command == nil && host.PluginRemoval() != "":
			a.say(host.Title + " has yore as a plugin already.")
		case command != nil && a.chosenStore() == "" && slices.Contains(command, "--db"):
			a.say(host.Title + " is set up with a store of its own, and is left as it is.")
		case command != nil || r.yes || r.dryRun || a.attended() && a.confirm(ctx, "Connect "+host.Title+"?"):
			chosen = append(chosen, host)
		default:
			left = append(left, []cell{styled(bold, host.Name), styled(plain, host.Title), styled(dim, "not set up")})
		}
	}
	if len(r.Found) == 0 && err == nil {
		a.say("Found no coding agent. yore setup HOST takes " + strings.Join(setup.Names(), ", ") + ".")
	} else if len(left) > 0 && !a.attended() && !a.json {
		a.out.table(left)
		a.hint("To connect one, run yore setup HOST. To connect them all, run yore setup --yes.")
	}
	return chosen, cmp.Or(err, ctx.Err())
}

// setUp goes on past a host whose settings cannot be edited. It chooses the model before it imports.
func (a *app) setUp(ctx context.Context, r *setupRun, hosts []setup.Host) (err error) {
	var done []setup.Host
	for _, host := range hosts {
		run, hostErr := a.changeHost(host, r.setupRequest)
		if err = errors.Join(err, hostErr); hostErr == nil {
			r.Hosts, done = append(r.Hosts, run), append(done, host)
		}
	}
	if r.remove || err != nil && len(done) == 0 {
		return err
	}
	a.hintTokenFile()
	if readerErr := a.chooseReader(ctx, r, done); readerErr != nil || r.dryRun {
		return errors.Join(err, readerErr)
	}
	err = errors.Join(err, a.agreeRoute())
	for i, host := range done {
		err = errors.Join(err, a.importHistory(ctx, host, r.Hosts[i], r.imports))
	}
	return err
}

// say prints a sentence of the result, unless that is JSON.
func (a *app) say(sentence string) {
	if !a.json {
		a.out.line("", styled(plain, sentence))
	}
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

func (a *app) changeHost(host setup.Host, r setupRequest) (*hostRun, error) {
	plan, err := a.planSetup(host, r.remove)
	if err == nil {
		err = a.carryOut(plan, r.dryRun)
	}
	if err != nil {
		return nil, err
	}
	changed := len(plan.Changes) > 0
	if a.say(r.outcome(host, changed)); changed && !r.dryRun && !r.remove {
		a.hint(host.Next)
	}
	return &hostRun{Host: host.Name, Changes: ops.OrEmpty(plan.Changes), Applied: !r.dryRun}, nil
}

// carryOut shows a plan, and applies it unless this is a dry run.
func (a *app) carryOut(plan *setup.Plan, dryRun bool) error {
	if !a.json {
		a.printChanges(plan.Changes, dryRun)
	}
	if dryRun {
		return nil
	}
	return plan.Apply()
}

// hintTokenFile speaks up if a host's hooks would depend on YORE_TOKEN, which they may not see.
func (a *app) hintTokenFile() {
	if settings, store, err := a.settings(); err == nil && config.IsServer(store) && !settings.HasTokenFile(store) {
		a.hint(fmt.Sprintf("An agent may not pass YORE_TOKEN on. Save your token in a file that only you can read, "+
			"and set db = %q and token_file = \"ITS PATH\" in %s.", store, settings.File))
	}
}

func (r setupRequest) outcome(host setup.Host, changed bool) string {
	switch {
	case !changed && r.remove:
		return host.Title + " is not set up, so there is nothing to remove."
	case !changed:
		return host.Title + " is set up already."
	case r.dryRun:
		return "Nothing was changed. To make these changes, leave out --dry-run."
	case r.remove:
		return "Removed yore from " + host.Title + "."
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
func (a *app) importHistory(ctx context.Context, host setup.Host, r *hostRun, asked bool) error {
	sources := host.History()
	if len(sources) == 0 {
		if asked {
			a.hint("Found nothing of " + host.Title + " to import. yore ingest reads a transcript or an export.")
		}
		return nil
	}
	if !asked && !a.offerImport(ctx, host, len(r.Changes) > 0) {
		return nil
	}
	scope, err := a.writeScope()
	if err != nil {
		return err
	}
	m, later, err := a.openForImport(ctx)
	if err != nil {
		return err
	}
	inputs := make([]ingest.Input, len(sources))
	for i, source := range sources {
		inputs[i] = capture.FromHost(source.Path, source.Dir)
	}
	receipt, err := a.watch(func(observer ops.Observer) (ops.Receipt, error) {
		return m.Ingest(ctx, ops.WriteOptions{Scope: scope, Observer: observer}, inputs...)
	})
	if r.Imported = &receipt; later && receipt.Pending > 0 {
		err = errors.Join(err, m.WakeWorker(), a.startWorker())
	}
	if a.json {
		return err
	}
	if later && receipt.Pending > 0 && err == nil {
		a.say("Imported " + count(receipt.Episodes, "episode") + ". The model reads them in the background: see yore status.")
		return nil
	}
	return a.printReceipt("Imported", receipt, err)
}

// openForImport leaves the reading for later if a model is to do it, since months of sessions would take it hours.
func (a *app) openForImport(ctx context.Context) (m *memory.Memory, later bool, err error) {
	if m, err = a.open(); err != nil || m.AtServer {
		return m, false, err
	}
	if _, err := m.Models().LLM(ctx); err != nil {
		return m, false, nil
	}
	opts := m.Options
	opts.Extractor = ops.None
	_, store, err := a.settings()
	return memory.Open(store, opts), true, err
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
