package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/browse"
	"github.com/yore/yore/graph/undo"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
	"github.com/yore/yore/temporal"
)

// TestConformance runs every operation on each kind of store, directly and through a server, and expects the same of all.
func TestConformance(t *testing.T) {
	opts := ops.Options{Extractor: ops.Rules, Embedder: ops.NoModel, Author: "tester", Stateless: true}
	for kind, location := range map[string]func(*testing.T) string{
		"file":     func(t *testing.T) string { return filepath.Join(t.TempDir(), "yore.db") },
		"database": func(t *testing.T) string { return testenv.Postgres(t) },
	} {
		for _, way := range []string{"local", "HTTP"} {
			t.Run(kind+"/"+way, func(t *testing.T) {
				t.Parallel()
				open := func(at string) *memory.Memory {
					m := memory.Open(at, opts)
					t.Cleanup(func() { _ = m.Close() })
					return m
				}
				m := open(location(t))
				if way == "HTTP" {
					m = open(start(t, m, Options{}).url)
				}
				s := suite{t, m, ops.View{}, map[*ops.Spec]bool{}}
				s.saveAndRead()
				s.browse()
				s.brief()
				s.refuse()
				s.correct()
				s.manageScopes()
				for _, op := range ops.All {
					if !s.tried[op] {
						t.Errorf("the operation %s has no case", op.Name)
					}
				}
			})
		}
	}
}

// A suite calls operations in one view. Its parts run in order, on the same memory.
type suite struct {
	*testing.T
	service ops.Service
	view    ops.View
	tried   map[*ops.Spec]bool
}

func (s suite) in(view ops.View) suite {
	s.view = view
	return s
}

func (s suite) date(text string) temporal.Date {
	date, err := ops.ParseDate(text)
	if err != nil {
		s.Fatal(err)
	}
	return date
}

// call returns an answer as JSON would give it.
func (s suite) call(op *ops.Spec, in any) (answer any, err error) {
	var data []byte
	if op.IsDownload() {
		var file bytes.Buffer
		err = s.service.Call(s.Context(), op, s.view, in, &file)
		data = file.Bytes()
	} else {
		out := reflect.New(op.Out).Interface()
		if err = s.service.Call(s.Context(), op, s.view, in, out); err == nil {
			data, err = json.Marshal(out)
		}
	}
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}

// want checks an answer against expectations such as "0.object=Java 21", where a path that leads nowhere is empty. A
// list must give the same when it is streamed.
func (s suite) want(op *ops.Spec, in any, expectations ...string) any {
	s.Helper()
	answer, err := s.call(op, in)
	if err != nil {
		s.Fatalf("%s %+v: %v", op.Name, in, err)
	}
	for _, expectation := range expectations {
		s.tried[op] = true
		path, want, _ := strings.Cut(expectation, "=")
		if got := valueAt(answer, path); got != want {
			s.Errorf("%s %+v: %s is %q, want %q, in %v", op.Name, in, path, got, want, answer)
		}
	}
	if op.Key != nil {
		streamed := 0
		for _, err := range s.service.Each(s.Context(), op, s.view, in) {
			if streamed++; err != nil {
				s.Fatalf("%s %+v, streamed: %v", op.Name, in, err)
			}
		}
		if items, _ := answer.([]any); streamed != len(items) {
			s.Errorf("%s %+v streams %d items of %d", op.Name, in, streamed, len(items))
		}
	}
	return answer
}

func (s suite) fails(op *ops.Spec, in any, want error) {
	s.Helper()
	if _, err := s.call(op, in); !errors.Is(err, want) {
		s.Errorf("%s %+v gives %v, want %v", op.Name, in, err, want)
	}
}

func valueAt(answer any, path string) string {
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			answer = at(answer, i)
		} else {
			answer = at(answer, step)
		}
	}
	if answer == nil {
		return ""
	}
	return fmt.Sprint(answer)
}

var (
	nothing = ops.Nothing{}
	runsOn  = graph.Filter{Entity: "billing", Predicate: "runs_on"}
	inOrg   = ops.View{Scopes: []graph.Scope{graph.Org}}
)

