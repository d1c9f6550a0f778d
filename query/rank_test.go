package query_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/bolt"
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

func filler(lines int) string {
	var b strings.Builder
	for n := range lines {
		fmt.Fprintf(&b, "- Moved crate %d from the yard to the loft, and wrote that down in the ledger.\n", n)
	}
	return b.String()
}

func TestABudgetGoesToTheSentencesThatAnswer(t *testing.T) {
	g := notes(t,
		filler(12)+"- The kiln cracked because it cooled too fast.\n"+filler(8),
		filler(20)+"- Patched the kiln with fire cement.",
		"| glaze | cone |\n|-|-|\n"+strings.Repeat("| plain white | 6 |\n", 150)+"| celadon | 10 |",
	)
	for question, wants := range map[string][]string{
		"why did the kiln crack?": {"cooled too fast", "fire cement"},
		"celadon cone":            {"| glaze | cone |", "| celadon | 10 |"},
	} {
		results := texts(recall(t, g, 2021, query.Request{Query: question, Budget: 30}))
		got := strings.Join(results, "")
		for _, want := range wants {
			if !strings.Contains(got, want) || len([]rune(got)) > 120 || !strings.Contains(results[0], wants[0]) {
				t.Errorf("%q gives %q, want %q within the budget", question, got, want)
			}
		}
	}
	first := recall(t, g, 2021, query.Request{Query: "kiln crack"})[0]
	if !strings.Contains(first.Excerpt, "cooled") || len(first.Excerpt) > 420 || len(first.Text) < 1000 {
		t.Errorf("with no budget, the excerpt is %q, of %d bytes", first.Excerpt, len(first.Text))
	}
}

func TestWordsThatStandTogetherWin(t *testing.T) {
	g := notes(t,
		"- The valve came today.\n"+filler(9)+"- The roof has a leak.",
		filler(5)+"- The valve has a leak.\n"+filler(6),
	)
	got := recall(t, g, 2021, query.Request{Query: "valve leak"})
	if !strings.Contains(got[0].Excerpt, "valve has a leak") {
		t.Errorf("got %q first", got[0].Excerpt)
	}
}

func TestASectionIsFoundByTheHeadingsAboveIt(t *testing.T) {
	g := notes(t, "# Boiler\nOld.\n## Shutdown\nClose the valve.\n# Freezer\nNew.\n## Shutdown\nPull the plug.")
	for question, want := range map[string]string{"boiler shutdown": "valve", "freezer shutdown": "plug"} {
		req := query.Request{Query: question, Without: []query.Channel{query.Context}}
		if got := texts(recall(t, g, 2021, req)); !strings.Contains(got[0], want) {
			t.Errorf("%q gives %q, want %q first", question, got, want)
		}
	}
}

func TestRestatementsLeaveRoomForOtherAnswers(t *testing.T) {
	g := notes(t, "Rule: wipe boots.", "Rule: boots get wiped.", "Rule: always wipe your boots.",
		"Rule: do wipe those boots!", "Rule: the gate stays shut after dark.")
	if got := texts(recall(t, g, 2021, query.Request{Query: "rules", Limit: 2})); !strings.Contains(got[1], "gate") {
		t.Errorf("got %q, want the gate second", got)
	}
}

func TestOneLongConversationDoesNotFillThePage(t *testing.T) {
	talk := func(id string, turns int, says string) graph.Episode {
		e := graph.Episode{ID: id, Scope: graph.User, At: year(2020)}
		for n := range turns {
			words := says
			for i := range 120 {
				words += fmt.Sprintf(" %s%dx%d", id, n, i)
			}
			e.Turns = append(e.Turns, graph.Turn{Speaker: []string{"user", "assistant"}[n%2], Text: words})
		}
		return e
	}
	g := memory(t, talk("a", 16, "kayak trip?"), talk("b", 1, "kayak trip"), talk("c", 1, "kayak trip"),
		talk("d", 30, ""))
	got := episodesOf(recall(t, g, 2021, query.Request{Query: "kayak trips"}))
	if !strings.Contains(got, "b") || !strings.Contains(got, "c") {
		t.Errorf("the results come from %q", got)
	}
}

