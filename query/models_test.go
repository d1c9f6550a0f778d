package query_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/query"
)

// topics is an embedder with a dimension for each list of words, and a last one that all texts share.
type topics struct {
	lists  [][]string
	during func() error // runs in each call
}

func (topics) Name() string { return "topics" }

func (e topics) Question(_ context.Context, text string) ([]float32, error) {
	vector := make([]float32, len(e.lists), len(e.lists)+1)
	for i, list := range e.lists {
		if slices.ContainsFunc(list, func(word string) bool { return strings.Contains(text, word) }) {
			vector[i] = 1
		}
	}
	return append(vector, 1), e.during()
}

func (e topics) Passages(ctx context.Context, texts []string) (vectors [][]float32, err error) {
	for _, text := range texts {
		vector, failure := e.Question(ctx, text)
		vectors, err = append(vectors, vector), errors.Join(err, failure)
	}
	return vectors, err
}

func embedded(t *testing.T, g *write.Graph) topics {
	t.Helper()
	e := topics{[][]string{{"puppy", "dog"}, {"tax"}, {"penguin"}}, func() error { return nil }}
	if err := g.Embed(t.Context(), graph.Space(e.Name()), nil, e.Passages, func(int) {}); err != nil {
		t.Fatal(err)
	}
	return e
}

type reranker func(texts []string) ([]float32, error)

func (r reranker) Score(_ context.Context, _ string, texts []string) ([]float32, error) {
	return r(texts)
}

func favouring(word string) reranker {
	return func(texts []string) ([]float32, error) {
		odds := slices.Repeat([]float32{-10}, len(texts))
		if i := slices.IndexFunc(texts, func(s string) bool { return strings.Contains(s, word) }); i >= 0 {
			odds[i] = 8
		}
		return odds, nil
	}
}

func recallWith(t *testing.T, g *write.Graph, req query.Request, models query.Models) []query.Result {
	t.Helper()
	results, err := query.Recall(t.Context(), g.Graph, viewIn(2023), req, models)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestVectorsFindAParaphraseAndNothingElse(t *testing.T) {
	g := memory(t, said(2020, "We adopted a puppy."), said(2020, "The tax return is due."))
	models := query.Models{Embedder: embedded(t, g)}
	for _, tt := range []struct {
		req  query.Request
		want []string
	}{
		{query.Request{Query: "any dog?"}, []string{"We adopted a puppy."}},
		{query.Request{Query: "any dog?", Without: []query.Channel{query.Vectors}}, nil},
		{query.Request{Query: "any penguin?"}, nil},
	} {
		if got := texts(recallWith(t, g, tt.req, models)); !slices.Equal(got, tt.want) {
			t.Errorf("%+v gives %q, want %q", tt.req, got, tt.want)
		}
	}
}

func TestFailingModelsWarnAndLeaveKeywords(t *testing.T) {
	g := memory(t, said(2020, "We adopted a puppy."))
	broken := embedded(t, g)
	broken.during = func() error { return errors.New("down") }
	for _, odds := range [][]float32{nil, {float32(math.NaN())}} {
		warnings := 0
		got := recallWith(t, g, query.Request{Query: "puppy"}, query.Models{
			Embedder: broken, Warn: func(error) { warnings++ },
			Reranker: reranker(func([]string) ([]float32, error) { return odds, nil }),
		})
		if len(got) != 1 || warnings != 2 {
			t.Errorf("odds %v give %d results and %d warnings, want 1 and 2", odds, len(got), warnings)
		}
	}
}

func TestModelsRunWhileTheStoreIsFree(t *testing.T) {
	g := memory(t, said(2020, "We adopted a puppy."))
	e, writes := embedded(t, g), 0
	e.during = func() error {
		writes++
		_, err := g.Add(t.Context(), []graph.Episode{said(2020, strings.Repeat("more ", writes))})
		return err
	}
	r := reranker(func(texts []string) ([]float32, error) { return make([]float32, len(texts)), e.during() })
	models := query.Models{Embedder: e, Reranker: r, Warn: func(err error) { t.Error(err) }}
	if got := recallWith(t, g, query.Request{Query: "dog"}, models); len(got) != 1 {
		t.Errorf("got %q, want the puppy", texts(got))
	}
}

func TestTheRerankerReordersButTimeHasTheLastWord(t *testing.T) {
	g := memory(t,
		said(2020, "Ada has a flat in Turin, above a bakery.", "Ada|lives_in|Turin"),
		said(2022, "Ada has a flat in Leeds now, near the station.", "Ada|lives_in|Leeds"),
		said(2022, "Ada had a flat tyre on the long way from Turin to Leeds."),
	)
	for favourite, want := range map[string]string{"tyre": "tyre", "Turin": "Leeds"} {
		req := query.Request{Query: "Ada's flat in Turin", Kind: query.KindPassage}
		got := recallWith(t, g, req, query.Models{Reranker: favouring(favourite)})
		if !strings.Contains(got[0].Text, want) || got[0].Relevance < 0.8 {
			t.Errorf("favouring %s gives %+v, want %s first", favourite, got, want)
		}
	}
}

func TestRerankingIsBounded(t *testing.T) {
	var episodes []graph.Episode
	for n := range 60 {
		episodes = append(episodes, said(2020, strings.Repeat("The kiln is hot. ", 50+n)))
	}
	chars := 0
	counter := reranker(func(texts []string) ([]float32, error) {
		chars += len(strings.Join(texts, ""))
		return make([]float32, len(texts)), nil
	})
	got := recallWith(t, memory(t, episodes...), query.Request{
		Query: "kiln", Limit: 50,
	}, query.Models{Reranker: counter})
	if len(got) != 50 || chars == 0 || chars > 12000 {
		t.Errorf("%d results, and the reranker read %d characters", len(got), chars)
	}
}