func (s suite) saveAndRead() {
	s.want(ops.Remember.Spec, ops.Episodes{RawMessage: []byte(sample)}, "episodes=3", "pending=0")
	s.want(ops.Remember.Spec, ops.Episodes{RawMessage: []byte(sample)}, "episodes=0", "unchanged=3")
	id := valueAt(s.want(ops.Facts.Spec, runsOn, "0.object=Java 21", "1="), "0.id")
	s.in(ops.View{AsOf: s.date("2024")}).want(ops.Facts.Spec, runsOn, "0.object=Java 8", "1=")
	s.in(ops.View{KnownAt: s.date("2020")}).want(ops.Facts.Spec, runsOn, "0=")
	s.in(inOrg).want(ops.Facts.Spec, runsOn, "0=")
	s.want(ops.History.Spec, runsOn, "0.status=deprecated", "1.object=Java 21")
	s.want(ops.MentionedWith.Spec, ops.AboutIn{Entity: "Priya"}, "0.name=Java", "0.passages=1")
	s.want(ops.Neighbors.Spec, ops.NeighborsIn{Entity: "Priya"}, "0.object=billing")
	s.want(ops.Neighbors.Spec, ops.NeighborsIn{Entity: "Priya", Depth: 2}, "1.object=Java 21")
	s.in(ops.View{All: true}).want(ops.Path.Spec, ops.PathIn{From: "Priya", To: "Java 8"}, "1.object=Java 8", "2=")
	s.want(ops.Diff.Spec, ops.DiffIn{From: "2024", To: "2025", Filter: runsOn},
		"retired.0.object=Java 8", "added.0.object=Java 21")
	s.want(ops.Why.Spec, ops.ID{ID: id}, "evidence.0.episode=two")
	s.want(ops.About.Spec, ops.AboutIn{Entity: "billing"}, "changed.0.object=Java 8")
	s.want(ops.Rejected.Spec, ops.RejectedIn{Episode: "one"}, "0=")
	s.want(ops.Export.Spec, ops.ExportIn{Around: "payments"}, "facts.0.object=Kafka", "facts.1=")
	s.want(ops.Recall.Spec, ops.RecallIn{Query: "what does billing run on?", Kind: "fact"}, "0.fact.object=Java 21")
	s.in(ops.View{AsOf: s.date("2020")}).want(ops.Recall.Spec, ops.RecallIn{Query: "billing"}, "0=")
	s.want(ops.Show.Spec, ops.ShowIn{ID: "one", Context: new(0)}, "episode=one")
	s.want(ops.Episode.Spec, ops.ID{ID: "two"}, "text=Yesterday we upgraded billing to Java 21.")
	s.want(ops.Stats.Spec, nothing, "episodes=3", "pending=0")
}

func (s suite) browse() {
	s.want(ops.Graph.Spec, browse.OverviewRequest{Around: "billing", Limit: 1}, "partial=true", "facts.1=")
	s.want(ops.Log.Spec, browse.LogRequest{Since: s.date("2025")}, "0.id=two", "1=")
	s.want(ops.Session.Spec, browse.SessionRequest{ID: "two"}, "passages.0.id=two#1", "facts.0.object=Java 21")
	s.want(ops.Latest.Spec, browse.LatestRequest{Ended: true}, "facts.0.object=Java 8")
	s.want(ops.Names.Spec, browse.NamesRequest{Like: "biling"}, "0.name=billing service")
	s.want(ops.Date.Spec, ops.DateIn{Text: "2024-02"}, "last=2024-02-29T23:59:59.999999Z")
	s.want(ops.Told.Spec, ops.Limit{}, "0=")
}

func (s suite) brief() {
	tabs := graph.Episode{
		ID: "tabs", Scope: graph.Org, Text: "Indent with tabs.", Pinned: true, Remind: &graph.Trigger{Cue: "indent"},
	}
	s.want(ops.Ingest.Spec, ops.IngestIn{Episodes: []graph.Episode{tabs}}, "episodes=1", "episode=tabs")
	s.in(inOrg).want(ops.Notes.Spec, nothing, "0.id=tabs", "1=")
	s.in(inOrg).want(ops.NoteParts.Spec, ops.NotePartsIn{IDs: []string{"tab", "tabs"}}, "0.0=", "1.0.episode.id=tabs")
	s.want(ops.Pins.Spec, nothing, "0.name=tabs", "0.text=Indent with tabs.")
	s.want(ops.Context.Spec, ops.ContextIn{}, "items.0.reason=pinned", "items.0.scope=org")
	prompt := ops.RemindIn{Prompt: "indent this"}
	told := s.want(ops.Remind.Spec, prompt, "items.0.reason=a reminder")
	prompt.Shown = []string{ops.BriefingItem{Scope: graph.Org, ID: valueAt(told, "items.0.id")}.Key()}
	s.want(ops.Remind.Spec, prompt, "items.0.reason=")
}

func (s suite) refuse() {
	s.fails(ops.Why.Spec, ops.ID{ID: "nothing"}, graph.ErrNotFound)
	s.fails(ops.Retract.Spec, ops.ID{ID: "nothing"}, graph.ErrNotFound)
	s.fails(ops.Merge.Spec, ops.MergeIn{Alias: "no one", Into: "nobody"}, graph.ErrNotFound)
	s.fails(ops.Recall.Spec, ops.RecallIn{Query: "billing", Limit: -1}, graph.ErrInvalid)
	s.fails(ops.Diff.Spec, ops.DiffIn{From: "soonish"}, graph.ErrInvalid)
	s.fails(ops.Export.Spec, ops.ExportIn{Format: "doc"}, graph.ErrInvalid)
	s.fails(ops.Audit.Spec, ops.AuditIn{Scopes: []graph.Scope{"nowhere"}}, graph.ErrInvalid)
	s.fails(ops.Purge.Spec, ops.PurgeIn{All: true, Yes: true}, graph.ErrInvalid)
	two := ops.View{Scopes: []graph.Scope{graph.User, graph.Org}}
	s.in(two).fails(ops.Declare.Spec, ops.DeclareIn{Predicate: "owns"}, graph.ErrInvalid)
}

