package rules

import (
	"strings"
	"testing"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

// converse reads turns that are written as "speaker> text", with " || " between them.
func converse(t *testing.T, script string) extract.Proposal {
	t.Helper()
	episode := graph.Episode{At: said}
	for turn := range strings.SplitSeq(script, " || ") {
		speaker, text, _ := strings.Cut(turn, "> ")
		episode.Turns = append(episode.Turns, graph.Turn{Speaker: speaker, Text: text})
	}
	proposal, err := New().Propose(t.Context(), extract.Input{Episode: episode})
	if err != nil {
		t.Fatal(err)
	}
	return proposal
}

func TestDoubts(t *testing.T) {
	for script, want := range map[string]string{
		"assistant> I replaced Solr with typesense in `src/find.ts`.": "Solr",
		"assistant> Ported the nine specs from Mocha to Ava.":         "Mocha",
		"assistant> I ran `cargo remove serde_cbor` and it builds.":   "serde_cbor",
		"user> ditch Solr, let's do typesense instead":                "Solr",
		"user> Let's drop Bower.":                                     "Bower",
		"user> We are moving off Heroku.":                             "Heroku",
		"user> yarn remove mocha":                                     "mocha",
		"tool> Bash: cd web && npm uninstall -D mocha chai@4 2>&1":    "mocha chai",

		"tool> Bash: pip uninstall -y httpx || tool> Bash: pip install httpx==0.27": "",
		"tool> Bash: grep -r 'x' npm remove mocha":                                  "",
		"assistant> You could run `npm uninstall mocha`.":                           "",
		"assistant> I'll replace Solr with Typesense.":                              "",
		"assistant> I dropped Solr. || user> No, undo that.":                        "",
		"user> Don't remove Mocha.":                                                 "",
		"user> Should we drop Mocha?":                                               "",
		"user> We plan to remove Mocha.":                                            "",
		"user> I removed Redis from the README.":                                    "",
		"user> I removed Redis from the worker.":                                    "Redis",
		"user> Removed the Mocha badge from the site.":                              "",
		"user> On staging we replaced Solr with Typesense.":                         "",
	} {
		var got []string
		for _, d := range converse(t, script).Doubts {
			if got = append(got, d.Name); !strings.Contains(script, d.Quote) {
				t.Errorf("%q is not in %q", d.Quote, script)
			}
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%s: doubts %q, want %q", script, got, want)
		}
	}
}

func TestWhatIsNotAssertedGivesNothing(t *testing.T) {
	const change = "moved the ledger from Solr to Typesense"
	for _, script := range []string{
		"user> On a branch we " + change + ".",
		"user> In Odile's repo we " + change + ".",
		"user> For the unit tests only, we " + change + ".",
		"user> We " + change + " for ten minutes.",
		"user> We " + change + " in a scratch container.",
		"user> While profiling, the ledger listens on port 6060.",
		"user> Say we " + change + ".",
		"user> The wiki says that we " + change + ".",
		"user> Quillon moved their search from Solr to Typesense.",
		"user> We " + change + ". It was slower. I threw it all away.",
		"user> Success criteria:\n- The ledger no longer uses Solr.",
		"user> Reply to this message:\n\nHello! I moved to Graz.",
		"user> Odile: I moved to Graz.",
		"user> Make up a sample log line. || assistant> We " + change + ".",
		"assistant> I " + change + ". || user> Undo that.",
		"assistant> I'm using Read to open it. I switched from Read to Edit.",
		"user> I switched from Vim to Firefox to read the page.",
		"user> The pointer went from Start to End. Energy: High -> Low.",
		"user> That answer depends on Luck.",
		"user> The ledger does not only use Solr.",
	} {
		if p := converse(t, script); len(p.Claims)+len(p.Doubts) > 0 {
			t.Errorf("%q gives %q and doubts %v", script, describe(p.Claims), p.Doubts)
		}
	}
}

func TestAClaimOfTheGrammarTakesTheMarkedWords(t *testing.T) {
	const text = "We chose Typesense because it is small."
	claims := converse(t, "user> "+text).Claims
	if describe(claims) != "project uses Typesense" || claims[0].Statement != text || claims[0].Kind != graph.Decision {
		t.Errorf("got %+v", claims)
	}
}

func TestNoFactIsLeftOutInSilence(t *testing.T) {
	const many = 12_000
	if got := len(propose(t, "", strings.Repeat("The ledger uses Solr.\n", many))); got != many {
		t.Errorf("got %d claims, want %d", got, many)
	}
	list := "Ab" + strings.Repeat(", Ab", 90) + " and Ab"
	flood := graph.Episode{Text: strings.Repeat("The "+list+" use Solr"+strings.Repeat(", Solr", 60)+" and Solr.\n", 20)}
	if _, err := New().Propose(t.Context(), extract.Input{Episode: flood}); err == nil ||
		!strings.Contains(err.Error(), "split it") {
		t.Errorf("a flood of claims gave the error %v", err)
	}
}
