package memory

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
)

// An embedServer counts the texts that it is sent, and gives each a vector that depends on the text and the model.
type embedServer struct {
	url   string
	texts atomic.Int64
}

func madeUpVector(model, text string) []float32 {
	seed := fnv.New64()
	_, _ = io.WriteString(seed, model+text)
	random, vector := rand.New(rand.NewPCG(seed.Sum64(), 0)), make([]float32, 64)
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	return vector
}

func newEmbedServer(t *testing.T) *embedServer {
	s := &embedServer{}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// ServeHTTP answers for Ollama and OpenAI at once. The name of a model may ask for a fault.
func (s *embedServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var req struct {
		Model string
		Input []string
	}
	_ = json.NewDecoder(r.Body).Decode(&req) // a probe has no body
	s.texts.Add(int64(len(req.Input)))
	var vectors, data []any
	for i, text := range req.Input {
		vector := madeUpVector(req.Model, text)
		vectors, data = append(vectors, vector), append([]any{map[string]any{"index": i, "embedding": vector}}, data...)
	}
	reply := map[string]any{"embeddings": vectors, "data": data}
	switch req.Model {
	case "absent":
		w.WriteHeader(http.StatusNotFound)
	case "mute":
		clear(reply)
	case "chat":
		reply["capabilities"] = []string{"completion"}
	case "relayed":
		reply["remote_host"] = "https://models.example"
	}
	_ = json.NewEncoder(w).Encode(reply)
}

// embedding returns the same memory with another embedder.
func (m trial) embedding(s *embedServer, embedder string) trial {
	return trial{
		Open(m.File(), ops.Options{Extractor: ops.Rules, Embedder: embedder, OllamaHost: s.url, OpenAIURL: s.url}), m.t,
	}
}

func (m trial) ingestNotes(count int) ops.Receipt {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id": "n%d", "text": "Note number %[1]d."}`+"\n", i)
	}
	receipt, err := m.Ingest(m.t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(lines.String()), "notes"))
	m.ok(err)
	return receipt
}

func (m trial) extracted() ops.Receipt {
	receipt, err := m.Extract(m.t.Context(), local.ExtractOptions{})
	m.ok(err)
	return receipt
}

// hasVector reports whether a space holds the very vector that its model gives a text.
func (m trial) hasVector(space graph.Space, model, text string) (has bool) {
	m.ok(m.store.Graph.Read(m.t.Context(), m.Resolve(ops.View{}), func(s *read.Snapshot) error {
		found, err := s.Nearest(space, graph.Quantise(madeUpVector(model, text)), 1)
		has = len(found) == 1 && found[0].Similarity > 0.999
		return err
	}))
	return has
}

func TestAnotherEmbedderEmbedsAgainAndReadsNothing(t *testing.T) {
	server, m := newEmbedServer(t), newTrial(t)
	first, second := m.embedding(server, "ollama:a"), m.embedding(server, "openai:b")
	if got := first.ingestNotes(150); got.Embedded != 150 {
		t.Errorf("ingest: %+v", got)
	}
	if got := second.extracted(); !reflect.DeepEqual(got, ops.Receipt{Embedded: 150}) {
		t.Errorf("extract with another embedder: %+v", got)
	}
	if got := first.extracted(); !got.IsZero() || server.texts.Load() != 300 {
		t.Errorf("extract with the first again: %+v, and %d texts sent in all", got, server.texts.Load())
	}
	const text = "Note number 141."
	if !m.hasVector("ollama:a", "a", text) || !m.hasVector("openai:b", "b", text) ||
		m.hasVector("ollama:a", "b", text) {
		t.Error("a space lacks its own vector, or has another's")
	}
}

