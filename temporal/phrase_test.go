package temporal

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var aWednesday = time.Date(2025, 3, 12, 10, 0, 0, 0, time.UTC)

// markPhrases returns text with each phrase as [words|cue date].
func markPhrases(text string, said time.Time) string {
	var out strings.Builder
	at := 0
	for _, p := range FindPhrases(text, said) {
		reading := strings.TrimSpace(fmt.Sprint(cueNames[p.Cue]+" ", p.Date, p.Through))
		fmt.Fprintf(&out, "%s[%s|%s]", text[at:p.Start], text[p.Start:p.End], reading)
		at = p.End
	}
	return out.String() + text[at:]
}

func unmarkPhrases(marked string) string {
	var out strings.Builder
	for part := range strings.SplitSeq(marked, "]") {
		words, _, _ := strings.Cut(part, "|")
		out.WriteString(strings.Replace(words, "[", "", 1))
	}
	return out.String()
}

var phraseCases = []string{
	"[Yesterday|on 2025-03-11], we shipped; [this morning|on 2025-03-12] it broke.",
	"[last night|on 2025-03-11], [tomorrow morning|on 2025-03-13], [the day before yesterday|on 2025-03-10]",
	"[last Friday|on 2025-03-07], [last Wednesday|on 2025-03-05], [next Monday|on 2025-03-17]",
	"[last week|on 2025-W10], [next week|on 2025-W12], [last month|on 2025-02], [last year|on 2024]",
	"[last weekend|on 2025-03-08], [last March|on 2024-03], [next May|on 2025-05], [last quarter|on 2024-Q4]",
	"[two weeks ago|on 2025-02-26], [a few days ago|on 2025-03-09], [a couple of months ago|on 2025-01]",
	"[about 3 years ago|on 2022], [an hour ago|on 2025-03-12T09:00:00Z], [twenty-five years ago|on 2000]",
	"We moved [in March|on 2025-03], or [in June|on 2024-06].",
	"We will move [in June|on 2025-06]. [On Friday|on 2025-03-14] I'll call. We met [on Friday|on 2025-03-07].",
	"[On Friday|on 2025-03-14], we will ship. We are migrating [in June|on 2025-06].",
	"We planned the move [in January|on 2025-01]. It failed due to load [on Monday|on 2025-03-10].",
	"[Back in 2019|on 2019] we began. Here [since 2021|since 2021]. [In 2019|on 2019] engineers left.",
	"Frozen [until Friday|until 2025-03-14], or [through the end of June|until 2025-06].",
	"Blocked [until January|until 2026-01]. She worked there [until January|until 2025-01].",
	"Valid [until the end of the year|until 2025]. Done [at the end of 2024|on 2024-12].",
	"It opens [on 1 March 2090|on 2090-03-01], not [on Friday, March 3rd, 2090|on 2090-03-03].",
	"[from 2015 to 2019|from 2015 2019], [between 2001 and 2003|from 2001 2003], [in 2015–2019|from 2015 2019]",
	"[from March to May 2019|from 2019-03 2019-05], [from 3 to 7 June 2024|from 2024-06-03 2024-06-07]",
	"[from November 2023 until February|from 2023-11 2024-02]",
	"I've lived here [for 3 years|since 2022]. It has been down [for two days now|since 2025-03-10].",
	"[over the past two weeks|since 2025-02-26]; away [for the next 3 days|until 2025-03-15]",
	"We will ship [in two weeks|on 2025-03-26]. Off [for the rest of the week|until 2025-W11].",
	"[As of 2025-01-05|from 2025-01-05] it holds ([2024-12-01 14:30 UTC|on 2024-12-01T14:30:00Z]).",
	"What happened [in May 2023|on 2023-05]? And [the week before 9 June|on 2024-W22]?",
	"[the Friday before 9 June, 2023|on 2023-06-02], [two days after Jan. 5, 2024|on 2024-01-07]",
	"[before Q3 2024|before 2024-Q3], [in mid-2020|on 2020], [in the summer of 2021|on 2021]",
	"Who owned it [in the first week of May 2023|on 2023-05]?",
	"Né à Zürich [in 1984|on 1984].",

	"Change the port to 2024. We run Windows Server 2019 in room 2021, ticket #2020, version 2024.1.2.",
	"It listens on 2024. We raised the limit from 2000 to 2048. It fails after 2000 requests, in 1500 ms.",
	"Scaled from 2000 to 5000. See logs/2024-03-01.txt and API version 2023-06-01.",
	"This may fail, and these 3 may too. Reviewed by Jan. A note from April. We march on.",
	"We keep logs for 30 days. I lived there for three years. It built in two minutes.",
	"The last week of the trip, my last year at school, on 31 November 2024, on 01/02/2024.",
	"It is named after June. I believe in May Chen. Backups run on Fridays, and every week on Monday.",
}

func TestFindPhrases(t *testing.T) {
	for _, want := range phraseCases {
		if got := markPhrases(unmarkPhrases(want), aWednesday); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestARelativeDayStartsAtLocalMidnight(t *testing.T) {
	said := time.Date(2025, 3, 10, 23, 30, 0, 0, time.FixedZone("", -8*3600))
	d := FindPhrases("yesterday", said)[0].Date
	if got := d.Start().String(); got != "2025-03-09T08:00:00Z" {
		t.Errorf("yesterday starts at %s", got)
	}
	checkDateSurvivesText(t, d)
}

func TestUndatedTextHasOnlyAbsoluteDates(t *testing.T) {
	const want = "yesterday, in March, for the next week, [since 2021|since 2021]"
	if got := markPhrases(unmarkPhrases(want), time.Time{}); got != want {
		t.Errorf("got %s", got)
	}
}

func FuzzFindPhrases(f *testing.F) {
	for _, marked := range phraseCases {
		f.Add(unmarkPhrases(marked), int8(22))
	}
	f.Fuzz(func(t *testing.T, text string, quarterHours int8) {
		at := 0
		for _, p := range FindPhrases(text, aWednesday.In(time.FixedZone("", int(quarterHours)%57*900))) {
			if p.Start < at || p.End <= p.Start || p.End > len(text) || p.Date.IsZero() {
				t.Fatalf("%+v is out of place in %q", p, text)
			}
			at = p.End
			checkDateSurvivesText(t, p.Date)
			checkDateSurvivesText(t, p.Through)
		}
	})
}

func BenchmarkFindPhrases(b *testing.B) {
	const text = "Yesterday we upgraded the billing service to Java 21, and Priya will own it until the end of June."
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		FindPhrases(text, aWednesday)
	}
}

var cueNames = [...]string{"on", "since", "from", "until", "before", "after"}
