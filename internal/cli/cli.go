// Package cli is the yore command. It reads flags, runs operations on a memory, and prints for people or as JSON.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// A group is a heading in the help, and its commands.
type group struct {
	title    string
	commands []*cobra.Command
}

// maintain is the last group, which has cobra's own commands too.
const maintain = "Maintain:"

// groups lists every command.
func (a *app) groups() []group {
	return []group{
		{"Every day:", []*cobra.Command{
			a.setup(), a.remember(), a.ingest(), a.recall(), a.context(), a.logCommand(),
			a.facts(), a.history(), a.why(), a.forget(), a.retract(), a.status(), a.doctor(),
		}},
		{"Add:", []*cobra.Command{a.watchCommand(), a.assert(), a.end(), a.pin(), a.unpin(), a.extract(), a.dream()}},
		{"Explore:", []*cobra.Command{
			a.show(), a.about(), a.ask(), a.neighbors(), a.path(), a.diff(), a.gizmo(), a.export(), a.stats(), a.demo(),
		}},
		{"Correct:", []*cobra.Command{
			a.review(), a.correct(), a.restore(), a.merge(), a.split(), a.predicate(), a.rejected(), a.purge(),
		}},
		{"Agents:", []*cobra.Command{
			a.pause(), a.resume(), a.ignore(), a.scopesCommand(), a.injected(), a.mcp(), a.hook(), a.work(),
		}},
		{"Share:", []*cobra.Command{a.sync(), a.serve(), a.token(), a.deliver(), a.audit()}},
		{maintain, []*cobra.Command{a.model(), a.check(), a.backup(), a.rebuild(), a.salvage(), a.eval(), a.uninstall()}},
	}
}

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	return run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, out: newPrinter(stdout), log: newPrinter(stderr)}
	root := a.root()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	} else if a.command == nil {
		err = usageError{err} // cobra refused it before it began
	}
	return a.exit(ctx, cmd, err)
}

// Command returns the tree of commands, for the manual to describe.
func Command() *cobra.Command { return new(app).root() }

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "yore",
		Short: "Long-term memory for AI agents that knows when things were true",
		Example: `  yore remember --at 2024-02-01 "The billing service runs on Java 8. Priya owns billing."
  yore remember --at 2025-03-10 "Yesterday we upgraded billing to Java 21."
  yore recall "what does Priya's service run on?"
  yore recall "what does Priya's service run on?" --as-of 2024-12`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmd.ValidateFlagGroups(); err != nil {
				return err
			}
			a.command = cmd
			return nil
		},
		PersistentPostRun: a.passOn,
	}
	flags := root.PersistentFlags()
	flags.String("db", "", "the store: a `file`, or the URL of a database or a server (default: in your data folder)")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.StringArrayVar(&a.scopes, "scope", nil, "exactly this `scope`, such as user or project:NAME (repeatable)")
	complete(root, "scope", a.knownScopes)
	root.SetHelpCommandGroupID(maintain)
	root.SetCompletionCommandGroupID(maintain)
	for _, g := range a.groups() {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, cmd := range g.commands {
			cmd.GroupID, cmd.Flags().SortFlags = g.title, false
			if cmd.ValidArgsFunction == nil {
				cmd.ValidArgsFunction = cobra.NoFileCompletions
			}
			root.AddCommand(cmd)
		}
	}
	return root
}

// release is the version of a packaged binary, which the linker sets.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// between accepts from least to most arguments, and otherwise shows the form of the command.
func between(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments: the form is yore %s", cmd.Use)
		case len(args) > most:
			return fmt.Errorf("too many arguments: the form is yore %s (quote a name that has spaces)", cmd.Use)
		}
		return nil
	}
}

// complete offers values for a flag to the shell.
func complete[T ~string](cmd *cobra.Command, flag string, values func() []T) {
	offer := func(*cobra.Command, []string, string) (words []string, _ cobra.ShellCompDirective) {
		for _, value := range values() {
			words = append(words, clean(string(value)))
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, offer)) // fails only for a flag that does not exist
}
