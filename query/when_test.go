package query_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/query"
	"github.com/yore/yore/temporal"
)

func instant(t *testing.T, date string) time.Time {
	t.Helper()
	d, err := temporal.ParseDate(date)
	if err != nil {
		t.Fatal(err)
	}
	return d.Time()
}

// diary stores entries written as "date|text", each under its date as its id.
func diary(t *testing.T, entries ...string) *write.Graph {
	var episodes []graph.Episode
	for _, entry := range entries {
		date, text, _ := strings.Cut(entry, "|")
		episodes = append(episodes, graph.Episode{ID: date, Scope: graph.User, At: instant(t, date), Text: text})
	}
	return memory(t, episodes...)
}

// askAt recalls at a time, and in its zone.
func askAt(t *testing.T, g *write.Graph, now string, req query.Request, models query.Models) []query.Result {
	t.Helper()
	view := viewIn(0)
	view.AsOf, view.Zone = temporal.At(instant(t, now)), instant(t, now).Location()
	results, err := query.Recall(t.Context(), g.Graph, view, req, models)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func episodesOf(results []query.Result) string {
	var ids []string
	for _, r := range results {
		ids = append(ids, r.Sources[0].Episode)
	}
	return strings.Join(ids, " ")
}

func TestQuestionsAreAnsweredByDate(t *testing.T) {
	g := diary(t,
		"2025-05-21|Mended the gate.",
		"2025-05-26|Decision: the shed gets a tin roof.",
		"2021-03-10|My canoe was fetched yesterday. Next: decide on a trailer.",
		"2025-05-19|Painted the fence.",
		"2025-04-02|We decided to keep bees.",
		"2025-06-30|A plan, not yet said.",
	)
	dismissive := reranker(func(texts []string) ([]float32, error) {
		return slices.Repeat([]float32{-12}, len(texts)), nil
	})
	for question, want := range map[string]string{
		"what did I do last week?":        "2025-05-21 2025-05-19",
		"what did I do yesterday?":        "2025-05-26",
		"what happened in April?":         "2025-04-02",
		"what have I done since May 20?":  "2025-05-26 2025-05-21",
		"what did I do on May 22?":        "",
		"Where did I leave off?":          "2025-05-26",
		"what's next?":                    "2025-05-26",
		"what have we worked on lately?":  "2025-05-26 2025-05-21 2025-05-19 2025-04-02 2021-03-10",
		"what did we decide on May 26?":   "2025-05-26 …",
		"what did we decide on April 2?":  "2025-04-02 …",
		"where did I leave off with bees": "2025-04-02",
	} {
		for _, models := range []query.Models{{}, {Reranker: dismissive}} {
			got := episodesOf(askAt(t, g, "2025-05-27T12:00:00Z", query.Request{Query: question}, models))
			if first, open := strings.CutSuffix(want, " …"); got != want && (!open || !strings.HasPrefix(got, first)) {
				t.Errorf("%q gives %q, want %q (reranked: %t)", question, got, want, models.Reranker != nil)
			}
		}
	}
}

func TestADayIsTheAskers(t *testing.T) {
	const early, late, plain = "2025-05-25T22:00:00Z", "2025-05-27T03:00:00Z", "2025-05-26"
	g := diary(t, early+"|Fed the hens.", late+"|Shut the coop.", plain+"|Bought straw.")
	req := query.Request{Query: "what did I do yesterday?"}
	for now, want := range map[string]string{
		"2025-05-27T20:00:00Z":      plain,
		"2025-05-27T20:00:00+09:00": plain + " " + early,
		"2025-05-27T20:00:00-07:00": late + " " + plain,
	} {
		if got := episodesOf(askAt(t, g, now, req, query.Models{})); got != want {
			t.Errorf("at %s, got %q, want %q", now, got, want)
		}
	}
	req.UTCOffset = new(-7 * 60)
	if got := episodesOf(askAt(t, g, "2025-05-27T20:00:00Z", req, query.Models{})); got != late+" "+plain {
		t.Errorf("with the asker's offset, got %q", got)
	}
}

func TestWhatIsNextShowsTheNextSteps(t *testing.T) {
	g := diary(t, "2025-05-26|"+strings.Repeat("- Sanded another long board for the north wall.\n", 12)+
		"\nNext steps:\n- Order the hinges.")
	got := askAt(t, g, "2026", query.Request{Query: "what is next?"}, query.Models{})
	if len(got) != 1 || !strings.Contains(got[0].Excerpt, "hinges") {
		t.Errorf("got %+v, want the hinges in the excerpt", got)
	}
}

func TestAPeriodInTheQuestionGivesTheValueThen(t *testing.T) {
	g := memory(t, said(2020, "", "billing|runs_on|Java 8"), said(2022, "", "billing|runs_on|Java 17"),
		said(2024, "", "billing|runs_on|Java 21"))
	for question, want := range map[string]string{
		"what did billing run on in April 2023?": "Java 17",
		"what did billing run on in 2021?":       "Java 8",
		"what did billing run on before 2024?":   "Java 17",
		"what does billing run on?":              "Java 21",
	} {
		got := texts(recall(t, g, 2025, query.Request{Query: question}))
		if len(got) == 0 || !strings.HasSuffix(got[0], want) {
			t.Errorf("%q gives %q, want %s first", question, got, want)
		}
	}
}

func TestTheLaterOfTwoRivalsComesFirst(t *testing.T) {
	for _, tt := range []struct {
		question, old, later, first string
		marked                      bool
	}{
		{"who keeps the key?", "The key is kept by Ola.", "The key is kept by Maria del Carmen Ruiz.", "2021", true},
		{"who painted the barn?", "The barn was painted by Ola.", "The barn was painted by the Lind twins.", "2021", true},
		{"do backups run at night?", "Backups run at night.", "Backups no longer run at night.", "2021", true},
		{"how many tests are there now?", "All 40 tests pass.", "Tidied up; 3 new tests, 52 in total.", "2021", true},
		{"how many tests are there now?", "All 40 tests pass.", "Added 3 tests, which all pass.", "2020", false},
		{"who kept the key before?", "The key is kept by Ola.", "The key is kept by Maria del Carmen Ruiz.", "2020", false},
		{"who kept the key in 2020?", "The key is kept by Ola.", "The key is kept by Maria.", "2020", false},
		{"what did Ola paint?", "The barn was painted by Ola.", "The long north fence was painted by Ola.", "2020", false},
		{"what are the house rules?", "House rule: no shoes.", "House rule: no cats.", "2021", false},
	} {
		g := diary(t, "2021|"+tt.later, "2020|"+tt.old)
		got := askAt(t, g, "2025", query.Request{Query: tt.question}, query.Models{})
		marked := slices.ContainsFunc(got, func(r query.Result) bool { return r.Outdated && r.OvertakenBy == got[0].ID })
		if !strings.HasPrefix(episodesOf(got), tt.first) || marked != tt.marked || got[0].Outdated {
			t.Errorf("%q gives %q, marked: %t; want %s first, marked: %t",
				tt.question, texts(got), marked, tt.first, tt.marked)
		}
	}
}
