package prose_test

import (
	"strings"
	"testing"

	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

func texts(sentences []prose.Sentence) string {
	var all []string
	for _, s := range sentences {
		all = append(all, s.Text)
	}
	return strings.Join(all, " | ")
}

func TestSentencesAreTheWritersOwn(t *testing.T) {
	wide := "This line is long enough that an editor would have broken it just"
	for _, test := range []struct{ name, text, want string }{
		{"lists", "# Title\n- One. Two.\n1. Three\r\n", "One. | Two. | Three"},
		{"wrapped", wide + "\nHere.", wide + "\nHere."},
		{"not wrapped", wide + "\n- item", wide + " | item"},
		{"code", "A.\n```\nB.\n```\n<!--\nC.\n-->\nRun `f(...) . g` now.", "A. | Run `f(...) . g` now."},
		{"quoted", "> A.\n\nShe sang \"Do. Re. Mi.\" Mine.\n~~Fa. So.~~", "Mine."},
		{"mail", "Answer this mail:\n\nI moved.\n\nI quit.\n# Later\nMine.", "Answer this mail: | Mine."},
		{"letterhead", "Look.\n\nSubject: news\nI moved.", "Look."},
		{"pointed at", "what is wrong with this?\n\nI moved.", "what is wrong with this?"},
		{"passed on", "Ana wrote: I moved. I quit.\n\nMine.", "Mine."},
		{"chat", "[10:02] Ana: I moved.\nMine.", "Mine."},
		{"examples", "Examples:\n- A.\n- B.\n\nMine.", "Examples: | Mine."},
		{"own account", "Here is what I did today:\n\nA.", "Here is what I did today: | A."},
		{"list from a document", "Fixes from the ticket:\n- A.", "Fixes from the ticket: | A."},
		{"stop at the end of code", "`f(...)` runs twice.", "`f(...)` runs twice."},
		{"lapsed section", "# A\n- Decision: a.\n- Status: **superseded** by B\n# B\nDecision: b.", "Decision: b."},
		{"lapsed record", "# A\n## Status\nDeprecated\n## Decision\nA.", ""},
		{"status of another thing", "# API\nStatus: deprecated\n# B\nDecision: b.", "Status: deprecated | Decision: b."},
		{"status of the work", "Status: Reverted the cache.\nDecision: b.", "Status: Reverted the cache. | Decision: b."},
		{"lead of code", "The message was:\n```\nx\n```\nMine.", "The message was: | Mine."},
	} {
		if got := texts(prose.Sentences(test.text)); got != test.want {
			t.Errorf("%s:\n got: %q\nwant: %q", test.name, got, test.want)
		}
	}
}

func TestAnInventedReplyHasNoSentences(t *testing.T) {
	for prompt, want := range map[string]string{
		"Write a sample commit message.": "", "Please translate the next line": "", "Write the migration.": "Done.",
	} {
		turns := prose.Turns(graph.Episode{Turns: []graph.Turn{
			{Speaker: graph.SpeakerUser, Text: prompt}, {Speaker: graph.SpeakerAssistant, Text: "Done."},
		}})
		if got := texts(turns[1].Sentences); got != want {
			t.Errorf("after %q: got %q, want %q", prompt, got, want)
		}
	}
}

func TestPlansAreKnownByWhatTheyStandUnder(t *testing.T) {
	for text, want := range map[string]bool{
		"## Roadmap\nA.": true, "To do:\n\n- A.\n- B.": true, "Idea: a.": true, "- [ ] A": true,
		"- Options:\n  - A.": true, "- Options:\n  - A.\n- B.": false, "## Next.js and PLAN.md\nA.": false,
		"To do:\n- A.\n\nB.": false, "## Roadmap\n## Done\nA.": false,
	} {
		sentences := prose.Sentences(text)
		if got := sentences[len(sentences)-1].IsPlanned(); got != want {
			t.Errorf("the last sentence of %q: planned is %v, want %v", text, got, want)
		}
	}
}

func TestCuesAreWholeWordsOutsideQuotes(t *testing.T) {
	cues := prose.NewCues(`^ dont ever|instead $`)
	for text, want := range map[string]bool{
		"**Don’t ever** push.": true, "Do this instead.": true,
		"I don't ever push.": false, "Don't everything.": false, "Type `x instead`": false,
	} {
		if got := prose.WordsOf(text).Has(cues); got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("# A\n**Why**: b. \"c. d\"\n  - `e. f`\n\n```\ng")
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range prose.Sentences(text) {
			if s.Text == "" || s.Start < end || !strings.HasPrefix(text[s.Start:], s.Text) {
				t.Fatalf("%q is not at %d, after %d", s.Text, s.Start, end)
			}
			end = s.Start + len(s.Text)
			s.Label()
		}
	})
}
