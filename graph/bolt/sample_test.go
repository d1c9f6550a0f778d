package bolt

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/review"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/temporal"
)

// The sample is a made-up store with every type of record, and the questions are reads of all its tables. Kept
// fixtures hold their answers: add questions freely, but do not change one.

const (
	sampleSpace  = graph.Space("made-up")
	sampleSecret = "Zanzibar" // purged
)

var (
	sampleScopes = []graph.Scope{graph.User, "org", "project:harbour"}
	sampleStart  = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sampleVector(text string) []float32 {
	random, vector := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(text)))), make([]float32, 32)
	for i := range vector {
		vector[i] = float32(random.IntN(255) - 127)
	}
	return vector
}

func sampleEmbed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, sampleVector(text))
	}
	return vectors, nil
}

// sampleNotes returns ten notes. Their long ids make a tree of three levels from few rows.
func sampleNotes(batch int) (notes []graph.Episode) {
	people, towns := []string{"Ana", "Bo", "Chidi", "Dana", "Emil"}, []string{"Porto", "Oslo", "Lagos", "Quito"}
	for i := 10 * batch; i < 10*batch+10; i++ {
		person, town := people[i%len(people)], towns[i%len(towns)]
		notes = append(notes, graph.Episode{
			ID: fmt.Sprintf("note-%d-%s", i, strings.Repeat("x", 200)), Scope: sampleScopes[i%len(sampleScopes)],
			At: sampleStart.AddDate(0, 0, i-200), Text: fmt.Sprintf("%s moved to %s, with %d boxes.", person, town, i),
			Facts: []graph.Claim{{Subject: person, Predicate: "lives_in", Object: town}},
		})
	}
	return notes
}

var sample []byte

// sampleFile returns a copy of the sample's bytes.
func sampleFile(t testing.TB) []byte {
	t.Helper()
	if sample == nil {
		sample = makeSample(t)
	}
	return bytes.Clone(sample)
}

// makeSample gives each write an hour by the store's clock.
func makeSample(t testing.TB) []byte {
	t.Helper()
	ctx, user, now := t.Context(), sampleScopes[:1], sampleStart
	s := New(filepath.Join(t.TempDir(), "yore.db"))
	g := write.New(s)
	g.Author, g.Clock = "ana", func() time.Time { return now }
	step := func(_ any, err error) {
		t.Helper()
		if now = now.Add(time.Hour); err != nil {
			t.Fatal(err)
		}
	}
	add := func(e graph.Episode) {
		t.Helper()
		e.Scope, e.At = graph.User, now
		step(g.Add(ctx, []graph.Episode{e}))
	}
	assert := func(c graph.Claim) (id string) {
		t.Helper()
		add(graph.Episode{ID: c.Object, Facts: []graph.Claim{c}})
		for f, err := range g.Facts(ctx, sampleView(temporal.Forever), graph.Filter{Entity: c.Object}) {
			id = must(f, err).ID
		}
		return id
	}
	step(nil, s.Update(ctx, func(w graph.Writer) error {
		return w.PutHead(graph.Head{Store: "sample", Rules: graph.RulesVersion})
	}))
	add(graph.Episode{ID: "secret", Text: "The key is in " + sampleSecret + "."})
	step(g.Add(ctx, sampleNotes(0)))
	step(g.Purge(ctx, write.Selection{Scopes: user, Episodes: []string{"secret"}}, false))
	for batch := 1; batch < 10; batch++ {
		step(g.Add(ctx, sampleNotes(batch)))
	}
	var long strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "The ferry number %d leaves from pier %d. ", i*7919, i%13)
	}
	add(graph.Episode{ID: "timetable", Title: "Timetable", Text: long.String()})
	add(graph.Episode{ID: "tea", Text: "Ana drinks coffee."})
	add(graph.Episode{ID: "tea", Text: "Ana drinks tea, 緑茶 if there is any.", Kind: "preference", Pinned: true})
	turns := []graph.Turn{{Speaker: "Ana", Text: "Which queue?"}, {Speaker: "Bo", Text: "I use NATS."}}
	for i := range sketchesPerBlock { // only a full block has sketches
		turns = append(turns, graph.Turn{Text: fmt.Sprint("Buoy ", 1000+i)})
	}
	add(graph.Episode{ID: "talk", Turns: turns})
	for _, u := range must(g.Unread(ctx, user, 0, 1000, false)) {
		if u.Episode.ID == "talk" {
			step(g.AddReadings(ctx, []write.ScopedReading{{Scope: graph.User, Reading: graph.Reading{
				Episode: "talk", Revision: u.Revision, Extractor: "rules",
				Claims: []graph.Claim{{Subject: "Bo", Predicate: "uses", Object: "NATS", Quote: "I use NATS."}},
			}}}))
		}
	}
	step(g.Retract(ctx, user, assert(graph.Claim{Subject: "Bo", Predicate: "uses", Object: "Perl"})))
	restored := assert(graph.Claim{Subject: "Bobby", Predicate: "sails", Object: "Albatross"})
	step(g.Retract(ctx, user, restored))
	step(g.Restore(ctx, user, restored))
	weak := assert(graph.Claim{Subject: "Dana", Predicate: "uses", Object: "Vim", Weak: true})
	step(g.Commit(ctx, nil, func(c *write.Commit) error {
		judgement, err := c.JudgementOn(user, weak, new(graph.Correction))
		if err != nil {
			return err
		}
		return c.WriteBody(graph.TypeConfirm, graph.User, judgement)
	}))
	assert(graph.Claim{Subject: "Emil", Predicate: "uses", Object: "Fortran", Doubtful: true})
	step(review.Dismiss(ctx, g, user, must(review.List(ctx, g.Graph, sampleView(temporal.Forever), 1)).Items[0].ID))
	step(g.Merge(ctx, graph.User, "Bobby", "Bo", false))
	step(g.Merge(ctx, graph.User, "Dana", "Ana", false))
	step(g.Split(ctx, graph.User, "Dana", false))
	step(g.Declare(ctx, graph.User, "sails", true, false))
	step(g.Fold(ctx, graph.User, "sails", "owns", false))
	step(nil, g.Embed(ctx, sampleSpace, nil, sampleEmbed, func(int) {}))
	add(graph.Episode{ID: "last", Text: "The last write was acknowledged."})
	return must(os.ReadFile(s.path))
}

