package viewer_test

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/server"
	"github.com/yore/yore/internal/testenv"
)

const markup = `</script><!--<script><img src=x onerror="document.title=1">{{data}}`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func emptyMemory(t *testing.T) *memory.Memory {
	return memory.Open(filepath.Join(t.TempDir(), "yore.db"), ops.Options{Extractor: ops.Rules, Scope: graph.User})
}

// sampleMemory holds a made-up history.
func sampleMemory(t *testing.T) *memory.Memory {
	t.Helper()
	memory := emptyMemory(t)
	_, err := memory.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(`
{"at": "2023-05-01", "text": "Atlas runs on Python 3.9. Noor owns Atlas. Lunch was late."}
{"at": "2024-08-20", "text": "We upgraded Atlas to Python 3.12."}`), "sample"))
	check(t, err)
	claim := graph.Claim{Subject: "Atlas", Predicate: "shows", Object: markup}
	_, err = memory.Assert(t.Context(), ops.Assertion{Claim: claim}, ops.WriteOptions{})
	check(t, err)
	return memory
}

func exported(t *testing.T, memory *memory.Memory) string {
	t.Helper()
	var page bytes.Buffer
	check(t, ops.Export.Copy(t.Context(), memory, ops.View{}, ops.ExportIn{Format: "html"}, &page))
	path := filepath.Join(t.TempDir(), "yore.html")
	check(t, os.WriteFile(path, page.Bytes(), 0o600))
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}

func served(t *testing.T, memory *memory.Memory) string { return servedWithToken(t, memory, "") }

func servedWithToken(t *testing.T, memory *memory.Memory, token string) string {
	t.Helper()
	listener, err := server.Listen(t.Context(), "127.0.0.1:0", false)
	check(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- server.Serve(ctx, listener, memory, server.Options{Token: token}) }()
	t.Cleanup(func() {
		stop()
		check(t, <-done)
	})
	return "http://" + listener.Addr().String()
}

func TestReading(t *testing.T) {
	for name, publish := range map[string]func(*testing.T, *memory.Memory) string{"exported": exported, "served": served} {
		t.Run(name, func(t *testing.T) {
			b := openBrowser(t, publish(t, sampleMemory(t)))
			b.sees("#count", "4 facts drawn, 3 true")
			b.until(`$("#review").hidden === %t`, name == "exported")
			moveThroughTime(b)
			readReceipts(b)
			searchAndCompare(b)
			if name == "served" {
				b.follow("q=what does Noor's service run on")
				b.sees("h3", "Path walked")
				b.edgeIs("Python 3.12", ".walked")
			}
		})
	}
}

func moveThroughTime(b browser) {
	b.edgeIs("Python 3.9", "[status = 'deprecated']")
	b.follow("at=2024-01-01")
	b.edgeIs("Python 3.9", "[status = 'current']")
	b.edgeIs("Python 3.12", "[status = 'upcoming']")
	b.press("p")
	b.edgeIs("Python 3.12", "[status = 'current']")
	b.until(`($("#at").value = $("#at").max, $("#at").dispatchEvent(new Event("input")))`)
	b.sees("#at-text", "now")
	b.until(`$("#play").ariaPressed === "false" && location.hash === ""`)

	b.follow("known=2020-01-01")
	b.sees("h2", "Nothing known here")
	b.follow("")
	b.sees("#count", "4 facts drawn")
}

func readReceipts(b browser) {
	b.until(`graph().nodes("[name = 'Atlas']").emit("tap").length === 1`)
	b.until(`document.querySelectorAll(".bar").length === 4 && location.hash === "#entity=Atlas"`)
	b.click(".fact", "Python 3.9")
	b.sees("blockquote mark", "Atlas runs on Python 3.9")
	b.sees(".fact", "Python 3.12")

	b.until(`(history.back(), true)`)
	b.click(".fact", markup)
	b.sees("h2", markup)
	b.click(".chip", markup)
	b.sees("h3", "Timeline")
	b.until(`document.title === "yore" && !$("img") && document.scripts.length === 2`)
}

func searchAndCompare(b browser) {
	b.press("/who owns Atlas\r")
	b.sees("h2", "who owns Atlas")
	b.edgeIs("Atlas", ".walked")

	b.follow("panel=changes&from=2024-01-01&to=2024-12-31&theme=dark")
	b.sees("h3", "Began · 1")
	b.sees("h3", "Ended · 1")
	b.until(`document.documentElement.dataset.theme === "dark"`)
}

func TestAPersonSeesTheirOwnMemory(t *testing.T) {
	memory := memory.Open(testenv.Postgres(t), ops.Options{Stateless: true, Extractor: ops.Rules, Embedder: ops.NoModel})
	t.Cleanup(func() { check(t, memory.Close()) })
	store, err := memory.Store("tokens")
	check(t, err)
	var token string
	for holder, text := range map[string]string{"ana": "Priya owns billing.", "bo": "Noor owns search."} {
		_, secret, err := store.IssueToken(t.Context(), graph.Grant{Holder: holder})
		check(t, err)
		own, _, err := memory.As(t.Context(), secret)
		check(t, err)
		_, err = own.Remember(t.Context(), graph.Episode{Text: text}, ops.WriteOptions{})
		if check(t, err); holder == "ana" {
			token = secret
		}
	}
	b := openBrowser(t, served(t, memory))
	b.submit("[type=password]", token)
	b.sees("#count", "1 fact drawn, 1 true")
	b.click(".fact", "Priya owns")
	b.click("#retract", "")
	b.sees("#count", "0 true")
}

func TestCorrecting(t *testing.T) {
	const token = "a-made-up-token-for-this-test"
	memory := sampleMemory(t)
	b := openBrowser(t, servedWithToken(t, memory, token))
	b.submit("[type=password]", token)

	b.click(".fact", "Python 3.12")
	b.submit("[placeholder='The right value']", "Python 3.13")
	b.sees("h3", "Timeline")
	b.edgeIs("Python 3.13", "[status = 'current']")

	b.click(".fact", "Noor owns")
	b.click("#retract", "")
	b.sees("#count", "2 true")
	b.click("#notice button", "Undo")
	b.sees("#count", "3 true")

	b.follow("entity=Noor")
	b.sees("h2", "Noor")
	b.until(`$("h2").textContent === "Noor"`)
	b.submit("[placeholder='The name to keep']", "N. Haddad")
	b.sees("#notice", "Merged")
	facts, err := ops.Facts.Call(t.Context(), memory, ops.View{}, graph.Filter{Entity: "N. Haddad"})
	if err != nil || len(facts) != 1 {
		t.Errorf("after the merge, the kept name has %v, %v; want one fact", facts, err)
	}
}

func TestReviewing(t *testing.T) {
	memory := emptyMemory(t)
	_, err := memory.Ingest(t.Context(), ops.WriteOptions{}, ingest.FromReader(strings.NewReader(`
{"at": "2024-01-01", "facts": [{"subject": "Noor", "predicate": "lives_in", "object": "Graz"}]}
{"at": "2024-01-01", "facts": [{"subject": "Noor", "predicate": "lives_in", "object": "Turku"}]}`), "sample"))
	check(t, err)
	b := openBrowser(t, served(t, memory)+"#panel=review")
	b.click(".card button", "Accept")
	b.sees("#panel", "Nothing needs review")
}

func TestEmptyMemory(t *testing.T) {
	openBrowser(t, exported(t, emptyMemory(t))).sees("#panel", "yore remember")
}
