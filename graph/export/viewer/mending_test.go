package viewer_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/capture"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
)

func given(at, subject, predicate, object string) string {
	return fmt.Sprintf(`{"at": %q, "facts": [{"subject": %q, "predicate": %q, "object": %q}]}`, at, subject, predicate, object)
}

func TestARetractedFactSaysSoAndIsRestoredFromItsReceipt(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#entity=Noor")
	b.click(".fact a", "Noor owns")
	b.click("button", "Retract")
	b.sees("#notice", "Retracted.")
	b.click("#tabs a", "Project")
	b.sees("h1", "atlas")
	b.until(`(history.back(), true)`)
	b.sees(".badge", "retracted")
	b.lineIs("Atlas", "")
	b.lacks("button", "Retract")

	b.clickIn(".change", "Retracted “Noor owns Atlas”", "Undo")
	b.sees(".badge", "current")
	b.lineIs("Atlas", "current")
}

func TestACorrectionIsUndoneFromMyChanges(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#entity=Atlas")
	b.click(".fact a", "Python 3.12")
	b.submit("[placeholder='The right value']", "Python 3.13")
	b.seesUnder("True at this time", "Python 3.13")
	b.click("#tabs a", "My changes")
	b.clickIn(".change", "to “Atlas runs on Python 3.13”", "Undo")
	b.sees(".badge", "no longer in force")
	b.follow("entity=Atlas")
	b.seesUnder("True at this time", "Python 3.12")
	b.lacks(".fact", "Python 3.13")
}

func TestReviewTakesOneAnswerAtATimeAndGivesItBack(t *testing.T) {
	var lines []string
	for _, object := range []string{"Chef", "Puppet", "Salt"} {
		lines = append(lines, `{"facts": [{"subject": "atlas", "predicate": "uses", "object": "`+object+`", "doubtful": true}]}`)
	}
	b := openBrowser(t, served(t, memoryOf(t, lines...))+"#panel=review")
	b.sees("#view", "3 proposals")
	at := value[[2]float64](b, `{ const box = having("button", "Dismiss").getBoundingClientRect(); [box.x + 9, box.y + 9] }`)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.sees("#view", "2 proposals") // a slow hand's second click falls on the next item
	b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.click("#tabs a", "My changes")
	b.until(`settled() && $$(".change").length === 1`)
	b.clickIn(".change", "Dismissed the proposal to confirm: atlas uses", "Undo")
	b.sees("#notice", "Undone.")

	b.click("#tabs a", "Review")
	b.sees("#view", "3 proposals")
	b.clickIn(".item", "Salt", "Accept")
	b.sees("#view", "2 proposals")
	b.click("#notice button", "Undo")
	b.sees("#view", "3 proposals")
}

func TestADoubtIsAnsweredOnItsFact(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#entity=tracker")
	b.sees(".fact .badge", "doubted")
	b.click(".fact a", "Memcached")
	b.seesUnder("Is this still true?", "Got rid of the Memcached box")
	b.click("button", "Still true")
	b.lacks(".badge", "doubted")
	b.clickIn(".change", "Dismissed the proposal to end: tracker uses Memcached", "Undo")
	b.click("button", "It has ended")
	b.sees(".badge", "ended")
	b.clickIn(".change", "Ended “tracker uses Memcached”", "Undo")
	b.sees(".badge", "doubted")
}

func TestAVerdictIsConfirmedOrUndone(t *testing.T) {
	b := openBrowser(t, served(t, sampleMemory(t))+"#panel=review")
	b.sees(".verdict", "The tracker polls GitHub.", "now waits for webhooks")
	b.clickIn(".verdict", "", "Confirm")
	b.lacks(".verdict", "")
	b.click("#notice button", "Undo")
	b.click(".verdict a", "The tracker polls GitHub.")
	b.sees(".badge", "ended")
	b.clickIn(".verdict", "", "Wrong")
	b.sees(".badge", "current")
	b.clickIn(".change", "Overturned", "Undo")
	b.sees(".badge", "ended")
}

func TestAMergeIsPreviewed(t *testing.T) {
	m := memoryOf(t, given("2024-01-01", "proxy", "listens_on", "80"), given("2024-02-01", "gateway", "listens_on", "443"))
	b := openBrowser(t, served(t, m)+"#entity=proxy")
	b.submit("[placeholder='The name to keep']", "gatewya")
	b.sees("#preview", "No fact names “gatewya”")
	b.click("#preview .chip", "gateway")
	b.sees("#preview", "would retire 1 fact", "listens on 80")
	b.seesUnder("True at this time · 1", "proxy listens on 80")
	b.click("#preview button", "Merge")
	b.sees("h1", "gateway")

	for _, address := range []string{exported(t, m), served(t, m)} {
		b = openBrowser(t, address+"#entity=proxy")
		b.sees("h1", "gateway")
		b.seesUnder("True at this time · 1", "gateway listens on 443")
	}
	b.clickIn(".change", "Merged “proxy” into “gateway”", "Undo")
	b.seesUnder("True at this time · 1", "proxy listens on 80")
}

