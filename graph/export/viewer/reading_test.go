package viewer_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

func TestItOpensOnTheProject(t *testing.T) {
	inBoth(t, sampleMemory(t), func(b browser) {
		b.until(`$("h1").textContent === "atlas"`)
		b.seesUnder("Where work stopped", "Upgrade", "2025-06-02", "Two tests are flaky.", "Drop the poller.")
		b.seesUnder("Sessions", "First deploy", "Built the tracker.")
		b.seesUnder("Decisions in force", "webhooks, since polling used up its calls")
		b.seesUnder("Changed lately", "Atlas runs on Python 3.12", "replaced Python 3.9", "The tracker polls GitHub.")

		b.follow("at=2025-03")
		b.seesUnder("Where work stopped", "Built the tracker.")
		b.seesUnder("Decisions in force", "The tracker polls GitHub.")
		b.follow("known=2020")
		b.sees("h1", "Nothing known here")
	})
}

func TestNotesAloneAreShown(t *testing.T) {
	inBoth(t, memoryOf(t, `{"at": "2025-01-01", "text": "Lunch was late."}`), func(b browser) {
		b.seesUnder("Where work stopped", "Lunch was late.")
	})
	inBoth(t, memoryOf(t), func(b browser) { b.sees("pre", "yore remember") })
}

func TestAnotherProjectIsChosenByName(t *testing.T) {
	b := openBrowser(t, served(t, memoryOf(t, `{"scope": "project:example.com/made-up/ledger", "text": "Closed the books."}`)))
	b.click(".chip", "ledger")
	b.seesUnder("Where work stopped", "Closed the books.")
	b.until(`$("#project").selectedOptions[0].textContent === "ledger"`)
}

func TestAResultOpensInItsSurroundingsAndThenWhole(t *testing.T) {
	inBoth(t, sampleMemory(t), func(b browser) {
		b.press("/throttled\r")
		b.sees(".passage .meta", "2025-02-03", "DEVLOG.md")
		b.sees(".passage li strong mark", "Throttling")
		b.sees(".passage td", "free")
		b.click(".passage h3 a", "Tracker")
		b.sees(".piece.focus mark", "Throttling")
		b.sees(".piece", "Memcached in front")
		b.lacks(".piece", "None at all")
		b.click("a", "Open the whole session")
		b.sees(".piece", "None at all")
		b.seesUnder("Facts that it gave", "The tracker polls GitHub.", "tracker uses Memcached")
	})
}

func TestResultsAreReachedByKeyboard(t *testing.T) {
	var notes []string
	for i := range 12 {
		notes = append(notes, fmt.Sprintf(`{"at": "2025-01-%02d", "text": "Lunch number %d was %s."}`, i+1, i, strings.Repeat(fmt.Sprint("slow", i, " "), 50)))
	}
	b := openBrowser(t, served(t, memoryOf(t, notes...)))
	b.press("/lunch\r")
	b.sees(".passage", "Lunch")
	b.press(kb.PageDown)
	b.until(`scrollY > 300`)
	b.press("\t")
	b.until(`document.activeElement.closest(".passage")`)
	b.press("\r")
	b.sees(".piece", "Lunch")
}

func TestAQuestionWithADateGetsTheValueOfThen(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#q=what did Atlas run on in April 2025?")
	b.until(`$(".fact").textContent.includes("Python 3.9")`)
}

// TestTheExportReadsAsTheServedPage compares the words of each page, less what only a server can offer.
func TestTheExportReadsAsTheServedPage(t *testing.T) {
	m := sampleMemory(t)
	pages := []string{"", "at=2025-03", "panel=sessions", "panel=decisions", "panel=changes&from=2025&to=2025", "panel=graph"}
	facts, err := ops.Facts.Call(t.Context(), m, ops.View{All: true}, graph.Filter{})
	check(t, err)
	for _, f := range facts {
		pages = append(pages, "fact="+f.ID, "session="+url.QueryEscape(f.Sources[0].Episode))
	}
	wordsAt := func(address string) (texts []string) {
		b := openBrowser(t, address+"#panel=changes")
		for _, page := range pages {
			b.follow(page)
			texts = append(texts, value[string](b, `having("h2", "Wrong?")?.parentNode.remove(),
				$$("#view button").forEach(e => e.remove()), $("#view").innerText.replace(/\s+/g, " ")`))
		}
		return texts
	}
	want := wordsAt(served(t, m))
	if diff := cmp.Diff(want, wordsAt(exported(t, m))); diff != "" {
		t.Errorf("(-served +exported):\n%s", diff)
	}
	all := strings.Join(want, "\n")
	if !strings.Contains(all, "It ended on 2025-06-02: DEVLOG.md says") || strings.Contains(all, "~") {
		t.Errorf("a receipt should give its reason, and name files without their digests:\n%s", all)
	}
}

func TestPassagesAreExportedOnlyWhenAskedFor(t *testing.T) {
	m := sampleMemory(t)
	_, err := m.Remember(t.Context(), graph.Episode{Text: "None at all for breakfast."}, ops.WriteOptions{})
	check(t, err)
	for _, in := range []ops.ExportIn{{}, {Around: "Atlas"}} {
		address := exportedAs(t, m, in)
		page, err := os.ReadFile(strings.TrimPrefix(address, "file://"))
		check(t, err)
		if strings.Contains(string(page), "None at all") || in.Around != "" && strings.Contains(string(page), "webhooks") {
			t.Errorf("%+v holds more than it should", in)
		}
		b := openBrowser(t, address+"#q=Atlas&at=2025-03")
		b.sees(".callout", "--passages")
		b.click(".fact a", "Python 3.9")
		b.seesUnder("Ended by", "We upgraded Atlas to Python 3.12")
	}
}

func TestTextStaysText(t *testing.T) {
	text := markup + " __init__.py [link](javascript:alert(1)) ![picture](http://127.0.0.1:1/x.png) <b>bold</b>"
	episode, err := json.Marshal(graph.Episode{ID: markup, Title: markup, Text: "Harbour " + text, Facts: []graph.Claim{
		{Subject: "harbour", Predicate: "shows", Object: markup, Statement: "Harbour " + text, Kind: graph.Decision},
	}})
	check(t, err)
	inBoth(t, memoryOf(t, string(episode)), func(b browser) {
		isClean := func() {
			b.sees("#view", markup+" __init__.py")
			b.until(`document.scripts.length === 2 && !$("img, #view b") && $$("a").every(a => a.getAttribute("href")[0] === "#")`)
		}
		isClean()
		for _, page := range []string{"q=harbour", "session=" + url.QueryEscape(markup), "entity=" + url.QueryEscape(markup)} {
			b.follow(page)
			isClean()
		}
		b.click(".fact a", "Harbour")
		b.sees("h1", "Harbour")
		isClean()
	})
}

func TestAtPhoneWidth(t *testing.T) {
	b := openSized(t, served(t, sampleMemory(t)), 390, 800)
	for _, page := range []string{"panel=sessions", "q=throttled", "panel=changes", "panel=review", "", "entity=Atlas"} {
		b.follow(page + "&at=2025-03-09T10:30:00Z&known=2030-01-02T03:04:05Z")
		b.until(`document.documentElement.scrollWidth <= innerWidth && $$("#tabs a, footer input").every(e =>
			e.getBoundingClientRect().right <= innerWidth)`)
	}
	b.until(`$("#at-text").value === "2025-03-09 10:30" && $("#at-text").scrollWidth <= $("#at-text").clientWidth`)
	b.until(`["Atlas", "Python 3.9", "Noor"].every(name => $("#graph").picture.labels.some(label => label.text === name))`)
}
