package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/fixtures"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

func (a *app) demo() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Take a tour of a made-up project's year",
		Long:  "Read a made-up project's session summaries into a temporary store, and ask about them.",
		Example: `  yore demo
  yore demo --extractor ollama`,
		Args: between(0, 0),
	}
	extractorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := os.MkdirTemp("", "yore-demo-")
		if err != nil {
			return err
		}
		return errors.Join(a.tour(cmd.Context(), filepath.Join(dir, "demo.db")), os.RemoveAll(dir))
	}
	return cmd
}

// A stop is one part of the tour: a caption, and a command that is run just as it is shown.
type stop struct {
	caption string
	args    []string
}

func stops() []stop {
	tour := fixtures.Tour
	recall := func(question, limit string, flags ...string) []string {
		return append([]string{"recall", question, "--kind", "fact", "--limit", limit}, flags...)
	}
	return []stop{
		{"What is true now?", recall(tour.Question, "3")},
		{"And back then?", recall(tour.Question, "3", "--as-of", tour.Then)},
		{"No single summary answers this. The graph does.", recall(tour.MultiHop, "4")},
		{"Nothing is deleted, so everything has a history.", []string{"history", tour.Entity}},
		{"Any moment can be exported, here for Graphviz.", []string{"export", "--format", "dot", "--as-of", tour.Then}},
	}
}

func (a *app) tour(ctx context.Context, store string) error {
	if err := a.ingestFixtures(ctx, store); err != nil {
		return err
	}
	for _, s := range stops() {
		if err := a.visit(ctx, s, store); err != nil {
			return err
		}
	}
	if !a.json {
		a.out.blank()
		a.out.line("", styled(dim, `That store was temporary. Start your own with yore remember "some text".`))
	}
	return nil
}

func (a *app) ingestFixtures(ctx context.Context, store string) error {
	settings, err := config.Load(a.flag)
	if err != nil {
		return err
	}
	opts, err := options(settings)
	if err != nil {
		return err
	}
	opts.Extractor = cmp.Or(ops.Extractor(a.flag("extractor")), ops.Rules)
	if !a.json {
		a.out.line("", styled(bold, "Reading a year of session summaries from a made-up project."))
		_ = a.out.Flush() // a failure is kept, and reported on exit
	}
	receipt, err := a.watch(func(observer ops.Observer) (ops.Receipt, error) {
		sessions := ingest.FromFS(fixtures.FS, "sessions")
		return memory.Open(store, opts).Ingest(ctx, ops.WriteOptions{Observer: observer}, sessions)
	})
	if err == nil && receipt.Failed > 0 && receipt.Facts == 0 {
		return errors.New("the extractor read nothing, so there is nothing to show: try yore demo --extractor rules")
	}
	return a.printReceipt("Saved", receipt, err)
}

func (a *app) visit(ctx context.Context, s stop, store string) error {
	const excerptLines = 6
	var exported strings.Builder
	guide := &app{stdin: a.stdin, out: a.out, log: a.log, hideIDs: true}
	if s.args[0] == "export" {
		if a.json {
			return nil
		}
		guide.out = newPrinter(&exported)
	}
	if !a.json {
		a.out.blank()
		a.out.line("", styled(bold, s.caption))
		a.out.line("", cell{{dim, "$"}, {cyan, "yore " + shellWords(s.args)}})
	}
	root := guide.root()
	root.SetArgs(append(s.args, "--db", store, "--scope", string(graph.User), fmt.Sprintf("--json=%t", a.json)))
	if err := cmp.Or(root.ExecuteContext(ctx), guide.out.Flush()); err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(exported.String()))
	for i, line := range lines {
		if i < excerptLines/2 || i >= len(lines)-excerptLines/2 {
			a.out.paragraph(indent, plain, line, 1)
		} else if i == excerptLines/2 {
			a.out.line(indent, styled(dim, "… "+count(len(lines)-excerptLines, "more line")))
		}
	}
	return nil
}

func shellWords(args []string) string {
	words := slices.Clone(args)
	for i, word := range words {
		if strings.ContainsAny(word, " '?") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ")
}
