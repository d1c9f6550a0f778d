package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// A writer is what a command that adds episodes works with.
type writer struct {
	*memory.Memory
	opts ops.WriteOptions
	args []string
}

// writes makes cmd a command that runs do and prints its receipt.
func (a *app) writes(cmd *cobra.Command, do func(context.Context, writer) (ops.Receipt, error)) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		scope, err := a.writeScope()
		if err != nil {
			return err
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		receipt, err := a.watch(func(observer ops.Observer) (ops.Receipt, error) {
			return do(cmd.Context(), writer{memory, ops.WriteOptions{Scope: scope, Observer: observer}, args})
		})
		if err == nil && receipt.Skipped > 0 {
			err = errReported
		}
		if scope != "" {
			receipt.Elsewhere = 0 // the user chose the scope
		}
		return a.printReceipt("Saved", receipt, err)
	}
	return cmd
}

func (a *app) writeScope() (graph.Scope, error) {
	view, err := a.view()
	switch {
	case err != nil || len(view.Scopes) == 0:
		return "", err
	case len(view.Scopes) > 1:
		return "", usagef("a write goes to one scope, but --scope names %s", list(view.Scopes))
	}
	return view.Scopes[0], nil
}

// printReceipt says what a write committed, even one that then failed with err, and returns err.
func (a *app) printReceipt(verb string, r ops.Receipt, err error) error {
	switch {
	case err != nil && r.IsZero():
		return err
	case a.json:
		if printErr := a.out.json(r); err == nil {
			err = printErr
		}
		return err
	}
	a.out.line("", summary(verb, r))
	a.listRetirements(r)
	if r.Elsewhere > 0 {
		a.hint(count(r.Elsewhere, "episode") + " went to scopes that a read here does not see. " +
			"List them with yore stats, and read one with --scope.")
	}
	if _, store, _ := a.settings(); r.Pending > 0 && config.IsServer(store) {
		a.hint("Pending text is searchable already. The server reads facts out of it in the background.")
	} else if r.Pending > r.GivenUp {
		a.hint("Pending text is searchable already. To read facts out of it, run yore extract.")
	}
	if r.GivenUp > 0 {
		a.hint("The model keeps failing on " + count(r.GivenUp, "episode") + ". To try once more, run yore extract --failed.")
	}
	return err
}

// listRetirements names what a write retired or doubted, each with the command that brings it back.
func (a *app) listRetirements(r ops.Receipt) {
	var rows [][]cell
	add := func(mark, text string, scope graph.Scope, undo string) {
		if r.Elsewhere > 0 && len(a.scopes) == 0 {
			undo += " --scope " + shellLiteral(string(scope))
		}
		rows = append(rows, []cell{{{yellow, mark}, {plain, text}}, styled(dim, "undo: "+undo)})
	}
	for _, retired := range r.Retirements {
		add("-", retired.Text, retired.Scope, a.commandLine("retract", retired.Undo))
	}
	for _, doubt := range r.Doubts {
		add("?", doubt.Text, doubt.Scope, a.commandLine("review dismiss", doubt.Item))
	}
	a.out.table(rows)
	if more := r.Retired + r.Outdated - len(r.Retirements); more > 0 && len(r.Retirements) > 0 {
		a.out.line(indent, styled(dim, "and "+number(more)+" more, which yore facts --all lists"))
	}
}

// summary returns a line such as "Saved 3 episodes: 5 new facts, 1 retired."
func summary(verb string, r ops.Receipt) cell {
	head, episodes := span{green, verb}, count(r.Episodes, "episode")
	if r.Episode != "" {
		episodes = r.Episode
	}
	if r.Records > 0 {
		episodes = count(r.Records, "record") + " with " + episodes
	} else if r.Episodes == 0 {
		head, episodes = span{plain, verb}, "nothing"
		if r.Unchanged > 0 && r.Facts+r.Retired > 0 || r.Embedded > 0 {
			episodes = "no new text"
		} else if r.Unchanged > 0 {
			episodes += " new"
		}
	}
	var details []string
	if r.Facts > 0 || r.Episodes > r.Pending && r.Retired+r.Outdated+len(r.Doubts) == 0 {
		details = append(details, count(r.Facts, "new fact"))
	}
	for _, detail := range []struct {
		n    int
		text string
	}{
		{r.Retired, count(r.Retired, "fact") + " retired"},
		{r.Outdated, count(r.Outdated, "passage") + " outdated"},
		{len(r.Doubts), count(len(r.Doubts), "fact") + " in doubt"},
		{r.Unchanged, count(r.Unchanged, "episode") + " unchanged"},
		{r.Blocked, count(r.Blocked, "episode") + " left out because the same was purged"},
		{r.Trimmed, count(r.Trimmed, "episode") + " without sentences that were purged"},
		{r.Redacted, number(r.Redacted) + " redacted"},
		{r.Embedded, count(r.Embedded, "passage") + " embedded"},
		{r.Pending, number(r.Pending) + " pending"},
		{r.Skipped, number(r.Skipped) + " skipped"},
	} {
		if detail.n > 0 {
			details = append(details, detail.text)
		}
	}
	if len(details) > 0 {
		episodes += ": " + strings.Join(details, ", ")
	}
	return cell{head, {plain, episodes + "."}}
}

// hint prints a remark that follows the results so far.
func (a *app) hint(text string) {
	_ = a.out.Flush() // a failure is kept, and reported on exit
	a.log.note(text)
}
