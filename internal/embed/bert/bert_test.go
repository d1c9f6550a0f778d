package bert

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/internal/testenv"
)

const (
	miniLM   = "all-MiniLM-L6-v2"
	reranker = "ms-marco-MiniLM-L6-v2"
)

// A reference is the output of testdata/reference.py.
type reference struct {
	Limit, Stride int
	Question      string
	Cases         []struct {
		Text    string
		Times   int
		Tokens  []int32 // the first 64
		Score   float32
		Vectors map[string][]float32
	}
}

func readReference(t *testing.T) (r reference, texts []string) {
	content, err := os.ReadFile("testdata/reference.json")
	ok(t, err)
	ok(t, json.Unmarshal(content, &r))
	for _, c := range r.Cases {
		texts = append(texts, strings.Repeat(c.Text, c.Times))
	}
	return r, texts
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func installed(t testing.TB, name string) *Model {
	m, err := Open(filepath.Join(testenv.Models(t, name), name))
	ok(t, err)
	return m
}

func within(got, want float32, tolerance float64) bool {
	return math.Abs(float64(got-want)) <= tolerance
}

func TestTokensMatchTheReference(t *testing.T) {
	m := installed(t, miniLM)
	r, texts := readReference(t)
	for i, c := range r.Cases {
		if got := m.tokens(texts[i], 64); !slices.Equal(got, c.Tokens) {
			t.Errorf("%q:\n got %v\nwant %v", c.Text, got, c.Tokens)
		}
	}
}

func TestVectorsMatchTheReference(t *testing.T) {
	r, texts := readReference(t)
	for name := range r.Cases[0].Vectors {
		vectors, err := installed(t, name).Embed(t.Context(), texts, r.Limit)
		ok(t, err)
		for i, c := range r.Cases {
			for j, want := range c.Vectors[name] {
				if got := vectors[i][j*r.Stride]; !within(got, want, 1e-4) {
					t.Errorf("%s, %q, dimension %d: got %v, want %v", name, c.Text, j*r.Stride, got, want)
				}
			}
		}
	}
}

func TestScoresMatchTheReference(t *testing.T) {
	r, texts := readReference(t)
	scores, err := installed(t, reranker).Score(t.Context(), r.Question, texts, r.Limit)
	ok(t, err)
	for i, c := range r.Cases {
		if !within(scores[i], c.Score, 0.01) {
			t.Errorf("%q: got %v, want %v", c.Text, scores[i], c.Score)
		}
	}
}

func FuzzTokens(f *testing.F) {
	m := installed(f, miniLM)
	f.Add("Zoë's 東京 \xff\x00 a-b", uint8(3))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		all, some := m.tokens(text, math.MaxInt), m.tokens(text, int(limit))
		if !slices.Equal(some, all[:min(len(all), int(limit))]) {
			t.Errorf("%v is not the first %d of %v", some, limit, all)
		}
	})
}

func BenchmarkEmbed(b *testing.B) {
	m, turns := installed(b, miniLM), make([]string, 30)
	for i := range turns {
		turns[i] = fmt.Sprintf("Ana: On day %d we moved the billing service to the new cluster, "+
			"and the nightly export finished before the morning reports were due for the first time.", i)
	}
	for b.Loop() {
		_, err := m.Embed(b.Context(), turns, 256)
		ok(b, err)
	}
	b.ReportMetric(float64(b.N*len(turns))/b.Elapsed().Seconds(), "turns/s")
}
