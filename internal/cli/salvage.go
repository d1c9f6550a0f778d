package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) salvage() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "salvage NEWFILE",
		Short: "Recover a damaged store into a new file",
		Long: "Recover every intact record of a damaged store into a new file, and say what is missing. " +
			"The damaged file is left as it is.",
		Example:           `  yore salvage rescued.db && yore facts --db rescued.db`,
		Args:              between(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	return a.maintains(cmd, func(ctx context.Context, m *yore.Memory, args []string) (any, string, error) {
		s, err := m.Salvage(ctx, args[0])
		return s, describeSalvage(s, m.File()), err
	})
}

func describeSalvage(s yore.Salvage, damaged string) string {
	lines := []string{fmt.Sprintf("Recovered %s into %s.", count(s.Records, "record"), s.Store)}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	switch {
	case s.Missing > 0 && s.EndKnown:
		say("Missing: %s.", count(s.Missing, "record"))
	case s.Missing > 0:
		say("Missing: at least %s. The file no longer shows where its log ended.", count(s.Missing, "record"))
	case s.EndKnown:
		say("None is missing.")
	default:
		say("The latest records may be missing: the file no longer shows where its log ended.")
	}
	if s.Unfinished > 0 {
		say("Left out: %s of writes that were cut off and never acknowledged.", count(s.Unfinished, "record"))
	}
	say("Next, while nothing uses the store, move %s aside and put %s in its place.", damaged, s.Store)
	say("If you use an embedder, yore extract then makes the vectors again.")
	if s.Missing > 0 || !s.EndKnown {
		say("A backup may have what is missing: yore export --format log --db BACKUP | yore ingest -")
	}
	return strings.Join(lines, "\n")
}