func (s suite) correct() {
	id := valueAt(s.want(ops.Facts.Spec, runsOn), "0.id")
	s.want(ops.Retract.Spec, ops.ID{ID: id}, "retired.0.object=Java 21", "added.0.object=Java 8")
	s.want(ops.Restore.Spec, ops.ID{ID: id}, "added.0.object=Java 21")
	s.want(ops.Correct.Spec, ops.CorrectIn{ID: id, Value: "Java 17"}, "added.0.object=Java 17")

	uses := graph.Filter{Entity: "billing", Predicate: "uses"}
	s.want(ops.Merge.Spec, ops.MergeIn{Alias: "payments", Into: "billing", DryRun: true}, "scope=user")
	s.want(ops.Facts.Spec, uses, "0=")
	s.want(ops.Merge.Spec, ops.MergeIn{Alias: "payments", Into: "billing"}, "scope=user")
	s.want(ops.Facts.Spec, uses, "0.object=Kafka")
	s.want(ops.Split.Spec, ops.SplitIn{Alias: "payments"}, "scope=user")
	s.want(ops.Facts.Spec, uses, "0=")

	s.want(ops.Declare.Spec, ops.DeclareIn{Predicate: "aaa", Single: true}, "scope=user")
	s.want(ops.Fold.Spec, ops.FoldIn{Predicate: "leans_on", Into: "aaa"}, "scope=user")
	s.want(ops.Predicates.Spec, nothing, "0.name=aaa", "0.single=true", "0.synonyms.0=leans_on")

	first := s.want(ops.Review.Spec, ops.Page{Limit: 1}, "total=2", "items.1=")
	second := s.want(ops.Review.Spec, ops.Page{Limit: 1, Cursor: valueAt(first, "next")}, "next=")
	accepted, dismissed := valueAt(first, "items.0.id"), valueAt(second, "items.0.id")
	s.want(ops.Accept.Spec, ops.ID{ID: accepted}, "item.id="+accepted, "added.0.predicate=likes")
	s.want(ops.Dismiss.Spec, ops.ID{ID: dismissed}, "id="+dismissed)
	s.want(ops.Review.Spec, ops.Page{}, "total=0")
	last := s.want(ops.Changes.Spec, undo.Request{Limit: 1}, "0.type=dismiss", "0.mine=true", "1=")
	s.want(ops.Undo.Spec, ops.ID{ID: valueAt(last, "0.id")}, "scope=user")
	s.want(ops.Review.Spec, ops.Page{}, "items.0.id="+dismissed)

	s.want(ops.RetractSession.Spec, ops.ID{ID: "one"}, "episode=one", "retired.0.subject=Priya")
	s.want(ops.Restore.Spec, ops.ID{ID: "one"})

	kafka := valueAt(s.want(ops.Facts.Spec, graph.Filter{Entity: "Kafka"}), "0.id")
	s.want(ops.Ingest.Spec, ops.IngestIn{Episodes: []graph.Episode{{Text: "No queue any more.", Replaces: kafka}}})
	verdict := valueAt(s.want(ops.Why.Spec, ops.ID{ID: kafka}, "verdicts.0.confirmed="), "verdicts.0.id")
	s.want(ops.Verdicts.Spec, ops.Limit{}, "total=0") // only a model's are listed
	s.want(ops.ConfirmVerdict.Spec, ops.ID{ID: verdict}, "scope=user")
	s.want(ops.Why.Spec, ops.ID{ID: kafka}, "verdicts.0.confirmed=true")

	s.want(ops.Purge.Spec, ops.PurgeIn{Episodes: []string{"one"}}, "episodes.0.id=one", "erased=false")
	s.want(ops.Episode.Spec, ops.ID{ID: "one"}, "id=one")
	s.want(ops.Purge.Spec, ops.PurgeIn{Episodes: []string{"one"}, Yes: true}, "erased=true")
	s.fails(ops.Episode.Spec, ops.ID{ID: "one"}, graph.ErrNotFound)
}

func (s suite) manageScopes() {
	s.want(ops.WhoAmI.Spec, nothing, "operator=true", "scopes.0=user")
	s.want(ops.ScopeNames.Spec, nothing, "scopes.0=org", "scopes.1=user", "expired.0=")
	s.in(inOrg).want(ops.Scopes.Spec, nothing, "0.scope=org", "0.read=true", "0.episodes=1", "1.read=false")
	s.want(ops.ScopeKnowing.Spec, ops.KnowingIn{Name: "billing"}, "scope=user")
	s.want(ops.MoveScope.Spec, ops.MoveIn{From: graph.Org, To: "agent:x"}, "episodes=1")
	s.in(inOrg).want(ops.Stats.Spec, nothing, "episodes=0")
	s.want(ops.Audit.Spec, ops.AuditIn{Type: "merge", Limit: 1}, "acts.0.author=tester", "acts.0.scope=user")
}
