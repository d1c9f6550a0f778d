package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/setup"
)

// An uninstallRun is one run of uninstall: what was asked for, and what was done.
type uninstallRun struct {
	Hosts   []*hostRun         `json:"hosts"`
	Store   string             `json:"store"`
	Data    []memory.Belonging `json:"data"`
	Deleted bool               `json:"deleted"`

	deletes, dryRun bool
}

func (a *app) uninstall() *cobra.Command {
	r := uninstallRun{Hosts: []*hostRun{}}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Disconnect every agent, and offer to delete the store and the models",
		Long: `Take yore out of every coding agent, say where the store and the models are, and offer to delete them.
A database, a server's store, backups and sync folders are never deleted.`,
		Example: `  yore uninstall --dry-run
  yore backup ~/memory.db && yore uninstall --delete`,
		Args: between(0, 0),
	}
	cmd.Flags().BoolVar(&r.deletes, "delete", false, "also delete the store and the models for good, without asking")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "show what would go, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		unwireErr := a.unwireAll(&r)
		err := errors.Join(unwireErr, a.offerDeletion(cmd.Context(), &r, unwireErr == nil))
		if a.json {
			return errors.Join(err, a.out.json(r))
		}
		return err
	}
	return cmd
}

// unwireAll goes on past a host whose settings cannot be edited.
func (a *app) unwireAll(r *uninstallRun) error {
	hosts, err := setup.All()
	for _, host := range hosts {
		if removal := host.PluginRemoval(); removal != "" {
			a.hint(host.Title + " has yore as a plugin. To remove that, run " + removal)
		}
		command, _ := host.Wired() // broken wiring is removed all the same
		if plan, planErr := host.Remove(); planErr != nil && command == nil || planErr == nil && len(plan.Changes) == 0 {
			continue
		}
		run, hostErr := a.changeHost(host, setupRequest{remove: true, dryRun: r.dryRun})
		if err = errors.Join(err, hostErr); hostErr == nil {
			r.Hosts = append(r.Hosts, run)
		}
		if i := slices.Index(command, "--db"); i >= 0 && a.chosenStore() == "" {
			a.hint(host.Title + " had its own store. To delete that, run yore uninstall " + setup.ShellLine(command[i:]...))
		}
	}
	if len(r.Hosts) == 0 && err == nil {
		a.say("No agent is set up.")
	}
	return err
}

// offerDeletion deletes nothing while a host is wired, whose hooks would start a new store.
func (a *app) offerDeletion(ctx context.Context, r *uninstallRun, unwired bool) error {
	m, err := a.open()
	if err != nil {
		return err
	}
	r.Store, r.Data = m.Location(), ops.OrEmpty(m.Belongings(ctx))
	if m.File() == "" {
		a.say("The store is at " + r.Store + ", and stays there.")
	}
	if len(r.Data) > 0 && !a.json {
		a.say("On this machine yore keeps:")
		rows := make([][]cell, len(r.Data))
		for i, b := range r.Data {
			rows[i] = []cell{styled(plain, b.Path), styled(dim, b.What)}
		}
		a.out.table(rows)
	}
	switch {
	case len(r.Data) == 0 || r.dryRun || !unwired:
	case r.deletes || a.attended() && a.confirm(ctx, "Delete these for good, with all that they remember?"):
		if err := m.Delete(r.Data); err != nil {
			return err
		}
		r.Deleted = true
		a.say("Deleted them.")
	default:
		a.say("They are kept. To delete them for good, run this again with --delete.")
	}
	if settings, _, err := a.settings(); err == nil && settings.Found {
		a.hint("Your settings stay in " + settings.File)
	}
	if self, err := os.Executable(); err == nil && !r.dryRun {
		a.hint("To finish, remove the program as you installed it: " + self)
	}
	return nil
}
