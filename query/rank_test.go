package query_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/query"
)

func notes(t *testing.T, lines ...string) *write.Graph {
	var episodes []graph.Episode
	for _, line := range lines {
		episodes = append(episodes, said(2020, line))
	}
	return memory(t, episodes...)
}

func TestWhatIsFoundAndWhatComesFirst(t *testing.T) {
	g := notes(t,
		"Backups run at night.", "the backups run at night", "Backups do not run at night.",
		"The main api cmd: go to the api cmd, then go main.",
		"After a long talk we agreed that start-up flags are parsed in ./cmd/api/main.go, and nowhere else.",
		"Zofia likes tea.",
	)
	for _, tt := range []struct {
		question, first string
		count           int
	}{
		{"backups", "ackups", 2},
		{"cmd/api/main.go", "start-up", 2},
		{"which owls hunt voles at night in winter?", "", 0},
		{"which city did Zofia grow up in as a young child?", "Zofia", 1},
	} {
		got := texts(recall(t, g, 2021, query.Request{Query: tt.question}))
		if len(got) != tt.count || len(got) > 0 && !strings.Contains(got[0], tt.first) {
			t.Errorf("%q gives %q, want %d with %q first", tt.question, got, tt.count, tt.first)
		}
	}
}

func TestRelevanceComparesAcrossQuestions(t *testing.T) {
	g := notes(t, "Backups run at night.", "Zofia likes tea.")
	whole := recall(t, g, 2021, query.Request{Query: "do backups run at night?"})[0]
	part := recall(t, g, 2021, query.Request{Query: "are backups encrypted?"})[0]
	if whole.Relevance < 0.9 || whole.Relevance > 1 || part.Relevance > 0.6 {
		t.Errorf("relevance is %v for the whole question and %v for half", whole.Relevance, part.Relevance)
	}
}

func TestABudgetAloneIsFilled(t *testing.T) {
	var lines []string
	for n := range 60 {
		lines = append(lines, fmt.Sprintf("Crate number %d is stored in the old shed.", 10+n))
	}
	if got := recall(t, notes(t, lines...), 2021, query.Request{Query: "crate", Budget: 300}); len(got) != 28 {
		t.Errorf("got %d results of 42 characters, want 28", len(got))
	}
}

func TestARelativeDateCountsFromTheDayItWasSaid(t *testing.T) {
	g := memory(t, said(2020, "We sailed to a small island last year."), said(2021, "We sailed, and sailed."))
	got := texts(recall(t, g, 2023, query.Request{Query: "Where did we sail in 2019?"}))
	if !strings.Contains(got[0], "island") {
		t.Errorf("got %q, want the island first", got)
	}
}
