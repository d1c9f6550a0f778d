package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/yore/yore/internal/cli"
)

// share writes the shells' completions and the manual pages into a folder.
func share(folder string) error {
	completions, pages := filepath.Join(folder, "completions"), filepath.Join(folder, "man")
	if err := errors.Join(os.MkdirAll(completions, 0o755), os.MkdirAll(pages, 0o755)); err != nil {
		return err
	}
	root := cli.Command()
	root.DisableAutoGenTag = true
	asMarkdown(root)
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "yore.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "yore.zsh")),
		root.GenFishCompletionFile(filepath.Join(completions, "yore.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "yore.ps1")),
		doc.GenManTree(root, &doc.GenManHeader{Section: "1", Source: "yore", Manual: "yore manual"}, pages),
	)
}

const width = 72 // of a page on a narrow terminal, less its margin

var (
	markup   = regexp.MustCompile(`[\\*_<>\[\]#]`)
	indented = regexp.MustCompile(`(?m)(^  .*\n?)+`)
)

// asMarkdown rewrites the help, which is plain text, as the Markdown that cobra/doc takes it for. The flags move into it,
// as cobra/doc would name no flag's value, and give zero as the default of most.
func asMarkdown(cmd *cobra.Command) {
	for _, sub := range cmd.Commands() {
		asMarkdown(sub) // first, while the flags that it inherits still show
	}
	var text strings.Builder
	verbatim := func(lines string) { text.WriteString("\n```\n" + strings.Trim(lines, "\n") + "\n```\n\n") }

	long := cmp.Or(cmd.Long, cmd.Short+".")
	tables := indented.FindAllString(long, -1)
	for i, prose := range indented.Split(long, -1) {
		text.WriteString(markup.ReplaceAllString(prose, `\$0`))
		if i < len(tables) {
			verbatim(tables[i])
		}
	}
	text.WriteString("\n\n# OPTIONS\n")
	verbatim(cmd.LocalFlags().FlagUsagesWrapped(width) + "\n" + cmd.InheritedFlags().FlagUsagesWrapped(width))
	cmd.InitDefaultHelpFlag()
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	cmd.Long, cmd.Use = text.String(), cmd.Use+" [flags]"
}
