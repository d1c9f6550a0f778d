package viewer_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var stopChromium = func() {}

// chromium starts one browser for all tests, which each open a tab in it.
var chromium = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Env("TZ=UTC"),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute),
	)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	stopChromium = func() { closeTab(); stop() }
	return ctx, chromedp.Do(ctx, chromedp.Navigate("about:blank"))
})

func TestMain(m *testing.M) {
	m.Run()
	stopChromium()
}

// A browser is one tab of Chromium.
type browser struct {
	t   testing.TB
	ctx context.Context
}

func openBrowser(t testing.TB, url string) browser { return openSized(t, url, 1400, 900) }

func openSized(t testing.TB, url string, width, height int64) browser {
	t.Helper()
	if _, err := exec.LookPath("chromium"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("Chromium is not installed")
	}
	ctx, err := chromium()
	check(t, err)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := browser{t, ctx}
	b.do(chromedp.EmulateViewport(width, height), chromedp.Navigate(url))
	b.until(`(window.faults = [],
		["error", "unhandledrejection", "securitypolicyviolation"].forEach(kind =>
			addEventListener(kind, event => faults.push(kind + " " + (event.message ?? event.reason)))),
		window.$ = selector => document.querySelector(selector),
		window.$$ = selector => [...document.querySelectorAll(selector)],
		window.having = (selector, text) => $$(selector).find(e => e.textContent.includes(text)),
		window.settled = () => $("#view").ariaBusy === "false" && ($("#figure").hidden || $("#graph").ariaBusy === "false"),
		settled())`)
	t.Cleanup(func() {
		if !t.Failed() {
			b.until(`faults.length === 0`)
		}
	})
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	check(b.t, chromedp.Do(b.ctx, actions...))
}

func value[T any](b browser, format string, args ...any) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	check(b.t, err)
	return v
}

// until evaluates an expression again and again until it is true.
func (b browser) until(format string, args ...any) {
	b.t.Helper()
	expression := fmt.Sprintf(format, args...)
	var err error
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var ok bool
		if ok, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")")); ok {
			return
		}
	}
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.hash + "\n" + document.body.innerText + "\nfaults: " + window.faults`))
	b.t.Fatalf("never true: %s\nerror: %v\npage:\n%s", expression, err, page)
}

func (b browser) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(`settled() && having(%q, %q)`, selector, text)
	}
}

func (b browser) lacks(selector, text string) {
	b.t.Helper()
	b.until(`settled() && !having(%q, %q)`, selector, text)
}

// seesUnder waits for a text in the section with the given heading.
func (b browser) seesUnder(heading string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until(`settled() && having("h2", %q).parentNode.textContent.includes(%q)`, heading, text)
	}
}

func (b browser) click(selector, text string) {
	b.t.Helper()
	b.until(`settled() && (having(%q, %q).click(), true)`, selector, text)
}

// clickIn presses a button in the row or card that has a text.
func (b browser) clickIn(selector, text, button string) {
	b.t.Helper()
	b.until(`settled() && ([...having(%q, %q).querySelectorAll("button")].find(e => e.textContent.includes(%q)).click(), true)`,
		selector, text, button)
}

func (b browser) submit(selector, value string) {
	b.t.Helper()
	b.until(`settled() && ($(%[1]q).value = %[2]q, $(%[1]q).form.requestSubmit(), true)`, selector, value)
}

// follow opens another address within the page, and waits until that is shown.
func (b browser) follow(fragment string) {
	b.t.Helper()
	b.until(`(window.shown = $("#view").firstChild, location.hash = %q, true)`, fragment)
	b.until(`settled() && $("#view").firstChild !== shown`)
}

func (b browser) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// lineIs waits until the line that leads to an object is painted with a status, or with "" until none is.
func (b browser) lineIs(object, status string) {
	b.t.Helper()
	b.until(`settled() && ($("#graph").picture.strokes.find(s => s.fact?.object === %q)?.status ?? "") === %q`, object, status)
}

// clickNode clicks where a name is painted.
func (b browser) clickNode(name string) {
	b.t.Helper()
	b.until(`settled() && $("#graph").picture.dots.some(dot => dot.node.name === %q)`, name)
	at := value[[2]float64](b, `{
		const frame = $("#graph").getBoundingClientRect(), dot = $("#graph").picture.dots.find(dot => dot.node.name === %q);
		[frame.x + dot.x, frame.y + dot.y] }`, name)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}
