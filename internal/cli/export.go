package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph/export/markdown"
	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/spill"
)

func (a *app) export() *cobra.Command {
	var format, output, around string
	var depth int
	var factsOnly bool
	var passages bool
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Write the graph for other tools",
		Example: `  yore export --format dot | dot -Tsvg > memory.svg
  yore export --format graphml --as-of 2024 -o 2024.graphml
  yore export --format mermaid --around billing --depth 2 --all
  yore export --format markdown -o memory/
  yore export --format html --passages -o memory.html
  yore export --format log -o memory.jsonl`,
		Args: between(0, 0),
	}
	cmd.Flags().StringVar(&format, "format", "json", "the `format`: "+list(ops.ExportFormats()))
	cmd.Flags().StringVarP(&output, "output", "o", "-", "the `file` (markdown: folder) to write; - is standard output")
	cmd.Flags().StringVar(&around, "around", "", "only the facts around this `entity`")
	cmd.Flags().IntVar(&depth, "depth", 1, "with --around, how many edges to follow, in either direction")
	cmd.Flags().BoolVar(&factsOnly, "facts-only", false, "leave out the names that are only mentioned together")
	cmd.Flags().BoolVar(&passages, "passages", false, "with --format html, put in the text of sessions and notes too")
	complete(cmd, "format", ops.ExportFormats)
	allFlag(cmd)
	return a.reads(cmd, func(ctx context.Context, r reader) error {
		if !slices.Contains(ops.ExportFormats(), format) {
			return usagef("there is no format %q: choose one of %s", format, list(ops.ExportFormats()))
		}
		in, whole := ops.ExportIn{Format: format, FactsOnly: factsOnly, Passages: passages}, !cmd.Flags().Changed("around")
		if !whole {
			in.Around, in.Depth = around, depth
		}
		export := func(w io.Writer) error {
			return a.track(ctx, func(ctx context.Context) error { return ops.Export.Copy(ctx, r, r.view, in, w) })
		}
		switch {
		case !whole && depth < 1:
			return usagef("depth is %d; give 1 or more", depth)
		case !whole && around == "":
			return usagef("--around is empty: name an entity")
		case whole && cmd.Flags().Changed("depth"):
			return usagef("--depth counts edges from an entity: name one with --around")
		case passages && (format != "html" || !whole):
			return usagef("--passages needs --format html, and does not go with --around")
		case output != "-" && sameFile(output, r.File()):
			return usagef("%s is the store itself: export to another file", output)
		case whole && output != "-" && format == ops.MarkdownFormat:
			return a.exportFolder(ctx, r, output)
		case output != "-":
			return writeFile(output, export)
		case a.out.terminal:
			return a.showExport(ctx, export)
		}
		return export(a.out)
	})
}

// showExport prints an export on a terminal, once its progress bar is gone.
func (a *app) showExport(ctx context.Context, export func(io.Writer) error) error {
	var waiting spill.Buffer
	defer waiting.Close()
	if err := export(&waiting); err != nil {
		return err
	}
	text, err := waiting.Reader()
	for lines := bufio.NewReader(text); err == nil; err = cmp.Or(err, ctx.Err()) {
		var line []byte
		line, err = lines.ReadBytes('\n')
		a.out.print(string(escape(line, `\u%04x`)))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// writeFile makes a private file, and replaces an old one only once the new one is whole.
func writeFile(path string, write func(io.Writer) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0) // a link, a pipe or a device is written through
		if err != nil {
			return err
		}
		return errors.Join(fill(file, write), file.Close())
	}
	return atomicfile.Write(path, func(file *os.File) error { return fill(file, write) })
}

func fill(file *os.File, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(file)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

func (a *app) exportFolder(ctx context.Context, r reader, dir string) error {
	var report markdown.Report
	if err := a.track(ctx, func(ctx context.Context) (err error) {
		report, err = r.ExportMarkdown(ctx, r.view, dir)
		return err
	}); err != nil {
		return err
	}
	if a.json {
		return a.out.json(report)
	}
	a.out.line("", cell{{green, "Wrote"}, {plain, fmt.Sprintf("%s: %d unchanged, %d removed. Start at %s.",
		count(report.Written, "page"), report.Unchanged, report.Removed, filepath.Join(dir, report.Index))}})
	for _, name := range report.Kept {
		a.hint("You wrote or edited " + filepath.Join(dir, name) + ", so it was left alone. To renew it, move it away.")
	}
	return nil
}