func TestWordsAreFoundAsPeopleTypeThem(t *testing.T) {
	for question, note := range map[string]string{
		"Kuberentes":              "We patch the Kubernetes nodes on Fridays.",
		"deploymnt":               "Deployments wait for Monday.",
		"wherre is the calender?": "The calendar hangs in the hall.",
		"citizenship":             "Ola is a citizen of Norway.",
		"резервная копия":         "Резервные копии хранятся в Казани.",
		"sauvegarder":             "Les sauvegardes sont gardées dans la cave.",
		"canción":                 "Las canciones están en el sótano.",
		"nycklar":                 "Nycklarna ligger på hyllan och är märkta.",
		"båter":                   "Båtene ligger ved brygga, og de er ikke låst.",
		"kulcsot":                 "A kulcsok egy dobozban vannak, és nem vesztek el.",
	} {
		got := texts(recall(t, notes(t, note, "Lunch is at noon."), 2021, query.Request{Query: question}))
		if len(got) != 1 || got[0] != note {
			t.Errorf("%q gives %q, want %q", question, got, note)
		}
	}
	g := notes(t, "The winter tyres are in the loft.", "The bank closes at four.")
	for _, question := range []string{"winner", "tank"} {
		if got := texts(recall(t, g, 2021, query.Request{Query: question})); len(got) > 0 {
			t.Errorf("%q is a word of its own, but gives %q", question, got)
		}
	}
}

func TestABriefSaysTheDateOnce(t *testing.T) {
	for title, want := range map[string]string{
		"2020-01-01":                   "",
		"2020-01-01 — Roof (Log)":      "Roof (Log)",
		"Day 3 -- 2020-01-01 -- Roof":  "Day 3 -- Roof",
		"Roof (2020-01-01)":            "Roof",
		"Roof, due 2020-02-02 at noon": "Roof, due 2020-02-02 at noon",
	} {
		r := query.Result{At: year(2020), Title: title, Text: "# 2020-01-01\n## " + title + "\n\n### Tiles\nLaid."}
		if got, body := r.Brief(); got != want || body != "### Tiles\nLaid." {
			t.Errorf("%q gives %q over %q, want %q", title, got, body, want)
		}
	}
}

func TestAMarkedNameLeadsToTheOtherHalfOfAnAnswer(t *testing.T) {
	g := notes(t,
		"The nightly backup is written by `coldcopy`.",
		"The maintainer of `coldcopy` is Zofia.", "The maintainer of `hotswap` is Odile.",
		"A deputy was named at the harbour.", "Tea is at four.",
	)
	leads := func(without ...query.Channel) bool {
		req := query.Request{Query: "which deputy or maintainer has the nightly backup?", Without: without}
		got := strings.Join(texts(recall(t, g, 2021, req)), " ") + " Odile Zofia"
		return strings.Index(got, "Zofia") < strings.Index(got, "Odile")
	}
	if with, without := leads(), leads(query.Bridge); !with || without {
		t.Errorf("the other half comes before its rival: %v with the bridge, %v without", with, without)
	}
}

// BenchmarkRecall asks 100,000 passages of made-up prose, whose words are as unevenly common as those of a language.
func BenchmarkRecall(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 3, 20_000)
	words := func(n int) string {
		var s strings.Builder
		for range n {
			for w := zipf.Uint64() + 70; w > 0; w /= 70 {
				s.Write([]byte{"bdfgklmnprstvz"[w%14], "aeiou"[w%70/14]})
			}
			s.WriteString("k ")
		}
		return s.String()
	}
	g := write.New(bolt.New(filepath.Join(b.TempDir(), "bench.db")))
	for batch := range 100 {
		episodes := make([]graph.Episode, 200)
		for i := range episodes {
			episodes[i] = graph.Episode{Scope: graph.User, At: year(2020).Add(time.Duration(batch*200+i) * 2 * time.Hour)}
			for range 5 {
				episodes[i].Text += "## " + words(3) + "\n"
				for range 1 + random.IntN(8) {
					episodes[i].Text += "- " + words(12) + "\n"
				}
			}
		}
		if _, err := g.Add(b.Context(), episodes); err != nil {
			b.Fatal(err)
		}
	}
	for name, form := range map[string]string{
		"words": "%s", "typo": "%s deploymnet", "present": "what is %s?", "latest": "the latest on %s",
		"period": "what did I do in March 2022?%.0s", "last day": "where did I leave off?%.0s",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				req := query.Request{Query: fmt.Sprintf(form, words(6))}
				if got, err := query.Recall(b.Context(), g.Graph, viewIn(2025), req, query.Models{}); err != nil {
					b.Fatal(got, err)
				}
			}
		})
	}
}