func TestWhatTheAgentWasToldCanBeForgotten(t *testing.T) {
	const prompt = "Who owns Atlas?"
	m, session := sampleMemory(t), capture.Session{Host: "openclaw", ID: "s"}
	_, err := m.Remind(t.Context(), ops.View{}, session, prompt)
	check(t, err)
	_, err = m.Stop(t.Context(), capture.Stop{Host: session.Host, Session: session.ID, Messages: []byte(
		`[{"role": "user", "content": "` + prompt + `"}, {"role": "assistant", "content": "She does."}]`)})
	check(t, err)
	_, err = m.Remember(t.Context(), graph.Episode{Text: "Tuned the worker.\n\nNext: Drop the poller."}, ops.WriteOptions{})
	check(t, err)
	_, err = m.Brief(t.Context(), ops.View{}, capture.Session{Host: "codex", ID: "t"}, false)
	check(t, err)

	b := openBrowser(t, served(t, m)+"#panel=told")
	b.until(`$$(".card h3").map(e => e.textContent).join() === "At the start of a session,“%s”"`, prompt)
	b.sees(".card:first-of-type li", "Next: Drop the poller.")
	b.clickIn(".card:last-of-type li", "Noor owns Atlas", "Forget")
	b.sees(".card:last-of-type .badge", "forgotten")
	if facts, err := ops.Facts.Call(t.Context(), m, ops.View{}, graph.Filter{Entity: "Noor"}); err != nil || len(facts) != 0 {
		t.Errorf("after it was forgotten: %v, %v", facts, err)
	}
}

func TestAConversationIsReadAndForgottenWhole(t *testing.T) {
	b := openBrowser(t, served(t, memoryOf(t,
		`{"id": "x1", "at": "2025-01-01", "turns": [{"speaker": "user", "text": "Why is it slow?"}]}`,
		`{"id": "x2", "at": "2025-01-02", "after": "x1", "turns": [{"speaker": "assistant", "text": "It polls."}]}`)))
	b.click(".lead a", "Why is it slow?")
	b.sees(".piece", "You", "Agent", "It polls.")
	b.click("button", "Forget this")
	b.sees(".change", "Retracted all of “Why is it slow?”")
	b.follow("")
	b.sees("h1", "Nothing remembered yet")
	b.follow("session=x1")
	b.sees("h1", "Forgotten")
	b.clickIn(".change", "Retracted", "Undo")
	b.sees(".piece", "It polls.")
}

func TestTokens(t *testing.T) {
	const token = "a-made-up-token-for-this-test"
	address := servedWithToken(t, sampleMemory(t), token)
	b := openBrowser(t, address)
	b.submit("[type=password]", "wrong ✗")
	b.sees("[role=alert]", "not accepted")
	b.submit("[type=password]", token)
	b.sees("h1", "atlas")

	b = openBrowser(t, address+"#token="+token+"&entity=Noor")
	b.sees("h1", "Noor")
	b.until(`location.hash === "#entity=Noor"`)
}

func TestAFailedSaveIsToldPlainly(t *testing.T) {
	target, err := url.Parse(served(t, sampleMemory(t)))
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/retract" {
			http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(gateway.Close)
	b := openBrowser(t, gateway.URL+"#entity=Noor")
	b.click(".fact a", "Noor owns")
	b.click("button", "Retract")
	b.sees("#notice", "502", "may not have been saved")
	b.sees(".badge", "current")
}

func TestAPersonMendsTheirOwnMemory(t *testing.T) {
	m := memory.Open(testenv.Postgres(t), ops.Options{Stateless: true, Extractor: ops.Rules, Embedder: ops.NoModel})
	t.Cleanup(func() { check(t, m.Close()) })
	store, err := m.Store("a test")
	check(t, err)
	var token string
	for holder, text := range map[string]string{"ana": "Priya owns billing.", "bo": "Noor owns search."} {
		_, secret, err := store.IssueToken(t.Context(), graph.Grant{Holder: holder})
		check(t, err)
		own, _, err := m.As(t.Context(), secret)
		check(t, err)
		_, err = own.Remember(t.Context(), graph.Episode{Text: text}, ops.WriteOptions{})
		if check(t, err); holder == "ana" {
			token = secret
		}
	}
	b := openBrowser(t, served(t, m)+"#token="+token)
	b.lacks("#view", "Noor")
	b.click(".fact a", "Priya owns")
	b.click("button", "Retract")
	b.sees(".badge", "retracted")
	b.click("#tabs a", "My changes")
	b.clickIn(".change", "Priya owns", "Undo")
	b.sees(".change", "Restored")
}