func TestVectorsSurviveRebuildAndGoWithPurge(t *testing.T) {
	server := newEmbedServer(t)
	m := newTrial(t).embedding(server, "ollama:a")
	m.ingestNotes(3)
	inFile := func(text string) bool {
		content, err := os.ReadFile(m.File())
		m.ok(err)
		return bytes.Contains(content, graph.Quantise(madeUpVector("a", text)).Values)
	}
	m.ok(m.store.Graph.Rebuild(t.Context()))
	if !inFile("Note number 1.") {
		t.Fatal("the rebuild lost a vector")
	}
	m.ok(purge(t.Context(), m, write.Selection{Episodes: []string{"n1"}}))
	m.ok(m.store.Graph.Check(t.Context()))
	if inFile("Note number 1.") || !m.hasVector("ollama:a", "a", "Note number 2.") {
		t.Error("the purge kept its episode's vector, or lost another")
	}
	if got := m.extracted(); got.Embedded != 0 || server.texts.Load() != 3 {
		t.Errorf("extract: %+v, and %d texts sent in all", got, server.texts.Load())
	}
}

func TestRememberLeavesABacklogToExtract(t *testing.T) {
	m := newTrial(t)
	m.ingestNotes(200)
	m = m.embedding(newEmbedServer(t), "ollama:a")
	var notice string
	opts := ops.WriteOptions{Observer: ops.Observer{Notice: func(text string) { notice = text }}}
	got, err := m.Remember(t.Context(), graph.Episode{Text: "One more."}, opts)
	if err != nil || got.Embedded != 0 || !strings.Contains(notice, "yore extract") {
		t.Errorf("%+v, %v, with the notice %q", got, err, notice)
	}
	if got := m.extracted(); got.Embedded != 200+1 {
		t.Errorf("extract: %+v", got)
	}
}

func TestFailingEmbedderWarnsAndLosesNothing(t *testing.T) {
	for embedder, want := range map[string]struct {
		warning string
		sent    int64
	}{
		"ollama:absent":  {"set YORE_EMBEDDER", 0},
		"openai:absent":  {"check YORE_EMBEDDER", 1},
		"ollama:mute":    {"one vector for each", 1},
		"openai:mute":    {"one vector for each", 1},
		"ollama:chat":    {"no embedding model", 0},
		"ollama:relayed": {"YORE_ALLOW_REMOTE_MODEL", 0},
		"openai:a:cloud": {"YORE_ALLOW_REMOTE_MODEL", 0},
		"e5-small-v2":    {"yore model pull e5-small-v2", 0},
	} {
		server := newEmbedServer(t)
		m := newTrial(t).embedding(server, embedder)
		var warning error
		opts := ops.WriteOptions{Observer: ops.Observer{Warn: func(err error) { warning = err }}}
		got, err := m.Remember(t.Context(), graph.Episode{Text: "Billing uses Redis."}, opts)
		if err != nil || !got.EmbedFailed || got.Facts != 1 || server.texts.Load() != want.sent ||
			!strings.Contains(fmt.Sprint(warning), want.warning) {
			t.Errorf("%s: %+v, %v; sent %d, warned %v", embedder, got, err, server.texts.Load(), warning)
		}
		if results, err := ops.Recall.Call(t.Context(), m, ops.View{}, ops.RecallIn{Query: "redis"}); len(results) == 0 {
			t.Errorf("%s: recall found nothing (%v)", embedder, err)
		}
	}
}

func TestRecallByMeaning(t *testing.T) {
	dir := testenv.Models(t, "all-MiniLM-L6-v2", "ms-marco-MiniLM-L6-v2")
	m := trial{Open(newTrial(t).File(), ops.Options{Extractor: ops.None, ModelDir: dir}), t}
	for _, text := range []string{"Rent is due monthly.", "Our puppy was sick.", "The sofa is green."} {
		m.ok(m.Remember(t.Context(), graph.Episode{Text: text}, ops.WriteOptions{}))
	}
	results, err := ops.Recall.Call(t.Context(), m, ops.View{}, ops.RecallIn{Query: "ill dog"})
	if err != nil || len(results) == 0 || !strings.Contains(results[0].Text, "puppy") {
		t.Errorf("got %+v, %v", results, err)
	}
}
