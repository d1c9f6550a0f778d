// Reference writes the manual's page on the commands from their help or, with -share, the manual pages and completions
// of a release. It is a program of its own, so that yore does not link a Markdown renderer.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"github.com/yore/yore/internal/cli"
)

const (
	path = "../../../docs/commands.md" // from this folder

	introduction = `<!-- Generated from the commands' help by "go generate ./internal/cli/...". -->

# Commands

` + "This page holds the same text as `yore COMMAND --help`. Flags may stand before or after the arguments. Put `--`\n" +
		"before text that starts with a dash. The flags of `yore` itself apply to every command.\n"
)

//go:generate go run .

func main() {
	folder := flag.String("share", "", "write manual pages and completions into this `folder`")
	flag.Parse()
	if err := write(*folder); err != nil {
		log.Fatal(err)
	}
}

func write(folder string) error {
	if folder != "" {
		return share(folder)
	}
	text, err := page()
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// page lists the commands by the groups of the help, and then describes each.
func page() (string, error) {
	root := cli.Command()
	root.InitDefaultCompletionCmd()
	var out strings.Builder
	out.WriteString(introduction + "\n")
	for _, group := range root.Groups() {
		var links []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && cmd.IsAvailableCommand() {
				links = append(links, fmt.Sprintf("[%s](#yore-%[1]s)", cmd.Name()))
			}
		}
		fmt.Fprintf(&out, "- **%s** %s\n", group.Title, strings.Join(links, ", "))
	}
	err := describe(&out, root)
	return out.String(), err
}

// repeated matches what cobra/doc would say again for every command.
var repeated = regexp.MustCompile(`(?ms)^### (Options inherited|SEE ALSO).*\z|^ +-h, --help [^\n]*\n|^### \w+\n\n`)

func describe(out *strings.Builder, cmd *cobra.Command) error {
	var section strings.Builder
	cmd.DisableAutoGenTag = true
	if err := doc.GenMarkdown(cmd, &section); err != nil {
		return err
	}
	text := strings.TrimSpace(strings.TrimSuffix(repeated.ReplaceAllString(section.String(), ""), "```\n```\n\n"))
	if strings.HasPrefix(cmd.Long, strings.TrimSuffix(cmd.Short, ".")) { // it need not be said twice
		text = strings.Replace(text, cmd.Short+"\n\n", "", 1)
	}
	fmt.Fprintf(out, "\n%s\n", text)
	if len(cmd.Aliases) > 0 {
		fmt.Fprintf(out, "\nIt is also called `%s`.\n", strings.Join(cmd.Aliases, "` or `"))
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() && cmd.Name() != "completion" { // each shell's help is cobra's own
			if err := describe(out, sub); err != nil {
				return err
			}
		}
	}
	return nil
}
