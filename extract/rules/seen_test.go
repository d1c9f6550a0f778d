package rules_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/yore/yore"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/eval"
)

// measured puts a real store under the evaluation.
type measured struct{ memory *yore.Memory }

func (m measured) Ingest(ctx context.Context, episodes io.Reader) (eval.Intake, error) {
	_, err := m.memory.Ingest(ctx, yore.WriteOptions{}, yore.FromReader(episodes, "cases"))
	return eval.Intake{}, err
}

func (m measured) Facts(ctx context.Context, scope graph.Scope) ([]graph.Fact, error) {
	return m.memory.Facts(ctx, yore.View{Scopes: []graph.Scope{scope}, All: true}, yore.Filter{})
}

// The grammar was improved on these cases, so this guards against regressions and says nothing of other wording.
func TestSeenScenarios(t *testing.T) {
	const floorPercent = 93
	memory := yore.Open(filepath.Join(t.TempDir(), "yore.db"), yore.Options{Extractor: yore.Rules})
	report, err := eval.Run(t.Context(), measured{memory}, os.DirFS("testdata/seen"), 0)
	if err != nil {
		t.Fatal(err)
	}
	if s := report.Scenarios; s.Right.Hits*100 < s.Right.Of*floorPercent || s.TrueFactsRetired > 0 {
		t.Errorf("%v right and %d true facts retired; want %d%% and none\n%v",
			s.Right, s.TrueFactsRetired, floorPercent, s.Failures)
	}
}
