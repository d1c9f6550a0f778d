package server

import (
	"net/http"
	"regexp"
	"sync"

	"github.com/yore/yore/graph/export/viewer"
	"github.com/yore/yore/internal/text"
)

// page returns the viewer and its policy: the one that the page states, and a ban on frames, which only a header can.
var page = sync.OnceValues(func() (html []byte, policy string) {
	html = viewer.Served()
	stated := regexp.MustCompile(`"Content-Security-Policy"\s+content="([^"]+)"`).FindSubmatch(html)[1]
	return html, text.Squeeze(string(stated)) + "; frame-ancestors 'none'"
})

func serveViewer(_ *caller, w http.ResponseWriter, _ *http.Request) error {
	html, policy := page()
	w.Header().Set("Content-Security-Policy", policy)
	write(w, http.StatusOK, file{"text/html; charset=utf-8", html})
	return nil
}
