package viewer_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// A browser is one tab of Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func openBrowser(t *testing.T, url string) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("Chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute),
	)
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx, chromedp.Navigate(url)); err != nil {
		t.Fatal(err)
	}
	b := browser{t, ctx}
	b.until(`(window.faults = [],
		["error", "unhandledrejection", "securitypolicyviolation"].forEach(kind =>
			addEventListener(kind, event => faults.push(kind + " " + (event.message ?? event.reason)))),
		window.$ = selector => document.querySelector(selector),
		window.graph = () => $("#graph")._cyreg.cy,
		true)`)
	t.Cleanup(func() {
		if !t.Failed() {
			b.until(`faults.length === 0`)
		}
	})
	return b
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
	page, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.body.innerText + "\nfaults: " + window.faults`))
	b.t.Fatalf("never true: %s\nerror: %v\npage:\n%s", expression, err, page)
}

func (b browser) sees(selector, text string) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll(%q)].some(e => e.textContent.includes(%q))`, selector, text)
}

func (b browser) click(selector, text string) {
	b.t.Helper()
	b.until(`([...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q)).click(), true)`, selector, text)
}

func (b browser) submit(selector, value string) {
	b.t.Helper()
	b.until(`($(%[1]q).value = %[2]q, $(%[1]q).form.requestSubmit(), true)`, selector, value)
}

func (b browser) follow(fragment string) {
	b.t.Helper()
	b.until(`(location.hash = %q, true)`, fragment)
}

func (b browser) press(keys string) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, chromedp.KeyEvent(keys)); err != nil {
		b.t.Fatal(err)
	}
}

// edgeIs waits until the edge that leads to an object matches a selector of Cytoscape's.
func (b browser) edgeIs(object, selector string) {
	b.t.Helper()
	b.until(`graph().edges(%q).some(edge => edge.data("fact").object === %q)`, selector, object)
}
