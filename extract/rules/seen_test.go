package rules_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/eval"
)

// measured puts a real store under the evaluation.
type measured struct {
	eval.Memory // scenarios ask no questions, so the rest is never called
	memory      *yore.Memory
}

func (m measured) Ingest(ctx context.Context, episodes io.Reader) (eval.Intake, error) {
	_, err := m.memory.Ingest(ctx, yore.WriteOptions{}, yore.FromReader(episodes, "cases"))
	return eval.Intake{}, err
}

func (m measured) Facts(ctx context.Context, scope graph.Scope) ([]graph.Fact, error) {
	return m.memory.Facts(ctx, yore.View{Scopes: []graph.Scope{scope}, All: true}, yore.Filter{})
}

// The grammar was improved on these cases, so this guards against regressions and says nothing of other wording.
func TestSeenScenarios(t *testing.T) {
	const floorPercent = 95
	memory := yore.Open(filepath.Join(t.TempDir(), "yore.db"), yore.Options{Extractor: yore.Rules})
	report, err := eval.Run(t.Context(), measured{memory: memory}, os.DirFS("testdata/seen"), eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s := report.Scenarios; s.Right.Hits*100 < s.Right.Of*floorPercent || s.TrueFactsRetired > 0 {
		t.Errorf("%v right and %d true facts retired; want %d%% and none\n%v",
			s.Right, s.TrueFactsRetired, floorPercent, s.Failures)
	}
}

func TestANewVersionFindsItsSubject(t *testing.T) {
	for _, test := range []struct{ before, want string }{
		{"The relay runs on Node.js 18.", "relay: Node 22"},
		{"The relay runs on Node 18. The kiosk runs on Node 20.", "kiosk: Node 20, project: Node 22, relay: Node 18"},
	} {
		said := []string{
			fmt.Sprintf(`{"at": "2020-01-01", "text": %q}`, test.before),
			`{"at": "2022-01-01", "text": "Bumped Node to 22."}`,
		}
		for range 2 { // in either order of arrival
			if got := holding(t, said); got != test.want {
				t.Errorf("after %q: got %q, want %q", said, got, test.want)
			}
			slices.Reverse(said)
		}
	}
}

// holding ingests the episodes one at a time, and lists the facts that then hold.
func holding(t *testing.T, episodes []string) string {
	t.Helper()
	memory := yore.Open(filepath.Join(t.TempDir(), "yore.db"), yore.Options{Extractor: yore.Rules})
	for _, episode := range episodes {
		source := yore.FromReader(strings.NewReader(episode+"\n"), "episodes")
		if _, err := memory.Ingest(t.Context(), yore.WriteOptions{Scope: graph.User}, source); err != nil {
			t.Fatal(err)
		}
	}
	facts, err := memory.Facts(t.Context(), yore.View{Scopes: []graph.Scope{graph.User}}, yore.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range facts {
		lines = append(lines, f.Subject+": "+f.Object)
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

func TestWorkOnABranchLeavesTheRestAlone(t *testing.T) {
	const before = `{"at": "2020-01-01", "text": "The relay uses Solr. I live in Graz."}`
	const change = `{"at": "2022-01-01", "text": "We moved the relay from Solr to Typesense. I moved to Oslo."`
	for branch, want := range map[string]string{
		"search": "relay: Solr, relay: Typesense, user: Oslo", "": "relay: Typesense, user: Oslo",
	} {
		if got := holding(t, []string{before, fmt.Sprintf(`%s, "branch": %q}`, change, branch)}); got != want {
			t.Errorf("on the branch %q: got %q, want %q", branch, got, want)
		}
	}
}
