package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/query"
)

// A tally counts successes among tries.
type tally struct{ good, all int }

func (t *tally) count(good bool) {
	if t.all++; good {
		t.good++
	}
}

func (t tally) share() float64 { return float64(t.good) / float64(t.all) }
func (t tally) String() string { return fmt.Sprintf("%.2f (%d/%d)", t.share(), t.good, t.all) }

// A yearScore has the briefing's lines that are current and new, the truths that it tells, and the questions answered.
type yearScore struct{ useful, covered, recalled tally }

func (s *yearScore) add(m trial, y *year) {
	for _, p := range y.projects {
		view := ops.View{Scopes: []graph.Scope{p.scope, graph.User}}
		briefing, err := ops.Context.Call(m.t.Context(), m, view, ops.ContextIn{})
		m.ok(err)
		told := map[string]bool{}
		for line := range strings.Lines(briefing.Text) {
			if strings.HasPrefix(line, "- ") {
				truths, stale := p.read(line)
				before := len(told)
				for _, truth := range truths {
					told[truth] = true
				}
				s.useful.count(!stale && len(told) > before)
			}
		}
		for setting, value := range p.values {
			s.covered.count(told[setting.phrase()])
			question := fmt.Sprintf(yearQuestions[setting.predicate], setting.service)
			s.recalled.count(m.recalls(view, question, setting.phrase()+value))
		}
		for _, h := range yearHabits {
			if p.habits[h.keyword] {
				s.covered.count(told[h.keyword])
				s.recalled.count(m.recalls(view, h.question, h.keyword))
			}
		}
	}
}

func (m trial) recalls(view ops.View, question, answer string) bool {
	results, err := ops.Recall.Call(m.t.Context(), m, view, ops.RecallIn{Query: question, Limit: 3})
	m.ok(err)
	return slices.ContainsFunc(results, func(r query.Result) bool { return strings.Contains(r.Text, answer) })
}

// TestAYearOfWork judges the briefings of made-up years by the generator's own record.
func TestAYearOfWork(t *testing.T) {
	var before, after yearScore
	for seed := range uint64(3) {
		m, y := newTrial(t), newYear(seed, time.Now())
		var lines bytes.Buffer
		for _, episode := range y.episodes {
			m.ok(json.NewEncoder(&lines).Encode(episode))
		}
		m.ok(m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(&lines, "year.jsonl")))
		before.add(m, y)
		m.ok(m.Dream(t.Context(), local.DreamOptions{}))
		after.add(m, y)
	}
	for _, s := range []struct {
		name          string
		before, after tally
		floor         float64
	}{
		{"current and not redundant", before.useful, after.useful, 0.8},
		{"truths told", before.covered, after.covered, 0.97},
		{"recall at 3", before.recalled, after.recalled, max(0.95, before.recalled.share()-0.01)},
	} {
		t.Logf("%s: %v before dream, %v after", s.name, s.before, s.after)
		if s.after.share() < s.floor {
			t.Errorf("%s is below %.2f", s.name, s.floor)
		}
	}
}

func TestWhatAPromptCallsUp(t *testing.T) {
	m, ctx := newTrial(t), t.Context()
	for _, episode := range []graph.Episode{
		{Text: "Amounts are whole cents.", Paths: []string{"billing/**/*.go"}},
		{Text: "Warn Odile first.", Remind: &graph.Trigger{Cue: "release branch"}},
		{Turns: []graph.Turn{{Speaker: "assistant", Text: "Now let me find the zeppelin parser:"}}},
	} {
		m.ok(m.Remember(ctx, episode, ops.WriteOptions{}))
	}
	for i, tt := range []struct{ prompt, want string }{
		{"look at `billing/tax/vat.go`.", "whole cents"},
		{`open C:\work\billing\vat.go:12`, "whole cents"},
		{"look at billing/README.md", ""},
		{"cut the branch for the releases", "Odile"},
		{"cut a branch", ""},
		{"find the zeppelin parser", ""},
	} {
		session := capture.Session{Host: "codex", ID: fmt.Sprint(i)}
		got, err := m.Remind(ctx, ops.View{}, session, tt.prompt)
		if err != nil || !strings.Contains(got.Text, tt.want) || (got.Text == "") != (tt.want == "") {
			t.Errorf("%q gives %q, %v; want %q", tt.prompt, got.Text, err, tt.want)
		}
		if again, _ := m.Remind(ctx, ops.View{}, session, tt.prompt); again.Text != "" {
			t.Errorf("%q is answered twice: %q", tt.prompt, again.Text)
		}
	}
}

func TestAFactAboutAMissingFileLeavesTheBriefing(t *testing.T) {
	dir := t.TempDir()
	if out, err := exec.CommandContext(t.Context(), "git", "init", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	m, ctx := newTrial(t), t.Context()
	m.ok(os.WriteFile(filepath.Join(dir, "kept.go"), []byte("package kept\n"), 0o600))
	inside, err := m.In(ctx, dir)
	m.ok(err)
	scope := inside.Scope
	m.ok(m.Remember(ctx, graph.Episode{Facts: []graph.Claim{
		{Subject: "billing", Predicate: "configured_in", Object: "gone.go"},
		{Subject: "ledger", Predicate: "configured_in", Object: "kept.go"},
	}}, ops.WriteOptions{Scope: scope}))
	m.ok(m.Dream(ctx, local.DreamOptions{Dir: dir}))
	got, err := ops.Context.Call(ctx, m, ops.View{Scopes: []graph.Scope{scope}}, ops.ContextIn{})
	if err != nil || strings.Contains(got.Text, "gone.go") || !strings.Contains(got.Text, "kept.go") {
		t.Errorf("the briefing is %q, %v", got.Text, err)
	}
}

func TestUndatedFilesDoNotBuryTheLastSession(t *testing.T) {
	dir := t.TempDir()
	m := trial{t: t, Memory: Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules, Embedder: ops.NoModel})}
	m.ok(os.WriteFile(filepath.Join(dir, "log.md"), []byte("## 2020-03-04\nDrew the menu.\n\nNext: Refunds."), 0o600))
	for i := range 200 {
		m.ok(os.WriteFile(filepath.Join(dir, fmt.Sprint("page", i, ".md")), fmt.Append(nil, "About widget ", i), 0o600))
	}
	_, err := m.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromPath(dir))
	m.ok(err)
	briefing, err := ops.Context.Call(t.Context(), m, ops.View{}, ops.ContextIn{})
	if m.ok(err); !strings.Contains(briefing.Text, "Next: Refunds.") {
		t.Errorf("the briefing is:\n%s", briefing.Text)
	}
}
