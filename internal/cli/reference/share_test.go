package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

func TestAManualPageKeepsTheHelpAsItIs(t *testing.T) {
	root := &cobra.Command{Use: "yore"}
	root.PersistentFlags().String("db", "", "the `file`")
	cmd := &cobra.Command{Use: "read PATH", Long: "Read *.md or *.txt in <home>/_a_.\n\n  one   first\n  two   second\n\n# Done."}
	cmd.Flags().Int("limit", 0, "at most `n`")
	root.AddCommand(cmd)
	asMarkdown(root)
	var page strings.Builder
	if err := doc.GenMan(cmd, nil, &page); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"read PATH [flags]", "Read *.md or *.txt in <home>/_a_.", ".EX\n  one   first\n  two   second\n", "# Done.",
		".SH OPTIONS", "--limit n", "--db file",
	} {
		if strings.Count(strings.ReplaceAll(page.String(), `\&`, ""), want) != 1 {
			t.Errorf("%q should stand once in:\n%s", want, &page)
		}
	}
}
