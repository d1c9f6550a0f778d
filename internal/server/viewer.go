package server

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/yore/yore/graph/export/viewer"
)

// page returns the viewer, and a policy that lets it run its own scripts alone and talk to this server alone.
var page = sync.OnceValues(func() (html []byte, policy string) {
	html = viewer.Served()
	var hashes []string
	for _, script := range regexp.MustCompile(`(?s)<script[^>]*>(.*?)</script>`).FindAllSubmatch(html, -1) {
		sum := sha256.Sum256([]byte(strings.ReplaceAll(string(script[1]), "\r\n", "\n"))) // as a browser reads it
		hashes = append(hashes, "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
	}
	// The graph library adds a style element of its own.
	return html, "default-src 'none'; script-src " + strings.Join(hashes, " ") + "; style-src 'unsafe-inline'; " +
		"img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
})

func serveViewer(w http.ResponseWriter, _ *http.Request) error {
	html, policy := page()
	w.Header().Set("Content-Security-Policy", policy)
	write(w, http.StatusOK, file{"text/html; charset=utf-8", html})
	return nil
}
