package viewer_test

import (
	"context"
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/yore/yore/internal/ops"
)

func port(at time.Time, number int) string {
	return fmt.Sprintf(`{"at": %q, "facts": [{"subject": "api", "predicate": "listens_on", "object": "%d"}]}`,
		at.Format(time.RFC3339Nano), number)
}

func TestALongHistoryHidesNothing(t *testing.T) {
	lines := []string{`{"at": "2024-01-01", "facts": [{"subject": "Ann", "predicate": "owns", "object": "api"}]}`}
	for i := range 75 {
		lines = append(lines, port(time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC), 8000+i))
	}
	inBoth(t, memoryOf(t, lines...), func(b browser) {
		for at, number := range map[string]string{"": "8074", "2024-01-03": "8002"} {
			b.follow("entity=api&at=" + at)
			b.seesUnder("True at this time · 2", "Ann owns api", "api listens on "+number)
			b.lineIs(number, "current")
			b.lineIs("api", "current")
		}
		b.click("button", "Show more")
		b.until(`$$(".fact").length === 76`)
	})
}

func TestAPanelFollowsPlay(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#entity=Atlas")
	b.seesUnder("True at this time", "Python 3.12")
	b.press("p")
	b.until(`$("#play").ariaPressed === "true" && having(".fact.current", "Python 3.9") && having(".fact.upcoming", "Python 3.12")`)
	b.until(`($("#at").value = $("#at").max, $("#at").dispatchEvent(new Event("input")))`)
	b.until(`$("#play").ariaPressed === "false" && location.hash === "#entity=Atlas"`)
	b.lineIs("Python 3.9", "deprecated")
}

// TestDatesAreReadAsTheCommandLineReadsThem gives the api a port that holds only in the last second of each date.
func TestDatesAreReadAsTheCommandLineReadsThem(t *testing.T) {
	dates := []string{"2023", "2024-02", "2024-Q2", "2024-07-09", "2024-08-01T10:00:00+02:00", "2024-08-05 10:00", "2024-W40", "yesterday"}
	const inNumbers = 6 // an exported file reads only these
	var lines []string
	for i, text := range dates {
		date, err := ops.ParseDate(text)
		check(t, err)
		last := date.Last().Time()
		lines = append(lines, port(last.Add(-time.Second), 1000+i), port(last.Add(time.Millisecond), 9999))
	}
	inBoth(t, memoryOf(t, lines...), func(b browser) {
		isFile := value[bool](b, `location.protocol === "file:"`)
		for i, text := range dates {
			if b.follow("entity=api&at=" + url.QueryEscape(text)); isFile && i >= inNumbers {
				b.sees("[role=alert]", text)
			} else {
				b.seesUnder("True at this time · 1", fmt.Sprint("listens on ", 1000+i))
			}
		}
		for _, text := range []string{"spring", "2024-02-30", "2024-13"} {
			b.follow("at=" + text)
			b.sees("[role=alert]", text)
		}
	})
}

func TestADateCanBeTyped(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#entity=Atlas")
	b.press("dspring\r")
	b.sees("#notice", "spring")
	b.until(`($("#at-text").select(), $("#at-text").ariaInvalid === "true")`)
	b.press("2025-04\r")
	b.until(`location.hash.includes("at=2025-04")`)
	b.seesUnder("True at this time", "Python 3.9")
}

func TestChangesOfOneDay(t *testing.T) {
	noon := time.Date(2025, 6, 2, 12, 0, 0, 0, time.UTC)
	inBoth(t, memoryOf(t, port(noon, 80), port(noon.Add(time.Hour), 81)), func(b browser) {
		b.follow("panel=changes&from=2025-06-02&to=2025-06-02")
		b.seesUnder("Ended · 1", "listens on 80")
		b.seesUnder("Began · 2", "listens on 80", "listens on 81")
		b.submit("[name=from]", "2025-06-03")
		b.sees("#view", "Put the earlier date first")
		b.submit("[name=to]", "summer")
		b.sees("[role=alert]", "summer")
	})
}

func TestDaysAreTheReadersOwn(t *testing.T) {
	m := memoryOf(t, given("2025-03-09T20:00:00Z", "api", "uses", "Redis"), given("2025-03-10", "api", "uses", "Kafka"))
	b := openBrowser(t, served(t, m))
	for zone, days := range map[string][2]int{"Asia/Tokyo": {0, 2}, "America/Denver": {1, 1}} {
		b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			_, err := cdp.Call(ctx, target, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone})
			return err
		}))
		for i, day := range []string{"2025-03-09", "2025-03-10"} {
			b.follow("panel=changes&from=" + day + "&to=" + day)
			b.until(`$$(".fact").length === %d && $$(".fact").every(e => e.textContent.includes(%q))`, days[i], day)
		}
	}
}
