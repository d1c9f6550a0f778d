package dream

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract/llm"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
	"github.com/yore/yore/graph/write"
)

func TestCorrectionIn(t *testing.T) {
	for turn, want := range map[string]string{
		"No, use tabs in Makefiles. Thanks!":       "No, use tabs in Makefiles.",
		"Looks fine. From now on sign each commit": "From now on sign each commit",
		"Never push to main.":                      "Never push to main.",
		"Never mind the warning.":                  "",
		"No, thanks.":                              "",
		"No, should we use Redis?":                 "",
		"Don't run the linter this time.":          "",
		"Use the blue icon on the home page.":      "",
	} {
		if got := correctionIn(turn); got != want {
			t.Errorf("%q gave %q, want %q", turn, got, want)
		}
	}
}

func TestFixes(t *testing.T) {
	for calls, want := range map[string]int{
		"Bash: make (failed: x)|Bash: go generate|Read: a.go|Bash: make": 1,
		"Bash: make (failed: x)|Bash: CC=clang make":                     1,
		"Bash: make (failed: x)|Bash: make":                              0,
		"Bash: make (failed: x)|Edit: a.go|Bash: make":                   0,
		"Bash: make (failed: x)|Bash: go generate|Bash: make (failed)":   0,
	} {
		var e graph.Episode
		for digest := range strings.SplitSeq(calls, "|") {
			e.Turns = append(e.Turns, graph.Turn{Speaker: graph.SpeakerTool, Text: digest})
		}
		if got := fixes(&e); len(got) != want {
			t.Errorf("%q gave %v, want %d", calls, got, want)
		}
	}
}

// A parrot is a model with one reply.
type parrot string

func (parrot) Name() string                                         { return "parrot" }
func (p parrot) Open(context.Context) (llm.Chat, error)             { return p, nil }
func (p parrot) Window() int                                        { return llm.Window }
func (p parrot) Reply(context.Context, llm.Request) (string, error) { return string(p), nil }

func TestWordingIsCheckedAndSettles(t *testing.T) {
	for reply, kept := range map[string]bool{
		"Always use pnpm, never npm.":  true,
		"Always use npm, never pnpm.":  false,
		"Always use yarn, never npm.":  false,
		"Always use pnpm and use npm.": false,
	} {
		g := write.New(bolt.New(filepath.Join(t.TempDir(), "yore.db")))
		said := graph.Episode{Scope: graph.User, After: "x", Turns: []graph.Turn{
			{Speaker: graph.SpeakerUser, Text: "No, use pnpm instead of npm."},
		}}
		if _, err := g.Add(t.Context(), []graph.Episode{said}); err != nil {
			t.Fatal(err)
		}
		opts := Options{Model: parrot(reply)}
		first, err := Run(t.Context(), g, opts)
		if err != nil || len(first.Changes) != 1 || strings.HasPrefix(first.Changes[0].Text, reply) != kept {
			t.Errorf("%q gave %v, %v", reply, first, err)
		}
		if second, err := Run(t.Context(), g, opts); err != nil || len(second.Changes) > 0 {
			t.Errorf("after %q a second run gave %v, %v", reply, second, err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	const facts, perCommit, perEpisode = 100_000, 5000, 5
	for range b.N {
		b.StopTimer()
		g := write.New(bolt.New(filepath.Join(b.TempDir(), "yore.db")))
		for first := 0; first < facts; first += perCommit {
			episodes := make([]graph.Episode, perCommit/perEpisode)
			for i := range perCommit {
				e, n := &episodes[i/perEpisode], first+i
				e.Scope, e.At = graph.User, time.Unix(1_700_000_000+int64(n), 0)
				e.Facts = append(e.Facts, graph.Claim{
					Subject: fmt.Sprint("module-", n/10), Predicate: "imports", Object: fmt.Sprint("package-", n/100*3+n%10),
				})
			}
			if _, err := g.Add(b.Context(), episodes); err != nil {
				b.Fatal(err)
			}
		}
		b.StartTimer()
		if report, err := Run(b.Context(), g, Options{}); err != nil || len(report.Changes) == 0 {
			b.Fatal(report, err)
		}
	}
}