// storeOf returns a store with the given bytes, which does not wait for the disk.
func storeOf(t testing.TB, file []byte) *Store {
	t.Helper()
	s := &Store{path: filepath.Join(t.TempDir(), "yore.db"), scratch: true}
	if err := os.WriteFile(s.path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return s
}

func sampleView(known temporal.Instant) graph.View {
	return graph.View{Scopes: sampleScopes, AsOf: temporal.At(sampleStart.AddDate(1, 0, 0)), KnownAt: known}
}

// A question passes each line of its answer to say.
type question func(ctx context.Context, g *write.Graph, say func(...any)) error

func (q question) ask(ctx context.Context, s *Store) (answer []string, err error) {
	err = q(ctx, write.New(s), func(fields ...any) {
		answer = append(answer, strings.TrimSpace(fmt.Sprintln(fields...)))
	})
	return answer, err
}

var questions = map[string]question{
	"log": func(ctx context.Context, g *write.Graph, say func(...any)) error {
		for r, err := range g.Log(ctx, nil, temporal.Forever) {
			if err != nil {
				return err
			}
			say(describeRecord(r))
		}
		return nil
	},
	"facts":         listFacts(sampleView(temporal.Forever)),
	"past facts":    listFacts(sampleView(temporal.Forever).WithAll()),
	"earlier facts": listFacts(sampleView(temporal.At(sampleStart.Add(6 * time.Hour)))),
	"pending": func(ctx context.Context, g *write.Graph, say func(...any)) error {
		backlog, err := g.Pending(ctx, sampleScopes)
		say(backlog.Pending, backlog.Failed)
		return err
	},
	"episode": func(ctx context.Context, g *write.Graph, say func(...any)) error {
		e, err := g.Episode(ctx, sampleView(temporal.Forever), "tea")
		say(e.Text, e.Kind, e.Pinned)
		return err
	},
	"episodes": func(ctx context.Context, g *write.Graph, say func(...any)) error {
		ids, err := g.EpisodeIDs(ctx)
		say(len(ids))
		return err
	},
	"edges": inSnapshot(func(s *read.Snapshot, say func(...any)) error {
		edges, err := s.Edges(graph.EdgeQuery{Entities: s.Entities("Bo")})
		for _, e := range edges {
			say(e.Fact.Scope, e.Predicate, e.Outgoing)
		}
		return err
	}),
	"keywords": inSnapshot(func(s *read.Snapshot, say func(...any)) error {
		hits, err := s.Match(graph.KindPassage, []graph.Term{{Text: "42", Weight: 2}, {Text: "tea", Weight: 1}}, 5)
		for i := 0; i < len(hits) && err == nil; i++ {
			err = quote(s, hits[i].Ref, say)
		}
		return err
	}),
	"nearest": inSnapshot(func(s *read.Snapshot, say func(...any)) error {
		found, err := s.Nearest(sampleSpace, graph.Quantise(sampleVector("Bo moved to Oslo, with 21 boxes.")), 1)
		for _, similar := range found {
			if similar.Similarity > 0.9 {
				return quote(s, similar.Ref, say)
			}
		}
		return err
	}),
}

// describeRecord leaves out the record's number, which a salvage may change.
func describeRecord(r graph.Record) string {
	sum := sha256.Sum256(fmt.Appendln(nil, r.Version, int64(r.Stamp.Clock), r.Stamp.Store, r.Author, string(r.Body)))
	return fmt.Sprintf("%s %s %d %.6x", r.Type, r.Scope, int64(r.Known), sum)
}

func listFacts(view graph.View) question {
	return func(ctx context.Context, g *write.Graph, say func(...any)) error {
		for f, err := range g.Facts(ctx, view, graph.Filter{}) {
			if err != nil {
				return err
			}
			say(f.ID, f.Scope, f.Subject, f.Predicate, f.Object, int64(f.Valid.From), int64(f.Valid.Until))
		}
		return nil
	}
}

func inSnapshot(ask func(*read.Snapshot, func(...any)) error) question {
	return func(ctx context.Context, g *write.Graph, say func(...any)) error {
		return g.Read(ctx, sampleView(temporal.Forever), func(s *read.Snapshot) error { return ask(s, say) })
	}
}

func quote(s *read.Snapshot, ref graph.Ref, say func(...any)) error {
	passages, err := s.Passages([]graph.Ref{ref})
	if err == nil {
		err = s.Quote(passages)
	}
	for _, p := range passages {
		say(p.Text)
	}
	return err
}

// answersOf asks a sound store every question.
func answersOf(t testing.TB, s *Store) map[string][]string {
	t.Helper()
	answers := map[string][]string{}
	for name, q := range questions {
		answer, err := q.ask(t.Context(), s)
		if answers[name] = answer; err != nil || len(answer) == 0 {
			t.Fatalf("%s has no answer: %v", name, err)
		}
	}
	return answers
}
